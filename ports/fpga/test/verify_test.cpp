#include <algorithm>

#include "helpers.hpp"
#include "library.hpp"
#include "vectors.hpp"

namespace fpga {
namespace {

// A verifier with a key, which must always agree with the library.
class Judge {
 public:
  explicit Judge(const Bytes& key) : key_(key), core_(loaded(Role::verify, key)) {}

  Status operator()(const Bytes& message, const Bytes& packed) {
    const Status status = core_.verify(message, packed);
    EXPECT_EQ(status == Status::ok, library::verifies(key_, message, packed));
    EXPECT_EQ(status == Status::malformed, !library::decodes(packed));
    return status;
  }

 private:
  Bytes key_;
  Core core_;
};

// With a secret of zeros, z is the mask and w is v, so a test can choose z and get a matching hash.
class VerifierOfChosenResponses : public testing::Test {
 protected:
  Signature signed_with(const Polynomial& z) const {
    return model.attempt_with_mask("hello", z).signature;
  }
  template <class Wanted>
  Signature signature_where(const Wanted& wanted) const {
    Polynomial z(kDegree, 1);
    while (!wanted(signed_with(z))) ++z[0];
    return signed_with(z);
  }

  const Secret secret = {Polynomial(kDegree), Polynomial(kDegree), Polynomial(kDegree)};
  const Model model{secret};
  Judge judge{key_frame(public_key_of(secret))};
};

TEST(Verifier, AcceptsTheLibrarysSignatures) {
  for (std::size_t first = 0; first < signature_count(); first += 25) {
    const auto keys = library::generate_keys("verifier " + std::to_string(first));
    Judge judge(keys.verifying);
    for (std::size_t i = first; i < std::min(first + 25, signature_count()); ++i) {
      const Bytes message = numbered_message(i);
      EXPECT_EQ(judge(message, library::sign(keys.secret, message)), Status::ok) << i;
    }
  }
}

TEST(Verifier, AgreesWithTheVectors) {
  const std::vector<VectorCase> cases = read_vectors();
  ASSERT_GE(cases.size(), 4U);
  for (const auto& [valid, why, key, message, packed] : cases)
    EXPECT_EQ(Judge(key)(message, packed) == Status::ok, valid) << why;
}

TEST_F(VerifierOfChosenResponses, AcceptsEachBoundAndRefusesOnePastIt) {
  for (const std::int64_t sign : {-1, 1}) {
    const Polynomial on_bound(kDegree, sign * kResponseBound);  // It also makes the largest sums.
    EXPECT_EQ(judge("hello", signed_with(on_bound).packed()), Status::ok) << sign;
    for (const std::size_t index : {0, 255, 511}) {
      Polynomial z = on_bound;
      z[index] += sign;
      EXPECT_EQ(judge("hello", signed_with(z).packed()), Status::malformed) << sign << " " << index;
    }
  }
  EXPECT_EQ(judge("hello", signed_with(Polynomial(kDegree)).packed()), Status::ok);
}

// The key is zero, so the hash does not depend on c, and only the comparison can tell.
TEST_F(VerifierOfChosenResponses, ComparesEveryTermAndSign) {
  const Signature good = signature_where([](const Signature& one) {
    return one.c.front().position > 0 && one.c.back().position < kDegree - 1;
  });
  for (std::size_t term = 0; term < good.c.size(); ++term) {
    Signature negated = good;
    negated.c[term].negative = !good.c[term].negative;
    EXPECT_EQ(judge("hello", negated.packed()), Status::rejected) << term;
  }
  for (const bool negative : {false, true}) {
    Signature early = good, late = good;
    early.c.front() = {good.c.front().position - 1, negative};
    late.c.back() = {good.c.back().position + 1, negative};
    EXPECT_EQ(judge("hello", early.packed()), Status::rejected);
    EXPECT_EQ(judge("hello", late.packed()), Status::rejected);
  }
}

TEST_F(VerifierOfChosenResponses, RefusesAPositionThatWrapsToTheRightOne) {
  const Signature good = signature_where([](const auto& one) { return one.c[0].position == 0; });
  EXPECT_EQ(judge("hello", good.packed()), Status::ok);
  for (const std::size_t position : {512, 1024}) {
    Signature wrapped = good;
    std::ranges::rotate(wrapped.c, wrapped.c.begin() + 1);
    wrapped.c.back().position = position;
    EXPECT_EQ(judge("hello", wrapped.packed()), Status::malformed) << position;
  }
}

TEST_F(VerifierOfChosenResponses, ReadsTheShortestEncodingAndRefusesSetPadding) {
  Signature dense = signed_with(Polynomial(kDegree));
  for (std::size_t i = 0; i < dense.c.size(); ++i) dense.c[i].position = i;
  const Bytes packed = dense.packed();  // 114 bits of terms leave 6 of padding.
  ASSERT_EQ(packed.size(), 1487U);
  EXPECT_EQ(judge("hello", packed), Status::rejected);
  for (std::size_t bit = 8 * packed.size() - 6; bit < 8 * packed.size(); ++bit)
    EXPECT_EQ(judge("hello", flipped(packed, bit)), Status::malformed) << bit;
}

TEST(Verifier, RefusesCutOversizeAndChangedSignatures) {
  const auto keys = library::generate_keys("damage");
  const Bytes good = library::sign(keys.secret, "hello");
  Judge judge(keys.verifying);
  for (std::size_t size = 0; size < good.size(); size += size < 4 || size > 1400 ? 1 : 100)
    EXPECT_EQ(judge("hello", good.substr(0, size)), Status::malformed) << size;
  for (const Bytes& extra : {Bytes(1, 0), Bytes(1, 1), Bytes(100'000, 0), good})
    EXPECT_EQ(judge("hello", good + extra), Status::malformed) << extra.size();
  for (const char fill : {'\0', '\xff'})
    EXPECT_EQ(judge("hello", good.substr(0, 1472) + Bytes(5000, fill)), Status::malformed);
  for (std::size_t bit = 0; bit < 8 * good.size(); ++bit) {
    // A few bits of z, and then those of the challenge.
    if (bit % (bit < 8 * 1472 ? 2355 : signature_count() < 100 ? 7 : 1) != 0) continue;
    EXPECT_NE(judge("hello", flipped(good, bit)), Status::ok) << bit;
  }
  for (const Bytes& message : {Bytes(), Bytes("hellp"), Bytes("hello") + '\0'})
    EXPECT_EQ(judge(message, good), Status::rejected);
  EXPECT_EQ(judge("hello", good), Status::ok);
}

TEST(Verifier, RefusesDamagedKeys) {
  const auto keys = library::generate_keys("damage");
  Core core(Role::verify);
  load_after_damaged_copies(core, keys.verifying);
  EXPECT_EQ(core.verify("hello", library::sign(keys.secret, "hello")), Status::ok);
}

// tr is right in each of these keys, so only the bound can refuse one.
TEST(Verifier, TakesKeyCoefficientsUnderQAndNoOthers) {
  const PublicKey largest = {Polynomial(kDegree, kModulus - 1), Polynomial(kDegree, kModulus - 1)};
  EXPECT_EQ(Core(Role::verify).load(key_frame(largest)), Status::ok);
  for (const std::size_t index : {0, 511, 512, 1023}) {
    for (const std::int64_t value : {kModulus, (std::int64_t{1} << 26) - 1}) {
      PublicKey key = largest;
      key[index / kDegree][index % kDegree] = value;
      EXPECT_EQ(Core(Role::verify).load(key_frame(key)), Status::bad_key) << index << " " << value;
    }
  }
}

TEST(Verifier, WorksFromAnyInitialStateAndWithStalls) {
  const auto keys = library::generate_keys("stalls");
  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE(seed);
    const Bytes message(100 * seed, 1);
    const Bytes packed = library::sign(keys.secret, message);
    Core core(Role::verify, seed);
    core.stall();
    ASSERT_EQ(core.load(keys.verifying), Status::ok);
    EXPECT_EQ(core.verify(message, packed), Status::ok);
    EXPECT_EQ(core.verify(message, packed.substr(0, 1480 - seed % 16)), Status::malformed);
    EXPECT_EQ(core.verify(message, packed + '\0'), Status::malformed);
    EXPECT_EQ(core.verify(message + '!', packed), Status::rejected);
  }
}

TEST(Verifier, AnswersQueuedRequestsInTurn) {
  const auto keys = library::generate_keys("queue");
  const Bytes good = library::sign(keys.secret, "hello");
  expect_replies_in_turn(Role::verify,
                         {"", flipped(keys.verifying, 0), keys.verifying, "hello", good, "", "",
                          "hello", good + '!', "hullo", good, "hello", good},
                         {{Status::bad_key, ""},
                          {Status::bad_key, ""},
                          {Status::ok, ""},
                          {Status::ok, ""},
                          {Status::malformed, ""},
                          {Status::malformed, ""},
                          {Status::rejected, ""},
                          {Status::ok, ""}});
}

TEST(Verifier, StartsAfreshAfterAResetInMidRun) {
  const auto work = [](const std::string& name) {
    const auto keys = library::generate_keys(name);
    return Work{keys.verifying, {name, library::sign(keys.secret, name)}, ""};
  };
  expect_recovery(Role::verify, work("before"), work("after"));
}

}  // namespace
}  // namespace fpga
