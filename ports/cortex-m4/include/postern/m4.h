/* bliss-1 and bliss-b-1 on a Cortex-M4, with keys that are unpacked and checked once.
 * docs/ports.md describes it. Keys and signed messages are those of
 * <postern/crypto_sign/SET/api.h>, whose rules for entropy, room, overlap and failure hold here
 * too. */
#ifndef POSTERN_M4_H
#define POSTERN_M4_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The fields of both keys are private. A key that is all zeros is refused. */
typedef struct {
  uint32_t set;
  int16_t factor[512];
  unsigned char digest[32];
} postern_m4_verifying_key;

/* It holds the secret, so wipe it after use. */
typedef struct {
  postern_m4_verifying_key verifying_key;
  uint8_t rotations[1088];
  int16_t correlations[512];
  unsigned char seed[32];
} postern_m4_signing_key;

/* Each call returns 0, or -1 if it fails. These two then leave zeros in the key. */
int postern_m4_prepare_signing_key(postern_m4_signing_key* key, const unsigned char* sk,
                                   size_t sklen);
int postern_m4_prepare_verifying_key(postern_m4_verifying_key* key, const unsigned char* pk,
                                     size_t pklen);

int postern_m4_sign(unsigned char* sm, size_t* smlen, const unsigned char* m, size_t mlen,
                    const postern_m4_signing_key* key);
int postern_m4_open(unsigned char* m, size_t* mlen, const unsigned char* sm, size_t smlen,
                    const postern_m4_verifying_key* key);

#ifdef __cplusplus
}
#endif

#endif
