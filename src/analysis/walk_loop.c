/* A loop is walked once, for an iteration that stands for all of them. */
#include "analysis/summary.h"
#include "ir/flow.h"
#include "ir/terms.h"

static void carry_counter(es_summary *s) {
  es_walker *w = s->w;
  es_ctx *cx = w->cx;
  const es_ir_stmt *stmt = s->loop->stmt;
  es_value start = es_walk_resolved(w, stmt->start);
  s->stop = es_walk_resolved(w, stmt->stop);
  es_range type = es_range_of_type(stmt->var->type.scalar);
  if (!es_range_is_within(start.range, type) || s->stop.range.hi > type.hi) {
    es_expr starts_inside = es_within(cx, start.term, type.lo, type.hi),
            highest = es_const_wide(cx, type.hi);
    es_walker_demand(
        w, (es_obligation){
               .claim = es_and(cx, starts_inside, es_le(cx, s->stop.term, highest)),
               .value = es_select(cx, starts_inside, es_plus(cx, highest, 1), start.term),
               .fault = {ES_FAULT_ARITHMETIC, stmt, stmt->span, .type = stmt->var->type.scalar}});
  }
  start.range = (es_range){es_wide_clamp(start.range.lo, type.lo, type.hi),
                           es_wide_clamp(start.range.hi, type.lo, type.hi)};
  start.has_wrapped = NULL;
  ES_PUSH(
      w->arena, s->carried,
      (es_carried){.var = stmt->var, .entry = {start, es_bool(cx, true)}, .step = es_const(cx, 1)});
}

static void carry(es_summary *s, es_ir_var *var) {
  es_walker *w = s->w;
  es_role role = w->relevance->of_var[var->id];
  es_carried c = {.var = var, .entry = w->slots[var->id], .region = w->slots[var->id].value.region};
  bool is_read_first = role.reach && es_first_touch_in_loop(s->loop->stmt, var) == ES_READ_FIRST;
  c.is_read_after =
      (role.reach || !es_is_true(c.entry.is_set)) && es_is_read_after(s->loop->stmt, var);
  c.is_probed = c.entry.value.term && (is_read_first || c.is_read_after) &&
                (role.reach == ES_REACHES_INDEX || !role.is_data);
  const es_ir_stmt *step = s->loop->stmt->step;
  c.is_threaded = !es_is_false(s->loop->is_parallel) && (w->kinds & ES_KIND_BIT(ES_KIND_RACE)) &&
                  !(step && es_ir_assigns(step, var));
  /* A thread's own copy may start from anything that an iteration leaves, or from the identity. */
  c.is_probed &= !es_ir_is_private(s->loop->stmt, var) || (step && es_ir_assigns(step, var));
  if (c.is_probed) {
    c.entry.value.term = es_as_integer(w->cx, c.entry.value.term);
    es_value resolved =
        es_is_unbounded(w, var) ? c.entry.value : es_resolve(w, c.entry.value, var->type.scalar);
    /* An access is checked on the offset as it is, so a pointer is better left unresolved. */
    c.may_wrap = var->type.scalar == ES_POINTER && resolved.term != c.entry.value.term;
    if (!c.may_wrap) c.entry.value = resolved;
  }
  if (c.entry.is_set) ES_PUSH(w->working, s->carried, c);
}

void es_enter_history(es_summary *s) {
  es_walker *w = s->w;
  es_walker_enter(w, s->entry);
  w->state.epoch = ++w->epochs;
  w->state.path = es_path_with_mark(w->arena, w->state.path, &s->loop->is_exact);
  es_walker_learn(w, ES_KNOWN, es_ge0(w->cx, es_iteration_number(w->cx, s->loop)));
  for (size_t i = 0; i < s->history.count; i++)
    es_walker_learn(s->w, es_exprs_contain(&s->limits, s->history.at[i]) ? ES_KNOWN : ES_SIDE,
                    s->history.at[i]);
}

