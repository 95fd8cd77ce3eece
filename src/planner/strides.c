/* How a nest moves through memory, and what it costs. */
#include <string.h>

#include "planner/planner.h"

enum { FUNCTION_COST = 20, DIVISION_COST = 8 };

size_t es_count_loops(const es_trail *trail) {
  return trail ? es_count_loops(trail->outer) + (es_loop_of(trail) != NULL) : 0;
}

es_touches es_hottest_touches(es_schedule *s, const es_nest *n) {
  es_touches all = es_touches_of(s, n), hot = {0};
  size_t depth = es_nest_depth(n);
  for (size_t i = 0; i < all.count; i++)
    if (es_count_loops(all.at[i].trail) == depth) ES_PUSH(s->arena, hot, all.at[i]);
  return hot;
}

const es_trail *es_loop_trail(const es_trail *trail) {
  while (trail && !es_loop_of(trail)) trail = trail->outer;
  return trail;
}

const es_nest *es_innermost_loop(const es_trail *trail) {
  return es_loop_trail(trail) ? es_loop_trail(trail)->nest : NULL;
}

es_motion es_motion_of(es_schedule *s, const es_calc *element, const es_nest *loop) {
  es_expr stride = es_stride_of(s, element, loop->symbol);
  int64_t size = 0;
  if (!stride || !es_expr_to_int64(s->cx, stride, &size) || size > 64 || size < -64)
    return ES_JUMPS;
  return size == 0 ? ES_STAYS : size == 1 ? ES_IS_CONTIGUOUS : ES_SKIPS;
}

size_t es_count_motions(es_schedule *s, es_touches touches, const es_nest *loop, es_motion motion) {
  size_t count = 0;
  for (size_t i = 0; i < touches.count; i++)
    if (es_motion_of(s, touches.at[i].element, loop) == motion) count += 1 + touches.at[i].is_write;
  return count;
}

size_t es_count_strided(es_schedule *s, es_touches touches, const es_nest *loop) {
  return es_count_motions(s, touches, loop, ES_SKIPS) +
         es_count_motions(s, touches, loop, ES_JUMPS);
}

static bool are_all_writes(es_schedule *s, const es_nest *n, es_expr counter, bool are_indexed) {
  es_touches touches = es_touches_of(s, n);
  for (size_t i = 0; i < touches.count; i++) {
    const es_touch *t = &touches.at[i];
    if (t->is_write && !t->is_private && es_calc_varies(s, t->element, counter) != are_indexed)
      return false;
  }
  return true;
}

bool es_indexes_all_writes(es_schedule *s, const es_nest *n, es_expr counter) {
  return are_all_writes(s, n, counter, true);
}

bool es_indexes_no_write(es_schedule *s, const es_nest *n, es_expr counter) {
  return are_all_writes(s, n, counter, false);
}

static bool is_call(const es_calc *c, void *unused) {
  (void)unused;
  return es_is_operation(c, ES_IR_INTRINSIC) && strcmp(c->name, "abs") != 0;
}

bool es_calls_function(const es_nest *n) { return es_any_calc(n, is_call, NULL); }

static bool is_variable(const es_calc *c, void *unused) {
  (void)unused;
  return c->array || c->term;
}

size_t es_cost_of_calc(const es_calc *c) {
  if (!es_any_part(c, is_variable, NULL)) return 0;
  size_t cost = !c->array || c->array->rank;
  if (is_call(c, NULL)) cost = FUNCTION_COST;
  if (es_is_operation(c, ES_IR_BINARY) && c->op == ES_OP_DIV) cost = DIVISION_COST;
  for (size_t i = 0; i < c->count; i++) cost += es_cost_of_calc(c->operands[i]);
  return cost;
}

size_t es_cost_of_nest(const es_nest *n) {
  size_t cost = n->value && !es_is_loop(n) ? es_cost_of_calc(n->value) : 0;
  for (size_t i = 0; i < es_nest_child_count(n); i++) cost += es_cost_of_nest(es_nest_child(n, i));
  return cost;
}

const es_calc *es_work_of(es_schedule *s, const es_path *at, const es_nest *n) {
  es_touches hot = es_hottest_touches(s, n);
  double stores = 0;
  for (size_t i = 0; i < hot.count; i++) stores += hot.at[i].is_write;
  const es_calc *work = NULL;
  for (const es_trail *t = hot.count ? hot.at->trail : NULL; t; t = t->outer) {
    es_expr length =
        es_loop_of(t) ? es_swept_along(s, at, es_length_of(s, t->nest), t->outer, true) : NULL;
    int64_t known = 0;
    if (length && es_expr_to_int64(s->cx, length, &known)) {
      stores *= (double)known;
    } else if (length && !length->divides_by_variable) {
      const es_calc *factor = es_calc_cast(s, ES_DOUBLE, es_calc_term(s, ES_INT64, length));
      work = work ? es_calc_binary(s, ES_OP_MUL, factor, work) : factor;
    }
  }
  const es_calc *rest = es_calc_number(s, ES_DOUBLE, stores);
  return !work ? rest : stores == 1 ? work : es_calc_binary(s, ES_OP_MUL, work, rest);
}
