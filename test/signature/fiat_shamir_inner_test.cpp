// The inner code, used as a microcontroller would: on the stack, with a hash and a generator of its
// own. The linker routes every allocation through the counter here.
#include "fiat_shamir/largest.hpp"
#include "signature/each_set.hpp"

namespace {
thread_local std::size_t allocations = 0;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void* __real__Znwm(std::size_t bytes);  // operator new
void* __wrap__Znwm(std::size_t bytes) { return ++allocations, __real__Znwm(bytes); }
int __real_posix_memalign(void** data, std::size_t alignment, std::size_t bytes);
int __wrap_posix_memalign(void** data, std::size_t alignment, std::size_t bytes) {
  return ++allocations, __real_posix_memalign(data, alignment, bytes);
}
}
// NOLINTEND(readability-identifier-naming)

namespace postern::test {
namespace {

// Well mixed, and no more than that.
struct Toy final : detail::RandomSource, detail::ChallengeHash {
  void fill(std::span<std::byte> out) override {
    for (std::byte& byte : out) byte = static_cast<std::byte>((state = step(state)) >> 56);
  }
  void stream(std::size_t count, std::span<const std::byte> commitments,
              std::span<std::byte> out) override {
    const std::size_t each_in = commitments.size() / count;
    const std::size_t each_out = out.size() / count;
    for (std::size_t i = 0; i < count; ++i)
      hash(commitments.subspan(i * each_in, each_in), out.subspan(i * each_out, each_out));
  }
  void hash(std::span<const std::byte> commitment, std::span<std::byte> out) const {
    Toy seeded;
    for (const std::byte byte : commitment)
      seeded.state = step(seeded.state ^ std::to_integer<std::uint64_t>(byte));
    seeded.fill(out);
    // A run of repeats, which makes the challenge ask for more than its first block.
    if (repeats) std::fill_n(out.begin(), 130, std::byte{0});
  }
  static std::uint64_t step(std::uint64_t x) { return x * 6364136223846793005 + 1; }
  std::uint64_t state = 1;
  bool repeats = false;
};

using FiatShamirInnerCode = EachSet;
INSTANTIATE_TEST_SUITE_P(, FiatShamirInnerCode, testing::ValuesIn(oracle::SignatureModel::all()),
                         EachSet::name);

TEST_P(FiatShamirInnerCode, AllocatesNothing) {
  const detail::Protocol& protocol = *detail::Setup::of(detail::set_of(params)).protocol;
  std::array<std::int32_t, 7 * detail::kMostDegree> memory{};
  const auto z = std::span(memory).first((params.signature_names().size() - 1) * model.n);
  detail::Challenge c;
  const auto scratch = std::span(memory).subspan(3 * model.n);
  ASSERT_LE(protocol.signing_scratch(1), scratch.size());
  Toy toy;
  toy.repeats = !model.is_glp();

  const std::size_t before = allocations;
  const std::size_t attempts = protocol.sign(detail::signer_of(key), z, c, scratch, 1, toy, toy);
  const bool valid =
      protocol.verify(detail::state_of(key.verifying_key()).tables, z, c, scratch, toy);
  EXPECT_EQ(allocations - before, 0U);
  EXPECT_TRUE(attempts > 0 && valid);
  key.sign("the outer code does allocate", rng);
  EXPECT_GT(allocations - before, 0U);
}

// Keys of every kind: drawn ones, and ones whose terms crowd together, which gives large sums.
TEST(LongestShift, EqualsItsDefinition) {
  for (const oracle::SignatureModel& model : oracle::SignatureModel::all()) {
    if (!model.name.starts_with("bliss-b")) continue;
    auto rng = Rng::from_seed(model.name);
    for (int round = 0; round < 4; ++round) {
      const auto key = FiatShamirSigningKey::generate(FiatShamirParams::named(model.name), rng);
      detail::Buffer<std::int32_t> values = detail::state_of(key).values;
      std::int32_t* const f = values.data();
      std::int32_t* const g = f + model.n;
      if (round == 0) std::transform(g, g + model.n, g, detail::magnitude<std::int32_t>);
      if (round < 2) std::sort(g, g + model.n);
      const auto crowded = detail::complete_key(key.params(), values);
      ASSERT_TRUE(crowded) << model.name;
      const auto longest =
          static_cast<std::int32_t>(model.longest_shift({{f, g}, {g, g + model.n}}));
      for (const std::int32_t bound : {longest - 1, longest})
        EXPECT_EQ(
            detail::shifts_are_within(bound, detail::state_of(*crowded).correlations, model.weight),
            bound == longest)
            << model.name << ", " << round;
    }
  }
}

TEST_P(FiatShamirInnerCode, SignsAlikeHoweverManyLanesTheHashHas) {
  const detail::Protocol& protocol = *detail::Setup::of(detail::set_of(params)).protocol;
  const auto sign = [&](std::uint64_t seed, std::size_t lanes) {
    const std::size_t at_once = protocol.attempts_at_once(lanes);
    std::vector<std::int32_t> z((params.signature_names().size() - 1) * model.n), c(model.n);
    detail::Challenge challenge;
    std::vector<std::int32_t> scratch(protocol.signing_scratch(at_once));
    Toy toy;
    toy.state = seed;
    toy.repeats = !model.is_glp() && seed % 2 == 0;
    const std::size_t attempts =
        protocol.sign(detail::signer_of(key), z, challenge, scratch, at_once, toy, toy);
    detail::write_challenge(challenge, c);
    return std::tuple(attempts, z, c);
  };
  for (std::uint64_t seed = 0; seed < 8; ++seed)
    for (const std::size_t lanes : {2, 4, 8}) EXPECT_EQ(sign(seed, lanes), sign(seed, 1)) << lanes;
}

}  // namespace
}  // namespace postern::test
