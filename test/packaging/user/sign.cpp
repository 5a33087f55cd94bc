#include "signer/signer.hpp"

int main() { return sign_and_verify() ? 0 : 1; }
