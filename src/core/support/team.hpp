// How many threads the system can give to OpenMP. Its runtimes end the process when they cannot
// start one, and libgomp waits for ever on those that a fork has lost, so both are found out first.
#pragma once

#include <cstddef>

namespace postern::detail {

// Whether this process is a fork of another, even one that had not yet loaded postern.
bool is_forked_child() noexcept;

// At most `wanted`, and at most half of those that could start now: the rest of the memory and of
// the process limit is left for the work and for the host.
std::size_t affordable_threads(std::size_t wanted) noexcept;

}  // namespace postern::detail
