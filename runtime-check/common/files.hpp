#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace watchdog::check {

/// Throws std::runtime_error that names the file if it is unreadable or larger than 256 MiB.
std::string read_file(const std::filesystem::path& path);

/// Replaces the file in one step: a reader sees the old content or the new, whoever else is writing.
/// Devices, pipes and links are written through. Throws std::runtime_error that names the file.
void write_file(const std::filesystem::path& path, std::string_view content);

/// The files of a folder that have this extension, sorted. A missing folder has none.
std::vector<std::filesystem::path> list_files(const std::filesystem::path& directory,
                                              std::string_view extension);

/// A file name that no other call or process gets.
std::string unique_name();

/// A private folder that is removed with its content.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace watchdog::check
