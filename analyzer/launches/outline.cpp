#include "launches/outline.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace watchdog::lint {
namespace {

/// Leaves nothing of the positions in the file but their order.
void rank_positions(LaunchFacts& facts, const std::string& file) {
  std::map<Position, llvm::SmallVector<Position*, 2>> places;
  const auto add = [&](Position& position) {
    if (facts.files[position.file] == file) places[position].push_back(&position);
  };
  for (FunctionFacts& function : facts.functions) {
    add(function.at);
    for (Step& step : function.steps) add(step.at);
  }
  for (Escape& escape : facts.escapes) add(escape.at);
  for (Idiom& idiom : facts.fix.idioms) {
    add(idiom.begin);
    add(idiom.end);
  }
  for (const auto& [rank, place] : llvm::enumerate(places))
    for (Position* position : place.second) *position = {place.first.file, static_cast<unsigned>(rank)};
}

/// These say where a fix goes, and have no say in which one it is.
void drop_offsets(LaunchFacts& facts) {
  for (FixFile& file : facts.fix.files) file = {.can_include = file.can_include};
  for (SiteFacts& site : facts.sites) {
    site.fix.opening = {};
    site.fix.call_begin = 0;
    site.fix.call_end = std::min(site.fix.call_end, 1U);
  }
}

}  // namespace

bool have_same_outline(LaunchFacts one, LaunchFacts other, const std::string& file) {
  for (LaunchFacts* facts : {&one, &other}) {
    rank_positions(*facts, file);
    drop_offsets(*facts);
  }
  return one == other;
}

}  // namespace watchdog::lint