void es_summary_enter(es_summary *s) {
  es_walker *w = s->w;
  es_ctx *cx = w->cx;
  es_expr number = es_iteration_number(cx, s->loop);
  es_enter_history(s);
  for (size_t i = 0; i < s->invariants.count; i++)
    es_walker_learn(w, ES_KNOWN, s->invariants.at[i]);
  for (size_t i = 0; i < s->carried.count; i++) {
    const es_carried *c = &s->carried.at[i];
    es_slot slot = {c->head, c->entry.is_set};
    es_range type = es_range_of_type(es_arithmetic_type(c->var->type.scalar));
    if (c->step && !c->may_wrap && !es_is_unbounded(w, c->var) &&
        es_walker_minds_overflow(w, c->var->type.scalar))
      es_walker_learn(w, ES_SIDE, es_within(cx, c->head.term, type.lo, type.hi));
    if (slot.value.term && c->region != c->entry.value.region)
      slot.value.region = es_region_choose(w, es_ge0(cx, es_neg(cx, number)), c->entry.value.region,
                                           c->later_region);
    if (!es_is_true(slot.is_set)) {
      es_expr is_later = es_ge0(cx, es_plus(cx, number, -1));
      slot.is_set =
          es_or(cx, slot.is_set,
                c->is_set_by_one ? is_later : es_and(cx, is_later, es_guess_condition(w)));
    }
    es_walker_set(w, c->var, slot);
  }
}

es_iteration es_summary_iterate(es_summary *s) {
  es_walker *w = s->w;
  const es_ir_stmt *stmt = s->loop->stmt;
  es_iteration iteration = {.head = w->state.path};
  w->stmt = stmt;
  es_expr goes_on = stmt->kind == ES_IR_FOR
                        ? es_lt(w->cx, w->slots[stmt->var->id].value.term, s->stop.term)
                        : es_walk_condition(w, stmt->condition);
  if (stmt->kind == ES_IR_FOR) s->counter_test = goes_on;
  es_state tested = w->state;
  es_walker_learn(w, ES_BRANCH, es_not(w->cx, goes_on));
  iteration.by_test = w->state;
  w->state = tested;
  es_walker_learn(w, ES_BRANCH, goes_on);
  iteration.tested = w->state.path;

  es_jumps jumps = {0}, *outer_jumps = w->jumps;
  w->jumps = &jumps;
  es_walk_scope(w, stmt->body);
  es_walker_join(w, jumps.continues);
  es_walker_drop_locals(w, tested.changes);
  es_walk_scope(w, stmt->step);
  w->jumps = outer_jumps;
  iteration.by_break = jumps.breaks;
  return iteration;
}

static void ask_about_carried(es_summary *s, int change) {
  s->w->probe_depth += change;
  for (size_t i = 0; i < s->carried.count; i++) {
    const es_carried *c = &s->carried.at[i];
    uint32_t *askers = &s->w->probed[c->var->id];
    if (c->is_probed || c->is_set_by_one) *askers = change > 0 ? *askers + 1 : *askers - 1;
  }
}

es_iteration es_summary_probe(es_summary *s) {
  ask_about_carried(s, 1);
  es_iteration iteration = es_summary_iterate(s);
  ask_about_carried(s, -1);
  return iteration;
}

/* Whether the condition fails from some iteration on, and holds in all before. */
static bool runs_out(const es_summary *s, es_expr condition) {
  es_ctx *cx = s->w->cx;
  if (condition == s->counter_test) return true;
  if (condition->kind != ES_TERM_GE || !es_is_of_iteration(cx, s->loop, condition)) return false;
  es_expr slope = es_slope_of(cx, s->loop, condition);
  return slope && es_path_implies(&s->w->analysis->symbols, s->entry.path,
                                  es_lt(cx, slope, es_const(cx, 0)), ES_QUICK);
}

/* Decides which iterations the loop runs, and returns whether it is sure to end. */
static bool judge(es_summary *s, const es_iteration *iteration) {
  es_walker *w = s->w;
  es_loop *loop = s->loop;
  es_exprs tests = es_path_facts(w->working, iteration->tested, iteration->head, ES_BRANCH),
           conditions = {0};
  if (w->state.is_reached)
    conditions = es_path_facts(w->working, w->state.path, iteration->head, ES_BRANCH);
  else
    ES_PUSH(w->working, conditions, es_bool(w->cx, false));
  bool ends = !w->state.is_reached || s->rounds, is_captured = true, needs_history = false;
  for (size_t i = 0; i < conditions.count; i++) {
    bool is_bounded = runs_out(s, conditions.at[i]);
    ends |= is_bounded;
    if (is_bounded && es_exprs_contain(&tests, conditions.at[i])) continue;
    needs_history = true;
    is_captured &= es_exprs_contain(&s->captured, conditions.at[i]);
  }
  is_captured |= s->is_captured;
  loop->is_exact =
      is_captured && (!w->state.is_reached || es_path_is_exact(w->state.path, iteration->head));
  if (is_captured) loop->is_started = es_ge0(w->cx, es_iteration_number(w->cx, loop));
  if (is_captured && needs_history)
    loop->is_started = es_and(w->cx, loop->is_started, es_all(w->cx, s->history));
  return ends;
}

