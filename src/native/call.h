/* One call, while its arguments are checked. A function that is false has left a message. */
#ifndef ES_NATIVE_CALL_H
#define ES_NATIVE_CALL_H

#include "native/kernel.h"

/* All tables are by position. */
typedef struct {
  const es_native *kernel;
  const es_native_parameter *parameters;
  const es_native_argument *arguments;
  es_native_outcome *outcome;
  es_native_set known, solved;
  es_wide *values;      /* Of an integer that is known; of an array, how many elements it has. */
  uint8_t *solved_from; /* The array that gave a size. */
} es_native_caller;

/* Finds the sizes that were left out. */
bool es_native_solve_sizes(es_native_caller *c);

/* These add to the message, as far as it has room. */
void es_native_say(es_native_caller *c, const char *format, ...) ES_PRINTF(2);
void es_native_say_integer(es_native_caller *c, es_wide value);
/* Such as "`a` has shape (2, 3)". */
void es_native_say_shape(es_native_caller *c, size_t position);
/* Unless none of them is known: `before`, and a list such as "m = 2 (from `a`), n = 3". */
void es_native_say_values(es_native_caller *c, const char *before, es_native_set names);

#endif
