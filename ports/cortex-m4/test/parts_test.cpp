// The port's own arithmetic and hashes, against oracles. They run on the emulated core.
#include <openssl/evp.h>

#include <numeric>

#include "images.hpp"
#include "postern/math/detail/small_poly.hpp"
#include "qemu.hpp"

namespace postern::m4 {
namespace {

using Values = std::vector<std::int16_t>;

std::int64_t mod(std::int64_t x, std::int64_t m) { return (x % m + m) % m; }
oracle::Coefficients widened(const Values& values) { return {values.begin(), values.end()}; }
oracle::Coefficients reduced(oracle::Coefficients values) {
  for (std::int64_t& value : values) value = mod(value, kModulus);
  return values;
}

struct Parts : testing::Test {
  Values random_values(int least, int most, std::size_t count = kDegree) {
    Values values(count);
    for (auto& value : values)
      value = static_cast<std::int16_t>(least + rng() % (most - least + 1));
    return values;
  }
  std::uint32_t transformed(std::size_t slot, const Values& values) {
    const std::uint32_t address = board.put(slot, values);
    board.call("transform", {address});
    return address;
  }
  Values values_at(std::uint32_t address, std::size_t count = kDegree) {
    return board.get<std::int16_t>(address, count);
  }

  Qemu board{image("constant_time_parts")};
  Rng rng = Rng::from_seed("parts");
};

TEST_F(Parts, Shake256IsOpenSsls) {
  for (std::uint32_t size = 0; size < 420; ++size) {
    const Data input = data_of(rng.bytes(size));
    const std::uint32_t out_size = 1 + size * 7 % 550;
    Data expected(out_size);
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(),
                                                                  EVP_MD_CTX_free);
    ASSERT_TRUE(EVP_DigestInit(hash.get(), EVP_shake256()) &&
                EVP_DigestUpdate(hash.get(), input.data(), size) &&
                EVP_DigestFinalXOF(hash.get(), expected.data(), out_size));
    const std::uint32_t out = board.put(0, Data(out_size));
    board.call("shake256", {out, out_size, board.put(1, input), size,
                            static_cast<std::uint32_t>(rng() % (size + 1))});
    ASSERT_EQ(board.get(out, out_size), expected) << size;
  }
}

TEST_F(Parts, ChaCha20IsOpenSsls) {
  for (const std::uint32_t first_piece : {0, 1, 63, 64, 65, 200}) {
    const Data key = data_of(rng.bytes(32));
    Data expected(20'001);
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(),
                                                                            EVP_CIPHER_CTX_free);
    int size = 0;
    ASSERT_TRUE(EVP_EncryptInit(cipher.get(), EVP_chacha20(), key.data(), Data(16).data()) &&
                EVP_EncryptUpdate(cipher.get(), expected.data(), &size, expected.data(), 20'001));
    const std::uint32_t out = board.put(0, Data(size));
    board.call("chacha20", {out, 20'001, board.put(1, key), first_piece});
    EXPECT_EQ(board.get(out, size), expected) << first_piece;
  }
}

TEST_F(Parts, MultipliesAndDividesLikeTheSchoolbook) {
  std::vector<Values> operands = {Values(kDegree, kModulus - 1), Values(kDegree, 1 - kModulus),
                                  Values(kDegree)};
  operands.back()[0] =
      kModulus / 2;  // Equal slots make the sums of the inverse as large as they get.
  while (operands.size() < 60) operands.push_back(random_values(1 - kModulus, kModulus - 1));
  std::size_t divided = 0;
  for (const Values& a : operands) {
    for (const Values& b : {a, random_values(0, kModulus - 1), Values(1, 1)}) {
      Values factor = b;
      factor.resize(kDegree);
      const std::uint32_t product = transformed(0, a);
      const std::uint32_t other = transformed(1, factor);
      board.call("multiply", {product, other});
      ASSERT_EQ(widened(values_at(product)), reduced(oracle::product(widened(a), widened(factor))));

      const bool invertible =
          std::ranges::none_of(values_at(other), [](int slot) { return slot % kModulus == 0; });
      board.call("transform", {product});
      ASSERT_EQ(board.call("divide", {product, other}), invertible);
      if (!invertible) continue;
      ASSERT_EQ(widened(values_at(product)), reduced(widened(a)));
      ++divided;
    }
  }
  EXPECT_THAT(divided, testing::AllOf(testing::Gt(150U), testing::Lt(180U)));
}

TEST_F(Parts, AddsAShiftAndMeasuresIt) {
  for (int round = 0; round < 200; ++round) {
    // The first rounds reach the largest sums of either sign.
    const Values s = round < 2 ? Values(kDegree, 3) : random_values(-4, 3);
    const int sign = round % 2 == 0 ? 1 : -1;
    oracle::Coefficients c(kDegree);
    std::vector<detail::Monomial> terms;
    while (terms.size() < 23) {
      const auto position = static_cast<std::uint16_t>(round < 2 ? terms.size() : rng() % kDegree);
      if (c[position] != 0) continue;
      terms.push_back({position, static_cast<std::int16_t>(round < 2 || rng() % 2 == 0 ? 1 : -1)});
      c[position] = sign * terms.back().sign;
    }
    const oracle::Coefficients v = oracle::product(c, widened(s));
    const Values y = random_values(-2800, 2800);
    oracle::Coefficients z = widened(y);
    for (std::size_t i = 0; i < kDegree; ++i) z[i] += v[i];

    const std::uint32_t sum = board.put(0, y);
    const std::uint32_t products = board.put(3, Data(8));
    board.call("add_shift", {sum, board.put(1, s), board.put(2, terms),
                             static_cast<std::uint32_t>(sign), products});
    ASSERT_EQ(widened(values_at(sum)), z);
    ASSERT_THAT(board.get<std::int32_t>(products, 2),
                testing::ElementsAre(std::inner_product(v.begin(), v.end(), z.begin(), 0LL),
                                     std::inner_product(v.begin(), v.end(), v.begin(), 0LL)));
  }
}

TEST_F(Parts, RoundsEveryResidueByTheFormulas) {
  constexpr std::int64_t kTwiceQ = 2 * kModulus;
  constexpr std::uint32_t kCount = kTwiceQ + 2;
  const auto round = [](std::int64_t u) { return ((mod(u, kTwiceQ) + 512) >> 10) % 24; };
  const auto residues = [](std::int64_t modulus) {
    Values values(kCount);
    for (std::size_t i = 0; i < kCount; ++i) values[i] = static_cast<std::int16_t>(i % modulus);
    return values;
  };

  std::uint32_t u = board.put(0, residues(kModulus));
  board.call("lift", {u, kCount});
  const Values lifted = values_at(u, kCount);
  for (std::int64_t i = 0; i < kCount; ++i)
    ASSERT_TRUE(lifted[i] % 2 == 0 && (lifted[i] + i) % kModulus == 0 && lifted[i] >= 0 &&
                lifted[i] <= kTwiceQ)
        << i;

  const std::uint32_t out = board.put(2, Data(kCount));
  for (const Values& e : {Values(kCount, kModulus - 1), Values(kCount, 1 - kModulus),
                          Values(kCount), random_values(1 - kModulus, kModulus - 1, kCount)}) {
    const Values before = residues(kTwiceQ + 1);
    u = board.put(0, before);
    const std::uint32_t hint = board.put(1, e);
    board.call("round_sum", {u, hint, out, kCount});
    const Values sums = values_at(u, kCount);
    const Data rounded = board.get(out, kCount);
    board.call("make_hint", {hint, u, kCount});
    const Values hints = values_at(hint, kCount);
    board.call("use_hint", {board.put(0, before), hint, u, kCount});
    ASSERT_EQ(board.get(u, kCount), rounded);
    for (std::size_t i = 0; i < kCount; ++i) {
      ASSERT_EQ(sums[i], mod(before[i] + e[i], kTwiceQ)) << i;
      ASSERT_EQ(rounded[i], round(sums[i])) << i;
      ASSERT_EQ(hints[i], mod(round(sums[i]) - round(before[i]) + 11, 24) - 11) << i;
    }
  }
}

}  // namespace
}  // namespace postern::m4
