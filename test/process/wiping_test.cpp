// No secret is left in memory that was given back. This program takes the place of every allocator
// that the library uses, and looks into each block as it is freed.
#include <gtest/gtest.h>
#include <openssl/crypto.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>
#include <optional>
#include <postern/postern.hpp>

#include "block_cache.hpp"
#include "sets.hpp"

namespace {

using Secret = std::array<std::byte, 32>;

// Stands before each block, and links the live ones. The tests run on one thread.
struct alignas(64) Header {
  std::size_t bytes;
  Header* previous;
  Header* next;

  bool holds(const Secret& secret) const {
    const std::span block(reinterpret_cast<const std::byte*>(this + 1), bytes);
    return !std::ranges::search(block, secret).empty();
  }
};

constinit Header live{0, &live, &live};
constinit std::optional<Secret> watched;
constinit int freed_copies = 0;

void* take(std::size_t bytes) noexcept {
  void* memory = nullptr;
  if (posix_memalign(&memory, alignof(Header), sizeof(Header) + bytes) != 0) return nullptr;
  auto* header = new (memory) Header{bytes, &live, live.next};
  live.next = live.next->previous = header;
  std::fill_n(reinterpret_cast<std::byte*>(header + 1), bytes, std::byte{0});
  return header + 1;
}

void give_back(void* data) noexcept {
  if (data == nullptr) return;
  Header* header = static_cast<Header*>(data) - 1;
  if (watched && header->holds(*watched)) ++freed_copies;
  header->previous->next = header->next;
  header->next->previous = header->previous;
  std::free(header);
}

int live_copies(const Secret& secret) {
  int count = 0;
  for (const Header* at = live.next; at != &live; at = at->next) count += at->holds(secret) ? 1 : 0;
  return count;
}

const bool kWatchesOpenssl =
    CRYPTO_set_mem_functions([](std::size_t bytes, const char*, int) { return take(bytes); },
                             [](void* old, std::size_t bytes, const char*, int) {
                               void* data = take(bytes);
                               if (old != nullptr)
                                 std::copy_n(
                                     static_cast<std::byte*>(old),
                                     std::min(bytes, (static_cast<Header*>(old) - 1)->bytes),
                                     static_cast<std::byte*>(data));
                               give_back(old);
                               return data;
                             },
                             [](void* data, const char*, int) { give_back(data); }) == 1;

}  // namespace

void* postern::detail::take_block(std::size_t bytes) noexcept { return take(bytes); }
void postern::detail::return_block(void* data, std::size_t /*bytes*/) noexcept { give_back(data); }

void* operator new(std::size_t bytes) {
  if (void* data = take(bytes)) return data;
  throw std::bad_alloc();
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return take(bytes);
}
void operator delete(void* data) noexcept { give_back(data); }
void operator delete(void* data, std::size_t /*bytes*/) noexcept { give_back(data); }

