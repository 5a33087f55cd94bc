// The signature of Jeudy and Sanders, "Worst-Case Lattice Sampler with Truncated Gadgets and
// Applications", at their parameters. Its proof needs no random oracle: the message is
// not hashed, so the target is chosen, and each signature takes a new tag t.
//
// Departures: the widths are postern's, which are up to 1.35 times the paper's, and the bounds
// follow them. One cap holds for all of R, where the paper has one for each half. The state counts
// through the tags, where the authors' code hashes a counter and so may meet a tag again.
//
// It always runs at the paper's size. With --full it makes many more signatures.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iostream>
#include <postern/postern.hpp>
#include <set>
#include <vector>

#include "../processes.hpp"
#include "report.hpp"

using namespace postern;

namespace {

constexpr std::size_t kDegree = 256, kRank = 4, kWeight = 5;  // n, d and w
constexpr std::size_t kKeptDigits = 3;                        // k - l
constexpr std::uint64_t kMostSignatures = 1ULL << 32;         // Q

using Seed = std::array<std::byte, 32>;
using Bits = std::array<std::byte, kDegree / 8>;  // A message.
using Places = std::vector<std::byte>;            // Of the ones in a tag, from the lowest.

struct PublicKey {
  Seed seed;
  PreparedMatrix b;
  POSTERN_STORE_PUBLIC("js-public-key", seed, b);
};

// Save it before a signature leaves, and never sign with a copy: no tag may serve twice.
struct SecretKey {
  Seed seed;
  Trapdoor r;
  std::uint64_t tags_used;
  POSTERN_STORE_SECRET("js-secret-key", seed, r, tags_used);
};

// A file codes each field at its own width. The verifier computes v_11.
struct Signed {
  Places t;
  ShortMatrix v_12, v_2, v_3;
  POSTERN_STORE_PUBLIC("js-signature", t, v_12, v_2, v_3);
};

Places places_of(const Poly<>& tag) {
  Places places;
  for (std::size_t i = 0; const std::int64_t bit : tag.centred().to_int64()) {
    if (bit != 0) places.push_back(static_cast<std::byte>(i));
    ++i;
  }
  return places;
}

ShortMatrix tag_at(const Places& places) {
  std::array<std::int64_t, kDegree> t{};
  for (const std::byte place : places) t[std::to_integer<std::size_t>(place)] = 1;
  return {kDegree, 1, 1, t};
}

// A Gaussian of N coefficients passes the squared norm x N s^2 with a chance under
// (x e^(1 - x))^(N/2), by Banaszczyk's bound. The paper makes that 2^-20.
double tail_bound(double stddev, std::size_t rows) {
  const auto count = static_cast<double>(rows * kDegree);
  double x = 2;
  for (int step = 0; step < 300; ++step) x = 1 + std::log(x) + 40 * std::log(2) / count;
  return stddev * std::sqrt(x * count);
}

struct Scheme {
  TrapdoorParams params{{.degree = kDegree,
                         .moduli = {370673},
                         .base = 13,
                         .rank = kRank,
                         .dropped_digits = 2,
                         .trapdoor_stddev = Stddev(std::sqrt(0.5)),  // Of one bit less another.
                         .elliptic = true,
                         .tag_bound = kWeight}};
  Ring ring = params.ring();
  PreparedMatrix g{params.gadget_matrix()};  // G_H, which lacks the l low digits.
  FixedWeightTags tags{ring, kWeight};
  double b_11 = tail_bound(std::hypot(params.stddev().value(), params.error_stddev()), kRank);
  double b_12 = tail_bound(params.stddev().value(), kRank);
  double b_2 = tail_bound(params.bottom_stddev().value(), g.cols());
  double b_3 = tail_bound(params.bottom_stddev().value(), kKeptDigits);

  struct Uniform {
    Matrix<> a, a_3, u, d;  // A', A_3, u and d
  };
  Uniform expand(const Seed& seed) const {
    auto stream = Rng::from_seed(seed);
    const auto next = [&](std::size_t cols) { return sample_uniform(ring, kRank, cols, stream); };
    return {next(kRank), next(kKeptDigits), next(1), next(1)};
  }

  // u + d m, where the coefficients of m are the message's bits.
  static Matrix<> target(const Uniform& uniform, const Bits& message) {
    std::array<std::int64_t, kDegree> m{};
    for (std::size_t i = 0; i < kDegree; ++i)
      m[i] = std::to_integer<int>(message[i / 8] >> (i % 8)) & 1;
    return uniform.u + uniform.d * ShortMatrix(kDegree, 1, 1, m);
  }

