#include "report/suppressions.hpp"

#include "fuzzer.hpp"

void try_input(const std::string& text) {
  using namespace watchdog::lint;
  const auto lines = static_cast<unsigned>(std::ranges::count(text, '\n')) + 1;
  const std::string source = text + "\n\n// NOLINT\n\n";
  Suppressions suppressions([&](const std::string& /*file*/) { return llvm::StringRef(source); });
  const auto covers = [&](unsigned line) {
    return suppressions.covers({Rule::unbounded_loop, {"a.cu", line, 1}});
  };
  for (unsigned line = 1; line <= lines; ++line) require(!covers(line) || text.contains("NOLINT"));
  // Whatever stands before a comment neither disables it nor reaches past it.
  require(covers(lines + 2) && !covers(lines + 3));
}
