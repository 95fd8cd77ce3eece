/* Changing the order of loops that lie directly inside each other. */
#include "schedule/steps.h"

es_band es_band_from(const es_nest *outer, size_t most) {
  es_band band = {0};
  for (; es_is_loop(outer) && band.count < most && band.count < ES_MAX_BAND;
       outer = es_loop_inside(outer))
    band.loops[band.count++] = outer;
  return band;
}

size_t es_band_position(const es_band *band, const es_nest *loop) {
  size_t at = 0;
  while (at < band->count && band->loops[at] != loop) at++;
  return at;
}

bool es_is_box_in(es_schedule *s, const es_band *band, const es_nest *loop) {
  for (size_t i = 0; i < band->count; i++)
    if (es_bounds_vary(s, loop, band->loops[i]->symbol)) return false;
  return true;
}

/* That the first instance runs before the second in that order of loops, or else after. */
static es_expr comes(es_instances *pair, const es_band *order, bool first_leads) {
  es_ctx *cx = pair->s->cx;
  es_expr leads = es_bool(cx, false);
  for (size_t i = order->count; i-- > 0;) {
    es_expr own = order->loops[i]->symbol, other = es_in_second(pair, own);
    leads = es_or(cx, first_leads ? es_lt(cx, own, other) : es_lt(cx, other, own),
                  es_and(cx, es_eq(cx, own, other), leads));
  }
  return leads;
}

static es_expr is_turned_round(es_instances *pair, const void *data) {
  const es_band *orders = data;
  return es_and(pair->s->cx, comes(pair, &orders[0], true), comes(pair, &orders[1], false));
}

/* Widens a bound over the loops that the new order puts inside position `at`. */
static es_expr widened(es_schedule *s, const es_path *facts, const es_band *orders, size_t at,
                       es_expr bound, bool is_stop) {
  for (size_t i = orders[0].count; bound && i-- > 0;)
    if (es_band_position(&orders[1], orders[0].loops[i]) > at)
      bound = es_swept(s, facts, bound, orders[0].loops[i], is_stop);
  return bound;
}

/* Makes bounds of the conditions on its counter, or else a guard. The others stay in the list. */
static const es_nest *close_loop(es_schedule *s, es_nest head, es_exprs *conditions,
                                 const es_nest *body) {
  es_ctx *cx = s->cx;
  es_expr guard = es_bool(cx, true);
  size_t kept = 0;
  for (size_t i = 0; i < conditions->count; i++) {
    es_expr condition = conditions->at[i];
    if (!es_contains(cx, condition, head.symbol)) {
      conditions->at[kept++] = condition;
      continue;
    }
    es_crossing bound = condition->kind == ES_TERM_GE
                            ? es_crossing_of(s, condition->args[0], head.symbol)
                            : (es_crossing){0};
    if (!bound.at)
      guard = es_and(cx, guard, condition);
    else if (bound.rises)
      head.start = es_max(cx, head.start, bound.at);
    else
      head.stop = es_min(cx, head.stop, bound.at);
  }
  conditions->count = kept;
  return es_with_body(s, &head, es_nest_if(s, guard, body, NULL));
}

const es_nest *es_reordered(es_schedule *s, const es_path *at, const es_nest *outer,
                            const es_band *order) {
  if (!outer) return NULL;
  es_band orders[2] = {es_band_from(outer, order->count), *order};
  es_nest heads[ES_MAX_BAND];
  es_exprs conditions = {0};
  bool is_moved = false;
  for (size_t i = 0; i < order->count; i++) {
    const es_nest *loop = order->loops[i];
    is_moved |= loop != orders[0].loops[i];
    heads[i] = *loop;
    for (size_t j = i + 1; j < order->count; j++)
      es_drop_hints_on(s, &heads[i], order->loops[j]->symbol);
    heads[i].start = widened(s, at, orders, i, loop->start, false);
    heads[i].stop = widened(s, at, orders, i, loop->stop, true);
    if (!heads[i].start || !heads[i].stop)
      return es_refuse(s, "the bounds of `%s` do not move one way with the loops around it",
                       loop->name);
    if (heads[i].start != loop->start || heads[i].stop != loop->stop)
      es_add_conjuncts(s->arena, &conditions, es_fact_of_child(s, loop, 0));
  }
  if (!is_moved) return outer;
  es_touches touches = es_touches_of(s, outer);
  if (!es_keeps_dependences(s, at, touches, touches, is_turned_round, orders)) return NULL;
  const es_nest *n = orders[0].loops[order->count - 1]->body;
  for (size_t i = order->count; i-- > 0;) n = close_loop(s, heads[i], &conditions, n);
  return es_nest_if(s, es_all(s->cx, conditions), n, NULL);
}

const es_nest *es_interchanged(es_schedule *s, const es_path *at, const es_nest *outer) {
  const es_nest *inner = es_loop_inside(outer);
  if (!inner) return outer ? es_refuse(s, "there is no loop directly inside") : NULL;
  const es_nest *n = es_reordered(s, at, outer, &(es_band){{inner, outer}, 2});
  return n && es_sole_part(n) ? es_sole_part(n) : n;
}

es_strips es_strips_inside(es_schedule *s, const es_path *at, const es_nest *outer, int64_t width,
                           es_strip_kind kind) {
  es_strips strips = es_strips_of(s, at, outer, width, kind);
  strips.strip = es_interchanged(s, es_inside(s, at, &strips.outer), strips.strip);
  return strips;
}
