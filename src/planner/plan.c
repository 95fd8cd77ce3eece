/* The order in which the strategies are tried, from the outermost loop inwards. */
#include "planner/plan.h"

#include "analysis/coverage.h"
#include "analysis/digits.h"
#include "planner/planner.h"

enum { WORK_OF_A_ROUND = 1 << 15 }; /* The stores that pay for threads that are awake. */
enum { MAX_TEAM = 2, SHORTEST_ROW = 8, MAX_SHORT_LOOP = 7, MAX_WRITTEN_OUT_COST = 400 };

const es_nest *es_plan_threads(es_planner *p, const es_path *at, const es_nest *loop, double work) {
  es_schedule *s = p->s;
  if (p->is_team_closed || p->is_in_tail || !es_is_loop(loop)) return loop;
  const es_calc *all = p->team_size ? NULL : es_work_of(s, at, loop);
  if (all && all->kind == ES_CALC_LITERAL && all->real < work) return loop;
  const es_nest *threaded = es_threaded(
      s, at, loop,
      all && all->kind != ES_CALC_LITERAL ? es_calc_less(s, es_calc_number(s, ES_DOUBLE, work), all)
                                          : NULL);
  if (!threaded) {
    if (!p->team_size) es_note_refusal(p, loop, "parallelise");
    return loop;
  }
  es_note_step(p, loop, "parallelise `%s`%s", loop->stem,
               all ? ", where there is enough work" : " too");
  p->team_size++;
  return threaded;
}

const es_nest *es_hold_accumulators(es_planner *p, const es_path *at, const es_nest *block) {
  es_touches touches = es_touches_of(p->s, block);
  for (size_t i = 0; i < touches.count; i++) {
    const es_touch *t = &touches.at[i];
    const es_array *array = t->element->array;
    if (!t->is_write || t->is_private || !array->rank || !t->trail ||
        es_mover_of(p->s, t->trail, t->element))
      continue;
    const es_nest *held = es_promoted(p->s, at, block, t->element);
    if (!held) continue;
    es_note_step(p, t->statement, "hold the element of `%s` in a register", array->name);
    return es_hold_accumulators(p, at, held);
  }
  return block;
}

static const es_nest *write_out_if_short(es_editor *editor, const es_nest *old, const es_nest *n) {
  es_planner *p = editor->data;
  int64_t length = es_is_loop(n) && !n->is_tile ? es_constant_length(p->s, n) : -1;
  if (length < 0 || length > MAX_SHORT_LOOP || es_nest_depth(n) > 1 ||
      (size_t)length * es_cost_of_nest(n) > MAX_WRITTEN_OUT_COST)
    return n;
  es_note_step(p, old, "unroll `%s`", n->stem);
  const es_nest *copies = es_written_out(p->s, n);
  return copies ? copies : n;
}

static bool is_uneven(es_schedule *s, const es_nest *n, es_expr counter) {
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    if (is_uneven(s, es_nest_child(n, i), counter)) return true;
  return es_is_loop(n) && es_bounds_vary(s, n, counter) && !es_is_const(es_room_for(s, NULL, n));
}

static const es_nest *plan_inside(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  const es_nest *inner = es_loop_inside(loop);
  p->is_team_closed |=
      p->team_size && (p->team_size >= MAX_TEAM || !inner || es_nest_depth(inner) < 2 ||
                       loop->mode != ES_ON_THREADS || es_bounds_vary(s, inner, loop->symbol));
  p->depth++;
  const es_nest *body = es_with_next_row_fetched(p, loop);
  p->row = loop->symbol;
  p->is_fetched = body != loop->body;
  return es_with_body(s, loop, es_plan_nest(p, es_inside(s, at, loop), body));
}

static const es_nest *plan_borders(es_planner *p, const es_path *at, const es_nest *loop) {
  es_peeled peeled = es_nest_depth(loop) == 2 && !loop->is_tile && p->peeled != loop->symbol
                         ? es_peeled_borders(p->s, at, loop)
                         : (es_peeled){0};
  if (!es_is_loop(peeled.inside) || es_is_const(es_room_for(p->s, at, loop))) return NULL;
  es_note_step(p, loop, "peel the borders of `%s`", loop->stem);
  p->peeled = loop->symbol;
  es_close_team(p);
  const es_nest *inside = es_plan_nest(p, at, peeled.inside);
  p->is_in_tail = true;
  const es_nest *before = es_plan_nest(p, at, peeled.before);
  return ES_SEQUENCE(p->s, before, inside, es_plan_nest(p, at, peeled.after));
}

static const es_nest *plan_loop(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  const es_nest *n = NULL;
  bool takes_all_steps = !p->is_modest && !p->is_in_tail;
  if (es_nest_depth(loop) > 1 && takes_all_steps) {
    n = es_plan_contraction(p, at, loop);
    if (!n) n = es_plan_nests_apart(p, at, loop);
    if (!n) n = es_plan_sweeps(p, at, loop);
    if (n) return n;
  }
  loop = es_with_body(
      s, loop,
      es_tidied(s, es_edit(&(es_editor){s, .nest = write_out_if_short, .data = p}, loop->body)));
  if (!es_is_loop(loop)) return loop;
  double work = p->depth ? WORK_OF_A_ROUND : ES_WORK_TO_WAKE;
  if (es_nest_depth(loop) == 1)
    return es_plan_innermost(p, at, p->depth ? loop : es_plan_threads(p, at, loop, work));
  if (takes_all_steps) n = plan_borders(p, at, loop);
  if (!n && takes_all_steps) n = es_plan_layout(p, at, loop);
  if (n) return n;
  es_nest shape = *loop;
  shape.body = es_tidied(s, es_hold_accumulators(p, es_inside(s, at, loop), loop->body));
  shape.is_uneven = is_uneven(s, loop->body, loop->symbol);
  loop = es_plan_threads(p, at, es_new_nest(s, shape), work);
  if (!es_is_loop(loop)) return loop;
  if (takes_all_steps) n = es_plan_outer_lanes(p, at, loop);
  if (!n && takes_all_steps) n = es_plan_jam(p, at, loop);
  return n ? n : plan_inside(p, at, loop);
}

