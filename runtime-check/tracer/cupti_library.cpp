#include "tracer/cupti_library.hpp"

namespace watchdog::check {
namespace {

/// From CUDA 13 on the last two digits count updates, which keep the records' layout.
std::uint32_t release(std::uint32_t version) { return version >= 130000 ? version / 100 : version; }

platform::Library find_cupti() {
  const std::filesystem::path built_with = WATCHDOG_CUPTI_PATH;
  try {
    return platform::Library(built_with.filename());
  } catch (const std::runtime_error&) {
    if (std::filesystem::exists(built_with)) return platform::Library(built_with);
    throw std::runtime_error("CUPTI was not found: add the folder of " + built_with.filename().string() +
                             " to " + (platform::is_windows ? "PATH" : "LD_LIBRARY_PATH"));
  }
}

platform::Library load_cupti() {
  const platform::Library library = find_cupti();
  std::uint32_t version = 0;
  reinterpret_cast<decltype(&cuptiGetVersion)>(library.symbol("cuptiGetVersion"))(&version);
  if (release(version) != release(CUPTI_API_VERSION)) {
    throw std::runtime_error("the program has CUPTI version " + std::to_string(version) +
                             ", but the tracer was built for " + std::to_string(CUPTI_API_VERSION) +
                             ": build WatchdogGuard with the program's CUDA toolkit");
  }
  return library;
}

}  // namespace

const platform::Library& cupti_library() {
  static const platform::Library library = load_cupti();
  return library;
}

void require(CUptiResult status, const char* what) {
  if (status == CUPTI_SUCCESS) return;
  if (status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    throw std::runtime_error("another tool holds CUPTI (a profiler, a debugger or compute-sanitizer)");
  }
  const char* name = "an unknown error";
  WATCHDOG_CUPTI(cuptiGetResultString)(status, &name);
  throw std::runtime_error(std::string(what) + " failed with " + name);
}

}  // namespace watchdog::check
