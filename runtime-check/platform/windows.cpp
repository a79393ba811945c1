#include <windows.h>

#include <io.h>
#include <shellapi.h>

#include <cstdio>
#include <stdexcept>
#include <system_error>

#include "platform/platform.hpp"
#include "platform/windows_text.hpp"

namespace watchdog::check::platform {
namespace {

constexpr DWORD longest_text = 32768;  // of a path or an environment variable

std::wstring module_path(HMODULE module) {
  std::wstring path(longest_text, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), longest_text));
  return path;
}

}  // namespace

Library::Library(const std::filesystem::path& name) : handle_(LoadLibraryW(name.c_str())) {
  if (handle_ == nullptr) throw last_error(narrow(name.native()));
}

void* Library::symbol(const char* name) const {
  const FARPROC address = GetProcAddress(static_cast<HMODULE>(handle_), name);
  if (address == nullptr) throw last_error(name);
  return reinterpret_cast<void*>(address);
}

std::string Library::file_version() const {
  const std::wstring path = module_path(static_cast<HMODULE>(handle_));
  std::vector<char> block(GetFileVersionInfoSizeW(path.c_str(), nullptr));
  VS_FIXEDFILEINFO* info = nullptr;
  UINT size = 0;
  if (block.empty() ||
      !GetFileVersionInfoW(path.c_str(), 0, static_cast<DWORD>(block.size()), block.data()) ||
      !VerQueryValueW(block.data(), L"\\", reinterpret_cast<void**>(&info), &size)) {
    return {};
  }
  const auto pair = [](DWORD both) {
    return std::to_string(HIWORD(both)) + "." + std::to_string(LOWORD(both));
  };
  return pair(info->dwFileVersionMS) + "." + pair(info->dwFileVersionLS);
}

std::vector<std::string> arguments(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> result;
  for (int i = 1; i < count; ++i) result.push_back(narrow(wide[i]));
  LocalFree(wide);
  return result;
}

std::filesystem::path executable_path() { return module_path(nullptr); }

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

bool stderr_is_terminal() { return _isatty(_fileno(stderr)) != 0; }

std::optional<std::string> get_environment(const std::string& name) {
  std::wstring value(longest_text, L'\0');
  value.resize(GetEnvironmentVariableW(widen(name).c_str(), value.data(), longest_text));
  if (value.empty()) return std::nullopt;
  return narrow(value);
}

void set_environment(const std::string& name, const std::string& value) {
  _wputenv_s(widen(name).c_str(), widen(value).c_str());
}

std::filesystem::path user_state_directory() {
  return widen(get_environment("LOCALAPPDATA").value_or("C:\\"));
}

std::optional<RegistryValues> read_graphics_drivers_key() {
  HKEY key = nullptr;
  LSTATUS status = RegOpenKeyExA(HKEY_LOCAL_MACHINE, graphics_drivers_key, 0, KEY_QUERY_VALUE, &key);
  if (status == ERROR_FILE_NOT_FOUND) return RegistryValues{};
  if (status != ERROR_SUCCESS) return std::nullopt;
  RegistryValues values;
  std::wstring name(longest_text, L'\0');
  for (DWORD index = 0; status == ERROR_SUCCESS || status == ERROR_MORE_DATA; ++index) {
    DWORD length = 16383;  // the longest name of a value
    DWORD type = 0;
    DWORD value = 0;
    DWORD size = sizeof value;
    status = RegEnumValueW(key, index, name.data(), &length, nullptr, &type, reinterpret_cast<BYTE*>(&value),
                           &size);
    if (status == ERROR_SUCCESS && type == REG_DWORD) values[narrow(name.substr(0, length))] = value;
  }
  RegCloseKey(key);
  if (status != ERROR_NO_MORE_ITEMS) return std::nullopt;
  return values;
}

}  // namespace watchdog::check::platform
