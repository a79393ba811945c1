// Between the project's UTF-8 and the Windows API's UTF-16 and error codes.
#pragma once

#include <windows.h>

#include <filesystem>
#include <string>
#include <system_error>

namespace watchdog::check::platform {

inline std::wstring widen(const std::string& text) {
  return std::filesystem::path(std::u8string(text.begin(), text.end())).native();
}

inline std::string narrow(const std::wstring& text) {
  const std::u8string utf8 = std::filesystem::path(text).u8string();
  return {utf8.begin(), utf8.end()};
}

inline std::system_error last_error(const std::string& what) {
  return {static_cast<int>(GetLastError()), std::system_category(), what};
}

}  // namespace watchdog::check::platform
