/* What a nest reads, writes and depends on. */
#ifndef ES_NEST_TOUCHES_H
#define ES_NEST_TOUCHES_H

#include "nest/nest.h"

/* The way from the root of a listing to a place in it. NULL is the root's own place. */
typedef struct es_trail {
  const struct es_trail *outer;
  const es_nest *nest; /* A loop, a test or a binding; NULL for the arm of a choice. */
  es_expr fact;        /* NULL where data decides. */
  size_t depth;
} es_trail;

typedef struct {
  const es_calc *element;
  const es_nest *statement;
  const es_trail *trail;
  size_t turn; /* The statement's number, in the order of the text. */
  bool is_write;
  bool is_private; /* Its array is declared within the root. */
} es_touch;
typedef ES_VECTOR(es_touch) es_touches;

/* A statement's reads come before its write. */
es_touches es_touches_of(es_schedule *s, const es_nest *root);
static inline const es_nest *es_loop_of(const es_trail *trail) {
  return es_is_loop(trail->nest) ? trail->nest : NULL;
}
const es_trail *es_common_trail(const es_trail *a, const es_trail *b);
const es_path *es_following(es_schedule *s, const es_path *at, const es_trail *trail);
/* Whether each iteration that the facts of the trail admit is made, as far out as `base`. */
bool es_is_sure(const es_trail *trail, const es_trail *base);
/* The innermost loop or binding of the trail with which `c` varies, or NULL. */
const es_nest *es_mover_of(es_schedule *s, const es_trail *trail, const es_calc *c);
/* The highest or lowest value of `term` over the loops of the trail, or NULL. */
es_expr es_swept_along(es_schedule *s, const es_path *at, es_expr term, const es_trail *trail,
                       bool wants_highest);
/* What holds in operand 1 or 2 of a choice; NULL where data decides. */
es_expr es_fact_of_arm(es_schedule *s, const es_calc *choice, size_t arm);

enum { ES_IS_READ = 1, ES_IS_WRITTEN = 2 };
/* A set of those two. */
unsigned es_uses_of(const es_nest *n, const es_array *array);
bool es_calc_reads(const es_calc *c, const es_array *array);
/* Whether it reads that element whichever way its choices go. */
bool es_surely_reads(const es_calc *c, const es_calc *element);
bool es_calc_varies(es_schedule *s, const es_calc *c, es_expr symbol);
bool es_bounds_vary(es_schedule *s, const es_nest *loop, es_expr symbol);
bool es_declares(const es_nest *n, const es_array *array);
/* Whether `test` holds of any expression in it, or any part of one. */
bool es_any_calc(const es_nest *n, bool (*test)(const es_calc *c, void *data), void *data);
bool es_any_part(const es_calc *c, bool (*test)(const es_calc *c, void *data), void *data);
/* For those two: an integer division that may trap on data that the kernel would not give it. */
bool es_may_trap(const es_calc *c, void *unused);
/* That, or a term whose divisor may be 0 at other counters. */
bool es_needs_its_guards(const es_calc *c, void *unused);

#endif
