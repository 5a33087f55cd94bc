#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <string>

#include "device.hpp"
#include "oracle/fiat_shamir.hpp"

namespace postern::m4 {

inline constexpr std::size_t kDegree = 512;
inline constexpr std::int32_t kModulus = 12289;
inline constexpr std::array kSets = {"bliss-1", "bliss-b-1"};
inline constexpr std::array kSamplers = {"constant_time", "bernoulli", "knuth_yao", "ziggurat"};

inline Image image(const std::string& name = kSamplers[0]) {
  return Image(std::filesystem::path(POSTERN_M4_IMAGES) / (name + ".elf"));
}

// checks/firmware.sh sets the depth.
inline std::size_t by_depth(std::size_t quick, std::size_t all) {
  const char* depth = std::getenv("POSTERN_CHECK_DEPTH");
  return depth != nullptr && depth == std::string("all") ? all : quick;
}

inline const oracle::SignatureModel& model_of(std::string_view set) {
  return *std::ranges::find(oracle::SignatureModel::all(), set, &oracle::SignatureModel::name);
}

inline Data data_of(Bytes bytes) {
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.span().data());
  return {first, first + bytes.span().size()};
}

inline std::span<const std::byte> bytes_of(const Data& data) {
  return std::as_bytes(std::span(data));
}

}  // namespace postern::m4
