#include "launches/wording.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include "launches/cuda_api.hpp"

namespace watchdog::lint {
namespace {

using llvm::formatv;

const std::string& site_name(const Program& program, Place place) {
  return program.facts_of(place.function).sites[program.step(place).site].name;
}

bool is_api_call(const Program& program, Place launch) {
  return api_action(site_name(program, launch)) != Action::nothing;
}

std::string subject(const Program& program, Place launch) {
  const std::string& name = site_name(program, launch);
  if (name.empty()) return "the launch";
  return formatv(is_api_call(program, launch) ? "the launch by '{0}'" : "the launch of '{0}'", name);
}

Rule rule_of(const Trail& trail) {
  if (trail.end.outcome == PathEnd::late) return Rule::unchecked_launch;
  if (trail.end.state.debug_checked) return Rule::debug_only_check;
  return trail.end.state.waited ? Rule::sync_only_check : Rule::unchecked_launch;
}

std::string say_event(const Program& program, const Event& event) {
  switch (event.kind) {
    case Event::Kind::branches:
      return "one way from this branch leads to a check, and another does not";
    case Event::Kind::skips_loop:
      return "the check is in this loop, which may not run at all";
    case Event::Kind::calls:
      return formatv("the path enters '{0}'", program.callee(event.place).name);
    case Event::Kind::returns_to:
      return formatv("the path returns to '{0}'", program.identity(event.place.function).name);
    case Event::Kind::reads:
      return "the status is read here";
    case Event::Kind::checks_wait:
      return "this checks a wait, which returns success after a refused launch";
    case Event::Kind::checks_in_debug:
      return "only a debug build has this check";
  }
  return {};
}

std::string say_end(const Program& program, const PathNode& end) {
  const std::string& function = program.identity(end.place.function).name;
  switch (end.outcome) {
    case PathEnd::open:
    case PathEnd::aborted:
      return "every path throws or aborts";
    case PathEnd::used:
      return "the status is used";
    case PathEnd::passed_on:
      return formatv("the status is passed to '{0}', whose body is out of sight",
                     program.callee(end.place).name);
    case PathEnd::returned:
      return formatv("'{0}' hands the status to its caller", function);
    case PathEnd::endless:
      return "no path leads to a check";
    case PathEnd::late:
      return "another CUDA call comes before the check";
    case PathEnd::discarded:
      return program.step(end.place).action == Action::read
                 ? "the status is cleared and its value thrown away"
                 : "the status is thrown away";
    case PathEnd::wiped_by_thrust:
      return "Thrust can clear the status without reporting it";
    case PathEnd::overwritten:
      return "the variable that holds the status is overwritten";
    case PathEnd::unused:
      return formatv("'{0}' ends without using the variable that holds the status", function);
    case PathEnd::dropped_by_caller:
      return formatv("'{0}' drops the status that it gets from '{1}'", function,
                     program.callee(end.place).name);
    case PathEnd::no_caller:
      return formatv("'{0}' returns, and no caller of it is known", function);
    case PathEnd::unknown_caller:
      return formatv("'{0}' is used as a callback, so its caller cannot be known", function);
    case PathEnd::program_ends:
      return "the program ends";
    case PathEnd::kernel_ends:
      return formatv("kernel '{0}' ends, and the host cannot see the status", function);
  }
  return {};
}

Finding start_finding(Program& program, Rule rule, Place origin, const Trail& trail) {
  Finding finding{
      .rule = rule, .location = program.locate(origin), .function = program.identity(origin.function).name};
  for (const Event& event : trail.events)
    finding.notes.push_back({program.locate(event.place), say_event(program, event)});
  const PathNode& end = trail.end;
  finding.notes.push_back({end.outcome == PathEnd::unknown_caller
                               ? *program.callers(end.place.function).escape
                               : program.locate(end.place),
                           say_end(program, end)});
  return finding;
}

/// The check as a reader would point to it: in the function that has it, not inside its helpers.
Place place_of_check(const Trail& trail) {
  const auto first = std::ranges::find_if(trail.events, [](const Event& event) {
    return event.kind == Event::Kind::calls || event.kind == Event::Kind::reads;
  });
  return first == trail.events.end() ? trail.end.place : first->place;
}

}  // namespace

Site describe_site(Program& program, Place launch, const Trail& trail) {
  Site site{program.locate(launch), "launch", "checked", say_end(program, trail.end)};
  const Place place = trail.is_finding() ? trail.end.place : place_of_check(trail);
  const Location where = program.locate(place);
  const std::string position = formatv("{0}:{1}", llvm::sys::path::filename(where.file), where.line);
  if (trail.end.outcome == PathEnd::used) {
    site.reason = formatv("checked in '{0}' at {1}", program.identity(place.function).name, position);
  } else {
    site.reason += " (" + position + ")";
  }
  if (!trail.is_finding()) return site;
  const Rule rule = rule_of(trail);
  site.verdict = rule == Rule::debug_only_check  ? "debug-only"
                 : rule == Rule::sync_only_check ? "sync-only"
                                                 : "unchecked";
  return site;
}

Finding describe_launch(Program& program, Place launch, const Trail& trail) {
  Finding finding = start_finding(program, rule_of(trail), launch, trail);
  const std::string what = subject(program, launch);
  finding.remedy = is_api_call(program, launch) ? "test the status that the call returns"
                                                : "test cudaGetLastError() right after the launch";
  if (finding.rule == Rule::debug_only_check) {
    finding.message = what + " is checked only in a debug build";
    finding.remedy += ", in every build: that does not wait for the GPU";
  } else if (finding.rule == Rule::sync_only_check) {
    finding.message =
        "only a wait is checked after " + what + ", and a wait returns success after a refused launch";
  } else if (trail.end.outcome == PathEnd::late) {
    finding.message = what + " is not checked before the next CUDA call";
  } else {
    const bool partly = std::ranges::any_of(trail.events, [](const Event& event) {
      return event.kind == Event::Kind::branches || event.kind == Event::Kind::skips_loop;
    });
    finding.message = formatv("{0} is not checked{1}: {2}", what, partly ? " on every path" : "",
                              say_end(program, trail.end));
  }
  return finding;
}

Finding describe_wait(Program& program, Place wait, Place launch, const Trail& trail) {
  Finding finding = start_finding(program, Rule::unchecked_wait, wait, trail);
  finding.message =
      formatv("the result of '{0}' is dropped and no checked CUDA call follows, so a timeout goes unseen",
              site_name(program, wait));
  finding.notes.insert(
      finding.notes.begin(),
      {program.locate(launch), "it waits for this launch, whose check comes too early to see a timeout"});
  finding.remedy = "test the status that the wait returns";
  return finding;
}

}  // namespace watchdog::lint
