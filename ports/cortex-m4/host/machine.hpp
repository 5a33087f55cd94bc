#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "image.hpp"

namespace postern::m4 {

using Data = std::vector<unsigned char>;
using Arguments = std::array<std::uint32_t, 8>;

// An emulator that has an image loaded. A fault on it is thrown as a runtime_error.
class Machine {
 public:
  // Buffers lie in slots, with a gap after each.
  static constexpr std::size_t kSlots = 8;
  static constexpr std::uint32_t kSlotBytes = 0x40000;
  static constexpr std::uint32_t slot_end(std::size_t slot) {
    return static_cast<std::uint32_t>(0x20000000 + (slot + 1) * (kSlotBytes + 0x10000));
  }

  explicit Machine(Image image) : image_(std::move(image)) {}
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  const Image& image() const { return image_; }

  virtual void write(std::uint32_t address, std::span<const std::byte> bytes) = 0;
  virtual void read(std::uint32_t address, std::span<std::byte> bytes) = 0;
  // The arguments are words, as they go into r0 to r3 and onto the stack.
  virtual std::int32_t call(const std::string& function, const Arguments& arguments) = 0;

  // The items end where the slot does, so that the first byte past them is in the gap.
  template <class T>
  std::uint32_t put(std::size_t slot, const std::vector<T>& items) {
    const auto bytes = std::as_bytes(std::span(items));
    const auto address = static_cast<std::uint32_t>(slot_end(slot) - bytes.size());
    write(address, bytes);
    return address;
  }
  template <class T = unsigned char>
  std::vector<T> get(std::uint32_t address, std::size_t count) {
    std::vector<T> items(count);
    read(address, std::as_writable_bytes(std::span(items)));
    return items;
  }

 private:
  Image image_;
};

}  // namespace postern::m4
