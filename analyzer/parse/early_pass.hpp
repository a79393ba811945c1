#pragma once

#include <atomic>
#include <thread>

#include "parse/pass.hpp"

namespace watchdog::lint {

/// A pass that is likely to be needed, parsed on a thread of its own while the passes before it run. It adds
/// its facts only in its turn, so they come out as if it had run then.
class EarlyPass {
 public:
  /// Runs the pass, with this trace and this turn.
  using Work = std::function<PassOutcome(Trace&, const std::atomic<Turn>&)>;

  EarlyPass(Snapshot& files, Work work);
  /// Drops the pass if it has not had its turn.
  ~EarlyPass();

  /// Gives the pass its turn and waits for it. Nothing if it crashed, which may have spoilt the facts.
  std::optional<PassOutcome> finish(Trace& trace);

 private:
  Trace trace_;
  std::atomic<Turn> turn_ = Turn::waiting;
  std::optional<PassOutcome> outcome_;
  std::jthread thread_;
};

}  // namespace watchdog::lint
