#include "protocols.hpp"

#include "fiat_shamir/bliss.hpp"
#include "tables.hpp"

namespace postern::m4 {
namespace {

constexpr detail::Bliss bliss_of(const detail::ParameterSet& set) {
  return {set, std::get<detail::BlissSet>(set.family), kRing, kExp};
}

constexpr detail::Bliss kBliss = bliss_of(kSet);
constexpr detail::Bliss kGreedyBliss = bliss_of(kGreedySet);

}  // namespace

const detail::Protocol* protocol_of(std::uint32_t set_byte) {
  if (set_byte == kBliss1) return &kBliss;
  return set_byte == kBlissB1 ? &kGreedyBliss : nullptr;
}

}  // namespace postern::m4
