// cereal's JSON archive. clang-tidy lacks the flag that Clang needs for RapidJSON 1.1.0, so it gets
// a stand-in.
#pragma once

#ifndef __clang_analyzer__
#include <cereal/archives/json.hpp>
#else
#include <cereal/archives/binary.hpp>

namespace cereal {
using JSONInputArchive = BinaryInputArchive;
using JSONOutputArchive = BinaryOutputArchive;
}  // namespace cereal
#endif