  bool is_short(const ShortMatrix& v_11, const Signed& s) const {
    return v_11.norm() <= b_11 && s.v_12.norm() <= b_12 && s.v_2.norm() <= b_2 &&
           s.v_3.norm() <= b_3;
  }

  //     A = [I | A'],   R <- one bit less another, until it is under the cap,   B = A R
  //
  // R is then a trapdoor for A_t = [A | t G_H - B] under every tag t.
  std::pair<PublicKey, SecretKey> generate(Rng& rng) const {
    Seed seed;
    rng.fill(seed);
    const Matrix<> a = beside(Matrix<>::identity(ring, kRank), expand(seed).a);
    for (;;) {
      const ShortMatrix r = sample_binomial(ring, a.cols(), g.cols(), 1, rng);
      if (r.largest_singular_value() >= params.trapdoor_cap()) continue;
      const Matrix<> b = a * r;
      return {{seed, PreparedMatrix(b)}, {seed, import_trapdoor(params, beside(a, g - b), r), 0}};
    }
  }

  //     t   <- the next tag
  //     v_3 <- Gaussian, as wide as v_2
  //     [v_11; v_12; v_2] <- SamplePre(R, A_t, u + d m - A_3 v_3),   again until all are short
  Signed sign(SecretKey& key, const Bits& message, Rng& rng) const {
    if (key.tags_used >= kMostSignatures)
      throw StateError("this key has made its 2^32 signatures; generate another");
    const Poly<> t = tags.encode(key.tags_used++);
    const Uniform uniform = expand(key.seed);
    const Matrix<> y = target(uniform, message);
    for (;;) {
      const ShortMatrix v_3 = sample_gaussian(ring, kKeptDigits, 1, params.bottom_stddev(), rng);
      const ShortMatrix v = key.r.sample_preimage(y - uniform.a_3 * v_3, t, rng);
      Signed s{places_of(t), v.row_range(kRank, kRank), v.row_range(2 * kRank, g.cols()), v_3};
      if (is_short(v.row_range(0, kRank), s)) return s;
    }
  }

  //     v_11 = u + d m - A' v_12 - (t G_H - B) v_2 - A_3 v_3
  ShortMatrix first_block(const PublicKey& key, const Bits& message, const Signed& s) const {
    const Uniform uniform = expand(key.seed);
    return (target(uniform, message) - uniform.a * s.v_12 - g * s.v_2 * tag_at(s.t) +
            key.b * s.v_2 - uniform.a_3 * s.v_3)
        .centred();
  }

