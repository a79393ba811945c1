// JSON documents that carry a format version.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "common/files.hpp"
#include "common/gpu.hpp"

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
  }
};

namespace watchdog::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, name, uuid, pci_bus_id, driver, has_run_time_limit,
                                   compute_preemption, tcc)

/// The document as text, with `format_version` added.
std::string print_json(nlohmann::json document);

/// Throws if the text is not JSON, is nested too deeply, or has no format version or a newer one.
nlohmann::json parse_json(const std::string& text);

/// Reads a file that print_json made. Every error names the file, and `kind`, what it should have been.
template <typename T>
T read_json(const std::filesystem::path& path, const std::string& kind) {
  const std::string text = read_file(path);
  try {
    return parse_json(text).get<T>();
  } catch (const std::exception& error) {
    throw std::runtime_error(path.string() + " is not a usable " + kind + ": " + error.what());
  }
}

}  // namespace watchdog::check
