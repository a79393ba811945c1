#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringMap.h>

#include "cache/snapshot.hpp"

namespace watchdog::lint {

/// Looks at files on behalf of one result, and notes each look, those that find nothing included. The result
/// holds for as long as all of them would end the same way.
class Trace {
 public:
  explicit Trace(Snapshot& files) : files_(files) {}

  Snapshot& files() const { return files_; }

  Snapshot::Status status(llvm::StringRef path) { return note(path, false); }

  llvm::ErrorOr<llvm::StringRef> read(llvm::StringRef path) {
    note(path, true);
    return files_.read(path);
  }

  /// Notes the looks that another result was made from.
  void adopt(const Inputs& inputs) {
    for (const Input& input : inputs) note(input.path, input.hash != 0);
  }

  void adopt(const Trace& other) {
    for (const auto& [path, was_read] : other.looks_) note(path, was_read);
    shared_.insert_range(other.shared_);
  }

  /// Adds inputs that many results have in common. They have to outlast the run's result cache.
  void share(const Inputs& inputs) { shared_.insert(&inputs); }

  Inputs own_inputs() const {
    Inputs inputs;
    for (const auto& [path, was_read] : looks_) inputs.push_back(files_.describe(path, was_read));
    return inputs;
  }
  llvm::ArrayRef<const Inputs*> shared_inputs() const { return shared_.getArrayRef(); }
  bool saw_unsaved_text() const { return saw_unsaved_text_; }

 private:
  Snapshot::Status note(llvm::StringRef path, bool reads) {
    looks_[path] |= reads;
    const Snapshot::Status status = files_.status(path);
    saw_unsaved_text_ |= status.is_unsaved;
    return status;
  }

  Snapshot& files_;
  llvm::StringMap<bool> looks_;
  llvm::SetVector<const Inputs*> shared_;
  bool saw_unsaved_text_ = false;
};

}  // namespace watchdog::lint
