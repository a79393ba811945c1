#include <llvm/Support/SaveAndRestore.h>

#include "loops/model/executor.hpp"
#include "loops/terms/print.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;

bool is_part_of(Term part, Term whole) { return part->args.take_front(whole->args.size()) == whole->args; }

/// Adds a write to a set of disjoint places that exist before `begin`. Returns whether the set grew.
bool widen(std::vector<Memory::Write>& written, Memory::Write write, unsigned begin, Terms& terms) {
  const llvm::ArrayRef<Term> fixed =
      write.place->args.take_while([&](Term part) { return part->epoch < begin; });
  if (fixed.empty()) return false;
  if (fixed.size() < write.place->args.size()) write = {terms.place(fixed), {}};
  if (llvm::any_of(written, [&](const Memory::Write& known) { return is_part_of(write.place, known.place); }))
    return false;
  std::erase_if(written, [&](const Memory::Write& known) { return is_part_of(known.place, write.place); });
  written.push_back(write);
  return true;
}

std::string name_of(Term place, Terms& terms) {
  if (place->args.size() == 1 && place->args[0]->op == Op::symbol) return place->args[0]->name.str();
  Term part = place->args[0];
  for (const Term key : place->args.drop_front()) part = terms.select(part, key, {});
  return print(part);
}

void find_gotos(const Stmt* statement, const LabelDecl* label, std::vector<SourceLocation>& found) {
  if (!statement) return;
  if (const auto* jump = dyn_cast<GotoStmt>(statement); jump && jump->getLabel() == label)
    found.push_back(jump->getGotoLoc());
  for (const Stmt* child : statement->children()) find_gotos(child, label, found);
}

}  // namespace

void Executor::find_assigned(const Stmt* statement, std::vector<Memory::Write>& written) {
  if (!statement) return;
  const Expr* operand = operand_written(*statement);
  if (const auto* name = operand ? dyn_cast<DeclRefExpr>(operand->IgnoreParens()) : nullptr) {
    if (const Term place = frame_->places.lookup(name->getDecl()))
      widen(written, {place, sort_of(name->getType())}, terms_.next_epoch(), terms_);
  }
  // An earlier run of this loop may have left places for the variables declared inside it.
  if (const auto* declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl* declaration : declarations->decls())
      frame_->places.erase(dyn_cast<VarDecl>(declaration));
  }
  for (const Stmt* child : statement->children()) find_assigned(child, written);
}

