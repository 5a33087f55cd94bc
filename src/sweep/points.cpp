#include "postern/sweep/detail/points.hpp"

#include <algorithm>

#include "names.hpp"
#include "postern/support/detail/text.hpp"
#include "postern/support/hash.hpp"
#include "postern/support/parallel.hpp"

namespace postern::detail {
namespace {

void multiply(std::vector<SweepPoint>& points, const ListedAxis& axis) {
  require_points(points.size() * axis.values.size());
  std::vector<SweepPoint> product;
  for (const SweepPoint& point : points)
    for (const Record::Field& value : axis.values) {
      SweepPoint& extended = product.emplace_back(point);
      extended.arguments.set(flag_of_column(value.name), value.text);
      extended.cells.put(value);
      if (value.text != axis.unlabelled)
        extended.label += concat(" ", value.name, "=", label_word(value.text));
    }
  points = std::move(product);
}

}  // namespace

std::vector<SweepPoint> points_of(const SchemeAxes& scheme, const Arguments& arguments) {
  std::vector<SweepPoint> points = {{.arguments = {},
                                     .cells = Record().set("scheme", scheme.scheme),
                                     .label = label_word(scheme.scheme),
                                     .any_threads = !arguments.has("--threads")}};
  points[0].arguments.set("--scheme", scheme.scheme);
  for (const ListedAxis& axis : scheme.axes) multiply(points, axis);
  const auto counts = [](std::string_view item) { return range_values("--threads", item); };
  multiply(points, {list_values(arguments.text("--threads", concat(thread_count())), counts)});
  return points;
}

std::string label_word(std::string_view text) {
  constexpr std::string_view kPlainMarks = "+-./:^_";
  std::string word;
  for (const char letter : text) {
    if (is_ascii_letter(letter) || is_ascii_digit(letter) ||
        kPlainMarks.find(letter) != std::string_view::npos) {
      word += letter;
    } else {
      word += concat("%", to_hex(bytes_of({&letter, 1})));
    }
  }
  return word;
}

std::vector<std::string> label_words(std::string_view label) {
  // Editors and spreadsheets exchange one kind of blank for another.
  std::string plain(label);
  std::ranges::replace_if(plain, [](unsigned char code) { return code < '!' || code > '~'; }, ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(plain, " "))
    if (!word.empty()) words.emplace_back(word);
  return words;
}

PointKey exact_key(std::string_view label) {
  constexpr std::string_view kThreads = "threads=";
  PointKey key;
  std::vector<std::string> parameters;
  for (std::string& word : label_words(label)) {
    if (word.starts_with(kThreads)) {
      key.threads = word.substr(kThreads.size());
    } else {
      parameters.push_back(std::move(word));
    }
  }
  std::ranges::sort(parameters);
  key.parameters = join(parameters, " ");
  return key;
}

}  // namespace postern::detail
