// Agrawal, Freeman and Vaikuntanathan, "Functional Encryption for Inner Product Predicates from
// Learning with Errors", Asiacrypt 2011, with a gadget trapdoor, short vectors and a public w.
// A key for v opens a ciphertext for w if <v, w> = 0.
//
//     ciphertext for w:   dual Regev under [A | B_1 + w_1 G | ... | B_l + w_l G]
//     key for v:          a short x with [A | v_1 B_1 + ... + v_l B_l] x = u
#include <cmath>
#include <numeric>
#include <postern/postern.hpp>

#include "../processes.hpp"
#include "report.hpp"

using namespace postern;
using Setting = EncryptionSetting;
using Vector = std::vector<std::int8_t>;  // So short that no inner product wraps around q.

struct InnerProduct : CpaScheme {
  SchemeFacts facts() const override {
    return {.name = "ipe", .keys = KeySource::authority, .options = {{"length", 4, 2, 256}}};
  }
  std::size_t blocks(const Setting& s) const override { return s.option("length"); }
  Vector vector_of(const Setting& s, const Label& label) const {
    if (Vector v = label.as<Vector>(); v.size() == blocks(s)) return v;
    throw ParameterError("a vector has the wrong length; give it that of the setup");
  }
  // v_1 B_1 + ... + v_l B_l, for the blocks of a public key or of a ciphertext.
  static Matrix<> sum(const Vector& v, const auto& source) {
    Matrix<> total = v[0] * source.block(0);
    for (std::size_t i = 1; i < v.size(); ++i) total += v[i] * source.block(i);
    return total;
  }
  // That sum stretches the proof's R, and the noise, by at most |v|.
  double stretch(const Setting& s) const { return 128 * std::sqrt(blocks(s)); }
  Stddev width(const Setting& s) const { return s.key_stddev(stretch(s) * s.proof_cap(blocks(s))); }
  double noise(const Setting& s) const override {
    return s.dual_noise(width(s), 1, Stddev(stretch(s) * s.block_noise().stddev().value()));
  }

  std::vector<Matrix<>> blocks_for(const PublicParts& pk, const Label& v) const override {
    return {sum(vector_of(pk.setting(), v), pk)};
  }
  KeyMaterial extract(const PublicParts& pk, const Issuer& issuer, const Label& v,
                      Rng& rng) const override {
    const PreimageSampler wide = issuer.trapdoor.sampler({.stddev = width(pk.setting())});
    return {v, sample_left(wide, blocks_for(pk, v)[0], pk.target(), rng)};
  }
  void encrypt(const PublicParts& pk, const Label& label, Encryptor& out) const override {
    const Vector w = vector_of(pk.setting(), label);
    const Matrix<> g = pk.setting().gadget().matrix(pk.setting().rank());
    out.dual_regev(w.size(), [&](std::size_t i) { return to_ntt(pk.block(i) + w[i] * g); });
  }
  // The sum of the ciphertext's blocks is for the key's block plus <v, w> G.
  std::optional<Poly<>> phase(const PublicParts& pk, const KeyMaterial& sk,
                              const Ciphertext& c) const override {
    const Vector v = vector_of(pk.setting(), sk.label), w = vector_of(pk.setting(), c.label());
    if (std::inner_product(v.begin(), v.end(), w.begin(), 0) != 0) return std::nullopt;
    return c.with_blocks(sum(v, c)).phase(sk.x);
  }
  SchemeTrial trial(const Setting& s) const override {
    return {{Label::of(Vector(blocks(s), 127))}, Label::of(Vector(blocks(s), 0))};
  }
};

int self_check(const MasterKey& master, bool full);

int main(int argc, char** argv) {
  const bool full = wants_full(argc, argv);
  const EncryptionSpec spec{.scheme = define_scheme<InnerProduct>(),
                            .security_bits = full ? 128U : 0U};
  const ScratchFolder folder;
  auto rng = Rng::from_os();
  const bool issued = in_process([&] {
    const MasterKey master = MasterKey::generate(EncryptionParams(spec), rng);
    save_pair("authority.key", master, "authority.pub", master.encryption_key());
    save("carol.key", master.extract(Label::of(Vector{1, 2, 3, 4}), rng));
    return true;
  });
  const Label w = Label::of(Vector{2, -1, 4, -3});
  const ByteVector letter = encrypt(load<EncryptionKey>("authority.pub"), w, "hello", rng);
  const auto carol = [&] {
    return as_text(decrypt(load<DecryptionKey>("carol.key"), letter)) == "hello";
  };
  if (!issued || !in_process(carol)) return 1;
  return run_sweep(encryption_sweep(spec, {{"length", "2,4,16"}}), {}) +
         self_check(load<MasterKey>("authority.key"), full);
}

// Self-checks.

int self_check(const MasterKey& master, bool full) {
  auto rng = Rng::from_os();
  const EncryptionKey& sender = master.encryption_key();
  const DecryptionKey carol = master.extract(Label::of(Vector{1, 2, 3, 4}), rng);
  const Label orthogonal = Label::of(Vector{2, -1, 4, -3});
  Checks check;

  const Encapsulation other = sender.encapsulate(Label::of(Vector{2, -1, 4, -2}), rng);
  check.throws<DecryptionError>("another inner product is refused",
                                [&] { carol.decapsulate(other.ciphertext); });
  const ByteVector message = rng.bytes(kMessageBytes);
  const auto parts = sender.cpa_encrypt(other.ciphertext.label(), message, rng.bytes(32)).parts();
  const Ciphertext relabelled(master.params(), sender.fingerprint(), orthogonal, parts);
  check("and a false label leaves only noise",
        measured_noise(carol.cpa_phase(relabelled), message) >
            master.params().ring().modulus().to_double() / 8);

  const Encapsulation sent = sender.encapsulate(orthogonal, rng);
  auto changed = sent.ciphertext.parts();
  changed[0].carrier += 1;
  check("a ciphertext gives its key", carol.decapsulate(sent.ciphertext) == sent.shared_key);
  check("a changed one gives another", carol.decapsulate({master.params(), sender.fingerprint(),
                                                          orthogonal, changed}) != sent.shared_key);

  const DecryptionKey longest = master.extract(Label::of(Vector(4, -128)), rng);
  const Ciphertext bare =
      sender.cpa_encrypt(Label::of(Vector{127, -127, 5, -5}), message, rng.bytes(32));
  const double ratio =
      measured_noise(longest.cpa_phase(bare), message) / master.params().noise_stddev();
  check("the longest vector has the predicted noise", ratio > 0.7 && ratio < 1.3);
  check.throws<ParameterError>("zero, which would open everything, gets no key",
                               [&] { master.extract(Label::of(Vector(4, 0)), rng); });
  check.throws<ParameterError>("nor does a vector of another length",
                               [&] { master.extract(Label::of(Vector{1, 2, 3}), rng); });
  if (full) check("the rating is high enough", master.params().security_bits() >= 128);
  return check.failures;
}