/* The symbol's value when the loop ends, or NULL if it takes more than one test to say. */
static es_expr final_symbol(es_summary *s, const es_iteration *iteration) {
  es_walker *w = s->w;
  es_ctx *cx = w->cx;
  const es_loop *loop = s->loop;
  if (s->rounds) return es_add_scaled(cx, loop->first, ES_SMALL(loop->direction), s->rounds);
  es_exprs tests = es_path_facts(w->working, iteration->tested, iteration->head, ES_BRANCH);
  if (!iteration->by_test.is_reached || iteration->by_break.is_reached || tests.count != 1 ||
      !runs_out(s, tests.at[0]))
    return NULL;
  es_expr margin = es_replace(cx, tests.at[0]->args[0], loop->symbol, loop->first);
  es_expr count =
      es_plus(cx, es_div(cx, margin, es_neg(cx, es_slope_of(cx, loop, tests.at[0]))), 1);
  if (!es_path_implies(&w->analysis->symbols, s->entry.path, es_ge0(cx, count), ES_QUICK))
    count = es_max(cx, count, es_const(cx, 0));
  return es_add_scaled(cx, loop->first, ES_SMALL(loop->direction), count);
}

static es_slot at_end(es_summary *s, es_slot slot, es_expr final) {
  es_expr *terms[] = {&slot.value.term, &slot.value.has_wrapped, &slot.is_set};
  for (size_t i = 0; i < ES_COUNT(terms); i++)
    if (*terms[i]) *terms[i] = es_replace(s->w->cx, *terms[i], s->loop->symbol, final);
  slot.value.region = es_region_replace(s->w, slot.value.region, s->loop->symbol, final);
  return slot;
}

/* Goes on after the loop with no fact about it. With `final`, the scalars get their last values. */
static void step_over(es_summary *s, es_expr final, bool is_exact) {
  es_walker *w = s->w;
  es_ctx *cx = w->cx;
  es_slot *slots = ES_NEW(w->working, es_slot, s->carried.count);
  for (size_t i = 0; slots && i < s->carried.count; i++) {
    const es_carried *c = &s->carried.at[i];
    slots[i].is_set = c->entry.is_set;
    if (final && c->is_read_after) slots[i] = at_end(s, w->slots[c->var->id], final);
  }
  es_walker_enter(w, s->entry);
  w->state.epoch = ++w->epochs;
  if (!is_exact) w->state.path = es_path_made_inexact(w->arena, w->state.path);
  for (size_t i = 0; final && i < s->invariants.count; i++)
    es_walker_learn(w, ES_KNOWN, es_replace(cx, s->invariants.at[i], s->loop->symbol, final));
  for (size_t i = 0; slots && i < s->carried.count; i++) {
    es_value value = slots[i].value;
    if (value.term && s->carried.at[i].step && !s->carried.at[i].may_wrap &&
        es_range_has_lo(value.range) && es_range_has_hi(value.range))
      es_walker_learn(w, ES_SIDE,
                      es_within(cx, es_as_integer(cx, value.term), value.range.lo, value.range.hi));
    es_walker_set(w, s->carried.at[i].var, slots[i]);
  }
}

/* Whether what the last iteration has learnt says nothing of the scalars that are read later. */
static bool leaves_only_closed_forms(const es_summary *s) {
  for (size_t i = 0; i < s->carried.count; i++) {
    const es_carried *c = &s->carried.at[i];
    es_slot slot = s->w->slots[c->var->id];
    if (c->is_read_after && slot.value.term && slot.value.term != c->head.term &&
        !es_is_of_iteration(s->w->cx, s->loop, slot.value.term))
      return false;
    if (c->is_read_after && slot.value.region != c->entry.value.region) return false;
  }
  return true;
}

