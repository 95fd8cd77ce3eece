/* Symbolic integers and conditions on them. Integers are unbounded, and division rounds down. */
#ifndef EVERYSHAPE_EXPR_H
#define EVERYSHAPE_EXPR_H

#include "everyshape/context.h"

ES_BEGIN_API

/* An immutable term in a normal form: two that have the same form are the same pointer. It is an
 * integer or a condition. A call that fails returns an invalid term, not NULL. To pass an invalid
 * term or NULL is ES_BAD_INPUT, and so is an integer where a condition belongs, or the reverse. */
typedef const struct es_term *es_expr;

/* False for NULL, and for the term of a call that has failed. */
bool es_expr_is_valid(es_expr e);
/* False for an integer, an invalid term and NULL. */
bool es_expr_is_condition(es_expr e);
/* Whether it is a number, true or false. Accepts NULL. */
bool es_expr_is_constant(es_expr e);

/* The integer `value`. es_parse reads larger ones. */
es_expr es_const(es_ctx *cx, int64_t value);
/* The integer variable of that name; an empty one is ES_BAD_INPUT. Proofs are quickest when sizes
 * are named before the loop counters that they bound. */
es_expr es_var(es_ctx *cx, const char *name);
/* The condition that always holds, or the one that never does. */
es_expr es_bool(es_ctx *cx, bool value);

/* a + b, a - b, -a and a * b. Products are expanded, so one of long sums can be ES_TOO_LARGE. */
es_expr es_add(es_ctx *cx, es_expr a, es_expr b);
es_expr es_sub(es_ctx *cx, es_expr a, es_expr b);
es_expr es_neg(es_ctx *cx, es_expr a);
es_expr es_mul(es_ctx *cx, es_expr a, es_expr b);
/* Python's // and %, made total by a // 0 == 0 and a % 0 == a. */
es_expr es_div(es_ctx *cx, es_expr a, es_expr b);
es_expr es_mod(es_ctx *cx, es_expr a, es_expr b);
/* The lesser, the greater, and the absolute value. */
es_expr es_min(es_ctx *cx, es_expr a, es_expr b);
es_expr es_max(es_ctx *cx, es_expr a, es_expr b);
es_expr es_abs(es_ctx *cx, es_expr a);
/* a & mask, in two's complement. */
es_expr es_mask(es_ctx *cx, es_expr a, int64_t mask);
/* `a` where `condition` holds, else `b`: two integers or two conditions. */
es_expr es_select(es_ctx *cx, es_expr condition, es_expr a, es_expr b);

/* The conditions a == b, a != b, a < b, a <= b, a > b and a >= b, of integers. */
es_expr es_eq(es_ctx *cx, es_expr a, es_expr b);
es_expr es_ne(es_ctx *cx, es_expr a, es_expr b);
es_expr es_lt(es_ctx *cx, es_expr a, es_expr b);
es_expr es_le(es_ctx *cx, es_expr a, es_expr b);
es_expr es_gt(es_ctx *cx, es_expr a, es_expr b);
es_expr es_ge(es_ctx *cx, es_expr a, es_expr b);

/* The same six, as data. */
typedef enum { ES_EQ, ES_NE, ES_LT, ES_LE, ES_GT, ES_GE } es_relation;
/* The condition `a relation b`. A value outside the enum is ES_BAD_INPUT. */
es_expr es_compare(es_ctx *cx, es_expr a, es_relation relation, es_expr b);

/* The conjunction and the disjunction of two conditions. */
es_expr es_and(es_ctx *cx, es_expr a, es_expr b);
es_expr es_or(es_ctx *cx, es_expr a, es_expr b);
/* The conjunction of a list; true for an empty one. For a long one it is much quicker than
 * es_and. */
es_expr es_all_of(es_ctx *cx, const es_expr *conditions, size_t count);
/* The negation of a condition. */
es_expr es_not(es_ctx *cx, es_expr a);
/* The condition that `a` is false or `b` is true. */
es_expr es_implies(es_ctx *cx, es_expr a, es_expr b);

/* `e` with each of `count` variables replaced by an integer, all at once. With constants for all of
 * its variables, the result is the value of `e`. An entry of `variables` that es_var has not made
 * is ES_BAD_INPUT. */
es_expr es_substitute(es_ctx *cx, es_expr e, const es_expr *variables, const es_expr *values,
                      size_t count);
/* Whether `e` is a constant that fits `*value`, which is set only then. True and false are 1 and 0.
 * It never fails. */
bool es_expr_to_int64(es_ctx *cx, es_expr e, int64_t *value);

/* Constant bounds, both included. NULL stands for no bound. */
typedef struct {
  es_expr lowest, highest;
} es_bounds;
/* Bounds, not always the tightest, of the integer `e` wherever `given` holds. A `given` that is
 * seen never to hold is ES_BAD_INPUT. */
es_bounds es_expr_bounds(es_ctx *cx, es_expr given, es_expr e);

/* Reads a formula in Python's integer syntax (docs/prover.md); any other text is ES_BAD_INPUT, with
 * its place. Unless `defined` is NULL, it receives the condition under which Python evaluates the
 * formula without dividing by zero. */
es_expr es_parse(es_ctx *cx, const es_source *source, es_expr *defined);
/* The same for a formula that is read as a condition: an integer stands for "is not 0". */
es_expr es_parse_condition(es_ctx *cx, const es_source *source, es_expr *defined);
/* The formula of `e`, which es_parse reads back; "" on failure. */
const char *es_print(es_ctx *cx, es_expr e);

ES_END_API
#endif
