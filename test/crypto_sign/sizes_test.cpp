// The table of cmake/crypto-sign.cmake, against the library.
#include <cmath>

#include "crypto_sign/layouts.hpp"
#include "oracle/fiat_shamir.hpp"

namespace postern::test {
namespace {

using detail::find_crypto_sign_set;

TEST(Table, HasEverySignatureSetWithItsByte) {
  const std::vector<std::string> fiat_shamir = FiatShamirParams::names();
  const std::vector<std::string> gpv = TrapdoorParams::names();
  EXPECT_EQ(detail::kCryptoSignSets.size(), fiat_shamir.size() + gpv.size());
  for (auto [names, byte] : {std::pair(fiat_shamir, 1), std::pair(gpv, 128)}) {
    for (const std::string& name : names) {
      ASSERT_NE(find_crypto_sign_set(name), nullptr) << name;
      EXPECT_EQ(find_crypto_sign_set(name)->set_byte, byte++) << name;
    }
  }
}

TEST(Table, AgreesWithTheHeaders) {
  const CryptoSignSet& set = *find_crypto_sign_set(POSTERN_BLISS_B_1_CRYPTO_ALGNAME);
  EXPECT_EQ(set.set_byte, 9);
  EXPECT_EQ(set.public_key_bytes, std::size_t{POSTERN_BLISS_B_1_CRYPTO_PUBLICKEYBYTES});
  EXPECT_EQ(set.secret_key_bytes, std::size_t{POSTERN_BLISS_B_1_CRYPTO_SECRETKEYBYTES});
  EXPECT_EQ(set.added_bytes, std::size_t{POSTERN_BLISS_B_1_CRYPTO_BYTES});
}

#if defined(crypto_sign) || defined(crypto_sign_open) || defined(crypto_sign_keypair) ||  \
    defined(CRYPTO_ALGNAME) || defined(CRYPTO_BYTES) || defined(CRYPTO_PUBLICKEYBYTES) || \
    defined(CRYPTO_SECRETKEYBYTES)
#error "with several sets' headers, a usual name still means one of them"
#endif

// GLP's longest has every escape. Elsewhere one gap before the whole challenge is longest, and
// BLISS repeats whichever pair has the longest codeword.
std::size_t longest_signature(const oracle::SignatureModel& model, const CryptoSignSet& set) {
  const auto params = FiatShamirParams::named(model.name);
  oracle::Polynomials signature(params.signature_names().size(), oracle::Coefficients(model.n));
  for (std::int64_t i = 0; i < model.weight; ++i)
    signature.back()[model.is_glp() ? i * model.n / model.weight : model.n - 1 - i] = 1;
  const auto size = [&] {
    return signed_message(set, FiatShamirSignature(params, signature), "").size();
  };
  if (model.is_glp()) std::fill_n(signature[1].begin(), model.limit, 1);
  if (!model.is_bliss()) return size();

  std::size_t longest = 0;
  const std::int64_t hint_bound = model.bound >> model.d;
  for (std::int64_t z1 = -model.bound; z1 < model.bound + 32; z1 += 32) {  // 5 bits or more go raw.
    for (std::int64_t z2 = -hint_bound; z2 <= hint_bound; ++z2) {
      signature[0].assign(model.n, std::min(z1, model.bound));
      signature[1].assign(model.n, z2);
      longest = std::max(longest, size());
    }
  }
  return longest;
}

TEST(Sizes, TheLongestFiatShamirSignatureFillsItsRoomExactly) {
  for (const oracle::SignatureModel& model : oracle::SignatureModel::all()) {
    const CryptoSignSet& set = *find_crypto_sign_set(model.name);
    EXPECT_EQ(longest_signature(model, set), set.added_bytes) << model.name;
  }
}

// With the parameter r, each value takes at most r + 2 + |x| / 2^r bits, and the writer takes the
// best r. By Cauchy-Schwarz, the |x| sum to at most sqrt(count squared_norm).
std::size_t most_rice_bytes(std::size_t count, double squared_norm) {
  const auto sum = static_cast<std::size_t>(std::sqrt(static_cast<double>(count) * squared_norm));
  std::size_t bits = SIZE_MAX;
  for (std::size_t r = 0; r < 40; ++r) bits = std::min(bits, 11 + count * (r + 2) + (sum >> r));
  return (bits + 7) / 8;
}

TEST(Sizes, GpvsRoomHoldsAllThatIsWithinItsBounds) {
  for (const std::string& name : TrapdoorParams::names()) {
    SCOPED_TRACE(name);
    const CryptoSignSet& set = *find_crypto_sign_set(name);
    if (is_falcon(set)) continue;
    const auto params = TrapdoorParams::named(name);
    const std::size_t head = 2 + fields_in_file(set, params).size();
    const std::size_t n = params.ring().degree();

    const std::size_t rows = params.cols() - params.rank();
    const double squared_bound = params.squared_norm_bound().to_double();
    EXPECT_EQ(set.added_bytes, head + 40 + most_rice_bytes(rows * n, squared_bound));
    // Equal values have the largest sum that the norm allows, and come near to filling the room.
    const auto value = std::sqrt(squared_bound / static_cast<double>(rows * n));
    const std::vector tail(rows * n, static_cast<std::int64_t>(value));
    const std::size_t even =
        signed_message(set, Signature(params, {}, {n, rows, 1, tail}), "").size();
    EXPECT_LE(even, set.added_bytes);
    EXPECT_GE(even, set.added_bytes * (is_ntru(set) ? 92 : 94) / 100);

    if (is_ntru(set)) {
      EXPECT_EQ(set.secret_key_bytes, 3 * n * 2 + 32 + 32 + set.public_key_bytes + 1);
      continue;
    }
    EXPECT_LT(detail::gaussian_bound(params.trapdoor_stddev()), 128);
    const std::size_t trapdoor = params.trapdoor_rows() * params.trapdoor_cols() * n;
    EXPECT_EQ(set.secret_key_bytes, 32 + trapdoor + 32 + 32 + set.public_key_bytes + 1);
  }
}

}  // namespace
}  // namespace postern::test
