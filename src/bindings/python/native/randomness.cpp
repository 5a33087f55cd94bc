// Generators and hashes.
#include "bindings.hpp"

namespace postern::python {
namespace {

// With unsigned words too, -1 and 2^64 - 1 would be one field.
std::int64_t word_of(const Integer& number) {
  if (number < INT64_MIN || number > INT64_MAX)
    throw ParameterError("an integer past 64 signed bits is no field of a hash; give its bytes");
  return number.to_int64();
}

Rng seeded(const std::variant<std::string, Integer, Fingerprint, Xof>& seed) {
  return std::visit(
      []<class Seed>(const Seed& chosen) {
        if constexpr (std::is_same_v<Seed, Integer>) {
          return Rng::from_seed(chosen.to_string());
        } else {
          return Rng::from_seed(chosen);
        }
      },
      seed);
}

std::function<void(Xof&)> field_of(nb::handle field) {
  if (const auto number = take<Integer>(field))
    return [word = word_of(*number)](Xof& xof) { xof.add(word); };
  if (const auto bytes = take<Buffer>(field))
    return [kept = *bytes](Xof& xof) { xof.add(Bytes(kept)); };
  return require<Stored>(field, "a field of a hash").add_to;
}

Xof with_fields(Xof xof, const nb::args& fields) {
  const auto add_fields = fields_of(fields);
  const WithoutGil released;
  xof.add(add_fields);
  return xof;
}

void bind_xof(nb::module_& module) {
  nb::class_<Xof>(
      module, "Xof",
      "SHAKE256 of a purpose and of fields: bytes, text, integers of 64 signed bits, and "
      "anything that can be saved.")
      .def(
          "__init__",
          [](Xof* self, std::string_view purpose, const nb::args& fields) {
            new (self) Xof(with_fields(Xof(purpose), fields));
          },
          nb::sig("def __init__(self, purpose: str, /, *fields: postern._files.HashField) -> None"))
      .def(
          "extended",
          [](const Xof& self, const nb::args& fields) { return with_fields(self, fields); },
          nb::sig("def extended(self, *fields: postern._files.HashField) -> Xof"),
          "The hash with more fields.")
      .def(
          "bytes", [](const Xof& self, Count count) { return self.bytes(count); }, "count"_a,
          kWithoutGil, "The start of the output.");
}

void bind_rng(nb::module_& module) {
  nb::class_<Held<Rng>>(module, "Rng",
                        "A stream of random bytes. A call that is given none uses the system's.")
      .def_static("from_os", Rng::from_os, "Keyed by the system.")
      .def_static("from_seed", seeded, "seed"_a,
                  "Reproducible, from text, an integer's digits, 32 bytes or a hash. Whoever "
                  "guesses the seed has every key that was made from it.")
      .def(
          "bytes", [](Rng& self, Count count) { return self.bytes(count); }, "count"_a, kWithoutGil,
          "The next bytes of the stream.")
      .def(
          "split", [](Rng& self, Count count) { return self.split(count); }, "count"_a, kWithoutGil,
          "Independent generators, such as one for each thread.");
}

}  // namespace

std::function<void(Xof&)> fields_of(const nb::args& fields) {
  std::vector<std::function<void(Xof&)>> steps;
  for (const nb::handle field : fields) steps.push_back(field_of(field));
  return [steps = std::move(steps)](Xof& xof) {
    for (const auto& step : steps) step(xof);
  };
}

void bind_randomness(nb::module_& module) {
  bind_xof(module);
  bind_rng(module);
}

}  // namespace postern::python
