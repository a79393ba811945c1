// Generates small loops over 8- and 16-bit integers, runs them on every input, and holds the linter to that.
#include <gtest/gtest.h>
#include <llvm/Support/FormatVariadic.h>

#include <functional>
#include <map>
#include <random>
#include <regex>

#include "support.hpp"

namespace watchdog::lint::test {
namespace {

struct Type {
  const char* name;
  int low;
  int high;
  int wrap(int value) const { return ((value - low) & (high - low)) + low; }
};
constexpr std::array<Type, 4> types{{{"unsigned char", 0, 255},
                                     {"signed char", -128, 127},
                                     {"unsigned short", 0, 65535},
                                     {"short", -32768, 32767}}};

/// C source over the counter i and the parameter n, and its meaning.
struct Expression {
  std::string text;
  std::function<int(int i, int n)> value;
};

/// for (T i = start; test; i = step) if (stop) break;
struct GeneratedLoop {
  Type type;
  Expression start, test, step, stop;

  std::string source(int number) const {
    return llvm::formatv("__global__ void k{0}({1} n) {{ for ({1} i = {2}; {3}; i = {4}) if ({5}) break; }\n",
                         number, type.name, start.text, test.text, step.text, stop.text);
  }

  /// With i as its only state, a loop that outlasts the values of its type never ends.
  bool ends(int n) const {
    int i = type.wrap(start.value(0, n));
    for (int round = type.low; round <= type.high; ++round) {
      if (test.value(i, n) == 0 || stop.value(i, n) != 0) return true;
      i = type.wrap(step.value(i, n));
    }
    return false;
  }

  /// A 16-bit loop uses n only as its start, so that all inputs can share what is known of each value.
  bool always_ends() const {
    if (type.high < 256) {
      for (int n = type.low; n <= type.high; ++n) {
        if (!ends(n)) return false;
      }
      return true;
    }
    std::vector<int> visitor(65536, type.low - 1);
    for (int n = type.low; n <= type.high; ++n) {
      for (int i = type.wrap(start.value(0, n)); test.value(i, 0) != 0 && stop.value(i, 0) == 0;
           i = type.wrap(step.value(i, 0))) {
        const int earlier = std::exchange(visitor[i - type.low], n);
        if (earlier == n) return false;
        if (earlier >= type.low) break;
      }
    }
    return true;
  }
};

class Generator {
 public:
  GeneratedLoop loop() {
    type_ = types[below(types.size())];
    const Expression start = below(2) == 0 ? parameter() : constant();
    return {type_, start, test(), step(), below(4) == 0 ? test() : literal(0)};
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  static Expression literal(int number) {
    return {"(" + std::to_string(number) + ")", [number](int, int) { return number; }};
  }
  static Expression counter() {
    return {"i", [](int i, int) { return i; }};
  }
  static Expression parameter() {
    return {"n", [](int, int n) { return n; }};
  }
  template <class Operation>
  static Expression binary(const Expression& left, const char* symbol, Operation operation,
                           const Expression& right) {
    return {"(" + left.text + " " + symbol + " " + right.text + ")",
            [=](int i, int n) { return static_cast<int>(operation(left.value(i, n), right.value(i, n))); }};
  }

  Expression constant() {
    const std::array values{
        0, 1, 2, 3, 7, 16, 100, -1, type_.low, type_.high - 1, type_.high, type_.high + 1};
    return literal(values[below(values.size())]);
  }
  Expression operand() { return type_.high < 256 && below(2) == 0 ? parameter() : constant(); }
  Expression small() { return literal(1 + static_cast<int>(below(4))); }

  Expression test() {
    const Expression left = below(5) == 0 ? step() : counter();
    switch (below(6)) {
      case 0:
        return binary(left, "<", std::less(), operand());
      case 1:
        return binary(left, "<=", std::less_equal(), operand());
      case 2:
        return binary(left, ">", std::greater(), operand());
      case 3:
        return binary(left, ">=", std::greater_equal(), operand());
      case 4:
        return binary(left, "!=", std::not_equal_to(), operand());
      default:
        return binary(binary(left, "<", std::less(), operand()), "&&", std::logical_and(),
                      binary(left, ">", std::greater(), operand()));
    }
  }

  Expression step() {
    switch (below(11)) {
      case 0:
        return binary(counter(), "+", std::plus(), small());
      case 1:
        return binary(counter(), "-", std::minus(), small());
      case 2:
        return binary(counter(), "+", std::plus(), operand());
      case 3:
        return binary(counter(), "*", std::multiplies(), small());
      case 4:
        return binary(counter(), "/", std::divides(), small());
      case 5:
        return binary(counter(), ">>", [](int value, int by) { return value >> by; }, small());
      case 6:
        return binary(counter(), "&", std::bit_and(), binary(counter(), "-", std::minus(), small()));
      case 7:
        return binary(binary(counter(), "|", std::bit_or(), operand()), "+", std::plus(), small());
      case 8:
        return binary(counter(), "-", std::minus(), binary(counter(), "%", std::modulus(), small()));
      case 9:
        return binary(binary(counter(), "^", std::bit_xor(), small()), "-", std::minus(), small());
      default: {
        const Expression which = binary(counter(), "&", std::bit_and(), small());
        const Expression then = binary(counter(), "+", std::plus(), small());
        const Expression otherwise = binary(counter(), "+", std::plus(), constant());
        return {"(" + which.text + " ? " + then.text + " : " + otherwise.text + ")",
                [=](int i, int n) { return (which.value(i, n) != 0 ? then : otherwise).value(i, n); }};
      }
    }
  }

  std::mt19937 random_{20270102};  // NOLINT(bugprone-random-generator-seed): the same loops on every run.
  Type type_{};
};

TEST(Differential, StrictPassesOnlyLoopsThatEndAndWitnessesHang) {
  constexpr int count = 120;
  Generator generator;
  std::vector<GeneratedLoop> loops;
  std::string source;
  for (int number = 0; number < count; ++number)
    source += loops.emplace_back(generator.loop()).source(number);
  const Project project;
  project.write("loops.cu", source);
  const Output output = project.lint({"--strict", "--format", "json", "loops.cu"});
  ASSERT_EQ(output.exit_code, 1) << output.err;
  std::map<int64_t, llvm::json::Object> findings;
  for (const llvm::json::Object& finding : output.list("findings"))
    findings[*finding.getInteger("line") - 1] = finding;

  int passed = 0;
  int witnesses = 0;
  for (int number = 0; number < count; ++number) {
    SCOPED_TRACE(loops[number].source(number));
    if (!findings.contains(number)) {
      ++passed;
      EXPECT_TRUE(loops[number].always_ends());
    } else if (text_of(findings[number], "rule") == "watchdog-infinite-loop") {
      ++witnesses;
      const std::string message = text_of(findings[number], "message");
      std::smatch value;
      const bool names_n = std::regex_search(message, value, std::regex("for n = (-?\\d+)"));
      EXPECT_FALSE(loops[number].ends(names_n ? std::stoi(value[1]) : 0)) << message;
    }
  }
  // Reporting everything, or nothing as an error, would pass the checks above.
  EXPECT_GT(passed, count / 4);
  EXPECT_GT(witnesses, count / 5);
  RecordProperty("passed", passed);
  RecordProperty("witnesses", witnesses);
}

}  // namespace
}  // namespace watchdog::lint::test
