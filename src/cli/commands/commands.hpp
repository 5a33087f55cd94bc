// One function, in a file of its own, describes each command. main.cpp lists them.
#pragma once

#include "command.hpp"

namespace postern::cli {

Command check_vectors_command();
Command convert_command();
Command decrypt_command();
Command demo_command();
Command encrypt_command();
Command extract_command();
Command inspect_command();
Command keygen_command();
Command params_command();
Command sample_command();
Command sign_command();
Command sweep_command();
Command verify_command();

}  // namespace postern::cli
