/* Innermost loops as vectors. */
#include <string.h>

#include "planner/planner.h"

/* A sum that costs less than this waits for its additions, unless it has four vectors. */
enum { CHEAP_SUM = 16, DEAR_BODY = 20 };

static bool is_scalar_call(const es_calc *c, void *schedule) {
  static const char *const always[] = {"abs", "sqrt", "floor", "ceil", "trunc", "rint", "fma"};
  static const char *const if_fast[] = {"exp", "log", "tanh", "erf"};
  const es_schedule *s = schedule;
  bool is_call = es_is_operation(c, ES_IR_INTRINSIC);
  for (size_t i = 0; is_call && i < ES_COUNT(always); i++)
    is_call = strcmp(c->name, always[i]) != 0;
  for (size_t i = 0; is_call && s->options.fast_math && i < ES_COUNT(if_fast); i++)
    is_call = strcmp(c->name, if_fast[i]) != 0;
  return is_call;
}

bool es_calls_library(es_schedule *s, const es_nest *n) {
  es_touches hot = es_hottest_touches(s, n);
  for (size_t i = 0; i < hot.count; i++)
    if (es_any_calc(hot.at[i].statement, is_scalar_call, s)) return true;
  return false;
}

typedef struct {
  es_schedule *s;
  es_expr counter;
} lane_test;

static bool is_linear(const lane_test *t, es_expr term) {
  es_expr gain = es_gain_of(
      t->s, term->kind == ES_TERM_GE ? term->args[0] : es_as_integer(t->s->cx, term), t->counter);
  if (term->kind != ES_TERM_AND)
    return gain && (term->kind != ES_TERM_GE || es_is_zero(gain) || es_is_const(gain));
  for (size_t i = 0; i < term->arg_count; i++)
    if (!is_linear(t, term->args[i])) return false;
  return true;
}

/* Such a term would be computed lane by lane. */
static bool is_irregular(const es_calc *c, void *test) {
  return c->term && !is_linear(test, c->term);
}

/* The C compiler makes a memcpy or a memset of it. */
static bool is_plain_copy(es_schedule *s, const es_path *at, const es_nest *loop) {
  const es_nest *store = es_sole_part(loop->body);
  if (!store || store->kind != ES_NEST_STORE ||
      (loop->mode == ES_ON_THREADS && store->target->array->parameter) ||
      es_is_const(es_room_for(s, at, loop)))
    return false;
  return es_motion_of(s, store->target, loop) == ES_IS_CONTIGUOUS &&
         (store->value->array
              ? es_motion_of(s, store->value, loop) == ES_IS_CONTIGUOUS
              : es_calcs_are_equal(store->value, es_calc_number(s, store->value->type, 0)));
}

static const es_nest *vectorised(es_planner *p, const es_path *at, const es_nest *loop,
                                 bool *is_sum) {
  es_schedule *s = p->s;
  es_touches touches = es_touches_of(s, loop);
  size_t strided = es_count_strided(s, touches, loop);
  size_t cost = es_cost_of_nest(loop);
  int32_t lanes = es_lanes_for(s, loop->body);
  if (strided && (cost < DEAR_BODY * strided || !s->options.fast_math))
    return es_refuse(s, "its elements are not contiguous");
  if (es_any_calc(loop->body, is_irregular, &(lane_test){s, loop->symbol}))
    return es_refuse(s, "a test or a value is no linear function of it");
  *is_sum = false;
  for (size_t i = 0; i < touches.count; i++)
    *is_sum |=
        touches.at[i].is_write && !touches.at[i].is_private && !touches.at[i].element->array->rank;
  if (*is_sum) return es_vectorised_sum(s, at, loop, lanes, cost < CHEAP_SUM ? 4 : 2);
  return es_vectorised(s, at, loop, lanes);
}

bool es_may_be_vectorised(es_planner *p, const es_path *at, const es_nest *loop) {
  bool is_sum = false;
  return vectorised(p, at, loop, &is_sum) != NULL;
}

/* An element that a loop which may be empty updates is held only where it is not. */
static const es_nest *with_sums_held(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_expr runs = es_decided(s, at, es_lt(s->cx, loop->start, loop->stop));
  const es_path *inside = es_knowing(s, at, runs);
  const es_nest *alone = ES_SEQUENCE(s, loop), *held = es_hold_accumulators(p, inside, alone);
  if (held == alone) return NULL;
  p->is_team_closed = true;
  return es_nest_if(s, runs, es_plan_nest(p, inside, es_tidied(s, held)), NULL);
}

const es_nest *es_plan_innermost(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  const es_nest *n =
      es_is_loop(loop) && !is_plain_copy(s, at, loop) ? with_sums_held(p, at, loop) : loop;
  if (!n) n = es_plan_division(p, at, loop);
  if (n) return n;
  es_peeled peeled =
      p->is_modest || loop->is_tile ? (es_peeled){0} : es_peeled_borders(s, at, loop);
  bool is_peeled = es_is_loop(peeled.inside) && !es_is_const(es_room_for(s, at, loop)),
       is_sum = false;
  n = is_peeled ? peeled.inside : loop;
  if (!p->is_fetched) n = es_with_streams_fetched(p, at, n);
  n = vectorised(p, at, n, &is_sum);
  if (n) es_wants_length(p, loop);
  if (is_peeled) es_note_step(p, loop, "peel the borders of `%s`", loop->stem);
  if (n)
    es_note_step(p, loop, "vectorise `%s`%s", loop->stem,
                 is_sum ? ", with a sum for each lane" : "");
  else
    es_note_refusal(p, loop, "vectorise");
  if (is_peeled) return ES_SEQUENCE(s, peeled.before, n ? n : peeled.inside, peeled.after);
  return n ? n : loop;
}

typedef struct {
  int32_t lanes;
  bool is_refused;
} finishing;

static const es_nest *finish(es_editor *editor, const es_nest *old, const es_nest *n) {
  finishing *f = editor->data;
  if (!n->is_tile) return n;
  n = es_in_mode(editor->s, n, ES_UNROLLED);
  const es_nest *vectors =
      es_nest_depth(old) == 1 ? es_vectorised(editor->s, editor->at, n, f->lanes) : n;
  f->is_refused |= !vectors && !es_any_calc(n, es_may_trap, NULL);
  return vectors ? vectors : n;
}

const es_nest *es_finish_tiles(es_planner *p, const es_path *at, const es_nest *n, int32_t lanes) {
  finishing f = {lanes};
  n = es_edit(&(es_editor){p->s, .nest = finish, .data = &f, .at = at, .follows_facts = true}, n);
  return f.is_refused ? NULL : n;
}
