/* A loop becomes a counted one if each round adds fixed amounts to what its test bounds. The
 * amounts are guessed from the first round, and then proved by induction. */
#include "ir/flow.h"
#include "nest/lifter.h"

typedef struct {
  const es_ir_var *var;
  es_meaning first; /* If it may wrap, so may the later values. */
  es_expr step;
  bool is_tested; /* Then it is proved to stay within its type. */
} induction;

typedef struct {
  es_lifter *l;
  const es_ir_stmt *stmt, *body, *step;
  const es_ir_expr *test;
  es_ir_stmts effects; /* Of a test such as `i-- > 0`. They come before it. */
  es_ir_vars assigned;
  ES_VECTOR(induction) inductions;
  es_nest head;
} counted;

/* A test with effects has been moved into the body, as `if (test) {} else break;`. */
static void find_parts(counted *c) {
  c->test = c->stmt->condition;
  c->step = c->stmt->step;
  es_ir_stmts all = c->body->statements;
  if (!es_ir_is_literal(c->test, 1) || all.count < 2) return;
  const es_ir_stmt *exit = all.at[all.count - 2];
  if (exit->kind != ES_IR_IF || exit->then || !exit->otherwise ||
      exit->otherwise->kind != ES_IR_BREAK)
    return;
  c->test = exit->condition;
  c->body = all.at[all.count - 1];
  c->effects = (es_ir_stmts){all.at, all.count - 2};
}

static void lift_effects(counted *c) {
  for (size_t i = 0; i < c->effects.count; i++)
    if (!es_nest_is_empty(es_lift_stmt(c->l, c->effects.at[i], ES_IR_BLOCK)))
      es_lift_refuse(c->l, c->test->span, "the test of this loop stores data");
}

static bool is_tested(const counted *c, const es_ir_var *var) {
  for (size_t i = 0; i < c->effects.count; i++)
    if (es_ir_reads(c->effects.at[i], var)) return true;
  return es_ir_mentions(c->test, var);
}

/* The body takes part only if it must, since the loops in it make their own trials. */
static const es_meaning *after_first_round(counted *c, bool needs_body) {
  es_lifter *l = c->l, before = *l;
  es_schedule *s = l->s;
  es_meaning *after = es_copy(s->arena, l->meanings, s->program->variables.count, sizeof *after);
  if (!after) return NULL;
  es_names names = s->names;
  es_arrays unused = {0};
  s->names = (es_names){.map.arena = s->arena};
  l->meanings = after;
  l->allocations = &unused;
  lift_effects(c);
  es_expr test = needs_body ? es_lift_term(l, c->test) : NULL;
  if (test) l->at = es_knowing(s, l->at, es_as_condition(l->cx, test));
  if (needs_body) es_lift_stmt(l, c->body, ES_IR_CONTINUE);
  es_lift_stmt(l, c->step, ES_IR_BLOCK);
  s->names = names;
  l->meanings = before.meanings;
  l->allocations = before.allocations;
  l->first_binding = before.first_binding;
  l->at = before.at;
  return after;
}

static void guess_inductions(counted *c) {
  es_lifter *l = c->l;
  es_ir_vars carried = {0};
  bool needs_body = false;
  for (size_t i = 0; i < c->assigned.count; i++) {
    es_ir_var *var = c->assigned.at[i];
    if (!l->meanings[var->id].term || es_first_touch_in_loop(c->stmt, var) != ES_READ_FIRST)
      continue;
    ES_PUSH(l->s->arena, carried, var);
    needs_body |= es_ir_assigns(c->body, var);
  }
  const es_meaning *after = after_first_round(c, needs_body);
  for (size_t i = 0; after && i < carried.count; i++) {
    const es_ir_var *var = carried.at[i];
    es_meaning first = l->meanings[var->id], next = after[var->id];
    if (!next.term || next.array != first.array) continue;
    first.term = es_as_integer(l->cx, first.term);
    first.may_wrap |= next.may_wrap;
    induction guess = {var, first, es_sub(l->cx, es_as_integer(l->cx, next.term), first.term),
                       is_tested(c, var)};
    ES_PUSH(l->s->arena, c->inductions, guess);
  }
}

static es_expr value_after(counted *c, const induction *of, es_expr rounds) {
  return es_add(c->l->cx, of->first.term, es_mul(c->l->cx, of->step, rounds));
}

static es_expr rounds_done(counted *c) { return es_sub(c->l->cx, c->head.symbol, c->head.start); }

/* At the end of a round. An integer that does not bear out its guess is data. */
static void confirm_inductions(counted *c) {
  es_lifter *l = c->l;
  for (size_t i = 0; i < c->inductions.count && !es_lift_is_stuck(l); i++) {
    const induction *of = &c->inductions.at[i];
    es_meaning end = l->meanings[of->var->id];
    es_expr wanted = value_after(c, of, es_plus(l->cx, rounds_done(c), 1));
    if (end.term && end.array == of->first.array && (of->first.may_wrap || !end.may_wrap) &&
        es_is_proved(l->s, l->at, es_compare(l->cx, es_as_integer(l->cx, end.term), ES_EQ, wanted)))
      continue;
    if (of->var->type.scalar != ES_POINTER) l->is_data[of->var->id] = l->must_retry = true;
    es_lift_refuse(l, c->stmt->span, "`%s` does not move by the same amount in each round",
                   of->var->name);
  }
}

