/* Counting the same iterations in other ways. Their order stays, so nothing needs proof. */
#include "schedule/steps.h"

static es_nest head_like(es_schedule *s, const es_nest *loop, const char *ending, es_expr start,
                         es_expr stop) {
  es_nest head = es_loop_head(s, loop->name, ending, start, stop);
  head.stem = es_format(s->cx, "%s%s", loop->stem, ending);
  head.span = loop->span;
  return head;
}

static const es_nest *tail_from(es_schedule *s, const es_nest *loop, es_expr start) {
  es_nest head = head_like(s, loop, "_tail", start, loop->stop);
  return es_with_body(s, &head,
                      es_with_symbol(s, es_fresh_copy(s, loop->body), loop->symbol, head.symbol));
}

static es_strips outer_part(es_schedule *s, const es_nest *loop, es_expr start, es_expr stop) {
  es_strips strips = {head_like(s, loop, "_outer", start, stop), .tail = &es_empty_nest};
  if (loop->mode == ES_ON_THREADS) {
    strips.outer.mode = loop->mode;
    strips.outer.value = loop->value;
    strips.outer.is_uneven = loop->is_uneven;
  }
  return strips;
}

es_strips es_strips_of(es_schedule *s, const es_path *at, const es_nest *loop, int64_t width,
                       es_strip_kind kind) {
  es_ctx *cx = s->cx;
  es_expr zero = es_const(cx, 0), step = es_const(cx, width), length = es_length_of(s, loop);
  bool is_even = es_is_zero(es_mod(cx, length, step));
  es_expr count = kind == ES_WITH_TAIL_LOOP && !is_even
                      ? es_div(cx, es_trips_of(s, at, loop), step)
                      : es_div(cx, es_add(cx, length, es_const(cx, width - 1)), step);
  es_strips strips = outer_part(s, loop, zero, count);
  es_expr first = es_add(cx, loop->start, es_mul(cx, step, strips.outer.symbol));
  bool is_short = kind == ES_WITH_SHORT_STRIP && !is_even;
  es_nest inner = head_like(s, loop, "_inner", zero,
                            is_short ? es_min(cx, step, es_sub(cx, loop->stop, first)) : step);
  es_expr counter = es_add(cx, first, inner.symbol);
  const es_nest *body = es_with_symbol(s, loop->body, loop->symbol, counter);
  if (kind == ES_WITH_GUARD && !is_even)
    body = es_nest_if(s, es_lt(cx, counter, loop->stop), body, NULL);
  strips.strip = es_with_body(s, &inner, body);
  if (kind == ES_WITH_TAIL_LOOP && !is_even)
    strips.tail = tail_from(s, loop, es_add(cx, loop->start, es_mul(cx, step, count)));
  return strips;
}

es_strips es_aligned_strips(es_schedule *s, const es_nest *loop, int64_t width) {
  es_ctx *cx = s->cx;
  es_expr step = es_const(cx, width), last = es_div(cx, es_plus(cx, loop->stop, -1), step);
  es_strips strips = outer_part(s, loop, es_div(cx, loop->start, step), es_plus(cx, last, 1));
  es_expr first = es_mul(cx, step, strips.outer.symbol);
  es_nest inner =
      head_like(s, loop, "_inner", es_max(cx, es_const(cx, 0), es_sub(cx, loop->start, first)),
                es_min(cx, step, es_sub(cx, loop->stop, first)));
  strips.strip = es_with_body(
      s, &inner, es_with_symbol(s, loop->body, loop->symbol, es_add(cx, first, inner.symbol)));
  return strips;
}

const es_nest *es_joined(es_schedule *s, const es_strips *strips) {
  if (!strips->strip || !strips->tail) return NULL;
  const es_nest *main = es_with_body(s, &strips->outer, strips->strip);
  return es_nest_is_empty(strips->tail) ? main : ES_SEQUENCE(s, main, strips->tail);
}

const es_nest *es_from_zero(es_schedule *s, const es_nest *loop) {
  if (!es_is_loop(loop) || es_is_zero(loop->start)) return loop;
  es_nest head = head_like(s, loop, "", es_const(s->cx, 0), es_length_of(s, loop));
  head.stem = loop->stem;
  return es_with_body(
      s, &head,
      es_with_symbol(s, loop->body, loop->symbol, es_add(s->cx, loop->start, head.symbol)));
}

const es_nest *es_written_out(es_schedule *s, const es_nest *loop) {
  if (!es_is_loop(loop)) return loop;
  int64_t length = es_constant_length(s, loop);
  if (length < 0 || length > ES_MAX_UNROLLED_COPIES)
    return es_refuse(s, "`%s` does not run a constant number of times, up to %d", loop->name,
                     ES_MAX_UNROLLED_COPIES);
  es_nests copies = {0};
  for (int32_t i = 0; i < length; i++)
    ES_PUSH(s->arena, copies,
            es_with_symbol(s, i ? es_fresh_copy(s, loop->body) : loop->body, loop->symbol,
                           es_plus(s->cx, loop->start, i)));
  return es_nest_block(s, (es_arrays){0}, copies.at, copies.count);
}

const es_nest *es_flattened_loops(es_schedule *s, const es_path *at, const es_nest *outer) {
  es_ctx *cx = s->cx;
  const es_nest *inner = es_loop_inside(outer);
  es_expr width = es_length_of(s, inner);
  if (es_contains(cx, width, outer->symbol))
    return es_refuse(s, "the length of `%s` depends on `%s`", inner->name, outer->name);
  es_expr both_run =
      es_and(cx, es_lt(cx, outer->start, outer->stop), es_lt(cx, es_const(cx, 0), width));
  es_nest head =
      head_like(s, outer, "_flat", es_const(cx, 0), es_mul(cx, es_length_of(s, outer), width));
  es_expr row = es_div(cx, head.symbol, width);
  const es_nest *body = es_with_symbol(s, inner->body, inner->symbol,
                                       es_add(cx, inner->start, es_mod(cx, head.symbol, width)));
  body = es_with_symbol(s, body, outer->symbol, es_add(cx, outer->start, row));
  return es_nest_if(s, es_decided(s, at, both_run), es_with_body(s, &head, body), NULL);
}

const es_nest *es_skewed(es_schedule *s, const es_nest *inner, es_expr outer, int64_t factor) {
  es_ctx *cx = s->cx;
  es_expr shift = es_mul(cx, es_const(cx, factor), outer);
  es_nest shape = *inner;
  shape.start = es_add(cx, inner->start, shift);
  shape.stop = es_add(cx, inner->stop, shift);
  shape.body = es_with_symbol(s, inner->body, inner->symbol, es_sub(cx, inner->symbol, shift));
  return es_new_nest(s, shape);
}

const es_nest *es_in_mode(es_schedule *s, const es_nest *loop, es_nest_mode mode) {
  if (!es_is_loop(loop)) return loop;
  es_nest shape = *loop;
  shape.mode = mode;
  return es_new_nest(s, shape);
}
