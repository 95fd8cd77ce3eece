/* A loop becomes a counted one if its step adds constants and its test bounds them. */
#include "ir/flow.h"
#include "nest/lifter.h"

typedef struct {
  const es_ir_var *var;
  es_meaning first;
  es_expr step;
} induction;

typedef struct {
  es_lifter *l;
  const es_ir_stmt *stmt;
  ES_VECTOR(induction) inductions;
  es_nest head;
} counted;

/* The amount that a statement of the step adds to its variable, or NULL. */
static es_expr amount_added(es_lifter *l, const es_ir_stmt *update) {
  const es_ir_var *var = es_ir_assigned_scalar(update);
  es_meaning *meaning = &l->meanings[var->id], saved = *meaning;
  const es_ir_expr *value = update->value;
  while (value->kind == ES_IR_CAST && es_is_integer(value->operands[0]->type.scalar) &&
         es_bytes_of(value->operands[0]->type.scalar) >= es_bytes_of(value->type.scalar))
    value = value->operands[0];
  bool is_sum = value->kind == ES_IR_BINARY && (value->op == ES_OP_ADD || value->op == ES_OP_SUB);
  const es_ir_expr *old = is_sum || value->kind == ES_IR_OFFSET ? value->operands[0] : NULL;
  while (old && old->kind == ES_IR_CAST && es_is_integer(old->operands[0]->type.scalar) &&
         es_bytes_of(old->operands[0]->type.scalar) <= es_bytes_of(old->type.scalar))
    old = old->operands[0];
  es_wide amount = 0;
  if (!saved.term || !old || old->kind != ES_IR_USE || old->var != var ||
      !es_ir_constant(l->cx, value->operands[1], &amount) || es_wide_abs(amount) > 1 << 16)
    return NULL;
  if (is_sum) return es_const_wide(l->cx, value->op == ES_OP_SUB ? -amount : amount);
  int bytes = es_bytes_of(saved.array->type);
  return value->amount % bytes ? NULL : es_const_wide(l->cx, amount * (value->amount / bytes));
}

static void find_inductions(counted *c) {
  es_lifter *l = c->l;
  const es_ir_stmt *step = c->stmt->step;
  for (size_t i = 0; step && i < step->statements.count; i++) {
    const es_ir_stmt *update = step->statements.at[i];
    const es_ir_var *var = update->kind == ES_IR_STORE ? es_ir_assigned_scalar(update) : NULL;
    es_expr amount = var && !es_ir_assigns(c->stmt->body, var) ? amount_added(l, update) : NULL;
    for (size_t j = 0; j < c->inductions.count; j++)
      if (c->inductions.at[j].var == var) amount = NULL;
    if (!amount) {
      es_lift_refuse(l, update->span, "the step of this loop does not add a constant to a counter");
      return;
    }
    induction found = {var, l->meanings[var->id], amount};
    if (var->type.scalar != ES_POINTER) found.first.term = es_as_integer(l->cx, found.first.term);
    ES_PUSH(l->s->arena, c->inductions, found);
  }
  if (!c->inductions.count || step->kind != ES_IR_BLOCK)
    es_lift_refuse(l, c->stmt->span, "this loop has no counter");
}

static es_expr value_after(counted *c, const induction *of, es_expr rounds) {
  return es_add(c->l->cx, of->first.term, es_mul(c->l->cx, of->step, rounds));
}

/* That each counter is far from the ends of its type. Signed arithmetic needs no such care. */
static es_expr counters_fit(counted *c, es_expr rounds, bool is_needed_for_all) {
  es_ctx *cx = c->l->cx;
  es_expr all = es_bool(cx, true);
  for (size_t i = 0; i < c->inductions.count; i++) {
    const induction *of = &c->inductions.at[i];
    es_scalar type = of->var->type.scalar;
    if (type == ES_POINTER || (es_can_overflow(type) && !of->first.may_wrap && !is_needed_for_all))
      continue;
    es_range range = es_range_of_type(type);
    es_wide limit = ((es_wide)1 << (es_bytes_of(type) == 8 ? 62 : 31)) + (1 << 24);
    all = es_and(cx, all,
                 es_within(cx, value_after(c, of, rounds), es_wide_max(range.lo, -limit),
                           es_wide_min(range.hi, limit)));
  }
  return all;
}

/* The first value of `symbol` at which the test fails, or NULL. */
static es_expr stop_of(es_schedule *s, es_expr test, es_expr symbol) {
  es_ctx *cx = s->cx;
  es_expr stop = NULL;
  es_exprs parts = es_operands_of(&test, ES_TERM_AND);
  for (size_t i = 0; i < parts.count; i++) {
    es_expr gain =
        parts.at[i]->kind == ES_TERM_GE ? es_gain_of(s, parts.at[i]->args[0], symbol) : NULL;
    if (!gain || !es_is_const(gain) || es_int_sign(gain->constant) >= 0) return NULL;
    es_expr margin = es_replace(cx, parts.at[i]->args[0], symbol, es_const(cx, 0));
    es_expr own = es_plus(cx, es_div(cx, margin, es_neg(cx, gain)), 1);
    stop = stop ? es_min(cx, stop, own) : own;
  }
  return stop;
}

