#include <fmt/format.h>

#include "report/formats.hpp"
#include "report/markup.hpp"

namespace watchdog::check {

std::string ctest_measurements(const Run& run) {
  if (run.kernels.empty()) return "";
  const auto measurement = [](std::string_view type, std::string_view name, const auto& value) {
    return fmt::format(R"(<CTestMeasurement type="{}" name="{}">{}</CTestMeasurement>)", type, name, value);
  };
  const Kernel& worst = run.kernels.front();
  return measurement("numeric/double", "Longest kernel (ms)", worst.times.max_ms) +
         measurement("numeric/double", "Watchdog budget (ms)", worst.budget_ms) +
         measurement("text/string", "Longest kernel", escape_markup(worst.name)) + "\n";
}

}  // namespace watchdog::check
