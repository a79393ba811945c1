// Turns plain data into bytes and back. The bytes are only ever read by the build that wrote them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

/// Lists the members of a struct. It stops compiling when the struct gains one.
#define WATCHDOG_MEMBERS(Type, ...)                            \
  template <class Archive>                                     \
  void members(Archive& archive, Type& value) {                \
    auto& [__VA_ARGS__] = value;                               \
    [&](auto&... each) { (archive(each), ...); }(__VA_ARGS__); \
  }

namespace watchdog::lint {

/// Walks a value in one order for both directions. `Bytes` moves its parts.
template <class Bytes>
struct Archive {
  Bytes bytes;

  template <class T>
  void operator()(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes.move(&value, sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      if (bytes.count(value.has_value()) == 0) return;
      (*this)(value ? *value : value.emplace());
    } else if constexpr (requires { value.resize(0); }) {
      value.resize(bytes.count(value.size()));
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
        bytes.move(value.data(), value.size() * sizeof value[0]);
      else
        for (auto& item : value) (*this)(item);
    } else {
      members(*this, value);
    }
  }
};

struct BytesOut {
  std::string text;

  void move(const void* data, std::size_t size) { text.append(static_cast<const char*>(data), size); }
  std::size_t count(std::size_t number) {
    const auto narrow = static_cast<std::uint32_t>(number);
    move(&narrow, sizeof narrow);
    return number;
  }
};

struct BytesIn {
  llvm::StringRef rest;

  void move(void* data, std::size_t size) {
    std::ranges::copy(rest.take_front(size), static_cast<char*>(data));
    rest = rest.substr(size);
  }
  std::size_t count(std::size_t /*unknown*/) {
    std::uint32_t number = 0;
    move(&number, sizeof number);
    return number;
  }
};

template <class T>
std::string pack(const T& value) {
  Archive<BytesOut> archive;
  archive(const_cast<T&>(value));
  return std::move(archive.bytes.text);
}

/// `bytes` has to come from `pack` of the same type.
template <class T>
T unpack(llvm::StringRef bytes) {
  T value{};
  Archive<BytesIn>{{bytes}}(value);
  return value;
}

}  // namespace watchdog::lint
