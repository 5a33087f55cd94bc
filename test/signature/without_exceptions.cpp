// Compiled with neither exceptions nor run-time types, to keep the inner code free of both.
#include "fiat_shamir/bliss.hpp"
#include "fiat_shamir/glp.hpp"
#include "fiat_shamir/protocol.cpp"  // NOLINT(bugprone-suspicious-include)
#include "fiat_shamir/ring_tesla.hpp"
