#include "project/analysis.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/BuryPointer.h>

#include <atomic>
#include <ranges>
#include <set>
#include <thread>

#include "cache/members.hpp"
#include "launches/judge.hpp"
#include "loops/join.hpp"
#include "model/paths.hpp"
#include "model/usage_error.hpp"
#include "project/rehearsal.hpp"
#include "project/report_builder.hpp"
#include "project/settings_file.hpp"

namespace watchdog::lint {

WATCHDOG_MEMBERS(IncludedFile, file, includers, alone)
WATCHDOG_MEMBERS(Selection, units, roots, included)

class Analysis {
 public:
  Analysis(const Request& request, const Settings& settings, const Resources& resources)
      : settings_(settings),
        resources_(resources),
        snapshot_(request.unsaved),
        includes_(snapshot_),
        selection_(select_units(request, settings, includes_)),
        reader_(settings_, resources_, snapshot_, includes_),
        facts_(selection_.units.size()),
        requested_(selection_.units.size()) {
    if (llvm::none_of(all_rules,
                      [&](const RuleInfo& rule) { return is_enabled(rule.rule, settings.checks); }))
      throw UsageError("'" + settings.checks + "' leaves no rule to check");
  }

  Report run_or_recall() {
    question_ = pack(selection_);
    if (std::optional<Report> known = reader_.results().find_report(question_)) return std::move(*known);
    Report report = run();
    reader_.results().store_report(question_, report, context());
    return report;
  }

  Report run() {
    ReportBuilder report(settings_, snapshot_);
    read_requested(report);
    const std::optional<Rehearsal> rehearsal = std::exchange(rehearsal_, std::nullopt);
    LaunchVerdicts launches;
    if (rehearsal) launches.others.unread = rehearsal->foreseen(project());
    do {
      if (rehearsal) rehearsal->supply(launches.others.unread, facts_);
      read(launches.others.unread, Purpose::context);
      launches = judge(project());
    } while (!launches.others.unread.empty());

    for (const std::size_t index : launches.others.flawed) {
      const std::string& file = selection_.units[index].file;
      if (!is_excluded(file, settings_) && !is_fragment(index)) report.add_status(file, *facts_[index]);
    }
    join_loops(facts_, requested_, launches.verdicts);
    return report.build(std::move(launches.verdicts));
  }

  /// Runs again with the new text of the request's one file. Gives nothing if anything else has changed,
  /// which is checked beside the parse.
  std::optional<Report> rerun(const Request& request, const Settings& settings, const Resources& resources) {
    const std::string& file = request.paths.front();
    if (pack(settings) != pack(settings_) || !is_only_root(file)) return std::nullopt;
    snapshot_.edit(file, request.unsaved.at(file));
    std::atomic<bool> is_outdated = false;
    std::jthread checker([&, inputs = snapshot_.describe_all(), reach = includes_.reach_of(first_root())] {
      is_outdated = !still_holds(request, inputs, reach);
    });
    resources_.is_cancelled = [&] {
      return is_outdated || (resources.is_cancelled && resources.is_cancelled());
    };

    for (auto [facts, requested] : llvm::zip(facts_, requested_)) {
      // A cancelled run leaves failures.
      if (requested != 0 || (facts && facts->status == Status::failed)) facts.reset();
    }

    Report report = run();
    checker.join();
    return is_outdated ? std::nullopt : std::optional(std::move(report));
  }

  void tidy_up() { reader_.tidy_up(); }

 private:
  const Unit& first_root() const { return selection_.units[selection_.roots.front()]; }

  /// Whether the file is CUDA source that was asked for alone, and is no part of any other unit.
  bool is_only_root(const std::string& file) {
    if (selection_.roots.empty() || !selection_.included.empty() || is_header(file)) return false;
    return llvm::all_of(llvm::enumerate(selection_.units), [&](const auto& each) {
      const auto& [index, unit] = each;
      if (llvm::is_contained(selection_.roots, index)) return unit.file == file && unit.is_cuda();
      return !has_read(index, file) && !llvm::is_contained(includes_.files_of(unit), file);
    });
  }

  bool still_holds(const Request& request, const Inputs& inputs, const IncludeGraph::Reach& reach) const {
    Snapshot files(request.unsaved);
    IncludeGraph includes(files);
    try {
      return includes.reach_of(first_root()) == reach && files.agrees_with(inputs) &&
             pack(select_units(request, settings_, includes)) == pack(selection_);
    } catch (const UsageError&) {
      return false;
    }
  }

  ProjectFacts project() const { return {selection_.units, facts_, requested_}; }

  void read(std::vector<std::size_t> units, Purpose purpose = Purpose::findings) {
    reader_.read(std::move(units), purpose, selection_.units, facts_);
  }

  LaunchVerdicts judge(const ProjectFacts& facts) {
    return judge_launches(facts, settings_, includes_, mentions_);
  }

  /// Covers all that the rounds take from the file that was asked for. Empty if it is not alone, or has
  /// errors.
  std::string fingerprint_of_root(std::span<const SharedFacts> facts) {
    if (selection_.roots.size() != 1 || !is_only_root(first_root().file)) return "";
    const UnitFacts& root = *facts[selection_.roots.front()];
    if (root.status != Status::ok) return "";
    return digest({pack(root.launches), pack(root.own_files), pack(includes_.files_of(first_root()))});
  }

