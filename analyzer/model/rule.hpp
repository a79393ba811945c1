#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace watchdog::lint {

enum class Severity { warning, error };

enum class Rule {
  infinite_loop,
  unbounded_loop,
  counter_overflow,
  unbounded_recursion,
  unchecked_launch,
  debug_only_check,
  sync_only_check,
  unchecked_wait,
};

struct RuleInfo {
  Rule rule;
  std::string_view name;
  Severity severity;
};

/// In the order of `Rule`.
inline constexpr std::array<RuleInfo, 8> all_rules{{
    {Rule::infinite_loop, "watchdog-infinite-loop", Severity::error},
    {Rule::unbounded_loop, "watchdog-unbounded-loop", Severity::warning},
    {Rule::counter_overflow, "watchdog-counter-overflow", Severity::warning},
    {Rule::unbounded_recursion, "watchdog-unbounded-recursion", Severity::warning},
    {Rule::unchecked_launch, "watchdog-unchecked-launch", Severity::error},
    {Rule::debug_only_check, "watchdog-debug-only-check", Severity::error},
    {Rule::sync_only_check, "watchdog-sync-only-check", Severity::warning},
    {Rule::unchecked_wait, "watchdog-unchecked-wait", Severity::warning},
}};

constexpr const RuleInfo& info(Rule rule) { return all_rules[static_cast<std::size_t>(rule)]; }

constexpr std::string_view name(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

}  // namespace watchdog::lint
