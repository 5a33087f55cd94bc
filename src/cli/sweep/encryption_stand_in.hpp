// All that a sweep needs to know of each encryption scheme.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "postern/pke/params.hpp"
#include "postern/sweep/sweep.hpp"

namespace postern::cli {

std::vector<std::string> encryption_columns();
/// Sets those of the columns that the scheme has.
void measure_encryption(const EncryptionParams& params, SweepRow& row);
/// For --security, --depth, --attribute-count and each of the ring's flags.
bool takes_flag(const std::string& scheme_name, std::string_view flag);

}  // namespace postern::cli