  bool verify(const PublicKey& key, const Bits& message, const Signed& s) const {
    const auto has_rows = [](const ShortMatrix& v, std::size_t rows) {
      return v.degree() == kDegree && v.rows() == rows && v.cols() == 1;
    };
    return s.t.size() == kWeight &&
           std::ranges::adjacent_find(s.t, std::greater_equal()) == s.t.end() &&
           has_rows(s.v_12, kRank) && has_rows(s.v_2, g.cols()) && has_rows(s.v_3, kKeptDigits) &&
           is_short(first_block(key, message, s), s);
  }
};

// Returns the rating of the two attacks, and prints that of the proof's SIS problems too: one for a
// forgery under a new tag, and one under a tag that has served. Its other losses are left out.
double attack_bits(const Scheme& js) {
  const auto sis = [&](std::size_t cols, double bound) {
    return estimate_sis({kDegree * kRank, js.ring.modulus(), kDegree * cols, bound});
  };
  const double b_1 = std::hypot(js.b_11, js.b_12);
  const double n = kDegree, root = std::sqrt(n * kRank);
  const std::size_t cols = 2 * kRank + kKeptDigits;
  const double lwe = estimate_security(js.params).key_recovery_bits;
  const double direct = sis(cols + js.g.cols(), std::hypot(b_1, js.b_2, js.b_3));
  const double new_tag = std::hypot(b_1 + root * js.b_2, js.b_3, std::sqrt(n + 1));
  const double old_tag =
      std::hypot(2 * b_1 + root * std::hypot(2 * js.b_2, std::sqrt(n)), 2 * js.b_3);
  std::cout << "bits of core-SVP: " << lwe << " for the key, " << direct
            << " for a vector within the bounds\nthe proof's SIS: " << sis(cols + 2, new_tag)
            << " bits at the norm " << new_tag << " for a new tag, " << sis(cols, old_tag) << " at "
            << old_tag << " for an old one\n";
  return std::min(lwe, direct);
}

template <class T>
T through_a_file(const T& object) {
  save("object", object, {.replace = true});
  return load<T>("object");
}

void check_forgeries(Checks& check, const Scheme& js, const PublicKey& key, SecretKey& secret,
                     Rng& rng) {
  const Bits message{std::byte{1}};
  const Signed s = js.sign(secret, message, rng);
  const auto fails = [&](const Signed& forged) { return !js.verify(key, message, forged); };
  const auto one = [](std::size_t rows) {
    return ShortMatrix::identity(kDegree, rows).col_range(0, 1);
  };
  check("another message fails", !fails(s) && !js.verify(key, Bits{}, s));
  check("another key fails", !js.verify(js.generate(rng).first, message, s));
  check("a changed tag fails", fails({places_of(js.tags.encode(0)), s.v_12, s.v_2, s.v_3}));
  check("a changed vector fails", fails({s.t, s.v_12 + one(kRank), s.v_2, s.v_3}) &&
                                      fails({s.t, s.v_12, s.v_2 + one(js.g.cols()), s.v_3}) &&
                                      fails({s.t, s.v_12, s.v_2, s.v_3 + one(kKeptDigits)}) &&
                                      fails({s.t, s.v_12, s.v_3, s.v_2}));
  // The rest give a short v_11, so only the bounds and the test of the tag refuse them.
  const Integer& q = js.ring.modulus();
  check("a long vector fails", fails({s.t, s.v_12 + q * one(kRank), s.v_2, s.v_3}) &&
                                   fails({s.t, s.v_12, s.v_2 + q * one(js.g.cols()), s.v_3}) &&
                                   fails({s.t, s.v_12, s.v_2, s.v_3 + q * one(kKeptDigits)}));
  const Poly<> light = FixedWeightTags(js.ring, kWeight - 1).encode(0);
  const ShortMatrix v =
      secret.r.sample_preimage(Scheme::target(js.expand(key.seed), message), light, rng);
  Signed forged{places_of(light), v.row_range(kRank, kRank), v.row_range(2 * kRank, js.g.cols()),
                0 * s.v_3};
  const bool refused =
      js.first_block(key, message, forged) == v.row_range(0, kRank) && fails(forged);
  forged.t.push_back(forged.t.back());  // Now it has w places, but no more ones.
  check("a tag of the wrong weight fails", refused && fails(forged));
}

}  // namespace

int main(int argc, char** argv) {
  const std::size_t count = wants_full(argc, argv) ? 20'000 : 100;
  const Scheme js;
  const ScratchFolder folder;
  auto rng = Rng::from_os();
  const auto pair = timed("keys", [&] { return js.generate(rng); });
  const PublicKey key = through_a_file(pair.first);
  SecretKey secret = through_a_file(pair.second);

  bool accepted = true;
  std::size_t longest = 0;
  std::set<Places> tags;
  for (std::size_t i = 0; i < count; ++i) {
    if (i == count / 2) secret = through_a_file(secret);  // As a signer that starts again.
    Bits message;
    rng.fill(message);
    const Signed s = js.sign(secret, message, rng);
    accepted &= js.verify(key, message, s);
    longest = std::max(longest, to_bytes(s).size());
    tags.insert(s.t);
  }
  const Signed s = through_a_file(timed("sign", [&] { return js.sign(secret, {}, rng); }));
  accepted &= timed("verify", [&] { return js.verify(key, {}, s); });
  std::cout << "bytes: public key " << to_bytes(key).size() << ", secret key "
            << to_bytes(secret).size() << ", longest of " << count << " signatures " << longest
            << '\n';
  const double bits = attack_bits(js);

  Checks check;
  check("honest signatures verify", accepted);
  check("no tag serves twice", tags.size() == count);
  check("a signature takes at most 5,500 bytes", longest <= 5500);
  check_forgeries(check, js, key, secret, rng);
  secret.tags_used = kMostSignatures;
  check.throws<StateError>("a spent key refuses", [&] { js.sign(secret, {}, rng); });
  check("the attacks are rated high enough", bits >= kFullSecurityBits);
  return check.failures;
}
