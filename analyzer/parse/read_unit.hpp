#pragma once

#include <functional>

#include "cache/results.hpp"
#include "model/facts.hpp"
#include "model/purpose.hpp"
#include "model/settings.hpp"
#include "model/unit.hpp"
#include "parse/heads.hpp"
#include "parse/preambles.hpp"

namespace watchdog::lint {

struct Reading {
  const Settings& settings;
  /// It has to expect the unit.
  Preambles& preambles;
  Purpose purpose = Purpose::findings;
  /// May be empty.
  std::function<bool()> is_cancelled;
  Heads* heads = nullptr;
  /// Null if nothing is kept between runs.
  Results* results = nullptr;
  /// Set if a head is worth having.
  std::optional<HeadText> head;
  Heads::Build builds_head = Heads::Build::beside;
  /// Set if host code is likely to need a parse of its own, and a core is free for it.
  bool starts_host_early = false;
  /// Set if the unit is likely to need the legacy prelude.
  bool expects_legacy = false;
};

/// Parses a unit as often as its code needs, and gathers the facts. A crash in Clang fails this unit only,
/// and so does a cancellation.
UnitFacts read_unit(const Unit& unit, const Reading& reading, Trace& trace);

}  // namespace watchdog::lint