/* That each counter is far from the ends of its type. Signed arithmetic needs no such care. */
static es_expr counters_fit(counted *c, es_expr rounds, bool is_needed_for_all) {
  es_ctx *cx = c->l->cx;
  es_expr all = es_bool(cx, true);
  for (size_t i = 0; i < c->inductions.count; i++) {
    const induction *of = &c->inductions.at[i];
    es_scalar type = of->var->type.scalar;
    if (!of->is_tested || type == ES_POINTER || (!of->first.may_wrap && !is_needed_for_all))
      continue;
    es_range range = es_range_of_type(type);
    es_wide limit = ((es_wide)1 << (es_bytes_of(type) == 8 ? 62 : 31)) + (1 << 24);
    all = es_and(cx, all,
                 es_within(cx, value_after(c, of, rounds), es_wide_max(range.lo, -limit),
                           es_wide_min(range.hi, limit)));
  }
  return all;
}

/* `i != n` means `i < n`, if `i` starts no higher and moves by 1. */
static es_expr as_bound(counted *c, es_expr test) {
  es_ctx *cx = c->l->cx;
  es_expr gain =
      test->kind == ES_TERM_NE ? es_gain_of(c->l->s, test->args[0], c->head.symbol) : NULL;
  if (gain != es_const(cx, 1) && gain != es_const(cx, -1)) return test;
  es_expr margin = es_neg(cx, es_mul(cx, gain, test->args[0]));
  es_expr at_first = es_replace(cx, margin, c->head.symbol, c->head.start);
  return es_is_proved(c->l->s, c->l->at, es_ge0(cx, at_first)) ? es_ge0(cx, es_plus(cx, margin, -1))
                                                               : test;
}

/* The first value of the symbol at which the test fails, or NULL. */
static es_expr stop_of(counted *c, es_expr test) {
  es_expr stop = NULL;
  es_exprs parts = es_operands_of(&test, ES_TERM_AND);
  for (size_t i = 0; i < parts.count; i++) {
    es_expr bound = as_bound(c, parts.at[i]);
    if (bound->kind != ES_TERM_GE) return NULL;
    es_crossing own = es_crossing_of(c->l->s, bound->args[0], c->head.symbol);
    if (!own.at || own.rises) return NULL;
    stop = stop ? es_min(c->l->cx, stop, own.at) : own.at;
  }
  return stop;
}

/* By induction: while the counters fit, the test is the term; and that keeps them in range. */
static void bound_by_test(counted *c) {
  es_lifter *l = c->l;
  es_schedule *s = l->s;
  es_expr rounds = rounds_done(c);
  const es_path *outside = l->at, *started = es_knowing(s, outside, es_ge0(l->cx, rounds));
  size_t fits = l->fit_count;
  l->at = es_knowing(s, started, counters_fit(c, rounds, true));
  lift_effects(c);
  const es_ir_expr *e = c->test;
  es_expr test = es_lift_term(l, e);
  if (!test && e->kind == ES_IR_COMPARE_SELECT && es_ir_is_literal(e->operands[2], 1) &&
      es_ir_is_literal(e->operands[3], 0) && es_can_overflow(e->operands[0]->type.scalar) &&
      !c->effects.count) {
    es_expr left = es_lift_term(l, e->operands[0]), right = es_lift_index(l, e->operands[1]);
    test = left ? es_compare(l->cx, es_as_integer(l->cx, left), e->relation, right) : NULL;
  }
  l->at = outside;
  c->head.stop = test ? stop_of(c, es_as_condition(l->cx, test)) : NULL;
  if (!c->head.stop) {
    es_lift_refuse(l, e->span, "this test does not bound the loop's counter by a formula");
    return;
  }
  bool is_for_all = l->fit_count > fits;
  es_expr first = counters_fit(c, es_const(l->cx, 0), is_for_all),
          next = counters_fit(c, es_plus(l->cx, rounds, 1), is_for_all);
  if (es_is_proved(s, outside, first) && es_is_proved(s, es_inside(s, outside, &c->head), next))
    return;
  if (!l->wants_small_buffers) l->wants_small_buffers = l->must_retry = true;
  es_lift_refuse(l, c->stmt->span, "the counter of this loop may wrap around");
}

static void forget_assigned(counted *c) {
  for (size_t i = 0; i < c->assigned.count; i++) c->l->meanings[c->assigned.at[i]->id].term = NULL;
}

static void set_counters(counted *c, es_expr rounds) {
  for (size_t i = 0; i < c->inductions.count; i++) {
    const induction *of = &c->inductions.at[i];
    es_meaning *meaning = &c->l->meanings[of->var->id];
    *meaning = of->first;
    meaning->term = value_after(c, of, rounds);
    meaning->may_wrap &= !of->is_tested;
  }
}

