#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/settings.hpp"
#include "model/unit.hpp"
#include "project/include_graph.hpp"

namespace watchdog::lint {

/// What the user asked to have linted.
struct Request {
  /// Files and folders. None means the whole database.
  std::vector<std::string> paths;
  /// -p
  std::string database;
  /// What follows "--". Given without -p, even if empty, it stands in for a database.
  std::optional<std::vector<std::string>> nvcc_flags;
  std::string cuda_path;
  Buffers unsaved;
  /// Reads a header through the first file that includes it, and not through all.
  bool one_includer = false;
  /// Of `shards` equal parts of the files, only this one is wanted. It counts from 0.
  unsigned shard = 0;
  unsigned shards = 1;
};

/// A file that was asked for and that another includes.
struct IncludedFile {
  std::string file;
  std::vector<std::size_t> includers;
  /// Its own unit, for when no parse turns out to read it.
  std::size_t alone = 0;
};

struct Selection {
  /// The whole project, as far as it is known.
  std::vector<Unit> units;
  /// The units that were asked for.
  std::vector<std::size_t> roots;
  std::vector<IncludedFile> included;
};

/// Throws UsageError if a path, the database or the toolkit is missing, or there is nothing to lint.
Selection select_units(const Request& request, const Settings& settings, IncludeGraph& includes);

}  // namespace watchdog::lint
