/* A term of a contract, in a form that is evaluated without a context. */
#ifndef ES_NATIVE_FORMULA_H
#define ES_NATIVE_FORMULA_H

#include "base/limits.h"
#include "ir/contract.h"

/* A set of parameters, by position. */
typedef es_uwide es_native_set;

static inline es_native_set es_native_only(size_t position) { return (es_native_set)1 << position; }

typedef struct es_native_formula {
  es_term_kind kind;
  es_wide constant;    /* Of a sum. */
  es_wide coefficient; /* Of a part of a sum. */
  size_t position;     /* Of a variable. */
  es_native_set names;
  const struct es_native_formula *parts;
  size_t count;
} es_native_formula;

/* It lives as long as the context. */
es_native_formula es_native_formula_of(const es_program *program, const es_contract *contract,
                                       es_expr term);
/* `values` are by position. A condition is 1 or 0. Sets `*is_too_large` if that is not the value.
 */
es_wide es_native_evaluate(const es_native_formula *f, const es_wide *values, bool *is_too_large);

#endif
