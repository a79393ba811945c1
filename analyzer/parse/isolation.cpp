#include "parse/isolation.hpp"

#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/thread.h>

#include <csignal>
#include <cstdlib>
#include <mutex>
#include <vector>

namespace watchdog::lint {
namespace {

constexpr unsigned stack_size = 64U << 20;
constexpr std::size_t signal_stack_size = 256U << 10;

void enable_recovery() {
  llvm::CrashRecoveryContext::Enable();
  llvm::install_fatal_error_handler([](void*, const char*, bool) { std::abort(); });
  // LLVM's handler would run on the stack that has just overflowed.
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

bool run_isolated(llvm::function_ref<void()> work) {
  static std::once_flag enabled;
  std::call_once(enabled, enable_recovery);
  std::vector<char> signal_stack(signal_stack_size);
  bool survived = false;
  llvm::thread(std::optional(stack_size), [&] {
    const stack_t alternate{.ss_sp = signal_stack.data(), .ss_size = signal_stack.size()};
    stack_t previous{};
    sigaltstack(&alternate, &previous);
    survived = llvm::CrashRecoveryContext().RunSafely(work);
    sigaltstack(&previous, nullptr);
  }).join();
  return survived;
}

}  // namespace watchdog::lint
