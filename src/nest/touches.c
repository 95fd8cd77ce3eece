#include "nest/touches.h"

#include "ir/operators.h"

typedef struct {
  es_schedule *s;
  es_touches found;
  es_arrays locals;
  size_t turn;
} listing;

static const es_trail *step_into(listing *l, const es_trail *trail, const es_nest *n,
                                 es_expr fact) {
  es_trail link = {trail, n, fact, trail ? trail->depth + 1 : 1};
  return es_copy(l->s->arena, &link, 1, sizeof link);
}

static void add_touch(listing *l, const es_nest *statement, const es_trail *trail,
                      const es_calc *element, bool is_write) {
  es_touch touch = {element, statement, trail, l->turn, is_write};
  touch.is_private = es_arrays_hold(l->locals, element->array);
  ES_PUSH(l->s->arena, l->found, touch);
}

es_expr es_fact_of_arm(es_schedule *s, const es_calc *choice, size_t arm) {
  const es_calc *test = choice->operands[0];
  return test->kind != ES_CALC_TERM ? NULL : arm == 1 ? test->term : es_not(s->cx, test->term);
}

static void list_reads(listing *l, const es_nest *statement, const es_trail *trail,
                       const es_calc *c) {
  if (c->array) add_touch(l, statement, trail, c, false);
  for (size_t i = 0; i < c->count; i++)
    list_reads(l, statement,
               i && es_is_choice(c) ? step_into(l, trail, NULL, es_fact_of_arm(l->s, c, i)) : trail,
               c->operands[i]);
}

static void list_nest(listing *l, const es_trail *trail, const es_nest *n) {
  for (size_t i = 0; i < n->locals.count; i++) ES_PUSH(l->s->arena, l->locals, n->locals.at[i]);
  l->turn++;
  if (n->value) list_reads(l, n, trail, n->value);
  if (n->target) add_touch(l, n, trail, n->target, true);
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    list_nest(
        l, n->kind == ES_NEST_BLOCK ? trail : step_into(l, trail, n, es_fact_of_child(l->s, n, i)),
        es_nest_child(n, i));
}

es_touches es_touches_of(es_schedule *s, const es_nest *root) {
  listing l = {s};
  list_nest(&l, NULL, root);
  return es_failed(s->cx) ? (es_touches){0} : l.found;
}

const es_trail *es_common_trail(const es_trail *a, const es_trail *b) {
  while (a && b && a != b) {
    if (a->depth > b->depth)
      a = a->outer;
    else
      b = b->outer;
  }
  return a == b ? a : NULL;
}

const es_path *es_following(es_schedule *s, const es_path *at, const es_trail *trail) {
  return trail ? es_knowing(s, es_following(s, at, trail->outer), trail->fact) : at;
}

bool es_is_sure(const es_trail *trail, const es_trail *base) {
  for (; trail != base; trail = trail->outer)
    if (!trail->fact || (trail->nest && trail->nest->kind == ES_NEST_BIND)) return false;
  return true;
}

const es_nest *es_mover_of(es_schedule *s, const es_trail *trail, const es_calc *c) {
  for (; trail; trail = trail->outer)
    if (trail->nest && trail->nest->symbol && es_calc_varies(s, c, trail->nest->symbol))
      return trail->nest;
  return NULL;
}

es_expr es_swept_along(es_schedule *s, const es_path *at, es_expr term, const es_trail *trail,
                       bool wants_highest) {
  for (; term && trail; trail = trail->outer) {
    if (es_loop_of(trail))
      term = es_swept(s, at, term, trail->nest, wants_highest);
    else if (trail->nest && trail->nest->symbol && es_contains(s->cx, term, trail->nest->symbol))
      return NULL;
  }
  return term;
}

bool es_any_part(const es_calc *c, bool (*test)(const es_calc *c, void *data), void *data) {
  for (size_t i = 0; i < c->count; i++)
    if (es_any_part(c->operands[i], test, data)) return true;
  return test(c, data);
}

bool es_any_calc(const es_nest *n, bool (*test)(const es_calc *c, void *data), void *data) {
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    if (es_any_calc(es_nest_child(n, i), test, data)) return true;
  return (n->value && es_any_part(n->value, test, data)) || (n->target && test(n->target, data));
}

bool es_may_trap(const es_calc *c, void *unused) {
  (void)unused;
  return es_is_operation(c, ES_IR_BINARY) && es_is_integer(c->type) &&
         (es_op_divides(c->op) || es_op_shifts(c->op)) &&
         (c->operands[1]->kind != ES_CALC_LITERAL ||
          c->operands[1]->integer < es_op_divides(c->op));
}

bool es_needs_its_guards(const es_calc *c, void *unused) {
  return es_may_trap(c, unused) || (c->term && c->term->divides_by_variable);
}

bool es_calc_reads(const es_calc *c, const es_array *array) {
  for (size_t i = 0; i < c->count; i++)
    if (es_calc_reads(c->operands[i], array)) return true;
  return c->array == array;
}

unsigned es_uses_of(const es_nest *n, const es_array *array) {
  unsigned uses = (n->value && es_calc_reads(n->value, array) ? ES_IS_READ : 0) |
                  (n->target && n->target->array == array ? ES_IS_WRITTEN : 0);
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    uses |= es_uses_of(es_nest_child(n, i), array);
  return uses;
}

bool es_surely_reads(const es_calc *c, const es_calc *element) {
  for (size_t i = 0; i < (es_is_choice(c) ? 1 : c->count); i++)
    if (es_surely_reads(c->operands[i], element)) return true;
  return c->array && es_calcs_are_equal(c, element);
}

bool es_calc_varies(es_schedule *s, const es_calc *c, es_expr symbol) {
  for (size_t i = 0; i < c->count; i++)
    if (es_calc_varies(s, c->operands[i], symbol)) return true;
  for (size_t i = 0; c->array && i < c->array->rank; i++)
    if (es_contains(s->cx, c->indices[i], symbol)) return true;
  return c->term && es_contains(s->cx, c->term, symbol);
}

bool es_bounds_vary(es_schedule *s, const es_nest *loop, es_expr symbol) {
  return es_is_loop(loop) &&
         (es_contains(s->cx, loop->start, symbol) || es_contains(s->cx, loop->stop, symbol));
}

bool es_declares(const es_nest *n, const es_array *array) {
  if (es_arrays_hold(n->locals, array)) return true;
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    if (es_declares(es_nest_child(n, i), array)) return true;
  return false;
}
