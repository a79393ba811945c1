#pragma once

#include <atomic>
#include <functional>

#include "cache/trace.hpp"
#include "model/facts.hpp"
#include "model/settings.hpp"
#include "model/unit.hpp"
#include "parse/amendments.hpp"
#include "parse/head.hpp"

namespace watchdog::lint {

struct ArchThresholds;
class Results;

/// Whether a pass that was started early may add its facts.
enum class Turn { waiting, given, dropped };

/// One parse of a unit, and the rules that run on it.
struct Pass {
  /// The value of __CUDA_ARCH__, or 0 for host code.
  unsigned arch = 0;
  /// A device pass that also stands for the host, unless the code turns out to differ there.
  bool may_serve_host = false;
  bool judges_loops = true;
  bool legacy_prelude = false;
  Amendments amendments;
  std::optional<Preamble> preamble;
  std::optional<Head> head;
  /// Set if what is found in kernel templates is to be kept, and what was found before may be used.
  Results* results = nullptr;
  std::function<bool()> is_cancelled;
  /// Null if the pass runs in its turn.
  const std::atomic<Turn>* turn = nullptr;

  bool is_unwanted() const { return (turn && *turn == Turn::dropped) || (is_cancelled && is_cancelled()); }
  bool shares_libraries() const { return preamble && !preamble->libraries.empty(); }
};

struct PassOutcome {
  bool host_differs = false;
  /// An error calls for the legacy prelude, or one surely would if the pass had not had it.
  bool wants_legacy = false;
  std::vector<Amendment> amendments;
  /// The preamble's library headers may have changed what the code means, so the facts are not to be used.
  bool doubts_preamble = false;
  /// It used a head, or what was found in kernel templates before.
  bool took_shortcut = false;
  /// The unit did not reach the head's last header in the way that its text suggested.
  bool strayed_from_head = false;
};

/// Adds what the pass finds to `facts` and `thresholds`.
PassOutcome run_pass(const Unit& unit, const Pass& pass, const Settings& settings, Trace& trace,
                     UnitFacts& facts, ArchThresholds& thresholds);

}  // namespace watchdog::lint