void es_wants_length(es_planner *p, const es_nest *loop) {
  es_schedule *s = p->s;
  es_expr length = es_length_of(s, loop);
  if (!p->longest || !p->depth || es_is_counted(&s->symbols, length) || es_is_const(length) ||
      length->divides_by_variable)
    return;
  *p->longest = *p->longest ? es_max(s->cx, *p->longest, length) : length;
}

/* Rows of a few elements, such as points in space, run as they were written. */
static const es_nest *plan_outermost(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_expr longest = NULL;
  p->longest = &longest;
  es_target target = s->options.target;
  /* The widest vectors slow the clock, also for the calls that take most of the time. */
  if (target == ES_TARGET_AVX512 && es_calls_library(s, loop)) s->options.target = ES_TARGET_AVX2;
  const es_nest *n = plan_loop(p, at, loop);
  s->options.target = target;
  p->longest = NULL;
  if (!longest || es_has_reuse(s, loop)) return n;
  return es_nest_if(s, es_decided(s, at, es_lt(s->cx, longest, es_const(s->cx, SHORTEST_ROW))),
                    es_without_modes(s, es_fresh_copy(s, loop)), n);
}

const es_nest *es_plan_nest(es_planner *p, const es_path *at, const es_nest *n) {
  es_schedule *s = p->s;
  if (es_failed(s->cx) || es_out_of_time(s->cx) || n->kind == ES_NEST_STORE ||
      n->mode == ES_IN_LANES)
    return n;
  if (es_is_loop(n)) {
    es_planner outside = *p;
    n = (p->depth || p->longest ? plan_loop : plan_outermost)(p, at, n);
    es_planner_return(p, outside);
    return n;
  }
  es_nest shape = *n;
  shape.parts = (es_nests){0};
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    es_put_child(s, &shape, i, es_plan_nest(p, es_in_child(s, at, n, i), es_nest_child(n, i)));
  return es_new_nest(s, shape);
}

static bool is_of_one_size(es_schedule *s, es_expr term) {
  es_expr only = es_only_variable(s->cx, term);
  return only && es_symbol_of(&s->symbols, only)->kind == ES_PARAMETER &&
         es_is_const(es_sub(s->cx, term, only));
}

/* Where one of the deepest loops is empty there is little to gain, and the original loops run. */
static void guard_against_empty_loops(es_schedule *s) {
  es_touches hot = es_hottest_touches(s, s->body);
  for (size_t i = 0; i < hot.count; i++) {
    es_exprs wanted = {0};
    for (const es_trail *t = hot.at[i].trail; t; t = t->outer) {
      if (!es_loop_of(t))
        wanted.count = t->nest && t->nest->kind == ES_NEST_IF && !t->outer ? 0 : wanted.count;
      else if (is_of_one_size(s, es_length_of(s, t->nest)))
        ES_PUSH(s->arena, wanted, es_lt(s->cx, t->nest->start, t->nest->stop));
    }
    for (size_t j = 0; j < wanted.count; j++) {
      if (es_is_proved(s, s->facts, wanted.at[j]) ||
          es_is_proved(s, s->facts, es_not(s->cx, wanted.at[j])))
        continue;
      ES_PUSH(s->arena, s->guards, wanted.at[j]);
      s->facts = es_knowing(s, s->facts, wanted.at[j]);
    }
  }
}

/* The checker cannot piece together what many tiles have written of the kernel's own arrays. */
static const es_nest *clear_if_tiled(es_editor *editor, const es_nest *unused, const es_nest *n) {
  (void)unused;
  es_schedule *s = editor->s;
  es_touches touches = n->locals.count ? es_touches_of(s, n) : (es_touches){0};
  const es_nest *all = n;
  for (size_t i = 0; i < n->locals.count; i++) {
    const es_array *local = n->locals.at[i];
    size_t stores = 0;
    for (size_t j = 0; j < touches.count; j++)
      stores +=
          touches.at[j].is_write && touches.at[j].trail && touches.at[j].element->array == local;
    if (local->rank && stores > ES_FEW_STORES && es_declares(editor->data, local))
      all = ES_SEQUENCE(s, es_cleared(s, local, local->extents[0]), all);
  }
  return all;
}

es_plan es_plan_schedule(es_schedule *s, es_ambition ambition) {
  es_planner p = {s, .is_team_closed = ambition == ES_SIMPLE_STEPS_IN_TURN,
                  .is_modest = ambition >= ES_SIMPLE_STEPS,
                  .has_versions = ambition == ES_ALL_STEPS};
  guard_against_empty_loops(s);
  const es_nest *body = p.is_modest ? s->body : es_plan_producers(&p, s->body);
  s->body = ES_SEQUENCE(s, es_edit(&(es_editor){s, .nest = clear_if_tiled, .data = (void *)body},
                                   es_plan_nest(&p, s->facts, body)));
  const char **lines = ES_NEW(&s->cx->keep, const char *, p.notes.count);
  es_plan plan = {{lines, lines ? p.notes.count : 0}};
  for (size_t i = 0; i < plan.explanation.count; i++) {
    lines[i] = p.notes.at[i].text;
    plan.step_count += p.notes.at[i].is_step;
  }
  return plan;
}
