#define _GNU_SOURCE // NOLINT: for pthread_getattr_np.
#include "base/stack.h"

#include <pthread.h>

#include "base/limits.h"

/* A level of statements, one of expressions and one of terms take 4.5 KiB together. */
enum { BYTES_OF_A_LEVEL = 6 << 10, BYTES_TO_SPARE = 64 << 10 };

static uintptr_t top_of_stack(void) { return (uintptr_t)__builtin_frame_address(0); }

/* Asks again whenever the context has moved to another thread. A stack that the system does not
 * know of, such as a coroutine's, is taken to be large enough. */
static bool find_stack(es_ctx *cx) {
  if (top_of_stack() - cx->stack_start < cx->stack_size) return true;
  pthread_attr_t attributes;
  void *start = NULL;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return false;
  if (pthread_attr_getstack(&attributes, &start, &cx->stack_size) != 0) cx->stack_size = 0;
  pthread_attr_destroy(&attributes);
  cx->stack_start = (uintptr_t)start;
  return top_of_stack() - cx->stack_start < cx->stack_size;
}

size_t es_nesting_limit(es_ctx *cx) {
  size_t levels = find_stack(cx) ? cx->stack_size / BYTES_OF_A_LEVEL : ES_MAX_NESTING;
  return levels < ES_SAFE_NESTING  ? ES_SAFE_NESTING
         : levels > ES_MAX_NESTING ? ES_MAX_NESTING
                                   : levels;
}

void es_fail_too_deep(es_ctx *cx, es_span place, const char *subject) {
  size_t limit = es_nesting_limit(cx);
  es_fail_at(cx, ES_TOO_LARGE, place, "%s more than %zu deep%s", subject, limit,
             limit < ES_MAX_NESTING ? ", which is the limit for the stack of this thread" : "");
}

bool es_expect_stack(es_ctx *cx) {
  if (find_stack(cx) && top_of_stack() - cx->stack_start < BYTES_TO_SPARE)
    es_fail(cx, ES_TOO_LARGE, "the code nests too deep for the stack of this thread");
  return !es_failed(cx);
}
