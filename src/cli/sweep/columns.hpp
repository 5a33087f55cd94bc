// The columns of a sweep's rows.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace postern::cli {

/// The values of the column "status".
inline constexpr std::string_view kMeasured = "ok";
inline constexpr std::string_view kImpossible = "impossible";

struct Column {
  enum class Kind : std::uint8_t { text, integer, real };

  std::string_view name;
  Kind kind = Kind::text;
  int table_width = 0;         // 0 leaves it out of tables.
  const char* flag = nullptr;  // If there is one, a table has the column only when it is given.
};

inline constexpr auto kColumns = [] {
  using enum Column::Kind;
  return std::to_array<Column>({
      {"scheme", text, 17},
      {"n", integer, 5},
      {"bits", integer, 4},
      {"primes", integer, 6},
      {"modulus", integer},
      {"modulus_bits", integer},
      {"base", integer, 6},
      {"digits", integer},
      {"rank", integer, 4},
      {"drop", integer, 4, "--drop"},
      {"construction", text, 13, "--construction"},
      {"trapdoor_stddev", real, 15, "--trapdoor-stddev"},
      {"threads", integer, 7},
      {"keygen_ms", real, 9},
      {"sign_ms", real, 8},
      {"online_ms", real, 9},
      {"batch_sign_ms", real, 13},
      {"verify_ms", real, 9},
      {"stddev", real, 9},
      {"key_recovery_bits", real},
      {"forgery_bits", real},
      {"security_bits", real, 13},
      {"public_key_bytes", integer, 16},
      {"secret_key_bytes", integer},
      {"signature_bytes", integer, 15},
      {"cpu"},
      {"instruction_set"},
      {"version"},
      {"point"},
      {"reason"},
      {"status"},
  });
}();

inline std::vector<std::string> column_names() {
  std::vector<std::string> names;
  names.reserve(kColumns.size());
  for (const Column& column : kColumns) names.emplace_back(column.name);
  return names;
}

}  // namespace postern::cli
