// A key and a signature in each of cereal's archives.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "postern/signature/gpv.hpp"

namespace postern::test {

inline constexpr std::array<std::string_view, 3> kArchiveNames = {
    "archive.binary", "archive.portable", "archive.json"};

struct Archived {
  VerifyingKey key;
  Signature signature;
};

std::string write_archive(std::string_view name, const Archived& contents);
// Whatever cereal refuses by itself, outside postern's adapter, becomes a FormatError too.
Archived read_archive(std::string_view name, const std::string& bytes);

}  // namespace postern::test