/* By induction: while the counters fit, the test is the term; and that keeps them in range. */
static void bound_by_test(counted *c) {
  es_lifter *l = c->l;
  es_schedule *s = l->s;
  es_expr rounds = es_sub(l->cx, c->head.symbol, c->head.start);
  const es_path *outside = l->at, *started = es_knowing(s, outside, es_ge0(l->cx, rounds));
  size_t fits = l->fit_count;
  l->at = es_knowing(s, started, counters_fit(c, rounds, true));
  const es_ir_expr *e = c->stmt->condition;
  es_expr test = es_lift_term(l, e);
  if (!test && e->kind == ES_IR_COMPARE_SELECT && es_ir_is_literal(e->operands[2], 1) &&
      es_ir_is_literal(e->operands[3], 0) && es_can_overflow(e->operands[0]->type.scalar)) {
    es_expr left = es_lift_term(l, e->operands[0]), right = es_lift_index(l, e->operands[1]);
    test = left ? es_compare(l->cx, es_as_integer(l->cx, left), e->relation, right) : NULL;
  }
  l->at = outside;
  c->head.stop = test ? stop_of(s, es_as_condition(l->cx, test), c->head.symbol) : NULL;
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

static void set_counters(counted *c, es_expr rounds) {
  for (size_t i = 0; i < c->inductions.count; i++) {
    es_meaning *meaning = &c->l->meanings[c->inductions.at[i].var->id];
    *meaning = c->inductions.at[i].first;
    meaning->term = value_after(c, &c->inductions.at[i], rounds);
    meaning->may_wrap = false;
  }
}

static void forget(es_lifter *l, es_ir_vars assigned) {
  for (size_t i = 0; i < assigned.count; i++) l->meanings[assigned.at[i]->id].term = NULL;
}

static void open_while(counted *c, es_ir_vars assigned) {
  es_lifter *l = c->l;
  find_inductions(c);
  if (es_lift_is_stuck(l)) return;
  const induction *main = c->inductions.at;
  bool counts_up = main->step == es_const(l->cx, 1) && main->var->type.scalar != ES_POINTER;
  c->head = es_loop_head(l->s, main->var->name, "",
                         counts_up ? main->first.term : es_const(l->cx, 0), NULL);
  forget(l, assigned);
  set_counters(c, es_sub(l->cx, c->head.symbol, c->head.start));
  bound_by_test(c);
}

static void open_for(counted *c, es_ir_vars assigned) {
  es_lifter *l = c->l;
  es_expr start = es_lift_index(l, c->stmt->start), stop = es_lift_index(l, c->stmt->stop);
  c->head = es_loop_head(l->s, c->stmt->var->name, "", start, stop);
  forget(l, assigned);
  l->meanings[c->stmt->var->id] = (es_meaning){c->head.symbol};
}

/* A scalar that carries nothing into or out of an iteration is declared anew in the body. */
static const es_nest *lift_body(counted *c, es_ir_vars assigned) {
  es_lifter *l = c->l;
  es_schedule *s = l->s;
  es_arrays locals = {0}, hidden = {0};
  for (size_t i = 0; i < assigned.count; i++) {
    es_meaning *meaning = &l->meanings[assigned.at[i]->id];
    bool is_private = meaning->array && assigned.at[i]->type.scalar != ES_POINTER &&
                      !meaning->array->parameter &&
                      es_first_touch_in_loop(c->stmt, assigned.at[i]) != ES_READ_FIRST &&
                      !es_is_read_after(c->stmt, assigned.at[i]);
    ES_PUSH(s->arena, hidden, is_private ? meaning->array : NULL);
    if (!is_private) continue;
    meaning->array = es_new_array(s, *meaning->array);
    ES_PUSH(s->arena, locals, meaning->array);
  }
  const es_path *outside = l->at;
  l->at = es_inside(s, outside, &c->head);
  const es_nest *body = es_lift_stmt(l, c->stmt->body, ES_IR_CONTINUE);
  l->at = outside;
  for (size_t i = 0; i < hidden.count; i++)
    if (hidden.at[i]) l->meanings[assigned.at[i]->id].array = hidden.at[i];
  return es_nest_block(s, locals, &body, 1);
}

static bool is_changed_by(const es_calc *c, void *body) {
  return c->array && (es_uses_of(body, c->array) & ES_IS_WRITTEN);
}

const es_nest *es_lift_loop(es_lifter *l, const es_ir_stmt *loop) {
  counted c = {l, loop};
  es_ir_vars assigned = es_assigned_in(l->s->arena, loop);
  size_t bindings = l->bindings.count;
  if (loop->mode != ES_SERIAL && loop->mode != ES_PARALLEL)
    es_lift_refuse(l, loop->span, "this loop is for a GPU");
  if (loop->privates.count)
    es_lift_refuse(l, loop->span, "the threads of this loop have copies of variables");
  (loop->kind == ES_IR_FOR ? open_for : open_while)(&c, assigned);
  if (es_lift_is_stuck(l)) return &es_empty_nest;
  c.head.span = loop->span;
  const es_nest *body = lift_body(&c, assigned);
  bool has_bindings = l->bindings.count > bindings;
  for (size_t i = bindings; i < l->bindings.count; i++) {
    const es_calc *bound = l->bindings.at[i]->value;
    if (es_any_part(bound, is_changed_by, (void *)body) ||
        es_calc_varies(l->s, bound, c.head.symbol))
      es_lift_refuse(l, loop->span, "the end of this loop changes as it runs");
  }
  forget(l, assigned);
  if (!has_bindings && c.inductions.count) set_counters(&c, es_trips_of(l->s, l->at, &c.head));
  return es_with_body(l->s, &c.head, body);
}
