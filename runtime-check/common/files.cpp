#include "common/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace watchdog::check {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path) {
  constexpr std::size_t largest = std::size_t{256} << 20;
  std::ifstream file(path, std::ios::binary);
  std::string content;
  char block[1 << 14];
  while (file.read(block, sizeof block).gcount() > 0) {
    content.append(block, static_cast<std::size_t>(file.gcount()));
    if (content.size() > largest) throw std::runtime_error(path.string() + " is larger than 256 MiB");
  }
  if (!file.eof()) throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  std::error_code error;
  const auto status = fs::symlink_status(path, error);
  const bool replace = !fs::exists(status) || fs::is_regular_file(status);
  const fs::path written = replace ? path.parent_path() / (unique_name() + ".tmp") : path;
  std::ofstream file(written, std::ios::binary);
  file << content;
  file.close();
  error.assign(file ? 0 : errno, std::generic_category());
  if (file && replace) fs::rename(written, path, error);
  if (file && !error) return;
  std::error_code ignored;
  if (replace) fs::remove(written, ignored);
  throw std::system_error(error, "cannot write " + path.string());
}

std::vector<fs::path> list_files(const fs::path& directory, std::string_view extension) {
  std::vector<fs::path> files;
  if (!fs::exists(directory)) return files;
  for (const auto& entry : fs::directory_iterator(directory)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

std::string unique_name() {
  std::random_device random;
  return std::to_string(std::uniform_int_distribution<std::uint64_t>()(random));
}

TemporaryDirectory::TemporaryDirectory()
    : path_(fs::absolute(fs::temp_directory_path()) / ("watchdog-check-" + unique_name())) {
  fs::create_directory(path_);
  fs::permissions(path_, fs::perms::owner_all);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace watchdog::check
