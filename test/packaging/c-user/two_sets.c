/* Two sets in one program, on a randombytes of the program's own, in SUPERCOP's form. */
#include <postern/crypto_sign/gpv-128/api.h>
#include <postern/crypto_sign/ring-tesla-2/api.h>

static int draws = 0;

void randombytes(unsigned char* buffer, unsigned long long length) {
  ++draws;
  while (length > 0) buffer[--length] = (unsigned char)draws;
}

static unsigned char gpv_pk[POSTERN_GPV_128_CRYPTO_PUBLICKEYBYTES];
static unsigned char gpv_sk[POSTERN_GPV_128_CRYPTO_SECRETKEYBYTES];
static unsigned char tesla_pk[POSTERN_RING_TESLA_2_CRYPTO_PUBLICKEYBYTES];
static unsigned char tesla_sk[POSTERN_RING_TESLA_2_CRYPTO_SECRETKEYBYTES];
static unsigned char text[1 + POSTERN_GPV_128_CRYPTO_BYTES + POSTERN_RING_TESLA_2_CRYPTO_BYTES] =
    "m";

/* One signs what the other has signed, all in one array. */
int main(void) {
  unsigned long long length = 1;
  return postern_gpv_128_crypto_sign_keypair(gpv_pk, gpv_sk) != 0 ||
         postern_ring_tesla_2_crypto_sign_keypair(tesla_pk, tesla_sk) != 0 ||
         postern_gpv_128_crypto_sign(text, &length, text, length, gpv_sk) != 0 ||
         postern_ring_tesla_2_crypto_sign(text, &length, text, length, tesla_sk) != 0 ||
         postern_ring_tesla_2_crypto_sign_open(text, &length, text, length, tesla_pk) != 0 ||
         postern_gpv_128_crypto_sign_open(text, &length, text, length, gpv_pk) != 0 ||
         length != 1 || text[0] != 'm' || draws != 4;
}
