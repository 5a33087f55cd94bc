#include <algorithm>
#include <set>

#include "edges.hpp"
#include "helpers.hpp"
#include "library.hpp"

namespace fpga {
namespace {

// Returns the packed signature.
Bytes expect_the_models_bytes(Core& core, const Model& model, const Bytes& fresh,
                              const Bytes& message) {
  const Reply reply = core.sign(fresh, message);
  EXPECT_EQ(reply.status, Status::ok);
  EXPECT_TRUE(reply.data == model.attempts(fresh, message).back().signature.packed());
  return reply.data;
}

TEST(Signer, GivesTheModelsBytesAndTheLibraryAcceptsThem) {
  for (std::size_t first = 0; first < signature_count(); first += 25) {
    const auto keys = library::generate_keys("signer " + std::to_string(first));
    const Model model(secret_in(keys.secret));
    Core core = loaded(Role::sign, keys.secret);
    for (std::size_t i = first; i < std::min(first + 25, signature_count()); ++i) {
      SCOPED_TRACE(i);
      const Bytes message = numbered_message(i);
      const Bytes packed = expect_the_models_bytes(core, model, numbered_fresh_bytes(i), message);
      EXPECT_TRUE(library::verifies(keys.verifying, message, packed));
    }
  }
}

TEST(Signer, DecidesRightlyOnEachSideOfEachLimit) {
  const Secret secret = secret_from(kEdgeSecret);
  const Model model(secret);
  const Bytes verifying = key_frame(public_key_of(secret));
  Core signer = loaded(Role::sign, key_frame(secret)), verifier = loaded(Role::verify, verifying);
  for (const Edge& edge : kEdges) {
    SCOPED_TRACE(edge.name);
    const Bytes fresh = numbered_fresh_bytes(edge.number);
    ASSERT_TRUE(edge.meets(model.attempt(fresh, kEdgeMessage, 0))) << "run find_edges";
    const Bytes packed = expect_the_models_bytes(signer, model, fresh, kEdgeMessage);
    EXPECT_TRUE(library::verifies(verifying, kEdgeMessage, packed));
    EXPECT_EQ(verifier.verify(kEdgeMessage, packed), Status::ok);
  }
}

TEST(Signer, TakesAsLongForAnyKeyAndAnyReasonToReject) {
  std::set<std::uint64_t> loading, signing;
  for (const Limit limit : {Limit::most_z, Limit::least_low_w, Limit::most_w}) {
    const Secret secret = secret_from("timing " + std::to_string(static_cast<int>(limit)));
    const Bytes fresh = Model(secret).fresh_bytes_where("hello", [&](const auto& attempts) {
      return attempts.size() == 2 && attempts[0].margin(limit) < 0 &&
             attempts[0].broken_limits() == 1 && std::ranges::none_of(attempts, &Attempt::skips);
    });
    Core core(Role::sign);
    loading.insert(core.request({key_frame(secret)}).cycles);
    const Reply reply = core.sign(fresh, "hello");
    EXPECT_EQ(reply.status, Status::ok);
    signing.insert(reply.first_beat);
  }
  EXPECT_EQ(loading.size(), 1U);
  EXPECT_EQ(signing.size(), 1U);
}

TEST(Signer, RefusesDamagedKeysAndCutRequests) {
  const Secret secret = secret_from("damage");
  Core core(Role::sign);
  load_after_damaged_copies(core, key_frame(secret));
  for (const std::size_t size : {0, 1, 31}) {
    const Reply reply = core.request({Bytes(size, 'x')});
    EXPECT_EQ(reply.status, Status::malformed) << size;
    EXPECT_EQ(reply.data, "");
  }
  expect_the_models_bytes(core, Model(secret), numbered_fresh_bytes(0), "hello");
}

// tr is right in each of these keys, so only the bound can refuse one.
TEST(Signer, TakesASecretOnItsBoundAndRefusesOnePastIt) {
  for (const std::size_t part : {0, 1, 2}) {
    for (const std::int64_t excess : {0, 1}) {
      SCOPED_TRACE(testing::Message() << "part " << part << ", excess " << excess);
      Secret secret = secret_from("bounds");
      // 17 of 101, the most negative value, and the rest of the bound. The others are at most 100.
      for (std::size_t i = 1; i <= 17; ++i) secret[part][29 * i] = i % 2 == 0 ? 101 : -101;
      secret[part].back() = part == 0 ? -1024 : -600;
      secret[part].front() =
          (part == 0 ? kSecretBound : kErrorBound) + excess - 17 * 101 + secret[part].back();

      Core core(Role::sign);
      EXPECT_EQ(core.load(key_frame(secret)), excess == 0 ? Status::ok : Status::bad_key);
      EXPECT_EQ(library::accepts_secret(key_frame(secret)), excess == 0);
      if (excess == 0)
        expect_the_models_bytes(core, Model(secret), numbered_fresh_bytes(part), "hello");
    }
  }
  Secret widest;
  widest.fill(Polynomial(kDegree, -1024));
  EXPECT_EQ(Core(Role::sign).load(key_frame(widest)), Status::bad_key);
}

TEST(Signer, WorksFromAnyInitialStateAndWithStalls) {
  const Secret secret = secret_from("stalls");
  for (int seed = 0; seed < seed_count(); ++seed) {
    SCOPED_TRACE(seed);
    Core core(Role::sign, seed);
    core.stall();
    ASSERT_EQ(core.load(key_frame(secret)), Status::ok);
    expect_the_models_bytes(core, Model(secret), numbered_fresh_bytes(seed), Bytes(100 * seed, 1));
  }
}

// Signs its own name, in one attempt.
Work work_named(const std::string& name) {
  const Secret secret = secret_from(name);
  const Model model(secret);
  const Bytes fresh = model.fresh_bytes_for(name, 1);
  return {key_frame(secret), {fresh + name}, model.attempt(fresh, name, 0).signature.packed()};
}

TEST(Signer, AnswersQueuedRequestsInTurn) {
  const auto [key, frames, packed] = work_named("queue");
  expect_replies_in_turn(
      Role::sign, {"", flipped(key, 0), key, frames[0], "", Bytes(31, 'x'), frames[0], frames[0]},
      {{Status::bad_key, ""},
       {Status::bad_key, ""},
       {Status::ok, ""},
       {Status::ok, packed},
       {Status::malformed, ""},
       {Status::malformed, ""},
       {Status::ok, packed},
       {Status::ok, packed}});
}

TEST(Signer, StartsAfreshAfterAResetInMidRun) {
  expect_recovery(Role::sign, work_named("before"), work_named("after"));
}

}  // namespace
}  // namespace fpga
