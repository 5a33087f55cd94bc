// Rings, their primes and their tags.
#include "bindings.hpp"

namespace postern::python {
namespace {

void bind_ring(nb::module_& module) {
  nb::class_<Ring> ring(module, "Ring", "Z_q[X] / (X^n + 1), for a power of two n.");
  ring.def(
          "__init__",
          [](Ring* self, Count degree, const Moduli& moduli, Count modulus_bits,
             Count prime_count) {
            new (self) Ring({degree, modulus_bits, prime_count, list_of(moduli)});
          },
          "degree"_a, "moduli"_a = nb::tuple(), nb::kw_only(), "modulus_bits"_a = 0,
          "prime_count"_a = 1, kWithoutGil,
          "Give the moduli, or ask for the `prime_count` largest NTT primes of `modulus_bits` "
          "bits.")
      .def_prop_ro("degree", &Ring::degree, "n.")
      .def_prop_ro("modulus", &Ring::modulus, "q, the product of the moduli.")
      .def_prop_ro("moduli", &Ring::moduli, "The coprime factors in which q was given.");
  def_equality<Ring>(ring);
}

void bind_primes(nb::module_& module) {
  module.def("is_prime", is_prime, "candidate"_a, kWithoutGil, "Miller-Rabin, with fixed bases.");
  const auto def_search = [&](const char* name, decltype(&find_ntt_primes) find, const char* doc) {
    module.def(
        name, [find](Count bits, Count degree, Count count) { return find(bits, degree, count); },
        "bits"_a, "degree"_a, "count"_a = 1, kWithoutGil, doc);
  };
  def_search("find_ntt_primes", find_ntt_primes, "The largest primes that are 1 modulo 2 degree.");
  def_search("find_tag_primes", find_tag_primes, "The largest primes that suit a TagEncoding.");
  module.def(
      "find_splitting_primes",
      [](Count bits, Count degree, Count factors, Count count) {
        return find_splitting_primes(bits, degree, factors, count);
      },
      "bits"_a, "degree"_a, "factors"_a, "count"_a = 1, kWithoutGil,
      "The largest primes modulo which X^degree + 1 has that many irreducible factors.");
}

// These two keep their arguments, from which a pickle makes them again.
struct TagEncodingObject : TagEncoding {
  Ring ring;
  std::size_t rank;
};
struct FixedWeightTagsObject : FixedWeightTags {
  Ring ring;
  std::size_t weight;
};

template <class Object, class Tags>
void make_tags(Object* self, const Ring& ring, Count count) {
  new (self) Object{Tags(ring, count), ring, count};
}

void bind_tags(nb::module_& module) {
  nb::class_<TagEncodingObject>(
      module, "TagEncoding",
      "Turns names into tags of which any two differ by an invertible matrix.")
      .def("__init__", make_tags<TagEncodingObject, TagEncoding>, "ring"_a, "rank"_a = 1,
           kWithoutGil)
      .def_ro("ring", &TagEncodingObject::ring)
      .def_ro("rank", &TagEncodingObject::rank)
      .def_prop_ro("blocks", &TagEncoding::blocks, "The rank x rank blocks that a tag has.")
      .def(
          "tag",
          [](const TagEncodingObject& self, const nb::args& fields) {
            const auto add_fields = fields_of(fields);
            const WithoutGil released;
            return self.tag(add_fields);
          },
          nb::sig("def tag(self, *fields: postern._files.HashField) -> Matrix"),
          "The tag of these fields, as Xof takes them.");
  nb::class_<FixedWeightTagsObject>(
      module, "FixedWeightTags",
      "The polynomials with `weight` ones, of which any two differ by a unit.")
      .def("__init__", make_tags<FixedWeightTagsObject, FixedWeightTags>, "ring"_a, "weight"_a,
           kWithoutGil)
      .def_ro("ring", &FixedWeightTagsObject::ring)
      .def_ro("weight", &FixedWeightTagsObject::weight)
      .def_prop_ro("count", &FixedWeightTags::count, "How many there are.")
      .def("encode", &FixedWeightTags::encode, "index"_a, kWithoutGil, "The tag of that index.")
      .def("sample", &FixedWeightTags::sample, rng_argument(), kWithoutGil, "A uniform tag.");
}

}  // namespace

void bind_rings(nb::module_& module) {
  bind_ring(module);
  bind_primes(module);
  bind_tags(module);
}

}  // namespace postern::python
