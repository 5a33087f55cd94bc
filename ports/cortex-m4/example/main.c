/* Makes a key, signs and verifies. It leaves the public key and the signed message on the host. */
#include <postern/crypto_sign/bliss-1/api.h>
#include <postern/m4.h>

#include "semihosting.h"

#define TEXT(literal) literal, sizeof literal - 1

/* A device reads its own generator here. */
void randombytes(unsigned char* buffer, unsigned long long length) {
  host_read(host_open(TEXT("/dev/urandom"), 0), buffer, (size_t)length);
}

static const unsigned char kMessage[] = "Signed on a Cortex-M4.\n";
static unsigned char pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static unsigned char sm[CRYPTO_BYTES + sizeof kMessage];
static postern_m4_signing_key key;

int program(void) {
  size_t smlen = 0;
  unsigned long long mlen = 0;
  if (crypto_sign_keypair(pk, sk) != 0) return 1;
  if (postern_m4_prepare_signing_key(&key, sk, sizeof sk) != 0) return 2;
  if (postern_m4_sign(sm, &smlen, TEXT(kMessage), &key) != 0) return 3;
  if (!host_write(host_open(TEXT("pk"), 1), pk, sizeof pk)) return 4;
  if (!host_write(host_open(TEXT("sm"), 1), sm, smlen)) return 5;
  return crypto_sign_open(sm, &mlen, sm, smlen, pk) == 0 ? 0 : 6;
}
