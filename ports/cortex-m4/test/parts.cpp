// The port's parts, as functions that the tests can call one by one.
#include <cstring>

#include "chacha20.hpp"
#include "fiat_shamir/rounding_kernels.hpp"
#include "protocols.hpp"
#include "sampler.hpp"
#include "shake256.hpp"
#include "tables.hpp"

using namespace postern::m4;
namespace detail = postern::detail;

#define PART extern "C" [[gnu::section(".parts")]]

PART void shake256(std::byte* out, std::size_t out_size, const std::byte* in, std::size_t in_size,
                   std::size_t first_piece) {
  Shake256()
      .absorb({in, first_piece})
      .absorb({in + first_piece, in_size - first_piece})
      .squeeze({out, out_size});
}

PART void chacha20(std::byte* out, std::size_t size, const std::byte* key,
                   std::size_t first_piece) {
  ChaCha20 stream(std::span<const std::byte, 32>(key, 32));
  stream.fill({out, first_piece});
  stream.fill({out + first_piece, size - first_piece});
}

PART void sample(Coefficient* out, std::size_t count, const std::byte* key) {
  ChaCha20 stream(std::span<const std::byte, 32>(key, 32));
  kSampler.source.sample({out, count}, stream);
}

PART void sample_from(Coefficient* out, std::size_t count, const std::byte* script) {
  struct {
    void fill(std::span<std::byte> bytes) {
      std::memcpy(bytes.data(), std::exchange(next, next + bytes.size()), bytes.size());
    }
    const std::byte* next;
  } replay{script};
  detail::SourceOf random(replay);
  kSampler.source.sample({out, count}, random);
}

PART void never_end() {
  for (;;) asm volatile("");
}

PART void exponential(std::uint64_t* out, std::uint32_t x) { *out = kExp(x); }

PART void transform(Coefficient* values) { kRing.transform({values, kDegree}, {values, kDegree}); }

PART void multiply(Coefficient* a, const Coefficient* b) {
  kRing.multiply({a, kDegree}, {b, kDegree}, {a, kDegree});
}

PART int divide(Coefficient* a, Coefficient* b) { return kRing.divide({a, kDegree}, {b, kDegree}); }

PART void add_shift(Coefficient* z, const Coefficient* s, const detail::Monomial* terms, int sign,
                    detail::ShiftProducts* products) {
  std::array<detail::Rotation, detail::rotation_entries(kDegree)> rotations;
  detail::write_rotations<detail::Rotation>({s, kDegree}, rotations);
  *products = detail::add_shift({z, kDegree}, rotations, {terms, kSet.weight}, sign);
}

constexpr auto kBliss = std::get<detail::BlissSet>(kSet.family);

PART void lift(Coefficient* u, std::size_t count) { detail::bliss_lift({u, count}, kModulus); }

PART void round_sum(Coefficient* u, const Coefficient* addend, std::byte* out, std::size_t count) {
  detail::bliss_round({u, count}, {addend, count}, {out, count}, kBliss, kModulus);
}

PART void make_hint(Coefficient* e, const Coefficient* u, std::size_t count) {
  detail::bliss_make_hint({e, count}, {u, count}, kBliss, kModulus);
}

PART void use_hint(const Coefficient* u, const Coefficient* hint, std::byte* out,
                   std::size_t count) {
  detail::bliss_use_hint({u, count}, {hint, count}, {out, count}, kBliss, kModulus);
}
