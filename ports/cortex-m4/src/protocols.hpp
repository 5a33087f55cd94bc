#pragma once

#include <array>
#include <cstdint>

#include "fiat_shamir/protocol.hpp"
#include "ring.hpp"

namespace postern::m4 {

// The byte that ends a secret key.
inline constexpr std::uint8_t kBliss1 = 4;
inline constexpr std::uint8_t kBlissB1 = 9;

// The two sets differ only in their names, their keys' conditions and their signers.
inline constexpr detail::ParameterSet kSet = detail::kParameterSets[kBliss1 - 1];
inline constexpr detail::ParameterSet kGreedySet = detail::kParameterSets[kBlissB1 - 1];
static_assert(kSet.name == "bliss-1" && kGreedySet.name == "bliss-b-1");
static_assert(kSet.degree == kDegree && kSet.modulus == kModulus &&
              kSet.weight <= detail::kMostTerms);

// Null for the byte of any other set.
const detail::Protocol* protocol_of(std::uint32_t set_byte);

// Coefficients that can be loaded two at a time.
template <std::size_t Count>
struct alignas(4) Memory : std::array<Coefficient, Count> {};

}  // namespace postern::m4
