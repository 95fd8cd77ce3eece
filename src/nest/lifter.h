/* What the parts of es_lift share. */
#ifndef ES_NEST_LIFTER_H
#define ES_NEST_LIFTER_H

#include "nest/edit.h"
#include "nest/lift.h"
#include "nest/touches.h"

/* What a variable stands for. An integer with neither a term nor an array is not known here. */
typedef struct {
  es_expr term;          /* An integer's value; a pointer's offset, in elements. */
  const es_array *array; /* Its storage; what a pointer points into. */
  const es_ir_var *buffer;
  bool may_wrap; /* The value is only congruent to `term`. */
} es_meaning;

typedef struct {
  es_schedule *s;
  es_ctx *cx;
  const es_path *at;
  es_meaning *meanings; /* By variable id, as are the next two. */
  /* What one attempt has learnt for the next. */
  bool *is_data, *is_flat;
  bool wants_small_buffers, must_retry;

  es_nests bindings;      /* Heads that go round the statements that are being lifted. */
  size_t first_binding;   /* Of the innermost one. */
  es_arrays *allocations; /* From the heap. They are locals of the innermost loop, or of all. */
  size_t loop_depth, arm_depth, fit_count;
  bool is_in_branch;
  es_doubt obstacle;
} es_lifter;

void es_lift_refuse(es_lifter *l, es_span span, const char *format, ...) ES_PRINTF(3);
static inline bool es_lift_is_stuck(const es_lifter *l) {
  return l->obstacle.reason || es_failed(l->cx);
}
/* The array is not yet in any block. */
const es_array *es_lift_array(es_lifter *l, const es_ir_var *var, const es_expr *extents);

/* lift_expr.c */
/* An integer that the sizes and counters fix; its term is NULL if it is not one. */
es_meaning es_lift_congruent(es_lifter *l, const es_ir_expr *e);
/* The same, if it is proved not to wrap around. A test gives a condition. */
es_expr es_lift_term(es_lifter *l, const es_ir_expr *e);
/* Never NULL: an integer from the data gets a binding. */
es_expr es_lift_index(es_lifter *l, const es_ir_expr *e);
es_meaning es_lift_pointer(es_lifter *l, const es_ir_expr *e);
const es_calc *es_lift_element(es_lifter *l, es_meaning pointer, es_span span);
const es_calc *es_lift_calc(es_lifter *l, const es_ir_expr *e);
const es_calc *es_lift_test(es_lifter *l, const es_ir_expr *e);

/* lift_stmt.c */
/* `exit` is the jump that may end `stmt` early: ES_IR_CONTINUE, ES_IR_RETURN, or else none. */
const es_nest *es_lift_stmt(es_lifter *l, const es_ir_stmt *stmt, es_ir_stmt_kind exit);
/* Puts the bindings from `first` on round `n`. */
const es_nest *es_lift_bound(es_lifter *l, size_t first, const es_nest *n);

/* lift_loop.c */
const es_nest *es_lift_loop(es_lifter *l, const es_ir_stmt *loop);

#endif
