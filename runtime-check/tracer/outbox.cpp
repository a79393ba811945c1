#include "tracer/outbox.hpp"

#include <utility>

#include "common/files.hpp"

namespace watchdog::check {

Outbox::Outbox(const std::filesystem::path& directory) : stem_(directory / unique_name()) {
  write_file(file(spool::live), "");
}

void Outbox::add(const Measurements& more) {
  const std::lock_guard lock(mutex_);
  unpublished_.merge(more);
  set_owing(true);
}

void Outbox::owe() {
  const std::lock_guard lock(mutex_);
  set_owing(true);
}

void Outbox::publish(const std::function<bool()>& settled) {
  const std::lock_guard publishing(publish_mutex_);
  std::unique_lock lock(mutex_);
  if (const Measurements part = std::exchange(unpublished_, {}); !part.empty()) {
    lock.unlock();
    write_measurements(stem_.string() + "-" + std::to_string(++parts_) + spool::part, part);
    lock.lock();
  }
  set_owing(!unpublished_.empty() || !settled());
}

void Outbox::sign_off() { std::filesystem::remove(file(spool::live)); }

std::filesystem::path Outbox::file(const char* extension) const {
  return std::filesystem::path(stem_).replace_extension(extension);
}

void Outbox::set_owing(bool owing) {
  if (owing_.exchange(owing) == owing) return;
  if (owing) {
    write_file(file(spool::owing), "");
  } else {
    std::filesystem::remove(file(spool::owing));
  }
}

}  // namespace watchdog::check
