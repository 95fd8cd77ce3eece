/* Loop IR as C. It takes the IR that nests are lowered to, and does no reasoning of its own. */
#ifndef ES_EMIT_EMIT_H
#define ES_EMIT_EMIT_H

#include "base/text.h"
#include "ir/node.h"

typedef struct {
  const char *name; /* Of a helper, such as "load"; "type" for the type itself. */
  es_type type;
} es_c_need;

/* What the functions of one file share. It starts as {cx, fast_math}. */
typedef struct {
  es_ctx *cx;
  bool fast_math;
  ES_VECTOR(es_c_need) needs;
  es_text helpers;
  bool has_threads, has_scratch, has_unrolling, has_prefetches;
} es_c_output;

typedef struct {
  const char *name; /* Of the function that is defined. */
  /* Unless NULL, for each parameter: whether the source writes it. Then the function does nothing
   * where the assumptions fail or such a buffer overlaps another. */
  const bool *is_written;
  bool refuses_null; /* Nor does it run if a buffer is null. */
} es_c_entry;

/* Defines `static int NAME(parameters[, result])`, which returns 1 if it has run and 0 if it has
 * changed nothing. NULL, with `*obstacle` set, if the program has no such form. */
const char *es_emit_function(es_c_output *out, const es_program *program, es_c_entry entry,
                             const char **obstacle);
/* What those functions need before them. */
const char *es_emit_prelude(es_c_output *out);

const char *es_c_type_name(es_scalar type);
/* An identifier of C that is close to `name`. */
const char *es_c_identifier(es_ctx *cx, const char *name);
/* ES_NO_TYPE if it returns nothing. */
es_scalar es_returned_type(const es_program *program);

#endif
