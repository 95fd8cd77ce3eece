/* A compiled kernel, and what a call must meet. Nothing here changes once it is made. */
#ifndef ES_NATIVE_KERNEL_H
#define ES_NATIVE_KERNEL_H

#include "everyshape/native.h"
#include "native/formula.h"

#define ES_TRAMPOLINE_NAME "everyshape_call"
/* Returns 0 if it has run the kernel, or the number, from 1, of the precondition that is broken. */
typedef int (*es_trampoline)(const es_native_value *arguments, es_native_value *returned);

typedef struct {
  size_t position;
  es_native_formula *extents;
  size_t rank;
  bool is_flat; /* It has one extent, and any array with at least so many elements will do. */
  bool has_values;
  es_native_formula lowest, highest;
} es_native_array;

typedef struct {
  const char *text;
  es_native_formula holds;
} es_native_fact;

typedef struct {
  const char *text; /* With its place. */
  es_native_set names;
} es_native_precondition;

struct es_native {
  es_native_info info;
  ES_VECTOR(es_native_array) arrays;
  ES_VECTOR(es_native_fact) facts;
  ES_VECTOR(es_native_precondition) preconditions;
  es_trampoline run;
};

/* ES_BAD_INPUT unless a call can give the program all that it takes. */
void es_native_expect_callable(const es_program *program);
/* Fills in the parameters, the arrays and the facts, once the program has its inferred extents. */
void es_native_describe(es_native *kernel, const es_program *program);
/* C that defines the trampoline. Fills in the preconditions and the type that is returned. One that
 * cannot be tested is ES_BAD_INPUT. */
const char *es_native_trampoline(es_native *kernel, const es_program *program);

#endif
