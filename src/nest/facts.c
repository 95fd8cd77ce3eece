/* What is known at a place in a nest, and how terms change along its loops. */
#include "analysis/digits.h"
#include "nest/nest.h"

/* If `sum` has a minimum or maximum with a coefficient of 1 or -1: that, and else NULL. */
static const es_part *extreme_in(es_expr sum, es_term_kind rising, es_term_kind falling) {
  for (size_t i = 0; i < sum->part_count; i++) {
    const es_part *part = &sum->parts[i];
    if ((part->monomial->kind == rising && es_int_is(part->coefficient, 1)) ||
        (part->monomial->kind == falling && es_int_is(part->coefficient, -1)))
      return part;
  }
  return NULL;
}

/* a < min(b, c) as two comparisons, which spares the prover its cases. */
static es_expr is_below(es_ctx *cx, es_expr a, es_expr b) {
  es_expr margin = es_sub(cx, b, a), all = es_bool(cx, true);
  const es_part *part = extreme_in(margin, ES_TERM_MIN, ES_TERM_MAX);
  if (!part) return es_lt(cx, a, b);
  es_expr rest = es_add_scaled(cx, margin, es_int_neg(part->coefficient), part->monomial);
  for (size_t i = 0; i < part->monomial->arg_count; i++)
    all = es_and(cx, all,
                 is_below(cx, es_const(cx, 0),
                          es_add_scaled(cx, rest, part->coefficient, part->monomial->args[i])));
  return all;
}

es_expr es_fact_of_child(es_schedule *s, const es_nest *n, size_t child) {
  es_ctx *cx = s->cx;
  if (es_is_loop(n))
    return es_and(cx, is_below(cx, es_plus(cx, n->start, -1), n->symbol),
                  is_below(cx, n->symbol, n->stop));
  if (n->kind != ES_NEST_IF) return es_bool(cx, true);
  es_expr test = es_test_of(n);
  return test && child ? es_not(cx, test) : test;
}

const es_path *es_knowing(es_schedule *s, const es_path *at, es_expr fact) {
  return fact && !es_failed(s->cx) ? es_path_with(s->arena, at, ES_KNOWN, fact) : at;
}

bool es_is_proved(es_schedule *s, const es_path *at, es_expr claim) {
  if (es_failed(s->cx)) return false;
  for (size_t i = 0; claim->kind == ES_TERM_AND && i < claim->arg_count; i++)
    if (!es_is_proved(s, at, claim->args[i])) return false;
  return claim->kind == ES_TERM_AND || es_path_implies(&s->symbols, at, claim, ES_QUICK);
}

typedef struct {
  es_schedule *s;
  const es_path *at;
} deciding;

static es_expr decide(es_rewriter *rewriter, es_expr old, es_expr e) {
  (void)old;
  const deciding *d = rewriter->data;
  es_ctx *cx = rewriter->cx;
  if (es_is_comparison(e))
    return es_is_proved(d->s, d->at, e)               ? es_bool(cx, true)
           : es_is_proved(d->s, d->at, es_not(cx, e)) ? es_bool(cx, false)
                                                      : e;
  if (e->kind != ES_TERM_MIN && e->kind != ES_TERM_MAX) return e;
  es_expr (*join)(es_ctx *, es_expr, es_expr) = e->kind == ES_TERM_MIN ? es_min : es_max;
  es_expr best = e->args[0];
  for (size_t i = 1; i < e->arg_count; i++) {
    es_expr lead = es_sub(cx, best, e->args[i]);
    if (e->kind == ES_TERM_MIN) lead = es_neg(cx, lead);
    if (es_is_proved(d->s, d->at, es_ge0(cx, lead))) continue;
    bool is_beaten = es_is_proved(d->s, d->at, es_ge0(cx, es_neg(cx, lead)));
    best = is_beaten ? e->args[i] : join(cx, best, e->args[i]);
  }
  return best;
}

es_expr es_decided(es_schedule *s, const es_path *at, es_expr term) {
  es_rewriter rewriter = {s->cx, {.arena = s->arena}, UINT64_MAX, decide, &(deciding){s, at}};
  return es_rewrite(&rewriter, term);
}

es_expr es_trips_of(es_schedule *s, const es_path *at, const es_nest *loop) {
  es_expr length = es_length_of(s, loop);
  return es_is_proved(s, at, es_ge0(s->cx, length)) ? length
                                                    : es_max(s->cx, length, es_const(s->cx, 0));
}

