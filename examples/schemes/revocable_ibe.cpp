// Chen, Lim, Ling, Wang and Nguyen, "Revocable Identity-Based Encryption from Lattices", ACISP
// 2012, with a gadget trapdoor. Users are the leaves of a tree, whose node i has children 2i and
// 2i + 1, and a uniform u_i. A user holds a share for each node above her. Each epoch, the
// authority publishes shares for nodes that cover all the users who are not revoked.
//
//     user's share:     [A | B_0 + Tag(name) G] x = u_i
//     epoch's share:    [A | B_1 + Tag(epoch) G] x = u - u_i
//     ciphertext:       dual Regev under [A | B_0 + Tag(name) G | B_1 + Tag(epoch) G]
#include <cmath>
#include <postern/postern.hpp>
#include <set>

#include "../processes.hpp"
#include "report.hpp"

using namespace postern;

// A user's share has no epoch, and an epoch's no name. Their sum, like a ciphertext, has no node.
struct Address {
  std::string name;
  unsigned epoch = 0, node = 0;
  POSTERN_STORE_PUBLIC("address", name, epoch, node);
};

struct Revocable : CpaScheme {
  // Several shares for one address would add up to a trapdoor, so they come from a store.
  SchemeFacts facts() const override {
    return {.name = "ribe", .keys = KeySource::store, .tags = true};
  }
  std::size_t blocks(const EncryptionSetting& /*s*/) const override { return 2; }
  std::vector<Matrix<>> blocks_for(const PublicParts& pk, const Label& label) const override {
    const auto [name, epoch, node] = label.as<Address>();
    if ((node == 0) != (!name.empty() && epoch != 0) || (name.empty() && epoch == 0))
      throw ParameterError("an address has two of a name, an epoch and a node; give just two");
    if (node == 0) return {pk.tagged_block(0, name), pk.tagged_block(1, epoch)};
    return {epoch == 0 ? pk.tagged_block(0, name) : pk.tagged_block(1, epoch)};
  }
  Matrix<> target_for(const PublicParts& pk, const Label& label) const override {
    const auto [name, epoch, node] = label.as<Address>();
    if (node == 0) return pk.target();
    const Matrix<> u_i = pk.uniform(pk.target().cols(), "node", node);
    return epoch == 0 ? u_i : pk.target() - u_i;
  }
  std::optional<KeyMaterial> combine(const PublicParts& pk, const KeyMaterial& user,
                                     const KeyMaterial& update) const override {
    const auto a = user.label.as<Address>(), b = update.label.as<Address>();
    if (a.node != b.node || a.epoch != 0 || !b.name.empty()) return std::nullopt;
    const std::size_t m = pk.matrix().cols();
    ShortMatrix x = above(user.x, update.x.row_range(m, update.x.rows() - m));
    x.add_block(0, 0, update.x.row_range(0, m));
    return KeyMaterial{Label::of(Address{a.name, b.epoch}), x};
  }
  double noise(const EncryptionSetting& s) const override {  // Both shares meet A.
    return std::hypot(s.dual_noise(s.trapdoor().stddev(), 2),
                      s.dual_noise(s.trapdoor().stddev(), 0));
  }
  SchemeTrial trial(const EncryptionSetting& /*s*/) const override {
    return {{Label::of("carol", 0, 1), Label::of("", 7, 1)}, Label::of("carol", 7, 0)};
  }
};

// The paper's KUNodes: the highest nodes with no revoked leaf below them.
std::set<unsigned> cover(const std::set<unsigned>& revoked) {
  std::set<unsigned> lost, nodes = {1};
  for (unsigned node : revoked)
    for (; node != 0; node /= 2) lost.insert(node), nodes.insert(node ^ (node > 1 ? 1 : 0));
  std::erase_if(nodes, [&](unsigned node) { return lost.contains(node); });
  return nodes;
}

int self_check(bool full);