static void open_while(counted *c) {
  es_lifter *l = c->l;
  find_parts(c);
  guess_inductions(c);
  const induction *main = NULL;
  for (size_t i = c->inductions.count; i-- > 0;)
    if (c->inductions.at[i].is_tested) main = &c->inductions.at[i];
  if (!main) es_lift_refuse(l, c->stmt->span, "this loop has no counter");
  if (!main || es_lift_is_stuck(l)) return;
  bool counts_up = main->step == es_const(l->cx, 1) && main->var->type.scalar != ES_POINTER;
  c->head = es_loop_head(l->s, main->var->name, "",
                         counts_up ? main->first.term : es_const(l->cx, 0), NULL);
  forget_assigned(c);
  set_counters(c, rounds_done(c));
  bound_by_test(c);
}

static void open_for(counted *c) {
  es_lifter *l = c->l;
  es_expr start = es_lift_index(l, c->stmt->start), stop = es_lift_index(l, c->stmt->stop);
  c->head = es_loop_head(l->s, c->stmt->var->name, "", start, stop);
  forget_assigned(c);
  l->meanings[c->stmt->var->id] = (es_meaning){c->head.symbol};
}

/* A scalar that carries nothing into or out of an iteration is declared anew in the body. */
static const es_nest *lift_body(counted *c) {
  es_lifter *l = c->l;
  es_schedule *s = l->s;
  es_arrays locals = {0}, hidden = {0}, *allocations = l->allocations;
  for (size_t i = 0; i < c->assigned.count; i++) {
    const es_ir_var *var = c->assigned.at[i];
    es_meaning *meaning = &l->meanings[var->id];
    bool is_private =
        meaning->array && var->type.scalar != ES_POINTER && !meaning->array->parameter &&
        es_first_touch_in_loop(c->stmt, var) != ES_READ_FIRST && !es_is_read_after(c->stmt, var);
    ES_PUSH(s->arena, hidden, is_private ? meaning->array : NULL);
    if (!is_private) continue;
    meaning->array = es_new_array(s, *meaning->array);
    ES_PUSH(s->arena, locals, meaning->array);
  }
  const es_path *outside = l->at;
  l->at = es_inside(s, outside, &c->head);
  l->allocations = &locals;
  const es_nest *parts[2];
  parts[0] = es_lift_stmt(l, c->body, ES_IR_CONTINUE);
  parts[1] = es_lift_stmt(l, c->step, ES_IR_BLOCK);
  confirm_inductions(c);
  l->allocations = allocations;
  l->at = outside;
  for (size_t i = 0; i < hidden.count; i++)
    if (hidden.at[i]) l->meanings[c->assigned.at[i]->id].array = hidden.at[i];
  return es_nest_block(s, locals, parts, 2);
}

/* Copies of a scalar mean what the one scalar does, unless reals are summed in them. */
static void check_threads(es_lifter *l, const es_ir_stmt *loop) {
  if (loop->mode != ES_SERIAL && loop->mode != ES_PARALLEL)
    es_lift_refuse(l, loop->span, "this loop is for a GPU");
  for (size_t i = 0; i < loop->privates.count; i++) {
    const es_ir_var *var = loop->privates.at[i];
    bool is_rounded = es_is_floating(var->type.scalar) && !l->s->options.fast_math &&
                      es_first_touch_in_loop(loop, var) == ES_READ_FIRST;
    if (var->is_buffer || is_rounded || !l->s->program->origin)
      es_lift_refuse(l, loop->span, "the threads of this loop have copies of `%s`", var->name);
  }
}

static bool is_changed_by(const es_calc *c, void *body) {
  return c->array && (es_uses_of(body, c->array) & ES_IS_WRITTEN);
}

const es_nest *es_lift_loop(es_lifter *l, const es_ir_stmt *loop) {
  counted c = {l, loop, loop->body, .assigned = es_assigned_in(l->s->arena, loop)};
  size_t bindings = l->bindings.count;
  check_threads(l, loop);
  l->loop_depth++;
  (loop->kind == ES_IR_FOR ? open_for : open_while)(&c);
  if (es_lift_is_stuck(l)) return &es_empty_nest;
  c.head.span = loop->span;
  const es_nest *body = lift_body(&c);
  l->loop_depth--;
  for (size_t i = bindings; i < l->bindings.count; i++) {
    const es_calc *bound = l->bindings.at[i]->value;
    if (es_any_part(bound, is_changed_by, (void *)body) ||
        es_calc_varies(l->s, bound, c.head.symbol))
      es_lift_refuse(l, loop->span, "the end of this loop changes as it runs");
  }
  forget_assigned(&c);
  if (l->bindings.count == bindings && c.inductions.count) {
    set_counters(&c, es_trips_of(l->s, l->at, &c.head));
    lift_effects(&c);
  }
  return es_with_body(l->s, &c.head, body);
}
