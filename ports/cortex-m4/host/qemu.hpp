#pragma once

#include <sys/types.h>

#include "machine.hpp"

namespace postern::m4 {

// qemu-system-arm, driven through the image's monitor.
class Qemu final : public Machine {
 public:
  explicit Qemu(Image image);
  ~Qemu() override;

  void write(std::uint32_t address, std::span<const std::byte> bytes) override;
  void read(std::uint32_t address, std::span<std::byte> bytes) override;
  std::int32_t call(const std::string& function, const Arguments& arguments) override;

  // Of the last call. An instruction takes a nanosecond, so a tick is 40 of them.
  std::uint64_t instructions() const { return std::uint64_t{40} * ticks_; }

 private:
  void send(std::span<const std::byte> bytes) const;
  void receive(std::span<std::byte> bytes) const;

  pid_t process_ = 0;
  int socket_ = -1;
  std::uint32_t ticks_ = 0;
};

}  // namespace postern::m4
