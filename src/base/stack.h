/* Keeps recursion within the stack of the calling thread. */
#ifndef ES_BASE_STACK_H
#define ES_BASE_STACK_H

#include "base/context.h"

/* Any stack of the size that docs/limits.md asks for has room for this. */
enum { ES_SAFE_NESTING = 64 };

/* ES_MAX_NESTING, or less in a thread whose stack is too small for it. */
size_t es_nesting_limit(es_ctx *cx);

static inline bool es_is_too_deep(es_ctx *cx, size_t depth) {
  return depth > ES_SAFE_NESTING && depth > es_nesting_limit(cx);
}
/* Records ES_TOO_LARGE. `subject` is like "the text nests". */
void es_fail_too_deep(es_ctx *cx, es_span place, const char *subject);

/* For a walk over what others have built, whose depth is not known beforehand. False, with
 * ES_TOO_LARGE, if the stack is nearly full. */
bool es_expect_stack(es_ctx *cx);

#endif
