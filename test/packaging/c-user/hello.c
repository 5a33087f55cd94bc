#include <postern/crypto_sign/bliss-b-1/api.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  static const unsigned char message[] = "hello";
  unsigned char pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
  unsigned char sm[sizeof message + CRYPTO_BYTES], opened[sizeof sm];
  unsigned long long smlen, mlen;

  if (crypto_sign_keypair(pk, sk) != 0) return 1;
  if (crypto_sign(sm, &smlen, message, sizeof message, sk) != 0) return 1;
  if (crypto_sign_open(opened, &mlen, sm, smlen, pk) != 0) return 1;
  if (mlen != sizeof message || memcmp(opened, message, sizeof message) != 0) return 1;
  printf("%s added %llu bytes to \"%s\"\n", CRYPTO_ALGNAME, smlen - mlen, (const char*)opened);

  sm[smlen - 1] ^= 1; /* A changed message must not open. */
  return crypto_sign_open(opened, &mlen, sm, smlen, pk) == -1 ? 0 : 1;
}
