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

/* Volatile, so that the compiler keeps stores which nothing reads. */
static void wipe(volatile void* secret, size_t size) {
  while (size > 0) ((volatile unsigned char*)secret)[--size] = 0;
}

/* board/start.cpp calls this, in place of main. */
int program(void) {
  size_t smlen = 0;
  unsigned long long mlen = 0;
  const int is_signed = crypto_sign_keypair(pk, sk) == 0 &&
                        postern_m4_prepare_signing_key(&key, sk, sizeof sk) == 0 &&
                        postern_m4_sign(sm, &smlen, TEXT(kMessage), &key) == 0;
  wipe(sk, sizeof sk);
  wipe(&key, sizeof key);
  if (!is_signed) return 1;
  if (!host_write(host_open(TEXT("pk"), 1), pk, sizeof pk)) return 2;
  if (!host_write(host_open(TEXT("sm"), 1), sm, smlen)) return 2;
  return crypto_sign_open(sm, &mlen, sm, smlen, pk) == 0 ? 0 : 3;
}
