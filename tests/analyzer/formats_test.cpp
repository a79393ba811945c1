// SARIF and GitLab Code Quality.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "support.hpp"

namespace watchdog::lint::test {
namespace {

using llvm::json::Value;
using testing::HasSubstr;

/// The value at a path of keys and indices, such as "runs/0/results". Throws if there is none.
Value at(const Value& root, llvm::StringRef path) {
  const Value* value = &root;
  for (const llvm::StringRef key : llvm::split(path, '/')) {
    const llvm::json::Array* list = value->getAsArray();
    if (std::size_t index = 0; list)
      value = !key.getAsInteger(10, index) && index < list->size() ? &(*list)[index] : nullptr;
    else
      value = value->getAsObject() ? value->getAsObject()->get(key) : nullptr;
    if (!value) throw std::out_of_range("no " + key.str() + " in " + path.str());
  }
  return *value;
}

std::string text_at(const Value& root, llvm::StringRef path) {
  return at(root, path).getAsString().value().str();
}

class Formats : public testing::Test, protected Project {
 protected:
  const std::string name = "src/a b#é.cu";
  const std::string source =
      "\xEF\xBB\xBF#include <watchdog_guard/check.cuh>\r\n"
      "__global__ void k() {}\r\n"
      "int main() {\r\n"
      "  /* é😀 */ k<<<1, 1>>>();\r\n"
      "  /* é😀 */ k<<<1, 1>>>();\r\n"
      "}\r\n";

  void SetUp() override {
    write(name, source);
    write("src/broken.cu", "#include \"{absent}.h\"\n");
  }

  Value report(const std::string& format) const {
    return llvm::cantFail(llvm::json::parse(lint({"--format", format, "src"}).out));
  }
};

TEST_F(Formats, SarifPlacesAFindingAndItsPathAndItsFix) {
  const Value run = at(report("sarif"), "runs/0");
  const Value result = at(run, "results/0");
  const Value rule = at(run, "tool/driver/rules/" + std::to_string(*at(result, "ruleIndex").getAsInteger()));
  EXPECT_EQ(text_at(rule, "id"), "watchdog-unchecked-launch");
  EXPECT_THAT(text_at(rule, "help/markdown"), HasSubstr("## What it does"));
  EXPECT_EQ(text_at(result, "level"), "error");
  EXPECT_EQ(text_at(result, "locations/0/physicalLocation/artifactLocation/uri"), "src/a%20b%23%C3%A9.cu");
  EXPECT_EQ(at(result, "locations/0/physicalLocation/region/startColumn"), Value(13));
  EXPECT_EQ(at(result, "codeFlows/0/threadFlows/0/locations/1/location/physicalLocation/region/startLine"),
            Value(6));

  const Value replacement = at(result, "fixes/0/artifactChanges/0/replacements/0");
  EXPECT_EQ(
      at(replacement, "deletedRegion"),
      Value(llvm::json::Object{{"startLine", 4}, {"startColumn", 27}, {"endLine", 4}, {"endColumn", 27}}));
  EXPECT_THAT(text_at(replacement, "insertedContent/text"), HasSubstr("WATCHDOG_"));

  EXPECT_EQ(at(run, "invocations/0/executionSuccessful"), Value(false));
  EXPECT_THAT(text_at(run, "invocations/0/toolExecutionNotifications/0/message/text"),
              HasSubstr("'{{absent}}.h'"));
}

TEST_F(Formats, SarifMeetsTheOfficialSchema) {
  const char* schema = std::getenv("SARIF_SCHEMA");
  if (!schema) GTEST_SKIP() << "set SARIF_SCHEMA to the path of OASIS's sarif-schema-2.1.0.json";
  lint({"--format", "sarif", "--output", "report.sarif", "src"});
  const Output check = run({"jsonschema", "--instance", "report.sarif", schema});
  EXPECT_EQ(check.exit_code, 0) << check.err;
}

TEST_F(Formats, GitlabListsFindingsAndUnreadFiles) {
  const Value entries = report("gitlab");
  ASSERT_EQ(entries.getAsArray()->size(), 3U);
  EXPECT_EQ(text_at(entries, "0/check_name"), "watchdog-unchecked-launch");
  EXPECT_EQ(text_at(entries, "0/severity"), "critical");
  EXPECT_EQ(text_at(entries, "0/location/path"), name);
  EXPECT_EQ(at(entries, "0/location/lines/begin"), Value(4));
  EXPECT_EQ(text_at(entries, "2/location/path"), "src/broken.cu");
  EXPECT_EQ(text_at(entries, "2/severity"), "blocker");
}

TEST_F(Formats, FingerprintsDifferBetweenFindingsAndSurviveMovedLines) {
  const auto fingerprints = [&] {
    const Value entries = report("gitlab");
    return std::set{text_at(entries, "0/fingerprint"), text_at(entries, "1/fingerprint")};
  };
  const std::set<std::string> before = fingerprints();
  EXPECT_EQ(before.size(), 2U);
  write(name, "\n\n" + source.substr(3));
  EXPECT_EQ(fingerprints(), before);
}

}  // namespace
}  // namespace watchdog::lint::test
