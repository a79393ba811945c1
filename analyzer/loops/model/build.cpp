#include "loops/model/executor.hpp"
#include "parse/execution_space.hpp"

namespace watchdog::lint {

using namespace clang;

Executor::Executor(const FunctionDecl& function, Callees& callees, Inlining inlining, FunctionModel& model)
    : ast_(function.getASTContext()),
      callees_(callees),
      inlining_(inlining),
      model_(model),
      terms_(model.terms),
      memory_(terms_),
      root_{.function = function, .jumps = {dead(), dead(), dead()}} {}

void Executor::give_up(const char* obstacle) {
  if (!model_.obstacle) model_.obstacle = obstacle;
  memory_.state = dead();
}

State Executor::branch(Term condition) {
  if (condition->is(1)) return dead();
  State otherwise = memory_.state;
  otherwise.path = terms_.all({path(), terms_.negation(condition)});
  path() = terms_.all({path(), condition});
  return otherwise;
}

void Executor::jump_to(State& target) {
  target = memory_.merge(std::move(target), std::exchange(memory_.state, dead()));
}

void Executor::bind_inputs() {
  root_.self = terms_.input("this", sort_of(ast_.VoidPtrTy), from_parameter);
  for (const ParmVarDecl* parameter : root_.function.parameters()) {
    const QualType type = parameter->getType();
    const Sort sort = sort_of(type.getNonReferenceType());
    const Term place = memory_.new_variable(
        parameter->getName(), type->isReferenceType() ? Memory::Sharing::borrowed : Memory::Sharing::own);
    const Term value = terms_.input(parameter->getName(), sort,
                                    from_parameter | (parameter->isInvalidDecl() ? from_error : 0U));
    memory_.set(place, value);
    root_.places[parameter] = place;
    if (sort.is_pointer && is_kernel(root_.function)) memory_.share(value);
  }
}

void Executor::run() {
  bind_inputs();
  execute(root_.function.getBody());
}

void Executor::run_as_recursion() {
  bind_inputs();
  Loop whole{.is_recursion = true,
             .begin = terms_.next_epoch(),
             .entered = terms_.yes,
             .repeats = terms_.no,
             .leaves = terms_.yes};
  for (const ParmVarDecl* parameter : root_.function.parameters()) {
    const Term place = root_.places[parameter];
    const Sort sort = sort_of(parameter->getType().getNonReferenceType());
    const Term now = terms_.fresh(parameter->getName(), sort, from_counter);
    whole.variables.push_back({now, memory_.load(place, sort), now, sort});
    memory_.set(place, now);
  }
  recursive_calls_.emplace();
  execute(root_.function.getBody());

  // Calls can follow one another, so their paths do not tell them apart. A new symbol does.
  const Term which = terms_.fresh("", sort_of(ast_.IntTy), from_unknown);
  whole.end = terms_.next_epoch();
  whole.is_damaged = errors_ > 0;
  for (const auto& [index, call] : llvm::enumerate(*recursive_calls_)) {
    Loop& single = model_.loops.emplace_back(whole);
    single.location = call.location;
    single.repeats = call.reached;
    const Term chosen = terms_.equal(which, terms_.constant(index));
    whole.repeats = terms_.any({whole.repeats, terms_.all({chosen, call.reached})});
    for (const auto& [one, all, argument] : llvm::zip(single.variables, whole.variables, call.arguments)) {
      one.next = argument;
      all.next = index == 0 ? argument : terms_.choice(chosen, argument, all.next);
    }
  }
  model_.loops.push_back(std::move(whole));
}

std::unique_ptr<FunctionModel> model_loops(const FunctionDecl& function, Callees& callees,
                                           Inlining inlining) {
  auto model = std::make_unique<FunctionModel>();
  Executor(function, callees, inlining, *model).run();
  return model;
}

std::unique_ptr<FunctionModel> model_recursion(const FunctionDecl& function, Callees& callees) {
  auto model = std::make_unique<FunctionModel>();
  Executor(function, callees, Inlining::thorough, *model).run_as_recursion();
  return model;
}

}  // namespace watchdog::lint