  Results::Context context() {
    Results::Context context;
    for (const auto& [index, facts] : llvm::enumerate(facts_))
      if (facts && requested_[index] == 0) context.units.push_back(index);
    if (!context.units.empty()) context.fingerprint = fingerprint_of_root(facts_);
    return context.fingerprint.empty() ? Results::Context{} : context;
  }

  void read_roots(const std::vector<std::size_t>& roots) {
    const auto rehearse = [&](std::span<const SharedFacts> earlier, llvm::function_ref<bool()> is_late) {
      // After a first run, the other units are at hand.
      if (!selection_.included.empty() || std::ranges::contains(requested_, 1)) return;
      std::vector<char> requested(facts_.size());
      for (const std::size_t index : roots) requested[index] = 1;
      rehearsal_.emplace(ProjectFacts{selection_.units, earlier, requested}, reader_.results());
      const auto last = reader_.results().find_context(question_, first_root().file);
      if (last && last->fingerprint == fingerprint_of_root(earlier)) rehearsal_->skip_to(last->units);
      rehearsal_->play(std::bind_front(&Analysis::judge, this), is_late);
    };
    reader_.read(roots, Purpose::findings, selection_.units, facts_, rehearse);
  }

  bool has_read(std::size_t index, const std::string& file) const {
    return facts_[index] && facts_[index]->has_read(file);
  }

  void read_requested(ReportBuilder& report) {
    std::vector<std::size_t> roots = selection_.roots;
    std::erase_if(roots, [&](std::size_t index) {
      const Unit& unit = selection_.units[index];
      if (unit.is_cuda() || may_hold_launch_sites(unit, includes_)) return false;
      // Its text shows that there is nothing in it to judge.
      if (!snapshot_.read(unit.file)) return false;
      report.add_status(unit.file);
      return true;
    });
    read_roots(roots);
    set_aside_fragments(roots, report);

    std::set<std::size_t> includers;
    for (const IncludedFile& file : selection_.included)
      includers.insert(file.includers.begin(), file.includers.end());
    read({includers.begin(), includers.end()});
    std::vector<std::size_t> alone;
    for (const IncludedFile& file : selection_.included) {
      if (!report_through(file.file, file.includers, report)) alone.push_back(file.alone);
    }
    read(alone);

    for (const std::size_t index : llvm::concat<std::size_t>(roots, alone)) {
      requested_[index] = 1;
      report.add_status(selection_.units[index].file, *facts_[index]);
      for (const std::string& file : facts_[index]->own_files) report.show(file);
    }
  }

  /// A database can list a file that compiles only as part of another. That one then speaks for it.
  bool is_fragment(std::size_t index) const {
    const std::string& file = selection_.units[index].file;
    return facts_[index]->status != Status::ok &&
           llvm::any_of(llvm::seq(facts_.size()), [&](std::size_t other) {
             return selection_.units[other].file != file && has_read(other, file) &&
                    facts_[other]->status == Status::ok;
           });
  }
  void set_aside_fragments(std::vector<std::size_t>& roots, ReportBuilder& report) {
    const auto is_flawed = [&](std::size_t index) { return facts_[index]->status != Status::ok; };
    llvm::StringSet<> flawed;
    for (const std::size_t index : roots | std::views::filter(is_flawed))
      flawed.insert(selection_.units[index].file);
    if (flawed.empty()) return;
    std::vector<std::size_t> whole = roots;
    for (const auto& [index, unit] : llvm::enumerate(selection_.units)) {
      if (llvm::any_of(llvm::drop_begin(includes_.files_of(unit)),
                       [&](const std::string& file) { return flawed.contains(file); }))
        whole.push_back(index);
    }
    read(whole);
    std::erase_if(whole, is_flawed);
    std::erase_if(roots, [&](std::size_t index) {
      if (!is_fragment(index) || !report_through(selection_.units[index].file, whole, report)) return false;
      facts_[index] = std::make_shared<UnitFacts>();
      return true;
    });
  }

  bool report_through(const std::string& file, const std::vector<std::size_t>& includers,
                      ReportBuilder& report) {
    bool found = false;
    for (const std::size_t index : includers) {
      if (!has_read(index, file)) continue;
      found = true;
      requested_[index] = 1;
      report.show(file);
      report.add_status(file, *facts_[index]);
    }
    return found;
  }

  const Settings settings_;
  Resources resources_;
  Snapshot snapshot_;
  IncludeGraph includes_;
  Selection selection_;
  /// The key of the report in the cache.
  std::string question_;
  UnitReader reader_;
  std::vector<SharedFacts> facts_;
  std::vector<char> requested_;
  MentionIndex mentions_{snapshot_};
  std::optional<Rehearsal> rehearsal_;
};

Report analyse(const Request& request, const Settings& settings, const Resources& resources) {
  const PathMemory paths;
  auto analysis = std::make_unique<Analysis>(request, settings, resources);
  Report report = request.unsaved.empty() ? analysis->run_or_recall() : analysis->run();
  if (resources.is_last_run) {
    analysis->tidy_up();
    llvm::BuryPointer(std::move(analysis));
  }
  return report;
}

Reanalysis::Reanalysis() = default;
Reanalysis::~Reanalysis() = default;

Report Reanalysis::analyse(const Request& request, const Settings& settings, const Resources& resources) {
  const PathMemory paths;
  if (std::optional<Report> report = last_ ? last_->rerun(request, settings, resources) : std::nullopt)
    return std::move(*report);
  last_.reset();
  last_ = std::make_unique<Analysis>(request, settings, resources);
  return last_->run();
}

}  // namespace watchdog::lint
