#include "launches/relevance.hpp"

#include <llvm/ADT/SetVector.h>

namespace watchdog::lint {
namespace {

using llvm::StringRef;

struct Relevance {
  bool may_define = false;
  bool may_use = false;
  /// Whether an error in the unit can hide something from an asker's program.
  bool is_relied_on = false;
};

const std::set<Question>& about(StringRef word, const QuestionsByWord& questions) {
  static const std::set<Question> no_questions;
  const auto found = questions.find(word);
  return found == questions.end() ? no_questions : found->second;
}

/// Weighs the words in a unit's text against the questions that they may answer.
class Weigher {
 public:
  Weigher(const ProjectFacts& project, const Program& program, IncludeGraph& includes, MentionIndex& mentions)
      : project_(project), program_(program), includes_(includes), mentions_(mentions) {}

  void add_definition(const Unit& unit, const std::string& file, const Question& question,
                      Relevance& relevance) {
    if (is_from_the_system(question) || !can_name(unit, *question.function) || is_apart(unit, question.asker))
      return;
    relevance.may_define = true;
    // The asker has read the overriders in its own headers.
    relevance.is_relied_on |= !question.is_virtual || !project_.facts[question.asker]->has_read(file);
  }

  void add_use(const Unit& unit, const Question& question, Relevance& relevance) {
    const bool has_a_copy =
        !question.copies_from.empty() && llvm::is_contained(includes_.files_of(unit), question.copies_from);
    if (!has_a_copy && !can_name(unit, *question.function)) return;
    const bool may_link = !is_apart(unit, question.asker);
    relevance.may_use |= may_link || has_a_copy;
    relevance.is_relied_on |= may_link;
  }

  /// Declared by the toolkit or the compiler's own headers, as `read` is, and not open to overriding.
  bool is_from_the_system(const Question& question) {
    const std::string& header = question.function->declared_in;
    return !question.is_virtual && !project_.facts[question.asker]->has_read(header) &&
           !llvm::is_contained(includes_.files_of(project_.units[question.asker]), header);
  }

 private:
  bool can_name(const Unit& unit, const Callee& function) {
    if (unit.language == Language::c && !function.has_c_linkage) return false;
    if (function.owner.empty()) return true;
    const auto [known, added] = sees_class_.try_emplace({&unit, function.owner});
    if (added)
      known->second = llvm::any_of(includes_.files_of(unit), [&](const std::string& file) {
        return mentions_.has_word(file, function.owner);
      });
    return known->second;
  }

  /// A program has one `main`.
  bool is_apart(const Unit& unit, std::size_t asker) {
    return program_.has_main(asker) && mentions_.has_main(unit.file);
  }

  const ProjectFacts& project_;
  const Program& program_;
  IncludeGraph& includes_;
  MentionIndex& mentions_;
  llvm::DenseMap<std::pair<const Unit*, StringRef>, bool> sees_class_;
};

}  // namespace

llvm::StringMap<std::size_t> sources_with_sites(const ProjectFacts& project) {
  llvm::StringMap<std::size_t> files;
  for (const auto& [index, unit, facts] : llvm::enumerate(project.units, project.facts))
    if (project.requested[index] != 0 && facts && !facts->launches.sites.empty()) files[unit.file] = index;
  return files;
}

RelevantUnits find_relevant_units(const ProjectFacts& project, const Program& program, IncludeGraph& includes,
                                  MentionIndex& mentions) {
  std::vector<std::size_t> candidates;
  llvm::SetVector<StringRef> files;
  for (const auto& [index, unit, facts] : llvm::enumerate(project.units, project.facts)) {
    if (facts && (facts->status == Status::ok || project.requested[index] != 0)) continue;
    candidates.push_back(index);
    files.insert_range(includes.files_of(unit));
  }
  const Questions& questions = program.questions();
  Weigher weigher(project, program, includes, mentions);
  Words words;
  words.uses.insert_range(questions.uses.keys());
  for (const auto& [word, askers] : questions.definitions) {
    if (!llvm::all_of(askers, [&](const Question& question) { return weigher.is_from_the_system(question); }))
      words.definitions.insert(word);
  }
  mentions.search(std::move(words), files.getArrayRef());

  const llvm::StringMap<std::size_t> sources = sources_with_sites(project);
  RelevantUnits units;
  std::vector<std::size_t> calling;
  for (const std::size_t index : candidates) {
    const Unit& unit = project.units[index];
    Relevance relevance;
    for (const std::string& file : includes.files_of(unit)) {
      const Answers& in_file = mentions.in(file);
      for (const StringRef word : in_file.defined)
        for (const Question& question : about(word, questions.definitions))
          weigher.add_definition(unit, file, question, relevance);
      for (const StringRef word : in_file.used)
        for (const Question& question : about(word, questions.uses))
          weigher.add_use(unit, question, relevance);
      if (const auto source = sources.find(file); source != sources.end())
        weigher.add_use(unit, {.asker = source->second, .copies_from = file}, relevance);
    }
    if (project.facts[index]) {
      if (relevance.is_relied_on) units.flawed.push_back(index);
      continue;
    }
    if (relevance.may_define) units.unread.push_back(index);
    if (relevance.may_use) calling.push_back(index);
  }
  // Definitions first: one of them may check the status, and then no caller has to be read.
  if (units.unread.empty()) units.unread = std::move(calling);
  return units;
}

}  // namespace watchdog::lint
