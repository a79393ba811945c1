// A job object holds the tree. Windows ends it when the last handle closes, so also when this process dies.
#include <windows.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "platform/platform.hpp"
#include "platform/windows_text.hpp"

namespace watchdog::check::platform {
namespace {

std::atomic<int> received_signal = 0;

/// Quotes an argument so that CommandLineToArgvW and the C runtime give it back unchanged.
std::wstring quote(const std::wstring& argument) {
  if (!argument.empty() && argument.find_first_of(L" \t\n\v\"") == std::wstring::npos) return argument;
  std::wstring quoted = L"\"";
  std::size_t backslashes = 0;  // They are special only before a quote.
  for (const wchar_t character : argument) {
    if (character == L'"') quoted.append(backslashes + 1, L'\\');
    backslashes = character == L'\\' ? backslashes + 1 : 0;
    quoted += character;
  }
  return quoted.append(backslashes, L'\\') + L'"';
}

void set_job_limits(HANDLE job, DWORD flags) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = flags;
  if (!SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) {
    throw last_error("cannot set up a job object");
  }
}

}  // namespace

struct ProcessTree::State {
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  PROCESS_INFORMATION process{};
  std::optional<ExitStatus> status;

  ~State() {
    for (HANDLE handle : {process.hThread, process.hProcess, job}) {
      if (handle != nullptr) CloseHandle(handle);
    }
  }
};

ProcessTree::ProcessTree(const std::vector<std::string>& command) : state_(std::make_unique<State>()) {
  set_job_limits(state_->job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
  std::wstring line;
  for (const auto& argument : command) line += (line.empty() ? L"" : L" ") + quote(widen(argument));
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  // It starts suspended, so that it cannot start a child outside the job.
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr, nullptr,
                      &startup, &state_->process)) {
    throw last_error("cannot run '" + command.front() + "'");
  }
  if (!AssignProcessToJobObject(state_->job, state_->process.hProcess)) {
    const auto error = last_error("cannot put '" + command.front() + "' in a job object");
    TerminateProcess(state_->process.hProcess, EXIT_FAILURE);
    throw error;
  }
  ResumeThread(state_->process.hThread);
}

ProcessTree::~ProcessTree() = default;

void ProcessTree::wait(std::chrono::milliseconds timeout) {
  const auto milliseconds = static_cast<DWORD>(timeout.count());
  if (state_->status) return Sleep(milliseconds);
  if (WaitForSingleObject(state_->process.hProcess, milliseconds) != WAIT_OBJECT_0) return;
  DWORD code = EXIT_FAILURE;
  GetExitCodeProcess(state_->process.hProcess, &code);
  state_->status = ExitStatus{static_cast<int>(code)};
}

std::optional<ExitStatus> ProcessTree::command_status() const { return state_->status; }

bool ProcessTree::empty() const {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION accounting{};
  QueryInformationJobObject(state_->job, JobObjectBasicAccountingInformation, &accounting, sizeof accounting,
                            nullptr);
  return state_->status && accounting.ActiveProcesses == 0;
}

void ProcessTree::release() { set_job_limits(state_->job, 0); }

void defer_interruptions() {
  const auto handler = [](DWORD) -> BOOL {
    received_signal = SIGINT;
    return TRUE;
  };
  SetConsoleCtrlHandler(handler, TRUE);
}

int interruption() { return received_signal; }

void end_abnormally(int signal) {
  std::fflush(nullptr);
  ExitProcess(signal == SIGINT ? STATUS_CONTROL_C_EXIT : STATUS_NONCONTINUABLE_EXCEPTION);
}

}  // namespace watchdog::check::platform
