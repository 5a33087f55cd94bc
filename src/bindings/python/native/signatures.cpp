// GPV, Falcon's formats, and the Fiat-Shamir schemes.
#include "sampler_options.hpp"

namespace postern::python {
namespace {

// The messages of a batch. Reading one heeds Ctrl-C.
auto interruptible(const std::vector<Buffer>& messages) {
  return std::span(messages) | std::views::transform([](const Buffer& message) {
           poll_signals();
           return Bytes(message);
         });
}

template <class Key>
void def_any_key(nb::class_<Key>& cls) {
  cls.def_prop_ro("params", &Key::params)
      .def("begin_message", &Key::begin_message, "context"_a = "",
           "For a message that comes in pieces.");
}

template <class Scheme, class Signing, class Verifying>
void def_keys(nb::module_& module, nb::class_<Signing>& signing, nb::class_<Verifying>& verifying) {
  using Signed = typename Scheme::Signature;
  def_any_key(signing);
  signing.def_static("generate", Signing::generate, "params"_a, rng_argument(), kWithoutGil)
      .def_prop_ro("verifying_key", &Signing::verifying_key);
  def_any_key(verifying);
  def_equality<Verifying>(verifying);
  verifying.def_prop_ro("fingerprint", &Verifying::fingerprint, "A hash that names the key.")
      .def(
          "verify",
          [](const Verifying& self, Bytes message, const Signed& signature,
             std::string_view context) { return self.verify(message, signature, context); },
          "message"_a, "signature"_a, nb::kw_only(), "context"_a = "", kWithoutGil,
          "False for any signature that is not this key's on this message, in this context.")
      .def(
          "verify",
          [](const Verifying& self, const Message& message, const Signed& signature) {
            return self.verify(message, signature);
          },
          "message"_a, "signature"_a, kWithoutGil);
  module
      .def(
          "sign_batch",
          [](const Signing& key, const std::vector<Buffer>& messages, Rng& rng) {
            return sign_batch(key, interruptible(messages), rng);
          },
          "key"_a, "messages"_a, rng_argument(), kWithoutGil, "Signs each, on all threads.")
      .def(
          "verify_batch",
          [](const Verifying& key, const std::vector<Buffer>& messages,
             const std::vector<Signed>& signatures) {
            return verify_batch(key, interruptible(messages), signatures);
          },
          "key"_a, "messages"_a, "signatures"_a, kWithoutGil, "One verdict for each message.");
}

constexpr const char* kSignDoc = "Text is signed as UTF-8. A signature holds only in its context.";

void bind_gpv(nb::module_& module) {
  nb::class_<Signature> signature(module, "Signature",
                                  "A GPV signature: a salt, and a short preimage of a hash.");
  signature
      .def(nb::init<const TrapdoorParams&, const Signature::Salt&, const ShortMatrix&>(),
           "params"_a, "salt"_a, "tail"_a)
      .def_prop_ro("params", &Signature::params)
      .def_prop_ro("salt", &Signature::salt)
      .def_prop_ro("tail", &Signature::tail, "The preimage without its first d polynomials.");
  def_equality<Signature>(signature);

  nb::class_<VerifyingKey> verifying(module, "VerifyingKey", "A GPV public key.");
  verifying.def(nb::init<const PublicMatrix&>(), "matrix"_a)
      .def_prop_ro("public_matrix", &VerifyingKey::public_matrix)
      .def("preimage", &VerifyingKey::preimage, "message"_a, "signature"_a, kWithoutGil,
           "The whole preimage that a signature stands for, short or not.");

  nb::class_<SigningKey> signing(module, "SigningKey", nb::dynamic_attr(),
                                 "A GPV secret key, on a trapdoor of any family.");
  def_keys<Gpv>(module, signing, verifying);
  def_with_options(signing, "with_sampler", &SigningKey::with_sampler,
                   "The same key, signing by other methods or at another precision.");
  signing
      .def("sample_perturbation", &SigningKey::sample_perturbation, rng_argument(), kWithoutGil,
           "The half of one signature that needs no message.")
      .def(
          "sign",
          [](const SigningKey& self, Bytes message, Rng& rng, std::string_view context,
             Held<Perturbation>* offline) {
            return offline == nullptr
                       ? self.sign(message, rng, context)
                       : self.sign(message, std::move(*offline->lease()), rng, context);
          },
          "message"_a, rng_argument(), nb::kw_only(), "context"_a = "",
          "perturbation"_a.none() = nb::none(), kWithoutGil, kSignDoc)
      .def(
          "sign",
          [](const SigningKey& self, const Message& message, Rng& rng,
             Held<Perturbation>* offline) {
            return offline == nullptr ? self.sign(message, rng)
                                      : self.sign(message, std::move(*offline->lease()), rng);
          },
          "message"_a, rng_argument(), nb::kw_only(), "perturbation"_a.none() = nb::none(),
          kWithoutGil);
}

template <class T>
void def_falcon() {
  nb::borrow<nb::class_<T>>(nb::type<T>())
      .def(
          "to_falcon_bytes", [](const T& self) { return to_falcon_bytes(self); }, kWithoutGil,
          "The bytes that other Falcon libraries read, for falcon-512 and falcon-1024.")
      .def_static(
          "from_falcon_bytes",
          [](const TrapdoorParams& params, Bytes data) {
            return from_falcon_bytes<T>(params, data);
          },
          "params"_a, "data"_a, kWithoutGil, "Reads and checks what another Falcon library wrote.");
}

void bind_fiat_shamir_params(nb::module_& module) {
  using Params = FiatShamirParams;
  const auto listed = [](std::span<const std::string_view> names) {
    return std::vector(names.begin(), names.end());
  };
  nb::class_<Params> cls(module, "FiatShamirParams",
                         "A set of GLP, BLISS or Ring-TESLA. These are for comparison, and should "
                         "not protect real data.");
  cls.def_static("named", Params::named, "name"_a, "One of names().")
      .def_static("names", Params::names, "The sets, such as bliss-b-1.")
      .def_prop_ro("name", &Params::name)
      .def_prop_ro("family", &Params::family)
      .def_prop_ro("degree", &Params::degree)
      .def_prop_ro("modulus", &Params::modulus)
      .def_prop_ro("security_bits", &Params::security_bits)
      .def_prop_ro(
          "key_names", [listed](const Params& self) { return listed(self.key_names()); },
          "The polynomials of a verifying key.")
      .def_prop_ro(
          "signature_names",
          [listed](const Params& self) { return listed(self.signature_names()); },
          "The polynomials of a signature.");
  def_equality<Params>(cls);
}

template <class T>
void def_polynomials(nb::class_<T>& cls) {
  cls.def(
         "__init__",
         [](T* self, const FiatShamirParams& params, const std::vector<std::vector<Integer>>& all) {
           FiatShamir::Polynomials polynomials;
           for (const std::vector<Integer>& coefficients : all) {
             std::vector<std::int64_t>& words = polynomials.emplace_back();
             for (const Integer& value : coefficients) words.push_back(value.to_int64());
           }
           new (self) T(params, polynomials);
         },
         "params"_a, "polynomials"_a)
      .def("polynomials", &T::polynomials, "Each lists its coefficients, the constant first.");
}

void bind_fiat_shamir(nb::module_& module) {
  using Key = FiatShamirSigningKey;
  nb::class_<FiatShamirSignature> signature(module, "FiatShamirSignature",
                                            "A response and its challenge.");
  signature.def_prop_ro("params", &FiatShamirSignature::params);
  def_polynomials(signature);
  def_equality<FiatShamirSignature>(signature);

  nb::class_<FiatShamirVerifyingKey> verifying(module, "FiatShamirVerifyingKey",
                                               "A public key of GLP, BLISS or Ring-TESLA.");
  def_polynomials(verifying);

  nb::class_<Key> signing(module, "FiatShamirSigningKey", nb::dynamic_attr(),
                          "A secret key of GLP, BLISS or Ring-TESLA.");
  def_keys<FiatShamir>(module, signing, verifying);
  signing
      .def("with_sampler", &Key::with_sampler, "method"_a, kWithoutGil,
           "The same BLISS key, drawing its masks by another method. Only the default is safe.")
      .def("sign", nb::overload_cast<Bytes, Rng&, std::string_view>(&Key::sign, nb::const_),
           "message"_a, rng_argument(), nb::kw_only(), "context"_a = "", kWithoutGil, kSignDoc)
      .def("sign", nb::overload_cast<const Message&, Rng&>(&Key::sign, nb::const_), "message"_a,
           rng_argument(), kWithoutGil);
}

}  // namespace

void bind_signatures(nb::module_& module) {
  nb::class_<Held<Message>>(module, "Message",
                            "A message of any length, from a key's begin_message.")
      .def(
          "update", [](Message& self, Bytes data) { self.update(data); }, "data"_a, kWithoutGil,
          "Appends a piece.");
  bind_gpv(module);
  def_falcon<SigningKey>();
  def_falcon<VerifyingKey>();
  def_falcon<Signature>();
  bind_fiat_shamir_params(module);
  bind_fiat_shamir(module);
}

}  // namespace postern::python
