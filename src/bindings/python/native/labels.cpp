// Labels, and the policies and circuits that they spell.
#include "bindings.hpp"

namespace postern::python {

// A clause, with the places of its attributes for their bits.
struct PlacedClause {
  std::vector<std::size_t> held, lacked;
};

POSTERN_NAMED_RECORD(PlacedClause, "Clause", held, lacked);

namespace {

// As Label::of spells them.
void append_field(std::vector<std::string>& parts, nb::handle field) {
  if (parts.size() > kMaxLabelFields) return;  // The label is refused, and a list may hold itself.
  if (const auto number = take<Integer>(field)) return parts.push_back(number->to_string());
  if (const auto text = take<std::string>(field)) return parts.push_back(*text);
  const auto items = require<std::vector<nb::object>>(field, "a field of a label");
  parts.push_back(std::to_string(items.size()));
  for (const nb::object& item : items) append_field(parts, item);
}

void bind_label(nb::module_& module) {
  nb::class_<Label> cls(module, "Label", "What a key or a ciphertext is made for. It is public.");
  cls.def(nb::init<Label::Kind, std::vector<std::string>>(), "kind"_a = "none",
          "parts"_a = nb::tuple())
      .def_static("identity", Label::identity, "name"_a, "A name, compared as exact UTF-8 bytes.")
      .def_static("path", Label::path, "levels"_a, "A hierarchical identity, from the top down.")
      .def_static("attributes", Label::attributes, "names"_a, "Those that are held, in any order.")
      .def_static("policy", Label::policy, "text"_a,
                  "Names with `and`, `or` and `not`, thresholds and comparisons.")
      .def_static(
          "of",
          [](const nb::args& fields) {
            std::vector<std::string> parts;
            for (const nb::handle field : fields) append_field(parts, field);
            return Label(Label::Kind::fields, std::move(parts));
          },
          nb::sig("def of(*fields: int | str | collections.abc.Sequence[typing.Any]) -> Label"),
          "For a scheme of your own: integers, text, and lists of those.")
      .def(
          "unpack",
          [](const nb::pointer_and_handle<Label>& self, const nb::args& types) {
            return call_python(package_member("_labels", "unpack"), self.h, types);
          },
          nb::sig("def unpack(self, *types: object) -> tuple[typing.Any, ...]"),
          "The fields of Label.of again, as in unpack(str, list[int]).")
      .def_prop_ro("kind", &Label::kind)
      .def_prop_ro("parts", &Label::parts, "Its levels, attributes, policy or fields, as text.")
      .def("is_above", &Label::is_above, "other"_a,
           "Whether the other has all these parts, and more after them.");
  def_equality<Label>(cls);
}

std::vector<PlacedClause> placed(const std::vector<Clause>& clauses) {
  std::vector<PlacedClause> all(clauses.size());
  for (std::size_t i = 0; i < clauses.size(); ++i)
    for (std::size_t place = 0; place < kMaxAttributes; ++place) {
      if (clauses[i].held[place]) all[i].held.push_back(place);
      if (clauses[i].lacked[place]) all[i].lacked.push_back(place);
    }
  return all;
}

Label spell(const std::vector<PlacedClause>& all, const std::vector<std::string>& attributes) {
  const auto bits = [&](const std::vector<std::size_t>& places) {
    std::bitset<kMaxAttributes> set;
    for (const std::size_t place : places) {
      if (place >= std::min(attributes.size(), kMaxAttributes))
        throw ParameterError("a clause names attribute " + std::to_string(place) + " of " +
                             std::to_string(attributes.size()) + "; count them from 0");
      set.set(place);
    }
    return set;
  };
  std::vector<Clause> clauses;
  for (const auto& [held, lacked] : all) clauses.push_back({bits(held), bits(lacked)});
  return spell_clauses(clauses, attributes);
}

void bind_policy(nb::module_& module) {
  nb::class_<Policy>(module, "Policy", "A parsed policy over a list of attributes.")
      .def(
          "__init__",
          [](Policy* self, const LabelOrText& label, const std::vector<std::string>& attributes) {
            new (self) Policy(label_of(label, Label::Kind::policy), attributes);
          },
          "label"_a, "attributes"_a, kWithoutGil)
      .def_prop_ro("formula", &Policy::formula)
      .def(
          "clauses", [](const Policy& self) { return placed(self.clauses()); }, kWithoutGil,
          "The policy as an `or` of clauses, less those that add nothing.")
      .def(
          "clauses_as_written",
          [](const Policy& self) { return placed(self.clauses_as_written()); }, kWithoutGil,
          "The clauses of a policy that is already an `or` of `and`s.");
  module
      .def("spell_clauses", spell, "clauses"_a, "attributes"_a,
           "The one spelling of these clauses, as a label.")
      .def("held_attributes", held_attributes, "label"_a, "attributes"_a,
           "For each of the attributes, whether the label lists it.");
}

struct PythonGates {
  nb::handle gates;