int main(int argc, char** argv) {
  const bool full = wants_full(argc, argv);
  const EncryptionSpec spec{.scheme = define_scheme<Revocable>(),
                            .security_bits = full ? 128U : 0U};
  const ScratchFolder folder;
  auto rng = Rng::from_os();
  const bool issued = in_process([&] {  // Carol has leaf 12 of 8 to 15, and leaf 14 is revoked.
    const auto authority =
        IdentityAuthority::create(EncryptionParams(spec), {"master", "public", "issued"}, rng);
    for (unsigned node = 12; node != 0; node /= 2)
      save("carol." + std::to_string(node), authority.extract(Label::of("carol", 0, node)));
    for (const unsigned node : cover({14}))
      save("epoch." + std::to_string(node), authority.extract(Label::of("", 7, node)));
    return true;
  });
  const ByteVector letter =
      encrypt(load<EncryptionKey>("public"), Label::of("carol", 7, 0), "hi", rng);
  const auto carol = [&] {
    const auto key = load<DecryptionKey>("carol.6").combined_with(load<DecryptionKey>("epoch.6"));
    return as_text(decrypt(key, letter)) == "hi";
  };
  if (!issued || !in_process(carol)) return 1;
  return run_sweep(encryption_sweep(spec, {{"security", full ? "64,128" : "0,16"}}), {}) +
         self_check(full);
}

// Self-checks.

// Whether just one node above each leaf from 8 to 15 is in the cover, or none if it is revoked.
bool covers_exactly(unsigned revoked_bits) {
  std::set<unsigned> revoked;
  for (unsigned leaf = 8; leaf < 16; ++leaf)
    if ((revoked_bits >> (leaf - 8) & 1) != 0) revoked.insert(leaf);
  const std::set<unsigned> nodes = cover(revoked);
  for (unsigned leaf = 8; leaf < 16; ++leaf)
    if (nodes.count(leaf) + nodes.count(leaf / 2) + nodes.count(leaf / 4) + nodes.count(1) !=
        1 - revoked.count(leaf))
      return false;
  return true;
}

int self_check(bool full) {
  auto rng = Rng::from_os();
  const IdentityAuthority authority(load<MasterKey>("master"), "issued");
  const EncryptionKey& sender = authority.encryption_key();
  const auto share = [&](const Address& to) { return authority.extract(Label::of(to)); };
  Checks check;

  bool exact = true;
  for (unsigned bits = 0; bits < 256; ++bits) exact = exact && covers_exactly(bits);
  check("every cover holds just the leaves that are not revoked", exact);
  check("a share is issued only once",
        to_bytes(share({"carol", 0, 6})) == to_bytes(load<DecryptionKey>("carol.6")));
  check.throws<DecryptionError>("shares of two nodes make no key",
                                [&] { share({"dave", 0, 7}).combined_with(share({"", 7, 6})); });

  const DecryptionKey key = share({"carol", 0, 6}).combined_with(share({"", 7, 6}));
  const ByteVector message = rng.bytes(kMessageBytes);
  const auto noise_of = [&](const Address& to) {
    const auto parts = sender.cpa_encrypt(Label::of(to), message, rng.bytes(32)).parts();
    return measured_noise(
        key.cpa_phase({sender.params(), sender.fingerprint(), key.label(), parts}), message);
  };
  const double ratio = noise_of({"carol", 7}) / key.noise_stddev();
  const double all = sender.params().ring().modulus().to_double() / 8;
  check("the noise is as predicted", ratio > 0.7 && ratio < 1.3);
  check("the key reads nothing of another epoch", noise_of({"carol", 8}) > all);
  check("nor of another user", noise_of({"dave", 7}) > all);

  const Encapsulation sent = sender.encapsulate(key.label(), rng);
  auto changed = sent.ciphertext.parts();
  changed[0].carrier += 1;
  check.throws<DecryptionError>("one share opens nothing",
                                [&] { share({"carol", 0, 6}).decapsulate(sent.ciphertext); });
  check("a changed ciphertext gives another key",
        key.decapsulate({sender.params(), sender.fingerprint(), key.label(), changed}) !=
            sent.shared_key);
  if (full) check("the rating is high enough", sender.params().security_bits() >= 128);
  return check.failures;
}
