#include <postern/ntl.hpp>

int main() { return postern::from_ntl(NTL::power2_ZZ(100)) == postern::Integer(1) << 100 ? 0 : 1; }
