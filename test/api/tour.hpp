#pragma once

#include <postern/postern.hpp>

#include <stdexcept>
#include <string>

#define CHECK(...) tour::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace tour {

inline void check(bool holds, const std::string& claim) {
  if (!holds) throw std::logic_error("false: " + claim);
}

template <class Exception>
bool throws(const auto& action) {
  try {
    (void)action();
  } catch (const Exception&) {
    return true;
  }
  return false;
}

void numbers(postern::Rng& rng);
void rings(postern::Rng& rng);
void trapdoors(postern::Rng& rng);
void signatures(postern::Rng& rng);
void encryption(postern::Rng& rng);

}  // namespace tour
