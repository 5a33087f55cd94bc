#pragma once

#include <string>
#include <vector>

#include "postern/pke/params.hpp"
#include "postern/sweep/sweep.hpp"

namespace postern {

/// The parameters, noise, times and sizes of any scheme, for run_sweep. Its axes are `security`,
/// each of the scheme's options, `attribute_count` if it has attributes, and `degree` if the spec
/// or `axes` has it. Those that `axes` leaves out have the spec's one value. At each point it
/// checks that the key of the scheme's `trial` fits, and opens its ciphertext.
Sweep encryption_sweep(const EncryptionSpec& spec, std::vector<SweepAxis> axes = {});

namespace detail {
std::vector<std::string> encryption_columns();
// Sets those of the columns that the scheme has.
void measure_encryption(const EncryptionParams& params, SweepRow& row);
}  // namespace detail

}  // namespace postern