Loop* Executor::model_loop(llvm::ArrayRef<const Stmt*> text, SourceLocation location,
                           llvm::function_ref<void()> round) {
  const State entry = memory_.state;
  State outer_broken = std::exchange(frame_->jumps.broken, dead());
  State outer_continued = std::exchange(frame_->jumps.continued, dead());
  const Jumps jumps_before = frame_->jumps;
  const std::size_t loops_before = model_.loops.size();
  const std::size_t writes_before = memory_.writes.size();
  const std::size_t calls_before = recursive_calls_ ? recursive_calls_->size() : 0;
  const unsigned begin = terms_.next_epoch();
  const bool is_sketch = sketching_;
  sketched_ += is_sketch ? 1 : 0;

  // The text shows most of what the loop writes. Running it shows the rest, and then it has to run again.
  std::vector<Memory::Write> written;
  for (const Stmt* statement : text) find_assigned(statement, written);
  Loop loop;
  for (bool first_run = true;; first_run = false) {
    loop = {.location = location,
            .is_inlined = frame_->caller != nullptr,
            .begin = terms_.next_epoch(),
            .entered = entry.path};
    for (const auto& [place, sort] : written) {
      const Term first = memory_.load(entry, place, sort);
      const unsigned origins = from_counter | (first->origins & (from_clock | from_error)) |
                               (Memory::is_local(place) ? 0U : from_memory);
      const Term now =
          terms_.fresh(name_of(place, terms_), sort, place == clock_ ? origins : origins & ~from_clock);
      if (sort.is_pointer) memory_.inherit_target(now, first);
      if (!sort.is_pointer && !sort.is_number()) memory_.escape(first);
      memory_.set(place, now);
      loop.variables.push_back({now, first, now, sort});
    }
    const auto [sketched, escaped, errors, unknown_calls] =
        std::tuple(sketched_, memory_.escaped_count(begin), errors_, unknown_calls_);
    {
      const llvm::SaveAndRestore current(loop_, &loop);
      const llvm::SaveAndRestore sketch(sketching_, is_sketch || first_run);
      round();
    }
    loop.is_damaged = errors_ != errors;
    loop.calls_unknown = unknown_calls_ != unknown_calls;
    finish_record(loop, written);

    bool again = (first_run && sketched_ != sketched) || memory_.escaped_count(begin) != escaped;
    for (const Memory::Write& write : llvm::ArrayRef(memory_.writes).drop_front(writes_before))
      again |= widen(written, write, begin, terms_);
    memory_.writes.resize(writes_before);
    if (is_sketch || !again || model_.obstacle) break;
    memory_.state = entry;
    frame_->jumps = jumps_before;
    model_.loops.resize(loops_before);
    if (recursive_calls_) recursive_calls_->resize(calls_before);
  }
  llvm::append_range(memory_.writes, written);

  memory_.state = std::exchange(frame_->jumps.broken, std::move(outer_broken));
  frame_->jumps.continued = std::move(outer_continued);
  // With one way out, the exit test is a fact about the loop's symbols, and need not burden what follows.
  const bool one_way_out = frame_->jumps.escapes == jumps_before.escapes && !memory_.state.is_dead();
  loop.leaves = one_way_out ? std::exchange(path(), entry.path) : terms_.yes;
  return is_sketch ? nullptr : &model_.loops.emplace_back(std::move(loop));
}

void Executor::finish_record(Loop& loop, llvm::ArrayRef<Memory::Write> written) {
  loop.repeats = terms_.beyond(path(), loop.entered);
  // What is written only on the way out, or not at all, keeps its first value.
  Terms::Replacements unchanged;
  for (const auto& [variable, write] : llvm::zip(loop.variables, written)) {
    if (!memory_.state.is_dead()) variable.next = memory_.load(write.place, write.sort);
    if (variable.next == variable.now) unchanged[variable.now] = variable.first;
    // A pointer that may come to hold a local's address is no longer followed.
    if (write.sort.is_pointer && variable.next->has(from_local)) memory_.escape(variable.next);
  }
  loop.end = terms_.next_epoch();
  if (unchanged.empty()) return;
  const auto keep_older = [&](Term term) { return loop.varies(term) ? nullptr : term; };
  loop.repeats = terms_.rewrite(loop.repeats, keep_older, unchanged);
  for (Variable& variable : loop.variables) {
    if (variable.next != variable.now) variable.next = terms_.rewrite(variable.next, keep_older, unchanged);
  }
}

void Executor::leave_unless(const Expr* test) {
  if (!test || memory_.state.is_dead()) return;
  State leaving = branch(condition(test));
  frame_->jumps.broken = memory_.merge(std::move(frame_->jumps.broken), std::move(leaving));
}

