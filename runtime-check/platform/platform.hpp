// Everything that differs between operating systems. linux*.cpp and windows*.cpp implement it.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace watchdog::check::platform {

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

/// A shared library, loaded for the rest of the process.
class Library {
 public:
  /// Throws std::runtime_error with the loader's reason.
  explicit Library(const std::filesystem::path& name);
  /// Throws std::runtime_error if there is no such symbol.
  void* symbol(const char* name) const;
  /// The version that the library's file declares, or an empty string.
  std::string file_version() const;

 private:
  void* handle_;
};

/// The program's arguments as UTF-8, without its name.
std::vector<std::string> arguments(int argc, char** argv);
std::filesystem::path executable_path();
int process_id();
bool stderr_is_terminal();

/// An empty variable counts as unset.
std::optional<std::string> get_environment(const std::string& name);
void set_environment(const std::string& name, const std::string& value);

/// Where this user's programs keep what they learn about the machine.
std::filesystem::path user_state_directory();

inline constexpr const char* graphics_drivers_key = R"(SYSTEM\CurrentControlSet\Control\GraphicsDrivers)";
/// REG_DWORD values by name.
using RegistryValues = std::map<std::string, std::uint32_t>;
/// The values under HKLM\graphics_drivers_key; under WSL, the host's. Nothing if they cannot be read.
std::optional<RegistryValues> read_graphics_drivers_key();

struct ExitStatus {
  int code = 0;    ///< As a shell reports it: 128 + signal after a signal.
  int signal = 0;  ///< 0 if the process ended by itself.
};

/// A command and all that it starts. They are ended if this process dies, however it dies.
class ProcessTree {
 public:
  /// The command inherits the environment and standard streams. Throws std::system_error if it cannot start.
  explicit ProcessTree(const std::vector<std::string>& command);
  /// Ends what is left, unless release() was called.
  ~ProcessTree();

  /// Waits until something changes, at most for `timeout`.
  void wait(std::chrono::milliseconds timeout);
  std::optional<ExitStatus> command_status() const;
  /// Whether the command and all its descendants have ended.
  bool empty() const;
  /// Lets the descendants that are left live on.
  void release();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// From now on Ctrl-C and requests to terminate only set what interruption() returns.
void defer_interruptions();
/// The signal that asked this process to end, or 0.
int interruption();
/// Ends this process in a way that its parent sees as a crash, not as an exit code.
[[noreturn]] void end_abnormally(int signal);

}  // namespace watchdog::check::platform
