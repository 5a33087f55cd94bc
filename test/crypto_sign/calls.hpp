// The three calls on strings. Every array that they get ends at a page that cannot be touched.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <string_view>

#include "sets.hpp"

namespace postern::detail {
inline void PrintTo(const CryptoSignSet& set, std::ostream* out) { *out << set.name; }
}  // namespace postern::detail

namespace postern::test {

using detail::CryptoSignSet;
using Length = CryptoSignSet::Length;

// What this program's randombytes does.
extern std::function<void(std::span<std::byte>)> entropy;
void seed_entropy(std::string_view seed);

class Guarded {
 public:
  explicit Guarded(std::string_view contents);
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded();

  unsigned char* data() const { return data_; }
  std::string_view text() const { return {reinterpret_cast<const char*>(data_), size_}; }

 private:
  std::size_t size_, mapped_bytes_;
  unsigned char* mapped_;
  unsigned char* data_;
};

struct KeyPair {
  std::string pk, sk;
};

// Each gives nothing if the call fails, and expects the call to leave what api.h says.
std::optional<KeyPair> keypair(const CryptoSignSet& set);
std::optional<std::string> sign(const CryptoSignSet& set, std::string_view m, std::string_view sk);
std::optional<std::string> open(const CryptoSignSet& set, std::string_view sm, std::string_view pk);

// A count that checks/crypto-sign.sh raises.
inline std::size_t count_from(const char* variable, std::size_t usual) {
  const char* count = std::getenv(variable);
  return count != nullptr ? std::stoul(count) : usual;
}

struct EachCSet : testing::TestWithParam<CryptoSignSet> {
  static std::string name(const testing::TestParamInfo<CryptoSignSet>& info) {
    std::string text(info.param.name);
    std::ranges::replace(text, '-', '_');
    return text;
  }

  const CryptoSignSet& set = GetParam();
  const KeyPair keys = (seed_entropy(set.name), keypair(set).value());
};

}  // namespace postern::test
