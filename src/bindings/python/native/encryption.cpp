// The KEM and the streams around every scheme.
#include "bindings.hpp"

namespace postern::python {
namespace {

using AnyLabel = std::optional<LabelOrText>;

Label key_label(const EncryptionParams& params, const AnyLabel& label) {
  return label_of(label, params.facts().key_label, params.depth());
}

Label ciphertext_label(const EncryptionKey& key, const AnyLabel& label) {
  return label_of(label, key.params().facts().ciphertext_label, key.params().depth());
}

void make_encryption_params(EncryptionParams* self, EncryptionScheme scheme,
                            const std::vector<std::string>& attributes, std::optional<Count> depth,
                            Count security_bits,
                            const std::optional<TrapdoorParams>& trapdoor_params,
                            const std::optional<OptionValues>& options, std::optional<Count> degree,
                            TrapdoorFamily family, bool elliptic) {
  new (self) EncryptionParams({scheme, attributes, depth, security_bits, trapdoor_params,
                               options.value_or(OptionValues()), degree, family, elliptic});
}

void bind_encryption_params(nb::module_& module) {
  using Params = EncryptionParams;
  nb::class_<Params> cls(module, "EncryptionParams",
                         "Checked, constant parameters, which travel with keys and ciphertexts.");
  cls.def("__init__", make_encryption_params, "scheme"_a, nb::kw_only(),
          "attributes"_a = nb::tuple(), "depth"_a = nb::none(), "security_bits"_a = 128,
          "trapdoor_params"_a = nb::none(), "options"_a = nb::none(), "degree"_a = nb::none(),
          "family"_a = "gadget", "elliptic"_a = false, kWithoutGil,
          "Searches for the smallest ring that is secure and decrypts. The scheme is a class of "
          "your own, or a built-in one by the name that the command gives it.")
      .def_static("named", Params::named, "name"_a, kWithoutGil, "One of names().")
      .def_static("names", Params::names, kWithoutGil, "The named sets.")
      .def_prop_ro("name", &Params::name, kWithoutGil,
                   "The named set that these equal, or the name of their scheme.")
      .def_prop_ro("scheme", &Params::scheme)
      .def_prop_ro("facts", &Params::facts)
      .def_prop_ro("ring", &Params::ring)
      .def_prop_ro("trapdoor_params", &Params::trapdoor_params)
      .def_prop_ro("attributes", &Params::attributes)
      .def_prop_ro("options", &Params::options)
      .def_prop_ro("depth", &Params::depth)
      .def_prop_ro("noise_stddev", &Params::noise_stddev, kWithoutGil,
                   "The width of the decryption noise, for the worst key.")
      .def_prop_ro("log2_failure", &Params::log2_failure, kWithoutGil,
                   "log2 of a bound on the chance that such a key misreads a message.")
      .def_prop_ro("security_bits", &Params::security_bits, kWithoutGil,
                   "The estimate for the LWE problem under the scheme.")
      .def_prop_ro("ciphertext_bytes", &Params::ciphertext_bytes, kWithoutGil,
                   "Of the largest ciphertext of one part.");
  def_equality<Params>(cls);
}

void bind_ciphertext(nb::module_& module) {
  nb::class_<Ciphertext>(module, "Ciphertext", "32 bytes, encrypted to one public key and label.")
      .def(nb::init<const EncryptionParams&, const Fingerprint&, Label,
                    std::vector<CpaCiphertext>>(),
           "params"_a, "key_fingerprint"_a, "label"_a, "parts"_a, kWithoutGil)
      .def_prop_ro("params", &Ciphertext::params)
      .def_prop_ro("key_fingerprint", &Ciphertext::key_fingerprint)
      .def_prop_ro("label", &Ciphertext::label)
      .def_prop_ro("parts", &Ciphertext::parts, "One, or one for each clause of a policy.")
      .def(
          "block",
          [](const Ciphertext& self, Count index, Count part) { return self.block(index, part); },
          "index"_a, "part"_a = 0, kWithoutGil, "One block of a part's row, from 0 after A.")
      .def(
          "with_blocks",
          [](const Ciphertext& self, const Matrix<>& blocks, Count part) {
            return self.with_blocks(blocks, part);
          },
          "blocks"_a, "part"_a = 0, kWithoutGil,
          "That part, with these columns in place of all that follows A.");
}

void bind_encryption_key(nb::module_& module) {
  nb::class_<EncryptionKey> cls(module, "EncryptionKey",
                                "The public key of one receiver, or of an authority's users.");
  cls.def_prop_ro("params", &EncryptionKey::params)
      .def_prop_ro("fingerprint", &EncryptionKey::fingerprint, "A hash that names the key.")
      .def(
          "encapsulate",
          [](const EncryptionKey& self, const AnyLabel& label, Rng& rng) {
            Encapsulation sent = self.encapsulate(ciphertext_label(self, label), rng);
            return std::pair(std::move(sent.shared_key), std::move(sent.ciphertext));
          },
          "label"_a = nb::none(), rng_argument(), kWithoutGil,
          "A fresh shared key of 32 bytes, and its ciphertext.")
      .def(
          "cpa_encrypt",
          [](const EncryptionKey& self, const AnyLabel& label, Bytes message, Bytes coins) {
            return self.cpa_encrypt(ciphertext_label(self, label), message, coins);
          },
          "label"_a, "message"_a, "coins"_a, kWithoutGil,
          "For research: the bare scheme, on 32 bytes of message and 32 of secret, uniform coins.");
  def_equality<EncryptionKey>(cls);
}

void bind_secret_keys(nb::module_& module) {
  using Key = DecryptionKey;
  nb::class_<Key>(module, "DecryptionKey", "A receiver's secret key.")
      .def_static("generate", Key::generate, "params"_a, rng_argument(), kWithoutGil,
                  "For a scheme without an authority.")
      .def_prop_ro("encryption_key", &Key::encryption_key)
      .def_prop_ro("params", &Key::params)
      .def_prop_ro("label", &Key::label)
      .def_prop_ro("can_delegate", &Key::can_delegate)
      .def_prop_ro("noise_stddev", &Key::noise_stddev, kWithoutGil,
                   "The predicted width of the noise in cpa_phase.")
      .def("decapsulate", &Key::decapsulate, "ciphertext"_a, kWithoutGil,
           "The shared key; or, if the ciphertext was changed, one that nobody else knows.")
      .def(
          "delegate",
          [](const Key& self, const LabelOrText& path, Rng& rng, bool may_delegate) {
            return self.delegate(key_label(self.params(), path), rng, {may_delegate});
          },
          "path"_a, rng_argument(), nb::kw_only(), "may_delegate"_a = true, kWithoutGil,
          "The key for a path that starts with this key's.")
      .def("combined_with", &Key::combined_with, "other"_a, kWithoutGil,
           "The key that the two make together, in a scheme whose keys come in pieces.")
      .def("cpa_phase", &Key::cpa_phase, "ciphertext"_a, kWithoutGil,
           "For research: the bare scheme. Its results on chosen ciphertexts give the key away.");

  nb::class_<MasterKey>(module, "MasterKey", "An authority's secret.")
      .def_static(
          "generate", MasterKey::generate, "params"_a, rng_argument(), kWithoutGil,
          "A scheme that needs a store of issued keys has IdentityAuthority.create instead.")
      .def_prop_ro("encryption_key", &MasterKey::encryption_key)
      .def_prop_ro("params", &MasterKey::params)
      .def(
          "extract",
          [](const MasterKey& self, const LabelOrText& label, Rng& rng, bool may_delegate) {
            return self.extract(key_label(self.params(), label), rng, {may_delegate});
          },
          "label"_a, rng_argument(), nb::kw_only(), "may_delegate"_a = true, kWithoutGil,
          "A user's key.");
}

void bind_stores(nb::module_& module) {
  using Authority = IdentityAuthority;
  nb::class_<Authority>(module, "IdentityAuthority",
                        "An authority that writes each key to a store, and repeats it from there.")
      .def(nb::init<const MasterKey&, const Path&>(), "master"_a, "store"_a, kWithoutGil)
      .def_static(
          "create",
          [](const EncryptionParams& params, Rng& rng, const Path& master_key,
             const Path& public_key, const Path& store, FileForm form, bool replace) {
            return Authority::create(params, {master_key, public_key, store}, rng, {form, replace});
          },
          "params"_a, rng_argument(), nb::kw_only(), "master_key"_a, "public_key"_a, "store"_a,
          "form"_a = "binary", "replace"_a = false, kWithoutGil,
          "Makes a master key and its empty store, and writes the three files.")
      .def_prop_ro("encryption_key", &Authority::encryption_key)
      .def(
          "extract",
          [](const Authority& self, const LabelOrText& label) {
            return self.extract(key_label(self.encryption_key().params(), label));
          },
          "label"_a, kWithoutGil, "The one key of this label.");

  nb::class_<AnswerStore>(module, "AnswerStore",
                          "A file that gives each question one answer for ever.")
      .def(nb::init<const Path&, const Fingerprint&>(), "path"_a, "owner"_a, kWithoutGil)
      .def_static("create", AnswerStore::create, "path"_a, "owner"_a, kWithoutGil,
                  "Writes an empty store, for the key of that fingerprint.")
      .def("answer", &AnswerStore::answer<std::function<ShortMatrix()>>, "question"_a, "make"_a,
           kWithoutGil,
           "What `make` returned when this was first asked. `make` must not use the store.");
}

// Python's files. These two also let Ctrl-C in.
ByteSource source_of(nb::handle file) {
  return [file](std::span<std::byte> out) {
    std::size_t size = 0;
    with_gil([&] {
      const auto piece =
          require<nb::bytes>(call_python(file.attr("read"), out.size()), "what the source reads");
      size = piece.size();
      if (size > out.size())
        throw ParameterError("the source read more than it was asked for; give a binary file");
      std::copy_n(static_cast<const std::byte*>(piece.data()), size, out.begin());
    });
    poll_signals();
    return size;
  };
}

ByteSink sink_of(nb::handle file) {
  return [file](std::span<const std::byte> bytes) {
    while (!bytes.empty())
      with_gil([&] {
        const auto taken = require<std::size_t>(
            call_python(package_member("_files", "write_some"), file, Bytes(bytes)), "a count");
        if (taken == 0) throw SystemError("the sink takes no more bytes; give a blocking file");
        bytes = bytes.subspan(std::min(taken, bytes.size()));
      });
  };
}

struct BinaryFile {
  nb::handle object;
};

}  // namespace

template <>
struct Convert<BinaryFile> : ByValue<BinaryFile> {
  static constexpr auto kName = const_name("typing.IO[bytes]");
  static Holder from(nb::handle object) { return BinaryFile{object}; }
};

namespace {

void bind_streams(nb::module_& module) {
  const auto aead = [] { return "aead"_a = "chacha20-poly1305"; };
  module
      .def(
          "encrypt",
          [](const EncryptionKey& key, const AnyLabel& label, Bytes plaintext, Rng& rng,
             Aead cipher) {
            return encrypt(key, ciphertext_label(key, label), plaintext, rng, cipher);
          },
          "key"_a, "label"_a, "plaintext"_a, rng_argument(), nb::kw_only(), aead(), kWithoutGil,
          "Data of any length, through the KEM and an AEAD. The label and the length stay visible.")
      .def("decrypt", decrypt, "key"_a, "encrypted"_a, kWithoutGil,
           "Raises DecryptionError if the key is wrong, or the data was changed.")
      .def(
          "encrypt_file",
          [](const EncryptionKey& key, const AnyLabel& label, const Path& source,
             const Path& destination, Rng& rng, bool replace, Aead cipher) {
            encrypt_file(key, ciphertext_label(key, label), source, destination, rng, {replace},
                         cipher);
          },
          "key"_a, "label"_a, "source"_a, "destination"_a, rng_argument(), nb::kw_only(),
          "replace"_a = false, aead(), kWithoutGil, "The destination appears whole or not at all.")
      .def(
          "decrypt_file",
          [](const DecryptionKey& key, const Path& source, const Path& destination, bool replace) {
            decrypt_file(key, source, destination, {replace});
          },
          "key"_a, "source"_a, "destination"_a, nb::kw_only(), "replace"_a = false, kWithoutGil,
          "The destination appears whole or not at all, with mode 0600.")
      .def(
          "encrypt_stream",
          [](const EncryptionKey& key, const AnyLabel& label, BinaryFile source, BinaryFile sink,
             Rng& rng, Aead cipher) {
            encrypt_stream(key, ciphertext_label(key, label), source_of(source.object),
                           sink_of(sink.object), rng, cipher);
          },
          "key"_a, "label"_a, "source"_a, "sink"_a, rng_argument(), nb::kw_only(), aead(),
          kWithoutGil, "Between open binary files, in a fixed amount of memory.")
      .def(
          "decrypt_stream",
          [](const DecryptionKey& key, BinaryFile source, BinaryFile sink) {
            decrypt_stream(key, source_of(source.object), sink_of(sink.object));
          },
          "key"_a, "source"_a, "sink"_a, kWithoutGil,
          "The sink gets only checked bytes, but they may be a mere prefix until this returns.");
}

}  // namespace

void bind_encryption(nb::module_& module) {
  bind_encryption_params(module);
  bind_ciphertext(module);
  bind_encryption_key(module);
  bind_secret_keys(module);
  bind_stores(module);
  bind_streams(module);
}

}  // namespace postern::python