static void leave(es_summary *s, const es_iteration *iteration) {
  es_walker *w = s->w;
  const es_ir_stmt *stmt = s->loop->stmt;
  bool ends = judge(s, iteration), is_read = false;
  bool may_stop = es_ir_has(stmt, ES_IR_RETURN) || es_ir_has(stmt, ES_IR_UNSUPPORTED) ||
                  es_ir_has(stmt, ES_IR_HALT);
  if (es_has_released(w->state, s->entry.changes, s->loop))
    es_walker_doubt(w, stmt->span, "a loop that frees older memory and goes on is not supported",
                    NULL);
  for (size_t i = 0; i < s->carried.count; i++) is_read |= s->carried.at[i].is_read_after;
  es_expr final = is_read ? final_symbol(s, iteration) : NULL;
  es_walker_enter(w, iteration->by_test);
  es_walker_join(w, iteration->by_break);
  if (!w->state.is_reached) return;
  bool keeps_facts =
      es_has_released(w->state, s->entry.changes, s->loop) ||
      (is_read && (!final || (iteration->by_break.is_reached && !leaves_only_closed_forms(s))));
  if (!keeps_facts) {
    step_over(s, final,
              ends && !may_stop &&
                  es_path_is_exact(final && iteration->by_break.is_reached ? w->state.path
                                                                           : iteration->tested,
                                   iteration->head));
    return;
  }
  /* The symbol lives on, as that of the iteration in which the loop was left. */
  es_walker_drop_locals(w, s->entry.changes);
  w->state.path = es_path_settle(w->arena, w->state.path, s->entry.path);
  if (!final) return;
  es_walker_learn(w, ES_KNOWN, es_eq(w->cx, s->loop->symbol, final));
  for (size_t i = 0; i < s->carried.count; i++)
    es_walker_set(w, s->carried.at[i].var, at_end(s, w->slots[s->carried.at[i].var->id], final));
}

static bool is_asked_about(const es_walker *w, es_ir_vars assigned) {
  for (size_t i = 0; i < assigned.count; i++)
    if (w->probed[assigned.at[i]->id]) return true;
  return false;
}

/* A probe need not look inside a loop that changes nothing it asks about. */
static void skip(es_walker *w, es_ir_vars assigned) {
  w->state.epoch = ++w->epochs;
  for (size_t i = 0; i < assigned.count; i++)
    es_walker_set(w, assigned.at[i], (es_slot){.is_set = es_bool(w->cx, true)});
}

static es_iteration walk_for_real(es_summary *s) {
  es_walker *w = s->w;
  es_loop *loop = s->loop;
  bool lists_scalars = w->lists_scalars;
  es_summary_enter(s);
  loop->entry = s->entry.path;
  loop->head = w->state.path;
  if (loop->counter) loop->counter_value = w->slots[loop->counter->id].value.term;
  for (size_t i = 0; i < s->carried.count; i++)
    if (s->carried.at[i].step) ES_PUSH(w->arena, loop->inductions, s->carried.at[i].var);
  for (size_t i = 0; i < s->carried.count; i++)
    w->has_wrapping_counter |=
        s->carried.at[i].may_wrap && s->carried.at[i].var->type.scalar == ES_UINT64;
  if (!w->probe_depth) ES_PUSH(w->arena, w->analysis->loops, loop);
  loop->locks = w->locks;
  w->lists_scalars |= !es_is_false(loop->is_parallel);
  loop->first_access = w->analysis->accesses.count;
  es_iteration iteration = es_failed(w->cx) ? (es_iteration){0} : es_summary_iterate(s);
  loop->end_access = w->analysis->accesses.count;
  w->lists_scalars = lists_scalars;
  return iteration;
}

void es_walk_loop(es_walker *w, const es_ir_stmt *stmt) {
  es_ir_vars assigned = es_assigned_in(w->working, stmt);
  for (size_t i = 0; i < stmt->privates.count; i++)
    if (!stmt->privates.at[i]->is_buffer && !es_ir_assigns(stmt, stmt->privates.at[i]))
      ES_PUSH(w->working, assigned, stmt->privates.at[i]);
  if (w->probe_depth && (!is_asked_about(w, assigned) || es_out_of_time(w->cx))) {
    skip(w, assigned);
    return;
  }
  es_summary s = {.w = w, .loop = ES_NEW(w->arena, es_loop, 1)};
  if (!s.loop) return;
  *s.loop = (es_loop){w->loop, stmt, es_loop_depth(w->loop) + 1,
                      .counter = es_loop_counter(w->working, stmt)};
  if (stmt->kind == ES_IR_FOR) {
    carry_counter(&s);
    w->homes[stmt->var->id] = s.loop;
  }
  es_expr may_thread = stmt->when ? es_walk_condition(w, stmt->when) : es_bool(w->cx, true);
  s.loop->is_parallel = stmt->mode == ES_SERIAL ? es_bool(w->cx, false) : may_thread;
  for (size_t i = 0; i < assigned.count && !es_failed(w->cx); i++) carry(&s, assigned.at[i]);
  if (!w->state.is_reached || es_failed(w->cx)) return;
  s.entry = w->state;
  s.loop->first_id = es_next_term_id(w->cx);

  w->loop = s.loop;
  es_find_inductions(&s);
  if (es_unroll(&s)) return;
  es_find_invariants(&s);
  es_iteration iteration = walk_for_real(&s);
  w->loop = s.loop->outer;
  if (!es_failed(w->cx)) leave(&s, &iteration);
}
