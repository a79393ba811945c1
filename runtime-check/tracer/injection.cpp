// The entry point. The CUDA driver loads the library that CUDA_INJECTION64_PATH names, and calls it.
#include <boost/config.hpp>

#include "tracer/guarded.hpp"
#include "tracer/tracer.hpp"

namespace watchdog::check {
namespace {

void inject() {
  const auto directory = platform::get_environment(spool::variable);
  if (!directory || !std::filesystem::exists(*directory))
    return;  // The run that started this process is over.
  static auto* outbox = new Outbox(*directory);
  try {
    Tracer::start(*outbox);
  } catch (const std::runtime_error& error) {
    outbox->add({.gaps = {error.what()}});
    outbox->publish([] { return true; });
  }
}

}  // namespace
}  // namespace watchdog::check

extern "C" BOOST_SYMBOL_EXPORT int InitializeInjection() {
  static std::once_flag once;
  std::call_once(once, [] { watchdog::check::guarded(watchdog::check::inject); });
  return 1;
}
