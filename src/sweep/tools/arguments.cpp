#include "postern/sweep/detail/arguments.hpp"

#include <algorithm>
#include <cmath>

#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

// Through 40 decimal digits, so that 10^-30 rounds as 1e-30 does.
std::optional<double> reciprocal(const Integer& value) {
  if (value < 1) return std::nullopt;
  const std::size_t places = value.to_string().size() + 40;
  const Integer digits = Integer::parse(concat("10^", places)) / value;
  const std::optional<double> real = parse_double(concat(digits.to_string(), "e-", places));
  return real == 0.0 ? std::nullopt : real;
}

// 2^80, 2^36-12287 or 2^-10.
std::optional<double> parse_power(std::string_view text) {
  const auto sides = split(text, "^-");
  try {
    if (sides.size() != 2) return Integer::parse(text).to_double();
    if (sides[1].find_first_of("+-") != std::string_view::npos) return std::nullopt;
    return reciprocal(Integer::parse(concat(sides[0], "^", sides[1])));
  } catch (const ParameterError&) {
    return std::nullopt;
  }
}

}  // namespace

Integer parse_integer(std::string_view flag, std::string_view text) {
  try {
    return Integer::parse(trim(text));
  } catch (const ParameterError& error) {
    throw UsageError(concat(flag, ": ", error.what()));
  }
}

double parse_real(std::string_view flag, std::string_view text) {
  text = trim(text);
  const std::optional<double> value =
      text.find('^') != std::string_view::npos ? parse_power(text) : parse_double(text);
  if (!value || !std::isfinite(*value))
    throw UsageError(concat(flag, ": ", quote(text),
                            " is not a finite number that fits a double; write it like 3.2, 1e25, ",
                            "2^80 or 2^-10"));
  return *value;
}

void Arguments::set(std::string_view flag, std::string value) {
  values_.insert_or_assign(std::string(flag), std::move(value));
}

std::string Arguments::text(std::string_view flag, std::string_view fallback) const {
  const auto found = values_.find(flag);
  return found == values_.end() ? std::string(fallback) : found->second;
}

Integer Arguments::integer(std::string_view flag, const Integer& fallback) const {
  return has(flag) ? parse_integer(flag, text(flag)) : fallback;
}

std::size_t Arguments::count(std::string_view flag, std::size_t fallback, std::size_t least,
                             std::size_t most) const {
  if (!has(flag)) return fallback;
  const Integer value = parse_integer(flag, text(flag));
  if (value < least || value > most)
    throw ParameterError(
        concat(flag, " ", quote(text(flag)), " is out of range; choose ", least, " to ", most));
  return static_cast<std::size_t>(value.to_int64());
}

double Arguments::real(std::string_view flag, double fallback) const {
  return has(flag) ? parse_real(flag, text(flag)) : fallback;
}

Stddev Arguments::stddev(std::string_view flag, Stddev fallback) const {
  try {
    return trapdoor_width(real(flag, fallback.value()));
  } catch (const ParameterError& error) {
    throw ParameterError(concat(flag, ": ", error.what()));
  }
}

std::size_t Arguments::position_among(std::string_view flag,
                                      const std::vector<std::string>& names) const {
  if (!has(flag)) return 0;
  const auto found = std::ranges::find(names, canonical_name(text(flag)));
  if (found == names.end())
    throw UsageError(
        concat(flag, " ", quote(text(flag)), " is unknown; choose one of ", join(names, ", ")));
  return static_cast<std::size_t>(found - names.begin());
}

void Arguments::refuse(std::string_view flag, std::string_view reason) const {
  if (has(flag)) throw UsageError(concat(flag, " ", reason));
}

void Arguments::bind_seed(std::string_view purpose) {
  if (!has("--seed")) return;
  if (text("--seed").empty())
    throw UsageError("--seed is empty, so anyone can guess it; give a text, or leave it out");
  set("--seed", concat(purpose, " ", text("--seed")));
}

Rng Arguments::rng() const {
  return has("--seed") ? Rng::from_seed(text("--seed")) : Rng::from_os();
}

}  // namespace postern::detail
