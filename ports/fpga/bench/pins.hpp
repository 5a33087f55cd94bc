// A simulated core, as its pins show it.
#pragma once

#include <cstdint>
#include <memory>

namespace fpga {

struct Beat {
  friend bool operator==(const Beat&, const Beat&) = default;

  bool valid = false;
  bool end = false;
  std::uint8_t data = 0;
};

class Pins {
 public:
  virtual ~Pins() = default;
  // Gives one rising edge with these inputs.
  virtual void tick(bool reset, Beat in, bool out_ready) = 0;
  // The outputs are registers, so they hold until the next edge.
  virtual bool in_ready() const = 0;
  virtual Beat out() const = 0;
};

enum class Role : std::uint8_t { sign, verify };

// Every register and memory starts with random bits from `seed`, or with ones if that is 0.
// Each program is linked with one design's cores.
std::unique_ptr<Pins> power_up(Role role, int seed);

}  // namespace fpga
