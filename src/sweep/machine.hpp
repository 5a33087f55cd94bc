#pragma once

#include "postern/sweep/detail/record.hpp"

namespace postern::detail {

// The cells "cpu", "instruction_set" and "version".
Record describe_machine();

}  // namespace postern::detail
