/* Compiled kernels on disk. An entry is one file with a checksum, which appears by a rename, so
 * there are no locks. Whatever goes wrong with the cache is a miss, never a failure. */
#ifndef ES_NATIVE_CACHE_H
#define ES_NATIVE_CACHE_H

#include "base/text.h"
#include "native/sha256.h"

typedef struct {
  const char *source, *explanation;
  const char *directive; /* That of the inferred extents, or "". */
  const char *soname;    /* No other object has it. */
  const char *headers;   /* The path of each file that the compiler included, and a newline. */
  const char *object;
  size_t object_size;
} es_cache_entry;

/* False unless the entry is whole and its headers are as they were. */
bool es_cache_find(es_ctx *cx, const es_digest *key, es_cache_entry *entry);

/* A new private folder: in the cache if that can be written and has room, else among the temporary
 * files. */
typedef struct {
  const char *path; /* NULL, with ES_UNAVAILABLE, if neither can. */
  double made_at;   /* In seconds since 1970. */
} es_workshop;

es_workshop es_workshop_open(es_ctx *cx);
void es_workshop_close(es_workshop workshop);

/* Keeps nothing if a header has changed since the workshop was made. */
void es_cache_keep(es_ctx *cx, const es_digest *key, const es_cache_entry *entry,
                   es_workshop workshop);

#endif