  nb::object input(std::size_t index) const { return call_python(gates.attr("input"), index); }
  nb::object negate(nb::handle wire) const { return call_python(gates.attr("negate"), wire); }
  nb::object nand(nb::handle left, nb::handle right) const {
    return call_python(gates.attr("nand"), left, right);
  }
};

void bind_circuit(nb::module_& module) {
  nb::class_<WidthGates>(module, "WidthGates", "The gates on widths, for Circuit.evaluate.")
      .def(nb::init<const Gadget&, Count, WireWidths>(), "gadget"_a, "rank"_a, "inputs"_a)
      .def(
          "input", [](const WidthGates& self, Count index) { return self.input(index); }, "index"_a)
      .def_static("negate", WidthGates::negate, "wire"_a)
      .def("nand", &WidthGates::nand, "left"_a, "right"_a);
  nb::class_<Circuit>(module, "Circuit", "A policy as NAND and NOT gates.")
      .def(nb::init<>(), "No gates, for a key that has no circuit.")
      .def(nb::init<const Policy&, const WidthGates&, const std::function<bool(WireWidths)>&>(),
           "policy"_a, "widths"_a, "tolerated"_a, kWithoutGil,
           "Raises ParameterError for a part of the policy whose output is not tolerated.")
      .def(
          "evaluate",
          [](const Circuit& self, nb::handle gates) { return self.evaluate(PythonGates{gates}); },
          nb::sig("def evaluate(self, gates: object, /) -> typing.Any"),
          "Runs it on any wires. `gates` has input(index), negate(wire) and nand(left, right).")
      .def("admits", &Circuit::admits, "held"_a, "Its output bit.")
      .def("computes", &Circuit::computes, "policy"_a, "Whether it was made from this policy.")
      .def("public_block", &Circuit::public_block, "gadget"_a, "blocks"_a, kWithoutGil,
           "B + G for the output, from the B of each input.")
      .def("ciphertext_block", &Circuit::ciphertext_block, "gadget"_a, "blocks"_a, "sent"_a,
           "held"_a, kWithoutGil, "c for the output, from the B, the c and the bit of each input.");
}

}  // namespace

Label label_of(const std::optional<LabelOrText>& label, Label::Kind kind, std::size_t depth) {
  if (!label) return {};
  const auto* text = std::get_if<std::string>(&*label);
  if (text == nullptr) return std::get<Label>(*label);
  if (kind == Label::Kind::attributes) return Label::attributes(split_attributes(*text));
  if (kind == Label::Kind::identity && depth >= 2) {
    std::vector<std::string> levels(1);
    for (const char letter : *text)
      letter == '/' ? void(levels.emplace_back()) : levels.back().push_back(letter);
    return Label::path(std::move(levels));
  }
  // A scheme that takes no label refuses an identity, and says so.
  return {kind == Label::Kind::none ? Label::Kind::identity : kind, {*text}};
}

void bind_labels(nb::module_& module) {
  bind_label(module);
  bind_policy(module);
  bind_circuit(module);
}

}  // namespace postern::python
