// Writes its arguments, each in angle brackets, to the file that the first one names.
#include "common/files.hpp"
#include "platform/platform.hpp"

int main(int argc, char** argv) {
  const auto arguments = watchdog::check::platform::arguments(argc, argv);
  std::string text;
  for (std::size_t i = 1; i < arguments.size(); ++i) text += "<" + arguments[i] + ">";
  watchdog::check::write_file(arguments.at(0), text);
  return 0;
}
