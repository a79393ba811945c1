#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

/// Each fuzzer defines this.
void try_input(const std::string& text);

inline void require(bool holds) {
  if (!holds) std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try_input({data, data + size});
  return 0;
}
