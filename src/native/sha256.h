/* SHA-256, as FIPS 180-4 defines it. */
#ifndef ES_NATIVE_SHA256_H
#define ES_NATIVE_SHA256_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t state[8];
  uint64_t length;
  unsigned char block[64];
} es_sha256;

typedef struct {
  char hex[65];
} es_digest;

es_sha256 es_sha256_new(void);
void es_sha256_add(es_sha256 *hash, const void *bytes, size_t length);
/* With its NUL, so that no two lists of strings give the same bytes. */
void es_sha256_add_string(es_sha256 *hash, const char *string);
es_digest es_sha256_digest(es_sha256 hash);

#endif
