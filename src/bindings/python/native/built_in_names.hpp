#pragma once

#include <string>
#include <vector>

namespace postern::python {

// In the order of EncryptionScheme. The build writes this from scheme_table.hpp.
std::vector<std::string> built_in_names();

}  // namespace postern::python
