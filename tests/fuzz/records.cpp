#include <sys/mman.h>

#include <format>
#include <fstream>

#include "common/measurements.hpp"
#include "fuzzer.hpp"

void try_input(const std::string& text) {
  using namespace watchdog::check;
  static const std::string file = "/proc/self/fd/" + std::to_string(memfd_create("record", 0));
  // Few inputs would get past the outer keys by chance.
  const std::string kernel = R"({"launches":1,"max_ms":2,"grid":[1,1,1],"by_size":[[1,2]])";
  const std::string rest =
      R"(,"format_version":1,"refusals":{},"running":null,"fault":null,"gpus":[],"gaps":[])";
  for (const std::string& record :
       {text, std::format(R"({{"kernels":{{"k":{}{}}}}}{}}})", kernel, text, rest),
        std::format(R"({{"kernels":{{}}{}{}}})", rest, text)}) {
    std::ofstream(file) << record;
    try {
      const Measurements part = read_measurements(file);
      Measurements whole;
      whole.merge(part);
      require(whole.empty() == part.empty() && whole.kernels.size() == part.kernels.size());
    } catch (const std::runtime_error& error) {
      require(std::string_view(error.what()).contains(file));
    }
  }
}
