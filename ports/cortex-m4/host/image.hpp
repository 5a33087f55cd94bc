#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace postern::m4 {

// A linked program for the board.
struct Image {
  explicit Image(const std::filesystem::path& file);

  // A function's address has its lowest bit set, for Thumb.
  std::uint32_t address_of(const std::string& symbol) const;
  // Of the first instruction of a C++ function in namespace postern.
  std::uint32_t start_of(const std::string& function) const;
  std::size_t static_ram() const { return address_of("zeroed_end") - address_of("zeroed_begin"); }

  std::filesystem::path path;
  std::vector<unsigned char> flash;  // From address 0.
  std::map<std::string, std::uint32_t> symbols;
};

}  // namespace postern::m4