namespace postern::test {
namespace {

// make() gives the same object each time, so a first one shows what to look for. This counts the
// copies that are freed from the making of a second one to its death.
template <class Make, class SecretOf>
int copies_left_by(const Make& make, const SecretOf& secret_of) {
  EXPECT_TRUE(kWatchesOpenssl);
  const ThreadLimit one(1);
  const Secret secret = secret_of(make());
  watched = secret;
  freed_copies = 0;
  {
    const auto object = std::make_unique<decltype(make())>(make());
    EXPECT_GT(live_copies(secret), 0) << "the secret is held in some other form";
  }
  watched.reset();
  return freed_copies + live_copies(secret);
}

// Four coefficients, as they lie in memory.
Secret start_of(const ShortMatrix& matrix) {
  std::vector<std::int64_t> words = matrix.to_int64();
  Secret secret;
  std::ranges::copy(std::as_bytes(std::span(words).first(4)), secret.begin());
  detail::wipe(words.data(), words.size() * sizeof(std::int64_t));
  return secret;
}

// Its coefficients are wide, so that no four of them recur by chance.
TrapdoorParams wide_params() {
  return TrapdoorParams(
      {.degree = 64, .modulus_bits = 50, .base = 1024, .trapdoor_stddev = Stddev(1000)});
}

TEST(Wiping, APlainVectorIsSeenToLeak) {
  const auto make = [] { return std::vector<std::int64_t>{101, -102, 103, -104}; };
  EXPECT_EQ(copies_left_by(make, [](const auto& words) { return start_of({4, 1, 1, words}); }), 1);
}

TEST(Wiping, ATrapdoorLeavesNoCoefficients) {
  const auto make = [] {
    Rng rng = Rng::from_seed("trapdoor");
    const auto [matrix, trapdoor] = generate_trapdoor(wide_params(), rng);
    trapdoor.sample_preimage(sample_uniform(matrix.ring(), rng), rng);
    return from_bytes<Trapdoor>(to_bytes(trapdoor));
  };
  EXPECT_EQ(copies_left_by(make, [](const Trapdoor& made) { return start_of(made.reveal()); }), 0);
}

TEST(Wiping, AnNtruTrapdoorLeavesNoPolynomialOfItsBasis) {
  const auto make = [] {
    Rng rng = Rng::from_seed("ntru");
    const TrapdoorParams params({.degree = 64, .modulus_bits = 36, .family = TrapdoorFamily::ntru});
    const auto [matrix, trapdoor] = generate_trapdoor(params, rng);
    trapdoor.sample_preimage(sample_uniform(matrix.ring(), rng), rng);
    return from_bytes<Trapdoor>(to_bytes(trapdoor));
  };
  for (const std::size_t entry : {0, 1, 2, 3}) {
    const auto start = [&](const Trapdoor& made) {
      const ShortMatrix poly = short_basis(made).entry(entry / 2, entry % 2);
      return start_of(entry < 2 ? poly : -poly);  // The basis is [g, G; -f, -F].
    };
    EXPECT_EQ(copies_left_by(make, start), 0) << entry;
  }
}

TEST(Wiping, ASigningKeyLeavesNeitherOfItsSecrets) {
  const auto make = [] {
    Rng rng = Rng::from_seed("key");
    const SigningKey key = SigningKey::generate(wide_params(), rng);
    key.sign("message", rng);
    return from_bytes<SigningKey>(to_bytes(key));
  };
  const auto bytes = [](const SigningKey& key) { return key.secret(detail::kInternal).bytes; };
  const auto coefficients = [](const SigningKey& key) {
    return start_of(key.trapdoor(detail::kInternal).reveal());
  };
  EXPECT_EQ(copies_left_by(make, bytes), 0);
  EXPECT_EQ(copies_left_by(make, coefficients), 0);
}

TEST(Wiping, TheCInterfaceLeavesNoPackedSecret) {
  for (const detail::CryptoSignSet& set : detail::kCryptoSignSets) {
    ByteVector memory(set.secret_key_bytes + set.public_key_bytes + set.added_bytes);
    auto* const sk = reinterpret_cast<unsigned char*>(memory.data());
    unsigned char* const pk = sk + set.secret_key_bytes;
    const ThreadLimit one(1);
    ASSERT_EQ(set.keypair(pk, sk), 0);
    std::copy_n(&memory[100], sizeof(Secret), watched.emplace().begin());
    freed_copies = 0;
    unsigned long long length = 0;
    EXPECT_EQ(set.sign(pk + set.public_key_bytes, &length, nullptr, 0, sk), 0);
    EXPECT_EQ(freed_copies + live_copies(*watched), 1) << set.name;  // The one in `memory`.
    watched.reset();
  }
}

TEST(Wiping, AGeneratorLeavesNeitherItsKeyNorWhatItWouldDrawNext) {
  Secret seed;
  Rng::from_seed("generator").fill(seed);
  const auto make = [&] {
    Rng rng = Rng::from_seed(seed);
    rng();
    return rng;
  };
  const auto next_bytes = [](Rng rng) {
    Secret next;
    rng.fill(next);
    return next;
  };
  EXPECT_EQ(copies_left_by(make, [&](const Rng&) { return seed; }), 0);
  EXPECT_EQ(copies_left_by(make, next_bytes), 0);
}

}  // namespace
}  // namespace postern::test
