#include "parse/early_pass.hpp"

#include "parse/isolation.hpp"

namespace watchdog::lint {

EarlyPass::EarlyPass(Snapshot& files, Work work)
    : trace_(files), thread_([this, work = std::move(work)] {
        if (!run_isolated([&] { outcome_ = work(trace_, turn_); })) outcome_.reset();
      }) {}

EarlyPass::~EarlyPass() {
  turn_ = Turn::dropped;
  turn_.notify_all();
}

std::optional<PassOutcome> EarlyPass::finish(Trace& trace) {
  turn_ = Turn::given;
  turn_.notify_all();
  thread_.join();
  trace.adopt(trace_);
  return outcome_;
}

}  // namespace watchdog::lint
