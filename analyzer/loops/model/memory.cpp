#include "loops/model/memory.hpp"

#include "loops/model/loop.hpp"

namespace watchdog::lint {
namespace {

bool is_local_object(Term object) {
  return object->op == Op::symbol && !object->is_pointer && object->has(from_local);
}
bool is_index(Term key) { return key->range.is_finite(); }

auto position(auto& values, Term object) {
  return std::ranges::lower_bound(values, object->id, {}, [](const auto& entry) { return entry.first->id; });
}

std::vector<Term> local_places_in(Term value) {
  std::vector<Term> places;
  walk(value, [&](Term part) {
    if (part->op == Op::place && Memory::is_local(part)) places.push_back(part);
    return part->has(from_local) && part->op != Op::place && !part->is_condition();
  });
  return places;
}

}  // namespace

Term Memory::new_variable(llvm::StringRef name, Sharing sharing, unsigned origins) {
  const Term object =
      sharing == Sharing::own ? terms_.fresh(name, {}, from_local) : terms_.input(name, {}, origins);
  if (sharing == Sharing::shared) share(object);
  return terms_.place(object);
}

bool Memory::is_local(Term place) { return is_local_object(place->args[0]); }

Term Memory::member(Term place, Term key) {
  llvm::SmallVector<Term, 4> parts(place->args);
  parts.push_back(key);
  return terms_.place(parts);
}

Term Memory::address_of(Term place) {
  const llvm::ArrayRef<Term> parts = place->args;
  if (parts.size() == 1 || !is_index(parts.back())) return place;
  // Behind a pointer, the first key is the address itself.
  if (parts.size() == 2 && parts[0]->range.is_finite()) return parts[1];
  return terms_.add(member(terms_.place(parts.drop_back()), terms_.no), parts.back());
}

Term Memory::target_of(Term pointer) {
  if (const Term known = targets_.lookup(pointer)) return known;
  if (pointer->is_pointer) return pointer;
  Term target = nullptr;
  if (pointer->op == Op::choice) {
    const Term then = target_of(pointer->args[1]);
    const Term otherwise = target_of(pointer->args[2]);
    target = then && otherwise && then != otherwise ? pointer : (then ? then : otherwise);
  } else if (!pointer->is_opaque() && !pointer->is_condition()) {
    for (const Term part : pointer->args) {
      // A pointer that is subtracted is part of a distance.
      if (!target && factor_of(part, pointer) >= 0) target = target_of(part);
    }
  }
  return target ? targets_[pointer] = target : nullptr;
}

void Memory::inherit_target(Term pointer, Term earlier) {
  if (const Term target = target_of(earlier)) targets_[pointer] = target;
}

Term Memory::dereference(Term pointer) {
  const Term target = target_of(pointer);
  if (!target || target->op != Op::place) return terms_.place({target ? target : pointer, pointer});
  const bool in_array = target->args.size() > 1 && target->args.back()->is(0);
  const Term whole = in_array ? terms_.place(target->args.drop_back()) : target;
  if (in_array && factor_of(target, pointer) == 1) return member(whole, terms_.subtract(pointer, target));
  // Through a cast, or a pointer that has moved, any part of the object may be meant.
  return pointer == target ? target : member(whole, terms_.apply("$somewhere", {pointer}));
}

Term Memory::contents(const State& from, Term object) {
  const auto found = position(from.values, object);
  if (found != from.values.end() && found->first == object) return found->second;
  if (is_local_object(object) || object->has(from_local)) return terms_.fresh(object->name, {}, from_unknown);
  return terms_.apply(known::contents, {object}, {}, from_memory);
}

Term Memory::load(const State& from, Term place, Sort sort) {
  Term value = contents(from, place->args[0]);
  const llvm::ArrayRef<Term> keys = place->args.drop_front();
  for (const auto [index, key] : llvm::enumerate(keys))
    value = terms_.select(value, key, index + 1 == keys.size() ? sort : Sort{});
  if (!sort.is_number()) return value;
  if (!value->range.is_finite()) return terms_.select(value, terms_.field(""), sort);
  return sort.is_pointer ? value : terms_.wrap(value, sort.range);
}

Term Memory::replaced(Term aggregate, llvm::ArrayRef<Term> keys, Term value) {
  if (keys.size() > 1) value = replaced(terms_.select(aggregate, keys.front(), {}), keys.drop_front(), value);
  return terms_.store(aggregate, keys.front(), value);
}

void Memory::set(Term place, Term value) {
  const Term object = place->args[0];
  if (place->args.size() > 1) value = replaced(contents(state, object), place->args.drop_front(), value);
  const auto found = position(state.values, object);
  if (found != state.values.end() && found->first == object)
    found->second = value;
  else
    state.values.emplace(found, object, value);
}

void Memory::assign(Term place, Term value, Sort sort) {
  const Term object = place->args[0];
  if (!is_local(place) || llvm::any_of(place->args, is_index)) escape(value);
  if (shared_.contains(object)) value = terms_.fresh(object->name, sort, from_memory);
  set(place, value);
  writes.push_back({place, sort});
  if (is_local(place) || (object->op == Op::symbol && object->epoch == 0)) return;
  // A pointer that was loaded or chosen may lead to a local variable.
  escape(object);
  spoil_escaped();
}

void Memory::spoil(Term place) { assign(place, terms_.fresh(place->args[0]->name, {}, from_unknown), {}); }

void Memory::spoil_target(Term pointer) {
  const Term place = dereference(pointer);
  const bool is_element = place->args.size() > 1 && place->args.back()->op != Op::field;
  spoil(is_element ? terms_.place(place->args.drop_back()) : place);
}

void Memory::escape(Term value) {
  if (!value->has(from_local)) return;
  for (const Term place : local_places_in(value)) escaped_.insert(terms_.place(place->args[0]));
}

void Memory::spoil_escaped() {
  for (const Term place : escaped_) {
    const auto found = position(state.values, place->args[0]);
    if (found != state.values.end() && found->first == place->args[0]) spoil(place);
  }
}

void Memory::close_scope(unsigned epoch) {
  std::erase_if(state.values, [&](const auto& entry) {
    return entry.first->epoch >= epoch && is_local_object(entry.first);
  });
}

State Memory::merge(State one, State other) {
  if (one.is_dead()) return other;
  if (other.is_dead()) return one;
  const Term took_one = terms_.beyond(one.path, other.path);
  State merged{terms_.any({one.path, other.path})};
  auto left = one.values.begin();
  auto right = other.values.begin();
  while (left != one.values.end() || right != other.values.end()) {
    const bool in_one =
        left != one.values.end() && (right == other.values.end() || left->first->id <= right->first->id);
    const bool in_other = right != other.values.end() && (!in_one || left->first == right->first);
    const Term object = in_one ? left->first : right->first;
    Term first = in_one ? (left++)->second : nullptr;
    Term second = in_other ? (right++)->second : nullptr;
    if (!first) first = is_local_object(object) ? second : contents(one, object);
    if (!second) second = is_local_object(object) ? first : contents(other, object);
    merged.values.emplace_back(object, first == second ? first : terms_.choice(took_one, first, second));
  }
  return merged;
}

}  // namespace watchdog::lint
