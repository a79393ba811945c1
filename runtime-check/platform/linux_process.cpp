// A keeper process stands between watchdog-check and the command. It adopts orphaned descendants, and the
// kernel signals it when watchdog-check dies, so the tree is ended even after a SIGKILL.
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include "platform/platform.hpp"

namespace watchdog::check::platform {
namespace {

constexpr int end_tree_signal = SIGUSR1;
// A process that is stuck in the driver cannot be ended, and must not hold up the verdict.
constexpr std::chrono::seconds longest_wait_for_end{10};

volatile std::sig_atomic_t received_signal = 0;

void kill_children() {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    std::string stat;  // "pid (name) state parent ...", where the name may hold anything
    std::getline(std::ifstream(entry.path() / "stat"), stat, '\0');
    pid_t pid = 0;
    pid_t parent = 0;
    char state = 0;
    std::istringstream(stat) >> pid;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    if (pid > 0 && parent == getpid()) kill(pid, SIGKILL);
  }
}

void send(int pipe, int value) {
  if (write(pipe, &value, sizeof value) != sizeof value) raise(end_tree_signal);
}

std::optional<int> receive(int pipe) {
  int value = 0;
  if (TEMP_FAILURE_RETRY(read(pipe, &value, sizeof value)) != sizeof value) return std::nullopt;
  return value;
}

/// Sends the result of starting the command, later its wait status, and exits when no descendant is left.
[[noreturn]] void keep(std::vector<std::string> command, pid_t parent, int pipe) {
  sigset_t all;
  sigset_t inherited;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &inherited);
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, end_tree_signal);
  if (getppid() != parent) _exit(EXIT_FAILURE);

  std::vector<char*> argv(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &inherited);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t command_pid = 0;
  send(pipe, posix_spawnp(&command_pid, argv[0], nullptr, &attributes, argv.data(), environ));

  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, end_tree_signal);
  bool ending = false;
  for (;;) {
    int status = 0;
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended < 0) _exit(EXIT_SUCCESS);
    if (ended > 0) {
      if (ended == command_pid) send(pipe, status);
      continue;
    }
    if (ending) kill_children();  // Their children become ours, and go in the next round.
    if (sigwaitinfo(&awaited, nullptr) == end_tree_signal) ending = true;
  }
}

}  // namespace

struct ProcessTree::State {
  pid_t keeper = 0;
  int pipe = -1;
  std::optional<ExitStatus> status;
  bool keeper_ended = false;

  ~State() { close(pipe); }
};

ProcessTree::ProcessTree(const std::vector<std::string>& command) : state_(std::make_unique<State>()) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  state_->pipe = ends[0];
  const pid_t parent = getpid();
  state_->keeper = fork();
  if (state_->keeper == 0) keep(command, parent, ends[1]);
  const int fork_error = errno;
  close(ends[1]);
  if (const int error = state_->keeper < 0 ? fork_error : receive(state_->pipe).value_or(ECHILD)) {
    throw std::system_error(error, std::generic_category(), "cannot run '" + command.front() + "'");
  }
}

ProcessTree::~ProcessTree() {
  if (empty()) return;
  kill(state_->keeper, end_tree_signal);
  const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_end;
  while (!empty() && std::chrono::steady_clock::now() < deadline) wait(std::chrono::milliseconds(100));
}

void ProcessTree::wait(std::chrono::milliseconds timeout) {
  pollfd readable{.fd = state_->pipe, .events = POLLIN};
  if (empty() || poll(&readable, 1, static_cast<int>(timeout.count())) <= 0) return;
  auto status = receive(state_->pipe);
  if (!status) {
    int keeper_status = 0;
    waitpid(state_->keeper, &keeper_status, 0);
    state_->keeper_ended = true;
    if (state_->status) return;
    status = keeper_status;  // Something killed the keeper before the command ended.
  }
  state_->status = WIFSIGNALED(*status) ? ExitStatus{128 + WTERMSIG(*status), WTERMSIG(*status)}
                                        : ExitStatus{WEXITSTATUS(*status)};
}

std::optional<ExitStatus> ProcessTree::command_status() const { return state_->status; }

bool ProcessTree::empty() const { return state_->keeper_ended; }

void ProcessTree::release() {
  if (!empty()) kill(state_->keeper, SIGKILL);
  while (!empty()) wait(std::chrono::milliseconds(100));
}

void defer_interruptions() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that our parent ignores (nohup) stays ignored, for the command too.
    if (std::signal(signal, [](int number) { received_signal = number; }) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
}

int interruption() { return received_signal; }

void end_abnormally(int signal) {
  std::fflush(nullptr);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  raise(signal);
  std::abort();
}

}  // namespace watchdog::check::platform
