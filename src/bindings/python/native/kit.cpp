// What the methods of a scheme are given, and the tools that they use.
#include "issuer.hpp"

namespace postern::python {
namespace {

void bind_noise(nb::module_& module) {
  nb::class_<SeededNoise> cls(module, "SeededNoise",
                              "Noise that is a function of coins, the same in every release.");
  cls.def_static("narrow", SeededNoise::narrow, "A discrete Gaussian of width 3.2.")
      .def_static("at_least", SeededNoise::at_least, "least"_a,
                  "The first of the widths 8, 33, 132, ... that reaches `least`.")
      .def_static("near", SeededNoise::near, "least"_a, "A width from `least` to 1.5 times that.")
      .def_prop_ro("stddev", &SeededNoise::stddev)
      .def(
          "sample",
          [](const SeededNoise& self, const Ring& ring, Bytes coins, Count first, Count count) {
            return self.sample(ring, coins, first, count);
          },
          "ring"_a, "coins"_a, "first"_a, "count"_a, kWithoutGil,
          "A row, numbered from `first`. Under the same coins, never use a number twice.");
  def_equality<SeededNoise>(cls);
  module.def(
      "binomial_noise",
      [](const Ring& ring, Bytes seed, Count index, Count bits) {
        return binomial_noise(ring, seed, index, bits);
      },
      "ring"_a, "seed"_a, "index"_a, "bits"_a = 8, kWithoutGil,
      "One polynomial: each coefficient is that many bits of a hash, less as many more.");
}

void bind_messages(nb::module_& module) {
  module.def("message_cols", message_cols, "ring"_a, "How many ring elements carry a message.")
      .def("add_message", add_message, "mask"_a, "message"_a, "code"_a = "plain", kWithoutGil,
           "Adds floor(q/2) times the bits of 32 bytes.")
      .def("decode_message", decode_message, "noisy"_a, "code"_a = "plain", kWithoutGil,
           "Rounds a phase to its 32 bytes.")
      .def("measured_noise", measured_noise, "phase"_a, "message"_a, "code"_a = "plain",
           kWithoutGil, "The width of the noise that a phase has on this message.")
      .def("log2_failure", log2_failure, "modulus"_a, "noise"_a,
           "log2 of a bound on the chance that Gaussian noise of this width changes a message.")
      .def("hadamard_variance_exceeds", hadamard_variance_exceeds, "x"_a, "limit"_a, kWithoutGil,
           "Whether a key lets too much noise gather on a word of the Hadamard code.")
      .def(
          "_phase", [](const CpaCiphertext& part, const ShortMatrix& x) { return part.phase(x); },
          kWithoutGil);
}

void bind_setting(nb::module_& module) {
  using Setting = EncryptionSetting;
  nb::class_<Setting> cls(
      module, "EncryptionSetting",
      "The parameters as a scheme sees them. In a search they are a candidate.");
  const auto def_for_blocks = [&]<class Result>(const char* name,
                                                Result (Setting::*call)(std::size_t) const,
                                                const char* doc) {
    cls.def(
        name, [call](const Setting& self, Count blocks) { return (self.*call)(blocks); },
        "blocks"_a, doc);
  };
  def_for_blocks("columns", &Setting::columns, "Of A and that many blocks.");
  def_for_blocks("proof_cap", &Setting::proof_cap,
                 "A cap on the short R with which a proof writes that many blocks as A R.");
  def_for_blocks("hiding_stddev", &Setting::hiding_stddev,
                 "The least width of noise on those blocks that hides R.");
  cls.def_prop_ro("ring", &Setting::ring)
      .def_prop_ro("rank", &Setting::rank, "d.")
      .def_prop_ro("trapdoor", [](const Setting& self) { return self.trapdoor(); })
      .def_prop_ro("gadget", &Setting::gadget)
      .def_prop_ro("attributes", &Setting::attributes)
      .def_prop_ro("block_cols", &Setting::block_cols)
      .def_prop_ro("block_noise", &Setting::block_noise, "What encryption adds to each block.")
      .def("option", &Setting::option, "name"_a, "The value of one of the scheme's options.")
      .def("key_stddev", &Setting::key_stddev, "cap"_a,
           "The least width of a key that hides a trapdoor of that cap.")
      .def(
          "dual_noise",
          [](const Setting& self, Stddev key, Count blocks, std::optional<Stddev> on_blocks) {
            return self.dual_noise(key, blocks, on_blocks);
          },
          "key"_a, "blocks"_a, "on_blocks"_a = nb::none(),
          "The width of e' - e x, for an x of width `key` that meets A and that many blocks.")
      .def("tolerates", &Setting::tolerates, "noise"_a,
           "Whether q is at least 64 times that width.")
      .def(
          "hash",
          [](const Setting& self, std::string_view purpose, const nb::args& fields) {
            const auto add_fields = fields_of(fields);
            const WithoutGil released;
            return self.hash(purpose, add_fields);
          },
          nb::sig("def hash(self, purpose: str, /, *fields: postern._files.HashField) -> Xof"),
          "A hash that no other scheme, and no Xof, can produce.");
}

void bind_public_parts(nb::module_& module) {
  using Parts = PublicParts;
  nb::class_<Held<const Parts>>(module, "PublicParts",
                                "A public key as its scheme sees it, until the method returns.")
      .def_prop_ro("setting", [](const Parts& self) { return self.setting(); })
      .def_prop_ro("ring", [](const Parts& self) { return self.ring(); })
      .def_prop_ro(
          "matrix", [](const Parts& self) { return self.matrix(); }, "The authority's A.")
      .def_prop_ro(
          "y", [](const Parts& self) { return self.y(); }, "What the scheme's setup published.")
      .def_prop_ro("fingerprint", [](const Parts& self) { return self.fingerprint(); })
      .def_prop_ro(
          "target", [](const Parts& self) { return self.target(); }, kWithoutGil, "The uniform u.")
      .def(
          "block", [](const Parts& self, Count index) { return self.block(index); }, "index"_a,
          kWithoutGil, "The uniform block of that index, which is kept once it is made.")
      .def(
          "expand_block", [](const Parts& self, Count index) { return self.expand_block(index); },
          "index"_a, kWithoutGil, "The same without keeping it, for any index.")
      .def(
          "tagged_block",
          [](const Parts& self, Count index, const nb::args& fields) {
            const auto add_fields = fields_of(fields);
            const WithoutGil released;
            return self.tagged_block(index, add_fields);
          },
          nb::sig("def tagged_block(self, index: int, /, *fields: postern._files.HashField) -> "
                  "Matrix"),
          "B + Tag(fields) G. Any two such tags differ by an invertible matrix.")
      .def(
          "uniform",
          [](const Parts& self, Count cols, std::string_view purpose, const nb::args& fields) {
            const auto add_fields = fields_of(fields);
            const WithoutGil released;
            return self.uniform(cols, purpose, add_fields);
          },
          nb::sig("def uniform(self, cols: int, purpose: str, /, *fields: "
                  "postern._files.HashField) -> Matrix"),
          "A uniform matrix of d rows, which is another for each purpose, fields and key.");
}

void bind_roles(nb::module_& module) {
  nb::class_<IssuerObject>(module, "Issuer",
                           "Whoever derives a key: the master, or a key that delegates.")
      .def_ro("trapdoor", &IssuerObject::trapdoor)
      .def_ro("label", &IssuerObject::label, "The master's is empty.")
      .def_prop_ro("may_delegate",
                   [](const IssuerObject& self) { return self.options.may_delegate; })
      .def_ro("setup_secret", &IssuerObject::setup_secret)
      .def(
          "delegate",
          [](const IssuerObject& self, const std::vector<Matrix<>>& blocks, Rng& rng) {
            return self.view().delegate(blocks, rng);
          },
          "blocks"_a, "rng"_a, kWithoutGil, "A trapdoor for the issuer's row and these blocks.");

  nb::class_<Held<Encryptor>>(module, "Encryptor",
                              "Takes the parts of a ciphertext, until `encrypt` returns.")
      .def_prop_ro(
          "message", [](const Encryptor& self) { return self.message(); }, "The 32 bytes to send.")
      .def(
          "dual_regev",
          [](Encryptor& self, const std::vector<Matrix<>>& blocks,
             const std::optional<Matrix<>>& target) { self.dual_regev(blocks, target); },
          "blocks"_a, "target"_a = nb::none(), kWithoutGil,
          "Adds a part by dual Regev, under [A | blocks] and for that target, or else the key's u.")
      .def(
          "add", [](Encryptor& self, const CpaCiphertext& part) { self.add(part); }, "part"_a,
          kWithoutGil, "Adds a part of your own making.")
      .def(
          "uniform",
          [](Encryptor& self, Count rows, Count cols) { return self.uniform(rows, cols); },
          "rows"_a, "cols"_a, kWithoutGil, "Fresh uniform values, from the coins.")
      .def(
          "noise",
          [](Encryptor& self, const SeededNoise& noise, Count cols) {
            return self.noise(noise, cols);
          },
          "noise"_a, "cols"_a, kWithoutGil, "A fresh row of noise, from the coins.")
      .def(
          "coins", [](const Encryptor& self) { return self.coins(); },
          "The coins of the next part, for any other randomness.");
}

}  // namespace

void bind_kit(nb::module_& module) {
  bind_noise(module);
  bind_messages(module);
  bind_setting(module);
  bind_public_parts(module);
  bind_roles(module);
}

}  // namespace postern::python
