// A CpaScheme whose methods are written in Python. postern/_scheme.py has the class that users see.
#include "built_in_names.hpp"
#include "issuer.hpp"

namespace postern::python {
namespace {

// An argument as Python gets it: a copy, or a loan that ends with the call.
struct Copy {
  nb::object object;

  const nb::object& python() const noexcept { return object; }
};

Copy passed(const auto& value) { return {nb::cast(value)}; }
Copy passed(const Issuer& issuer) { return {nb::cast(IssuerObject(issuer))}; }
Loan<const PublicParts> passed(const PublicParts& key) { return Loan(key); }
Loan<Encryptor> passed(Encryptor& out) { return Loan(out); }
Loan<Rng> passed(Rng& rng) { return Loan(rng); }

class PythonScheme final : public CpaScheme {
 public:
  PythonScheme(SchemeFacts facts, nb::dict methods)
      : facts_(std::move(facts)), methods_(std::move(methods)) {}

  SchemeFacts facts() const override { return facts_; }
  double noise(const EncryptionSetting& setting) const override {
    return call(
        "noise", []() -> double { throw Error("the scheme has no `noise`; give it one"); },
        setting);
  }

// The method in Python if the class has one, and else the default.
#define POSTERN_FORWARD(name, ...) \
  return call(#name, [&] { return CpaScheme::name(__VA_ARGS__); }, __VA_ARGS__)

  using Setting = EncryptionSetting;

  std::size_t blocks(const Setting& setting) const override { POSTERN_FORWARD(blocks, setting); }
  std::vector<Matrix<>> blocks_for(const PublicParts& key, const Label& label) const override {
    POSTERN_FORWARD(blocks_for, key, label);
  }
  Matrix<> target_for(const PublicParts& key, const Label& label) const override {
    POSTERN_FORWARD(target_for, key, label);
  }
  KeyMaterial extract(const PublicParts& key, const Issuer& issuer, const Label& label,
                      Rng& rng) const override {
    POSTERN_FORWARD(extract, key, issuer, label, rng);
  }
  bool fits(const PublicParts& key, const KeyMaterial& secret) const override {
    POSTERN_FORWARD(fits, key, secret);
  }
  void encrypt(const PublicParts& key, const Label& label, Encryptor& out) const override {
    call(
        "encrypt", [&] { return CpaScheme::encrypt(key, label, out), std::monostate(); }, key,
        label, out);
  }
  std::optional<Poly<>> phase(const PublicParts& key, const KeyMaterial& secret,
                              const Ciphertext& ciphertext) const override {
    POSTERN_FORWARD(phase, key, secret, ciphertext);
  }
  std::optional<KeyMaterial> combine(const PublicParts& key, const KeyMaterial& first,
                                     const KeyMaterial& second) const override {
    POSTERN_FORWARD(combine, key, first, second);
  }
  std::size_t y_cols(const Setting& setting) const override { POSTERN_FORWARD(y_cols, setting); }
  SetupResult setup(const PublicParts& key, const ByteVector& coins) const override {
    POSTERN_FORWARD(setup, key, coins);
  }
  Matrix<> head(const PublicParts& key) const override { POSTERN_FORWARD(head, key); }
  std::size_t widest_row(const Setting& setting) const override {
    POSTERN_FORWARD(widest_row, setting);
  }
  std::vector<std::size_t> columns(const Setting& setting, const Label& label) const override {
    POSTERN_FORWARD(columns, setting, label);
  }
  Label canonical(const Setting& setting, const Label& label) const override {
    POSTERN_FORWARD(canonical, setting, label);
  }
  Label respelled(const Setting& setting, const Label& label) const override {
    POSTERN_FORWARD(respelled, setting, label);
  }
  SeededNoise block_noise(const Setting& setting) const override {
    POSTERN_FORWARD(block_noise, setting);
  }
  double key_noise(const Setting& setting, const KeyMaterial& secret) const override {
    POSTERN_FORWARD(key_noise, setting, secret);
  }
  double log2_failure(const Setting& setting) const override {
    POSTERN_FORWARD(log2_failure, setting);
  }
  LweProblem lwe(const Setting& setting) const override { POSTERN_FORWARD(lwe, setting); }
  SchemeTrial trial(const Setting& setting) const override { POSTERN_FORWARD(trial, setting); }

 private:
  template <class Default, class... Arguments>
  std::invoke_result_t<Default> call(const char* name, const Default& by_default,
                                     Arguments&... arguments) const {
    using Result = std::invoke_result_t<Default>;
    std::optional<Result> result;
    with_gil([&] {
      const nb::object method = methods_.get(name, nb::none());
      if (method.is_none()) return;
      const nb::object returned = call_python(method, passed(arguments).python()...);
      result.emplace(require<Result>(returned, std::string("the result of the scheme's ") + name));
    });
    return result ? std::move(*result) : by_default();
  }

  SchemeFacts facts_;
  nb::dict methods_;  // Python replaces them when a notebook's cell defines the class again.
};

// A scheme that the library has taken, and keeps for the life of the process.
struct Defined {
  const PythonScheme* scheme;
  EncryptionScheme id;
};

void define(Defined* self, const SchemeFacts& facts, const nb::dict& methods) {
  auto scheme = std::make_unique<PythonScheme>(facts, methods);
  const PythonScheme* kept = scheme.get();
  new (self) Defined{kept, define_scheme(std::move(scheme))};
}

template <class... Arguments, class Call>
void def_default(nb::class_<Defined>& cls, const char* name, Call /*call*/) {
  cls.def(
      name,
      [](const Defined& self, Arguments... arguments) {
        return Call()(*self.scheme, arguments...);
      },
      kWithoutGil);
}

// What Python's base class calls.
void bind_defaults(nb::class_<Defined>& cls) {
  using Setting = const EncryptionSetting&;
  using Parts = const PublicParts&;
  using Secret = const KeyMaterial&;
#define POSTERN_DEFAULT(name, ...)                                                       \
  def_default<__VA_ARGS__>(cls, #name, [](const CpaScheme& scheme, auto&... arguments) { \
    return scheme.CpaScheme::name(arguments...);                                         \
  })
  POSTERN_DEFAULT(fits, Parts, Secret);
  POSTERN_DEFAULT(encrypt, Parts, const Label&, Encryptor&);
  POSTERN_DEFAULT(phase, Parts, Secret, const Ciphertext&);
  POSTERN_DEFAULT(setup, Parts, const ByteVector&);
  POSTERN_DEFAULT(block_noise, Setting);
  POSTERN_DEFAULT(lwe, Setting);
  POSTERN_DEFAULT(trial, Setting);
  cls.def(
      "extract",
      [](const Defined& self, Parts key, const IssuerObject& issuer, const Label& label, Rng& rng) {
        return self.scheme->CpaScheme::extract(key, issuer.view(), label, rng);
      },
      kWithoutGil);
}

}  // namespace

std::optional<EncryptionScheme> Convert<EncryptionScheme>::from(nb::handle object) {
  if (object.is_type())
    return nb::cast<Defined>(
               call_python(package_member("_scheme", "defined"),
                           call_python(package_member("_scheme", "define_scheme"), object)))
        .id;
  const std::vector<std::string> names = built_in_names();
  std::vector<const char*> texts(names.size());
  std::ranges::transform(names, texts.begin(), [](const auto& name) { return name.c_str(); });
  try {
    const std::optional<std::size_t> position = position_among(object, texts);
    return position ? Holder(static_cast<EncryptionScheme>(*position)) : Holder();
  } catch (const ParameterError& error) {
    throw ParameterError(error.what() + std::string(", or for a set call EncryptionParams.named"));
  }
}

nb::object Convert<EncryptionScheme>::to(EncryptionScheme scheme) {
  const auto position = static_cast<std::size_t>(scheme);
  if (const auto names = built_in_names(); position < names.size())
    return nb::cast(names[position]);
  return call_python(package_member("_scheme", "class_of"), position);
}

void bind_schemes(nb::module_& module) {
  nb::class_<Defined> cls(module, "_Defined");
  cls.def("__init__", define,
          nb::sig("def __init__(self, facts: postern._records.SchemeFacts, methods: dict[str, "
                  "object], /) -> None"))
      .def_prop_ro("id", [](const Defined& self) { return static_cast<std::size_t>(self.id); });
  bind_defaults(cls);
}

}  // namespace postern::python
