/* Joining two loops, and cutting one in two. */
#include "schedule/steps.h"

typedef struct {
  es_expr first, second; /* The values of the joint counter at which they run. */
} alignment;

static es_expr second_gets_ahead(es_instances *pair, const void *data) {
  const alignment *a = data;
  return es_lt(pair->s->cx, es_in_second(pair, a->second), a->first);
}

const es_nest *es_fused(es_schedule *s, const es_path *at, const es_nest *first,
                        const es_nest *second, int64_t delay) {
  if (!first || !second) return NULL;
  es_ctx *cx = s->cx;
  es_expr lag = es_const(cx, delay), counter = first->symbol;
  alignment aligned = {counter, es_add(cx, second->symbol, lag)};
  if (!es_keeps_dependences(s, at, es_touches_of(s, first), es_touches_of(s, second),
                            second_gets_ahead, &aligned))
    return NULL;
  es_nest late = *first, head = *first;
  late.start = es_add(cx, second->start, lag);
  late.stop = es_add(cx, second->stop, lag);
  late.body = es_with_symbol(s, second->body, second->symbol, es_sub(cx, counter, lag));
  head.mode = ES_IN_TURN;
  head.value = NULL;
  head.start = es_decided(s, at, es_min(cx, first->start, late.start));
  head.stop = es_decided(s, at, es_max(cx, first->stop, late.stop));
  const es_nest *bodies[2];
  for (size_t i = 0; i < 2; i++) {
    const es_nest *own = i ? &late : first;
    es_expr runs = es_decided(s, es_inside(s, at, &head), es_fact_of_child(s, own, 0));
    bodies[i] = es_nest_if(s, runs, own->body, NULL);
  }
  return es_with_body(s, &head, ES_SEQUENCE(s, bodies[0], bodies[1]));
}

const es_nest *es_distributed(es_schedule *s, const es_path *at, const es_nest *loop,
                              size_t count) {
  if (!loop) return NULL;
  const es_nest *body = loop->body;
  const es_nest *halves[2] = {es_nest_slice(s, body, 0, count),
                              es_nest_slice(s, body, count, body->parts.count)};
  for (size_t i = 0; i < body->locals.count; i++) {
    const es_array *local = body->locals.at[i];
    bool is_in_first = es_uses_of(halves[0], local);
    if (is_in_first && es_uses_of(halves[1], local))
      return es_refuse(s, "both parts use the local `%s`; expand it first", local->name);
    halves[!is_in_first] = es_with_local(s, local, halves[!is_in_first]);
  }
  const es_nest *first = es_with_body(s, loop, halves[0]),
                *second = es_with_body(s, loop, halves[1]);
  if (!es_keeps_dependences(s, at, es_touches_of(s, second), es_touches_of(s, first), es_is_earlier,
                            loop))
    return NULL;
  es_nest head = es_loop_head(s, loop->stem, "", loop->start, loop->stop);
  es_nest twin = *es_with_symbol(s, second, loop->symbol, head.symbol);
  twin.name = head.name;
  twin.symbol = head.symbol;
  return ES_SEQUENCE(s, first, es_new_nest(s, twin));
}
