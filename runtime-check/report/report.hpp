// The results of one or more guarded commands, as plain data.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/measurements.hpp"
#include "limits/limit.hpp"

namespace watchdog::check {

/// The verdict of several runs is the last of theirs in this order.
enum class Verdict { no_gpu, no_kernels, pass, unmeasured, over_budget, killed, timed_out };

inline constexpr std::string_view verdict_names[] = {"no_gpu",      "no_kernels", "pass",     "unmeasured",
                                                     "over_budget", "killed",     "timed_out"};

inline std::string_view verdict_name(Verdict verdict) { return verdict_names[static_cast<int>(verdict)]; }
inline bool is_failure(Verdict verdict) { return verdict > Verdict::pass; }
/// For people: "over budget".
std::string_view verdict_label(Verdict verdict);
/// 0, 77, 124 or 125.
int exit_code_of(Verdict verdict);

struct Kernel {
  std::string name;   ///< demangled
  KernelTimes times;  ///< multiplied by the run's slowdown
  double budget_ms = 0;
  bool unfinished = false;  ///< A launch never ended, so `times.max_ms` is a lower bound.

  /// The share of the budget that the longest launch left. Negative if it was over.
  double headroom() const { return 1 - times.max_ms / budget_ms; }
};

struct Run {
  std::string name;
  std::vector<std::string> command;
  std::optional<int> command_exit_code;
  Budget budget;
  std::vector<Gpu> gpus;
  Verdict verdict = Verdict::pass;
  std::vector<std::string> problems;  ///< the reasons for a failure
  std::vector<std::string> notes;
  std::vector<Kernel> kernels;
};

/// Merges the entries with the same name and budget, and sorts them by headroom.
std::vector<Kernel> worst_first(const std::vector<Kernel>& kernels);

/// One or more runs as one: the worst verdict, the tightest budget and every kernel.
Run summarize(const std::vector<Run>& runs);

// The wording that all formats share.
std::string count_of(std::uint64_t count, std::string_view one, std::string_view many);
std::string format_grid(const Dimensions& grid);
/// "1.2 s", or ">1.2 s" for a kernel that never ended.
std::string format_longest(const Kernel& kernel);
std::string format_headroom(const Kernel& kernel);
/// "limit 2 s (given by --limit); budget 1.6 s after a 20% margin"
std::string format_budget(const Budget& budget);

}  // namespace watchdog::check
