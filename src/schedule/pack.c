/* Computing an operand ahead of its loops, into a temporary that they read in order. */
#include "schedule/steps.h"

static bool is_same(const es_calc *c, void *wanted) { return c == wanted; }

/* The way to the operand itself, which is the start of the way to each of its reads. */
static const es_trail *trail_to(es_schedule *s, const es_touch *read, const es_calc *operand) {
  es_touches own = es_touches_of(s, &(es_nest){ES_NEST_STORE, .value = operand});
  const es_trail *trail = read->trail;
  for (size_t i = 0; i < own.count; i++) {
    if (own.at[i].element != read->element) continue;
    for (const es_trail *arm = own.at[i].trail; arm && trail; arm = arm->outer)
      trail = trail->outer;
    break;
  }
  return trail;
}

typedef struct {
  es_schedule *s;
  const es_path *at;
  const es_calc *operand;
  es_band loops;   /* Those that it varies with. */
  es_expr guard;   /* The tests on the way to it that speak only of those. */
  bool is_certain; /* Wherever the guard holds, the kernel computes it. */
} packing;

static bool is_of_loops(const packing *p, const es_trail *trail, es_expr term) {
  for (; trail; trail = trail->outer) {
    const es_nest *n = trail->nest;
    if (n && n->symbol && es_contains(p->s->cx, term, n->symbol) &&
        !es_calc_varies(p->s, p->operand, n->symbol))
      return false;
  }
  return true;
}

static bool survey(packing *p, const es_trail *trail) {
  es_schedule *s = p->s;
  if (!trail) return true;
  if (!survey(p, trail->outer)) return false;
  const es_nest *n = trail->nest, *loop = es_loop_of(trail);
  if (n && n->symbol && es_calc_varies(s, p->operand, n->symbol)) {
    for (const es_trail *outer = trail->outer; loop && outer; outer = outer->outer)
      if (outer->nest && outer->nest->symbol && es_bounds_vary(s, loop, outer->nest->symbol))
        loop = NULL;
    if (!loop || p->loops.count == ES_MAX_NEST_RANK - 2)
      return es_refuse(s, "what it reads along `%s` is no box", n->name) != NULL;
    p->loops.loops[p->loops.count++] = loop;
  } else if (loop) {
    p->is_certain &= es_is_proved(s, es_following(s, p->at, trail->outer),
                                  es_lt(s->cx, loop->start, loop->stop));
  } else if (!trail->fact) {
    p->is_certain = false;
  } else {
    es_exprs tests = es_operands_of(&trail->fact, ES_TERM_AND);
    for (size_t i = 0; i < tests.count; i++) {
      bool is_kept = is_of_loops(p, trail, tests.at[i]) && !tests.at[i]->divides_by_variable;
      if (is_kept) p->guard = es_and(s->cx, p->guard, tests.at[i]);
      p->is_certain &= is_kept;
    }
  }
  return true;
}

static bool may_compute_early(packing *p) {
  es_schedule *s = p->s;
  const es_path *at = es_knowing(s, p->at, p->guard);
  for (size_t i = 0; i < p->loops.count; i++) at = es_inside(s, at, p->loops.loops[i]);
  es_touches reads = es_touches_of(s, &(es_nest){ES_NEST_STORE, .value = p->operand});
  for (size_t i = 0; !p->is_certain && i < reads.count; i++)
    if (!es_is_safe_to_read(s, es_following(s, at, reads.at[i].trail), reads.at[i].element))
      return false;
  return p->is_certain || !es_any_part(p->operand, es_needs_its_guards, NULL);
}

static const es_calc *swap_operand(es_editor *editor, const es_calc *old, const es_calc *rebuilt) {
  const es_calc *const *pair = (const es_calc *const *)editor->data;
  return old == pair[0] ? pair[1] : rebuilt;
}

static es_packed build(packing *p, const es_nest *scope, const es_touch *read) {
  es_schedule *s = p->s;
  const es_calc *operand = p->operand;
  es_array shape = {es_format(s->cx, "%s_packed", read->element->array->name),
                    .rank = p->loops.count, .type = operand->type};
  es_expr indices[ES_MAX_NEST_RANK];
  for (size_t i = 0; i < shape.rank; i++) {
    shape.extents[i] = es_room_for(s, p->at, p->loops.loops[i]);
    indices[i] = es_sub(s->cx, p->loops.loops[i]->symbol, p->loops.loops[i]->start);
  }
  es_packed packed = {es_new_temporary(s, shape)};
  packed.element = es_calc_element(s, packed.array, indices);
  packed.fill = es_nest_store(s, packed.element,
                              es_calc_choice(s, es_calc_term(s, ES_INT32, p->guard), operand,
                                             es_calc_number(s, operand->type, 0)));
  for (size_t i = shape.rank; i-- > 0;) {
    const es_nest *loop = p->loops.loops[i];
    es_nest head = es_loop_head(s, loop->stem, "", loop->start, loop->stop);
    head.span = loop->span;
    packed.fill = es_with_body(s, &head, es_with_symbol(s, packed.fill, loop->symbol, head.symbol));
  }
  es_editor editor = {s, .calc = swap_operand,
                      .data = (void *)(const es_calc *[]){operand, packed.element}};
  es_nest statement = *read->statement;
  statement.value = es_edit_calc(&editor, statement.value);
  packed.use = es_with_nest(s, scope, read->statement, es_new_nest(s, statement));
  return es_failed(s->cx) ? (es_packed){0} : packed;
}

es_packed es_packed_operand(es_schedule *s, const es_path *at, const es_nest *scope,
                            const es_nest *statement, const es_calc *operand, bool is_turned) {
  es_touches all = es_touches_of(s, scope), reads = {0};
  for (size_t i = 0; i < all.count; i++) {
    const es_touch *t = &all.at[i];
    if (t->statement != statement || t->is_write ||
        !es_any_part(operand, is_same, (void *)t->element))
      continue;
    if (t->is_private)
      return (es_packed){.use = es_refuse(s, "`%s` is declared inside", t->element->array->name)};
    ES_PUSH(s->arena, reads, *t);
  }
  size_t own = es_touches_of(s, &(es_nest){ES_NEST_STORE, .value = operand}).count;
  if (!reads.count || reads.count != own)
    return (es_packed){.use = es_refuse(s, "the operand does not stand once in its statement")};
  packing p = {s, at, operand, .guard = es_bool(s->cx, true), .is_certain = true};
  if (!survey(&p, trail_to(s, reads.at, operand)) ||
      !es_keeps_dependences(s, at, all, reads, es_in_any_order, NULL))
    return (es_packed){0};
  if (!may_compute_early(&p))
    return (es_packed){.use = es_refuse(s, "it would read what the kernel may leave alone")};
  if (is_turned && p.loops.count >= 2) {
    const es_nest **last = &p.loops.loops[p.loops.count - 2], *turned = last[0];
    last[0] = last[1];
    last[1] = turned;
  }
  return build(&p, scope, reads.at);
}
