/* What the parts of the writer of reproducers share. */
#ifndef ES_CHECK_REPRODUCER_H
#define ES_CHECK_REPRODUCER_H

#include "base/text.h"
#include "cfront/cfront.h"
#include "check/checker.h"

/* The program includes no header and starts its names with `repro_`, so as not to clash with the
 * file. */
typedef struct {
  const es_checker *c;
  const es_witness *witness;
  const es_c_function *origin;
  es_text text;
} es_repro_writer;

static const char *const es_repro_allocators[] = {"malloc", "calloc", "aligned_alloc",
                                                  "posix_memalign"};

/* reproducer_heading.c */
/* The comment that gives the fault and the command, and the macros of the flags. */
void es_repro_add_heading(es_repro_writer *w);
/* The path as it is, if it leads nowhere. */
const char *es_repro_absolute(es_ctx *cx, const char *path);

/* reproducer_preamble.c */
/* False for a pipe, and for a path that `#include` cannot spell. The text is then copied in. */
bool es_repro_can_include(const char *path);
/* All that stands before `main`: the command, the file, and what the run needs of a library. */
void es_repro_add_preamble(es_repro_writer *w);
/* Whether the fault needs a page that cannot be touched: sanitizers miss some SIMD accesses. */
static inline bool es_repro_needs_fence(const es_repro_writer *w) {
  return w->origin->uses_vectors && w->witness->fault.cause == ES_FAULT_INDEX;
}

static inline bool es_repro_is_about_unset_memory(const es_repro_writer *w) {
  es_fault_cause cause = w->witness->fault.cause;
  return cause == ES_FAULT_UNINIT || cause == ES_FAULT_UNWRITTEN;
}

#endif