es_expr es_gain_of(es_schedule *s, es_expr term, es_expr symbol) {
  es_ctx *cx = s->cx;
  if (!es_contains(cx, term, symbol)) return es_const(cx, 0);
  es_expr gain = es_sub(cx, es_replace(cx, term, symbol, es_plus(cx, symbol, 1)), term);
  return es_contains(cx, gain, symbol) ? NULL : gain;
}

es_crossing es_crossing_of(es_schedule *s, es_expr margin, es_expr symbol) {
  es_ctx *cx = s->cx;
  es_expr gain = es_gain_of(s, margin, symbol);
  if (!gain || !es_is_const(gain) || es_is_zero(gain)) return (es_crossing){0};
  es_expr rest = es_replace(cx, margin, symbol, es_const(cx, 0));
  if (es_int_sign(gain->constant) > 0)
    return (es_crossing){es_neg(cx, es_div(cx, rest, gain)), true};
  return (es_crossing){es_plus(cx, es_div(cx, rest, es_neg(cx, gain)), 1)};
}

enum { RISES = 1, FALLS = 2, WANDERS = RISES | FALLS };

static int turned(int trend) { return trend == RISES ? FALLS : trend == FALLS ? RISES : trend; }

static int trend_of(es_schedule *s, const es_path *at, es_expr term, es_expr symbol) {
  es_ctx *cx = s->cx;
  es_expr gain = es_gain_of(s, term, symbol);
  if (gain && es_is_const(gain))
    return es_is_zero(gain) ? 0 : es_int_sign(gain->constant) > 0 ? RISES : FALLS;
  if (gain)
    return es_is_proved(s, at, es_ge0(cx, gain))               ? RISES
           : es_is_proved(s, at, es_ge0(cx, es_neg(cx, gain))) ? FALLS
                                                               : WANDERS;
  if (term->kind == ES_TERM_DIV && es_is_const(term->args[1]) &&
      es_int_sign(term->args[1]->constant) > 0)
    return trend_of(s, at, term->args[0], symbol);
  if (term->kind != ES_TERM_SUM && term->kind != ES_TERM_MIN && term->kind != ES_TERM_MAX)
    return WANDERS;
  int trend = 0;
  for (size_t i = 0; i < es_child_count(term); i++) {
    int own = trend_of(s, at, es_child(term, i), symbol);
    bool is_negated = term->kind == ES_TERM_SUM && es_int_sign(term->parts[i].coefficient) < 0;
    trend |= is_negated ? turned(own) : own;
  }
  return trend;
}

es_expr es_swept(es_schedule *s, const es_path *at, es_expr term, const es_nest *loop,
                 bool wants_highest) {
  int trend = term ? trend_of(s, at, term, loop->symbol) : WANDERS;
  if (trend == WANDERS) return NULL;
  bool takes_last = (trend == RISES) == wants_highest;
  return es_replace(s->cx, term, loop->symbol,
                    takes_last ? es_plus(s->cx, loop->stop, -1) : loop->start);
}

es_expr es_room_for(es_schedule *s, const es_path *at, const es_nest *loop) {
  es_expr length = es_length_of(s, loop);
  const es_part *part = extreme_in(length, ES_TERM_MIN, ES_TERM_INVALID);
  for (size_t i = 0; part && i < part->monomial->arg_count; i++) {
    es_expr bound = es_replace(s->cx, length, part->monomial, part->monomial->args[i]);
    if (es_is_const(bound) && es_int_sign(bound->constant) > 0) return bound;
  }
  return es_trips_of(s, at, loop);
}

es_expr es_offset_of(es_schedule *s, const es_calc *element) {
  const es_array *array = element->array;
  return array->rank ? es_flattened(s->cx, element->indices, array->extents, array->rank)
                     : es_const(s->cx, 0);
}

es_expr es_stride_of(es_schedule *s, const es_calc *element, es_expr symbol) {
  return es_gain_of(s, es_offset_of(s, element), symbol);
}

bool es_is_safe_to_read(es_schedule *s, const es_path *at, const es_calc *element) {
  const es_array *array = element->array;
  if (array->rank && !array->parameter) return false; /* It may not have been set. */
  for (size_t i = 0; i < array->rank; i++)
    if (!array->is_all_there || !es_is_proved(s, at, es_ge0(s->cx, element->indices[i])) ||
        !es_is_proved(s, at, es_lt(s->cx, element->indices[i], array->extents[i])))
      return false;
  return true;
}
