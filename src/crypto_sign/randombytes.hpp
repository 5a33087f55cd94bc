#pragma once

// SUPERCOP's returns nothing and NIST's an int. Every ABI lets a caller ignore that int, so either
// can stand behind this declaration.
extern "C" void randombytes(unsigned char* buffer, unsigned long long length);
