#include "sweep/ring_axes.hpp"

#include "io/text.hpp"
#include "schemes.hpp"

namespace postern::cli {
namespace {

detail::AxisValues item_values(const std::string& flag, std::string_view item) {
  const std::string column = detail::column_of_flag(flag);
  if (flag == "--modulus") return Record().set(column, moduli_text(parse_moduli(item))).fields();
  if (flag == "--construction") return named_value(flag, item, {"computational", "statistical"});
  if (flag == "--family") return named_value(flag, item, family_names());
  if (flag == "--elliptic") return named_value(flag, item, {"no", "yes"});
  if (flag.ends_with("stddev")) return Record().set_real(column, parse_real(flag, item)).fields();
  return detail::range_values(flag, item, flag == "--n" || flag == "--base" ? "x2" : "1");
}

// What a flag means when it is left out, so that giving it or not makes the same label.
std::string default_of(std::string_view flag) {
  if (flag == "--base") return TrapdoorSpec{}.base.to_string();
  if (flag == "--drop") return "0";
  if (flag == "--construction") return "computational";
  if (flag == "--family") return "gadget";
  if (flag == "--elliptic") return "no";
  return flag == "--rank" || flag == "--primes" ? "1" : "";
}

bool is_for_ntru(std::string_view flag) {
  return flag == "--n" || flag == "--bits" || flag == "--modulus" || flag == "--family";
}

bool applies(std::string_view flag, const Arguments& arguments) {
  return chosen_family(arguments) == TrapdoorFamily::gadget || is_for_ntru(flag);
}

detail::ListedAxis axis_of(const std::string& flag, std::string_view list) {
  const auto values_of = [&](std::string_view item) { return item_values(flag, item); };
  return {detail::list_values(list, values_of), default_of(flag)};
}

}  // namespace

detail::AxisValues named_value(const std::string& flag, std::string_view item,
                               const std::vector<std::string>& names) {
  Arguments single;
  single.set(flag, std::string(item));
  return Record()
      .set(detail::column_of_flag(flag), names[single.position_among(flag, names)])
      .fields();
}

std::vector<detail::ListedAxis> ring_axes(const Arguments& arguments) {
  std::vector<detail::ListedAxis> axes;
  for (const Flag& flag : ring_flags()) {
    const std::string fallback = default_of(flag.name);
    if ((!arguments.has(flag.name) && fallback.empty()) || !applies(flag.name, arguments)) continue;
    // A point's flags must pass as keygen's would, and --modulus excludes even --primes 1.
    if (flag.name == "--primes" && arguments.has("--modulus")) continue;
    axes.push_back(axis_of(flag.name, arguments.text(flag.name, fallback)));
  }
  return axes;
}

std::vector<detail::ListedAxis> kind_axes(const Arguments& arguments) {
  std::vector<detail::ListedAxis> axes;
  for (const Flag& flag : kind_flags()) {
    if (!arguments.has(flag.name) || !applies(flag.name, arguments)) continue;
    const auto& values = axes.emplace_back(axis_of(flag.name, arguments.text(flag.name))).values;
    if (std::ranges::count(values, "no", &Record::Field::text) != 0)
      arguments.refuse("--bottom-stddev",
                       "makes every point elliptic; leave out it or --elliptic no");
  }
  return axes;
}

void refuse_gadget_flags(const Arguments& arguments) {
  for (const Flag& flag : trapdoor_flags())
    if (!is_for_ntru(flag.name))
      arguments.refuse(flag.name, "is not for NTRU; leave it out, or add the gadget family");
}

Flags kind_axis_flags() {
  Flags flags = kind_flags();
  std::ranges::find(flags, "--elliptic", &Flag::name)->value = "[no,yes]";
  return flags;
}

std::vector<Arguments> for_each_family(const Arguments& arguments) {
  if (!arguments.has("--family")) return {arguments};
  std::vector<Arguments> each;
  for (const auto& family : axis_of("--family", arguments.text("--family")).values)
    each.emplace_back(arguments).set("--family", family.text);
  return each;
}

detail::PointKey key_without_defaults(std::string_view label) {
  const std::string words = canonical_name(label);
  // The statistical construction has no one default width.
  const bool default_width_is_fixed = words.find("statistical") == std::string::npos;
  static const std::string kDefaultWidth =
      "trapdoor-stddev=" + exact_text(Stddev::smoothing().value());
  const auto has = [&](std::string_view word) { return words.find(word) != std::string::npos; };
  const std::vector<std::string> all = detail::label_words(words);
  const bool is_named = !all.empty() && all.front() != kCustomScheme && !has("elliptic=yes") &&
                        !has("bottom-stddev=");
  const std::string default_precision =
      is_named || has("family=ntru") ? "precision=high" : "precision=standard";
  detail::PointKey key;
  for (const std::string& word : all) {
    const auto sides = split(word, "=");
    if (sides.size() == 2 && sides[0] == "threads") {
      key.threads = sides[1];
    } else if (!(sides.size() == 2 && sides[1] == default_of(concat("--", sides[0]))) &&
               word != default_precision && !(default_width_is_fixed && word == kDefaultWidth)) {
      key.parameters += word;
    }
  }
  return key;
}

}  // namespace postern::cli
