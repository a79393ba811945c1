#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "platform/platform.hpp"

namespace watchdog::check::platform {

Library::Library(const std::filesystem::path& name) : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw std::runtime_error(dlerror());
}

void* Library::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw std::runtime_error(dlerror());
  return address;
}

std::string Library::file_version() const {
  link_map* loaded = nullptr;
  if (dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) return {};
  const std::string file = std::filesystem::weakly_canonical(loaded->l_name).filename();
  const std::string_view marker = ".so.";
  const auto position = file.find(marker);
  return position == std::string::npos ? "" : file.substr(position + marker.size());
}

std::vector<std::string> arguments(int argc, char** argv) { return {argv + 1, argv + argc}; }

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

int process_id() { return getpid(); }

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

std::optional<std::string> get_environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void set_environment(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), /*replace=*/1);
}

std::filesystem::path user_state_directory() {
  if (const auto state = get_environment("XDG_STATE_HOME")) return *state;
  return std::filesystem::path(get_environment("HOME").value_or("/")) / ".local" / "state";
}

std::optional<RegistryValues> read_graphics_drivers_key() {
  // WSL runs Windows programs that are named with their extension. The command is a constant.
  const std::string command =
      std::string("reg.exe query 'HKLM\\") + graphics_drivers_key + "' </dev/null 2>&1";
  FILE* output = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  if (output == nullptr) return std::nullopt;
  RegistryValues values;
  char line[1024];
  while (std::fgets(line, sizeof line, output) != nullptr) {
    char name[256];
    char value[16];
    if (std::sscanf(line, " %255s REG_DWORD %15s", name, value) == 2) {
      values[name] = static_cast<std::uint32_t>(std::strtoul(value, nullptr, 16));
    }
  }
  if (pclose(output) != 0) return std::nullopt;
  return values;
}

}  // namespace watchdog::check::platform