void Executor::execute_loop(const Stmt& loop) {
  if (has_side_entry(&loop)) return give_up("a jump enters a loop of its function from the side");
  const Stmt* test_variable = nullptr;
  const Expr* test = nullptr;
  const Stmt* element = nullptr;
  const Stmt* body = nullptr;
  const Expr* step = nullptr;
  const Expr* final_test = nullptr;
  bool library_range = false;
  if (const auto* counted = dyn_cast<ForStmt>(&loop)) {
    execute(counted->getInit());
    std::tie(test_variable, test, body, step) = std::tuple(
        counted->getConditionVariableDeclStmt(), counted->getCond(), counted->getBody(), counted->getInc());
  } else if (const auto* plain = dyn_cast<WhileStmt>(&loop)) {
    std::tie(test_variable, test, body) =
        std::tuple(plain->getConditionVariableDeclStmt(), plain->getCond(), plain->getBody());
  } else if (const auto* once = dyn_cast<DoStmt>(&loop)) {
    std::tie(body, final_test) = std::tuple(once->getBody(), once->getCond());
  } else {
    const auto& range = cast<CXXForRangeStmt>(loop);
    for (const Stmt* before : std::array<const Stmt*, 4>{range.getInit(), range.getRangeStmt(),
                                                         range.getBeginStmt(), range.getEndStmt()})
      execute(before);
    std::tie(test, element, body, step) =
        std::tuple(range.getCond(), range.getLoopVarStmt(), range.getBody(), range.getInc());
    const FunctionDecl* advance = step ? callee_of(*step->IgnoreImplicit()) : nullptr;
    library_range = !test || (advance && callees_.is_library(*advance));
  }
  if (memory_.state.is_dead()) return;

  Loop* record = model_loop({test_variable, test, body, step, final_test}, loop.getBeginLoc(), [&] {
    execute(test_variable);
    if (library_range)
      frame_->jumps.broken = branch(terms_.truth(terms_.fresh("", {{0, 1}}, from_unknown)));
    else
      leave_unless(test);
    execute(element);
    execute(body);
    join(std::exchange(frame_->jumps.continued, dead()));
    execute(step);
    leave_unless(final_test);
  });
  if (record) record->walks_library_range = library_range;
}

std::size_t Executor::execute_goto_loop(llvm::ArrayRef<const Stmt*> statements) {
  const auto* top = dyn_cast<LabelStmt>(statements.front());
  if (!top || frame_->loop_labels.contains(top->getDecl())) return 0;
  // The loop runs to the last goto that leads back to any label in it.
  std::size_t length = 0;
  std::vector<SourceLocation> gotos;
  for (std::size_t from = 0; from == 0 || from < length; ++from) {
    const auto* label = dyn_cast<LabelStmt>(statements[from]);
    for (std::size_t to = from; label && to < statements.size(); ++to) {
      std::vector<SourceLocation> found;
      find_gotos(statements[to], label->getDecl(), found);
      if (!found.empty()) length = std::max(length, to + 1);
      if (from == 0) llvm::append_range(gotos, found);
    }
  }
  if (length == 0) return 0;
  if (auto waiting = frame_->jumps.to_labels.extract(top->getDecl())) join(std::move(waiting.mapped()));
  statements = statements.take_front(length);
  if (llvm::any_of(statements, [&](const Stmt* statement) { return has_side_entry(statement); }))
    give_up("a jump enters a loop of its function from the side");
  if (memory_.state.is_dead()) return length;

  // A break or continue in here belongs to the loop or switch around it.
  State broken = dead();
  State continued = dead();
  frame_->loop_labels.insert(top->getDecl());
  const Loop* record = model_loop(statements, gotos.front(), [&] {
    execute_sequence(statements);
    broken = std::exchange(frame_->jumps.broken, std::exchange(memory_.state, dead()));
    continued = std::exchange(frame_->jumps.continued, dead());
    if (auto back = frame_->jumps.to_labels.extract(top->getDecl())) memory_.state = std::move(back.mapped());
  });
  frame_->loop_labels.erase(top->getDecl());
  frame_->jumps.broken = memory_.merge(std::move(frame_->jumps.broken), std::move(broken));
  frame_->jumps.continued = memory_.merge(std::move(frame_->jumps.continued), std::move(continued));
  for (const SourceLocation other : llvm::drop_begin(gotos)) {
    if (record) model_.loops.emplace_back(*record).location = other;
  }
  return length;
}

}  // namespace watchdog::lint
