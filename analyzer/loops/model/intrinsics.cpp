// What the prover knows of CUDA's built-in variables and functions, whose bodies it cannot see.
#include "loops/model/executor.hpp"
#include "loops/terms/reals.hpp"

namespace watchdog::lint {
namespace {

using namespace clang;
using llvm::is_contained;

constexpr Int warp_size = 32;
constexpr Int max_block_size = 1024;
constexpr std::array<Int, 3> max_block_shape{max_block_size, max_block_size, 64};
constexpr std::array<Int, 3> max_grid_shape{power(31) - 1, 65535, 65535};

}  // namespace

Term Executor::launch_variable(StringRef name) {
  if (name == "warpSize") return terms_.constant(warp_size);
  const bool of_block = name == "threadIdx" || name == "blockDim";
  if (!of_block && name != "blockIdx" && name != "gridDim") return nullptr;
  if (const Term known = named_inputs_.lookup(name)) return known;
  const StringRef index_name = of_block ? "threadIdx" : "blockIdx";
  const StringRef shape_name = of_block ? "blockDim" : "gridDim";
  Term indices = terms_.no;
  Term shape = terms_.no;
  for (const auto [axis, limit] :
       llvm::zip(std::array{"x", "y", "z"}, of_block ? max_block_shape : max_grid_shape)) {
    const Term index = terms_.input(index_name + "." + axis, {{0, limit - 1}}, from_thread);
    const Term extent =
        terms_.input(shape_name + "." + axis, {{1, limit}}, of_block ? from_block_shape : from_grid_shape);
    indices = terms_.store(indices, terms_.field(axis), index);
    shape = terms_.store(shape, terms_.field(axis), extent);
    model_.axioms.push_back(terms_.less(index, extent));
  }
  named_inputs_[index_name] = indices;
  named_inputs_[shape_name] = shape;
  return named_inputs_[name];
}

Term Executor::read_clock() {
  // Kept as a pointer is, so that it is never wrapped.
  const Sort ticks{{0, power(62)}, /*is_pointer=*/true};
  if (!clock_) clock_ = memory_.new_variable("clock", Memory::Sharing::borrowed, from_clock);
  const Term now = terms_.add(memory_.load(clock_, ticks), terms_.fresh("", {{1, power(40)}}, from_clock));
  memory_.assign(clock_, now, ticks);
  return now;
}

Term Executor::run_group_query(const Call& call) {
  const std::string owner = call.callee->getQualifiedNameAsString();
  if (!StringRef(owner).starts_with("cooperative_groups::") || call.callee->getBody()) return nullptr;
  const StringRef name = call.callee->getName();
  if (name == "group_dim" || name == "dim_threads")
    return StringRef(owner).contains("::thread_block::") ? launch_variable("blockDim") : nullptr;
  const bool is_count = is_contained(
      {"size", "num_threads", "num_blocks", "num_clusters", "meta_group_size", "group_size"}, name);
  if (!is_count && !name.ends_with("_rank")) return nullptr;
  const bool of_grid = StringRef(owner).contains("grid_group");
  const Int limit = of_grid
                        ? power(41)
                        : (StringRef(owner).contains("thread_block") || StringRef(owner).contains("coalesced")
                               ? max_block_size
                               : power(31) - 1);
  const unsigned origin = !is_count ? from_thread : (of_grid ? from_grid_shape : from_block_shape);
  // The group's identity is left out of messages, and a block or grid has only one.
  const bool is_unique = of_grid || StringRef(owner).contains("::thread_block::");
  const Term answer =
      terms_.apply((of_grid ? "grid." : (is_unique ? "block." : "group.")) + name.str() + "()", {});
  llvm::SmallVector<Term, 2> inputs{answer};
  if (!is_unique) inputs.push_back(call.object ? memory_.load(call.object, {}) : terms_.field(owner));
  if (!is_unique && !call.arguments.empty()) inputs.push_back(rvalue(call.arguments.front()));
  return terms_.apply("$group", inputs, {is_count ? Range{1, limit} : Range{0, limit - 1}}, origin);
}

Term Executor::run_integer_function(StringRef name, llvm::ArrayRef<Term> args, Sort sort) {
  const auto bits_of = [&](Term value) {
    return terms_.wrap(value, Range::of_type(name.ends_with("ll") ? 64 : 32, false));
  };
  if (args.size() == 2) {
    // Mixed operands are first converted to the result's type.
    const Term one = terms_.wrap(args[0], sort.range);
    const Term other = terms_.wrap(args[1], sort.range);
    if (is_contained({"min", "umin", "llmin", "ullmin"}, name)) return terms_.minimum(one, other);
    if (is_contained({"max", "umax", "llmax", "ullmax"}, name)) return terms_.maximum(one, other);
    if (name == "__mul24" || name == "__umul24") return terms_.wrap(terms_.multiply(one, other), sort.range);
    if (name == "__umulhi")
      return terms_.floor_quotient(terms_.multiply(one, other), terms_.constant(power(32)));
    if (name == "__builtin_expect") return args[0];
  }
  if (args.size() != 1) return nullptr;
  if (is_contained({"abs", "labs", "llabs"}, name))
    return terms_.wrap(terms_.maximum(args[0], terms_.scale(args[0], -1)), sort.range);
  if (name == "__ffs" || name == "__ffsll") return terms_.bit_position(Op::lowest_bit, bits_of(args[0]));
  if (name == "__clz" || name == "__clzll")
    return terms_.subtract(terms_.constant(name == "__clz" ? 32 : 64),
                           terms_.bit_position(Op::highest_bit, bits_of(args[0])));
  if (name == "__popc" || name == "__popcll")
    return terms_.apply(name, args, {{0, name == "__popc" ? 32 : 64}});
  return nullptr;
}

Term Executor::run_exchange(const Call& call) {
  const StringRef name = call.callee->getName();
  const bool is_member = name.starts_with("compare_exchange") && call.object && call.arguments.size() >= 2;
  const bool is_function = name.starts_with("atomicCAS") && call.arguments.size() == 3;
  const bool is_builtin = name.starts_with("__nv_atomic_compare_exchange") && call.arguments.size() >= 3;
  if (!is_member && !is_function && !is_builtin) return nullptr;
  Operand guess = call.arguments[is_member ? 0 : 1];
  if (is_builtin && !guess.type->isPointerType()) return nullptr;
  if (is_builtin) guess = {{memory_.dereference(rvalue(guess)), true}, guess.type->getPointeeType()};
  const Sort sort = sort_of(guess.type);
  const Term address = is_member ? call.object : rvalue(call.arguments[0]);
  const Term expected = rvalue(guess);
  const Term current = memory_.load(memory_.dereference(address), sort);
  const auto is_read_here = [&](Term part) {
    return part->applies("$volatile") && loop_->varies(part) && part->args[0] == current;
  };
  const Term found = terms_.apply("atomicCAS", {address, terms_.fresh("", {}, from_other_threads)}, sort);
  if (loop_) {
    const bool reloaded = loop_->varies(expected) && !loop_->varies(address) &&
                          (mentions(expected, current) || !parts_where(expected, is_read_here).empty());
    loop_->exchanges.push_back({terms_.beyond(path(), loop_->entered), address, expected, found, reloaded});
  }
  if (!is_member) memory_.spoil_target(address);
  if (is_function) return found;
  // The others compare the bits, and leave what they found in place of the guess.
  memory_.assign(place_of(guess.value), found, sort);
  return terms_.equal(found, expected);
}

std::optional<Executor::Value> Executor::run_intrinsic(const Call& call) {
  if (!call.callee->getIdentifier()) return std::nullopt;
  const StringRef name = call.callee->getName();
  const Sort sort = sort_of(call.expression.getType());
  if (is_contained({"__trap", "__builtin_trap", "__assertfail", "__assert_fail"}, name)) {
    memory_.state = dead();
    return Value{terms_.no};
  }
  if (name == "clock64") return Value{read_clock()};
  if (const Term found = run_exchange(call)) return Value{found};
  if (const Term answer = run_group_query(call)) return Value{answer};
  if (call.arguments.empty()) return std::nullopt;
  const Operand& first = call.arguments.front();
  if (is_contained({"move", "forward"}, name) && call.arguments.size() == 1) return first.value;
  if (name == "swap" && call.arguments.size() == 2 && first.value.is_lvalue &&
      call.arguments[1].value.is_lvalue) {
    const Term kept = rvalue(first);
    memory_.assign(first.value.term, rvalue(call.arguments[1]), sort_of(first.type));
    memory_.assign(call.arguments[1].value.term, kept, sort_of(first.type));
    return Value{terms_.no};
  }

  llvm::SmallVector<Term, 4> args;
  for (const Operand& argument : call.arguments) args.push_back(rvalue(argument));
  if (name == "__builtin_assume") {
    path() = terms_.all({path(), terms_.truth(args[0])});
    return Value{terms_.no};
  }
  if (name == "__ldg")
    return Value{rvalue({{memory_.dereference(args[0]), true}, call.expression.getType()})};
  const bool is_vote =
      is_contained({"__any_sync", "__all_sync", "__ballot_sync", "__any", "__all", "__ballot",
                    "__syncthreads_or", "__syncthreads_and", "__syncthreads_count"},
                   name) ||
      (call.object && is_contained({"any", "all", "ballot"}, name));
  if (is_vote)
    return Value{
        terms_.apply(known::vote, {terms_.truth(args.back()), terms_.fresh("", {}, from_unknown)}, sort)};
  if (name.starts_with("__") && name.contains("_as_") && args.size() == 1) {
    // __float_as_int and its kin: the same bits, seen as the other kind.
    const StringRef view = sort.is_integer() ? "$bits" : "$of_bits";
    if (args[0]->applies(sort.is_integer() ? "$of_bits" : "$bits"))
      return Value{sort.is_integer() ? terms_.wrap(args[0]->args[0], sort.range) : args[0]->args[0]};
    return Value{terms_.apply(view, args[0], sort, sort.is_integer() ? 0U : from_float)};
  }
  if (sort.precision > 0 && args.size() == 2 && !args[0]->range.is_finite() && !args[1]->range.is_finite()) {
    if (is_contained({"fmin", "fminf", "min"}, name))
      return Value{real_arithmetic(terms_, real::minimum, args[0], args[1], sort.precision)};
    if (is_contained({"fmax", "fmaxf", "max"}, name))
      return Value{real_arithmetic(terms_, real::maximum, args[0], args[1], sort.precision)};
  }
  if (!sort.is_integer() || !llvm::all_of(args, [](Term value) { return value->range.is_finite(); }))
    return std::nullopt;
  const Term result = run_integer_function(name, args, sort);
  return result ? std::optional(Value{result}) : std::nullopt;
}

void Executor::execute_asm(const GCCAsmStmt& statement) {
  const std::string code = statement.getAsmString();
  const StringRef text = StringRef(code).trim();
  llvm::SmallVector<Term, 8> inputs;
  for (const Expr* input : statement.inputs()) {
    inputs.push_back(rvalue(input));
    if (input->getType()->isPointerType() && inputs.back()->has(from_local))
      memory_.spoil_target(inputs.back());
  }
  const bool touches_memory = text.contains('[');
  for (const auto [index, output] : llvm::enumerate(statement.outputs())) {
    const Sort sort = sort_of(output->getType());
    const Term place = place_of(evaluate(output));
    Term value = nullptr;
    if ((text.contains("%globaltimer") || text.contains("%clock64")) && sort.is_integer() &&
        sort.range.size() == power(64)) {
      value = read_clock();
    } else if (text.starts_with("mov") && text.contains("%laneid")) {
      value = terms_.apply("laneid", {}, {{0, warp_size - 1}}, from_thread);
    } else {
      llvm::SmallVector<Term, 8> operands{terms_.apply("asm", {}),
                                          terms_.field(code + std::to_string(index))};
      llvm::append_range(operands, inputs);
      const bool is_steady = !statement.isVolatile() && !touches_memory &&
                             !statement.isOutputPlusConstraint(index) && !text.contains("clock") &&
                             !text.contains("sync");
      if (!is_steady)
        operands.push_back(terms_.fresh("", {}, touches_memory ? from_other_threads : from_unknown));
      value = terms_.apply("$asm", operands, sort, from_unknown);
    }
    assign(place, value, *output->IgnoreParenNoopCasts(ast_));
  }
  if (text == "trap;" || text == "exit;") memory_.state = dead();
}

}  // namespace watchdog::lint
