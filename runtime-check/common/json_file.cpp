#include "common/json_file.hpp"

namespace watchdog::check {
namespace {

constexpr int format_version = 1;
constexpr int deepest_nesting = 32;

}  // namespace

std::string print_json(nlohmann::json document) {
  document["format_version"] = format_version;
  return document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

nlohmann::json parse_json(const std::string& text) {
  auto document = nlohmann::json::parse(text, [](int depth, auto /*event*/, const auto& /*value*/) {
    if (depth > deepest_nesting) throw std::runtime_error("it is nested more than 32 deep");
    return true;
  });
  const auto version = document.at("format_version").get<std::int64_t>();
  if (version > format_version) {
    throw std::runtime_error("it has format version " + std::to_string(version) +
                             ", from a newer WatchdogGuard; this one reads up to " +
                             std::to_string(format_version));
  }
  return document;
}

}  // namespace watchdog::check
