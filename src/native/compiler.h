/* The C compiler: $CC, or `cc`. */
#ifndef ES_NATIVE_COMPILER_H
#define ES_NATIVE_COMPILER_H

#include "everyshape/schedule.h"
#include "ir/node.h"
#include "native/cache.h"

typedef struct {
  es_ctx *cx;
  ES_VECTOR(const char *) command; /* All but the files, and OpenMP. */
  size_t own_words;                /* How many come from $CC. */
} es_compiler;

/* One that is not installed is ES_UNAVAILABLE. A target whose code would not run on this machine is
 * ES_BAD_INPUT. */
es_compiler es_compiler_for(const es_program *program, es_schedule_options options);
/* Its files, its flags and the variables that it reads. It is not run. */
void es_compiler_identify(const es_compiler *compiler, es_sha256 *hash);
/* Fills in the entry's object, soname and headers. Returns NULL, or what has gone wrong. */
const char *es_compiler_run(const es_compiler *compiler, const char *text, bool with_openmp,
                            es_workshop workshop, es_cache_entry *entry);

#endif
