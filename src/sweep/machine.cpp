#include "machine.hpp"

#include <fstream>

#include "postern/math/simd.hpp"
#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

// x86 gives its name. ARM gives only the numbers of its maker and its part.
std::string cpu_name() {
  std::ifstream facts("/proc/cpuinfo");
  std::vector<std::string> numbers;
  for (std::string line; std::getline(facts, line) && !line.empty();) {
    const std::string value(trim(std::string_view(line).substr(line.find(':') + 1)));
    if (line.starts_with("model name")) return printable(value);
    if (line.starts_with("CPU implementer") || line.starts_with("CPU part"))
      numbers.push_back(printable(value));
  }
  return numbers.empty() ? "unknown" : "ARM " + join(numbers, " ");
}

}  // namespace

Record describe_machine() {
  return Record()
      .set("cpu", cpu_name())
      .set("instruction_set", std::string(instruction_set()))
      .set("version", std::string(POSTERN_RELEASE));
}

}  // namespace postern::detail
