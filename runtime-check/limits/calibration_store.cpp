#include "limits/calibration_store.hpp"

#include <algorithm>

#include "common/json_file.hpp"
#include "platform/platform.hpp"

namespace watchdog::check {
namespace {

const std::vector<std::string> outcome_names = {"ended", "survived", "confirmed"};

struct StoredCalibration {
  Gpu gpu;
  Calibration calibration;
};

void from_json(const nlohmann::json& in, StoredCalibration& stored) {
  const auto outcome = std::ranges::find(outcome_names, in.at("outcome").get<std::string>());
  const auto ms = in.at("ms").get<double>();
  if (outcome == outcome_names.end()) throw std::runtime_error("its outcome is unknown");
  if (ms <= 0) throw std::runtime_error("its time is not above zero");
  stored = {in.at("gpu").get<Gpu>(),
            {static_cast<Calibration::Outcome>(outcome - outcome_names.begin()), ms,
             in.at("emulated").get<bool>()}};
}

std::filesystem::path directory_of(const Gpu& gpu) { return state_directory() / "calibrations" / gpu.uuid; }

}  // namespace

std::optional<Calibration> Calibrations::limit() const {
  std::optional<Calibration> shortest;
  for (const Calibration& each : results) {
    if (each.outcome != Calibration::Outcome::ended) continue;
    if (!shortest || std::tie(each.emulated, each.ms) < std::tie(shortest->emulated, shortest->ms))
      shortest = each;
  }
  return shortest;
}

std::optional<double> Calibrations::longest_ms(Calibration::Outcome outcome) const {
  std::optional<double> longest;
  for (const Calibration& each : results) {
    if (each.outcome == outcome) longest = std::max(longest.value_or(0), each.ms);
  }
  return longest;
}

std::filesystem::path state_directory() {
  if (const auto chosen = platform::get_environment("WATCHDOG_GUARD_STATE_DIR")) return *chosen;
  return platform::user_state_directory() / "watchdog-guard";
}

Calibrations load_calibrations(const Gpu& gpu) {
  Calibrations found;
  try {
    for (const auto& file : list_files(directory_of(gpu), ".json")) {
      try {
        const auto stored = read_json<StoredCalibration>(file, "calibration");
        if (stored.gpu.uuid == gpu.uuid && stored.gpu.driver == gpu.driver)
          found.results.push_back(stored.calibration);
      } catch (const std::runtime_error& error) {
        found.unusable.emplace_back(error.what());
      }
    }
  } catch (const std::filesystem::filesystem_error& error) {
    found.unusable.push_back("cannot list " + directory_of(gpu).string() + ": " + error.code().message());
  }
  return found;
}

std::filesystem::path store_calibration(const Gpu& gpu, const Calibration& calibration) {
  std::filesystem::create_directories(directory_of(gpu));
  auto file = directory_of(gpu) / (unique_name() + ".json");
  write_file(file, print_json({{"gpu", gpu},
                               {"outcome", outcome_names[static_cast<std::size_t>(calibration.outcome)]},
                               {"ms", calibration.ms},
                               {"emulated", calibration.emulated}}));
  return file;
}

}  // namespace watchdog::check
