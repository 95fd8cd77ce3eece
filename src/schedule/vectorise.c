/* Running iterations at once: in the lanes of vectors, or on threads. */
#include "schedule/steps.h"

int32_t es_vector_bytes(const es_schedule *s) {
  return s->options.target == ES_TARGET_AVX512 ? 64 : s->options.target == ES_TARGET_AVX2 ? 32 : 16;
}

static bool note_width(const es_calc *c, void *widest) {
  int *bytes = widest;
  if (c->kind != ES_CALC_TERM && es_bytes_of(c->type) > *bytes) *bytes = es_bytes_of(c->type);
  return false;
}

int32_t es_lanes_for(const es_schedule *s, const es_nest *n) {
  int bytes = 1;
  es_any_calc(n, note_width, &bytes);
  return es_vector_bytes(s) / bytes;
}

static bool lacks_vector_form(const es_calc *c, void *unused) {
  bool is_test = es_is_operation(c, ES_IR_INTRINSIC) && c->type != c->operands[0]->type;
  return c->type == ES_BOOL || is_test || es_may_trap(c, unused);
}

static bool is_declared_by(const es_calc *c, void *loop) {
  return c->array && es_declares(loop, c->array);
}

static bool has_lane_form(es_schedule *s, const es_nest *loop, const es_nest *n) {
  const char *flaw = NULL;
  for (size_t i = 0; i < n->locals.count; i++)
    if (n->locals.at[i]->rank) flaw = "an array is declared inside it";
  if (n != loop && es_is_loop(n) && (n->mode == ES_IN_LANES || n->mode == ES_ON_THREADS))
    flaw = "a loop inside it has lanes or threads";
  if (n != loop && es_is_loop(n) && es_bounds_vary(s, n, loop->symbol))
    flaw = "the bounds of a loop inside it depend on it";
  if (n->kind == ES_NEST_BIND && (es_calc_varies(s, n->value, loop->symbol) ||
                                  es_any_part(n->value, is_declared_by, (void *)loop)))
    flaw = "each iteration takes an index from the data";
  if (n == loop && es_any_calc(loop, lacks_vector_form, NULL))
    flaw = "an operation in it has no vector form";
  if (flaw) return es_refuse(s, "`%s` cannot run in lanes: %s", loop->name, flaw) != NULL;
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    if (!has_lane_form(s, loop, es_nest_child(n, i))) return false;
  return true;
}

static const es_nest *in_lanes(es_schedule *s, const es_path *at, const es_nest *strip) {
  if (!es_is_loop(strip)) return strip;
  bool is_legal = has_lane_form(s, strip, strip) && es_may_run_in_step(s, at, strip, true);
  return is_legal ? es_in_mode(s, strip, ES_IN_LANES) : NULL;
}

/* For fewer iterations than lanes. */
static const es_nest *masked(es_schedule *s, const es_path *at, const es_nest *loop,
                             int32_t lanes) {
  if (!es_is_loop(loop)) return loop;
  es_ctx *cx = s->cx;
  es_nest head = es_loop_head(s, loop->name, "_lane", es_const(cx, 0), es_const(cx, lanes));
  head.span = loop->span;
  es_expr counter = es_add(cx, loop->start, head.symbol), runs = es_lt(cx, loop->start, loop->stop);
  const es_nest *body = es_nest_if(s, es_lt(cx, counter, loop->stop),
                                   es_with_symbol(s, loop->body, loop->symbol, counter), NULL);
  const es_nest *vector = in_lanes(s, es_knowing(s, at, runs), es_with_body(s, &head, body));
  return vector ? es_nest_if(s, runs, vector, NULL) : NULL;
}

const es_nest *es_vectorised(es_schedule *s, const es_path *at, const es_nest *loop,
                             int32_t lanes) {
  if (!es_is_loop(loop)) return loop;
  if (es_constant_length(s, loop) == lanes) return in_lanes(s, at, es_from_zero(s, loop));
  es_strips strips = es_strips_of(s, at, loop, lanes, ES_WITH_TAIL_LOOP);
  strips.outer.fetches_far = loop->fetches_far;
  es_expr first = es_add(s->cx, loop->start, es_scale(s->cx, ES_SMALL(lanes), strips.outer.symbol));
  for (size_t i = 0; i < loop->prefetches.count; i++)
    ES_PUSH(s->arena, strips.outer.prefetches,
            es_calc_with_symbol(s, loop->prefetches.at[i], loop->symbol, first));
  if (loop->mode == ES_UNROLLED) strips.outer.mode = ES_UNROLLED;
  strips.strip = in_lanes(s, es_inside(s, at, &strips.outer), strips.strip);
  strips.tail = strips.strip ? masked(s, at, strips.tail, lanes) : NULL;
  return es_joined(s, &strips);
}

const es_nest *es_threaded(es_schedule *s, const es_path *at, const es_nest *loop,
                           const es_calc *when) {
  if (!loop || !es_is_independent(s, at, loop)) return NULL;
  es_nest shape = *loop;
  shape.mode = ES_ON_THREADS;
  shape.value = when;
  return es_new_nest(s, shape);
}

const es_nest *es_with_modes_proved(es_schedule *s, const es_path *at, const es_nest *n) {
  if (n->mode == ES_IN_LANES) {
    int64_t lanes = es_constant_length(s, n);
    if (!es_is_zero(n->start) || lanes < 2 || (lanes & (lanes - 1)))
      return es_refuse(s, "`%s` would no longer be the lanes of a vector", n->name);
    if (!in_lanes(s, at, n)) return NULL;
  }
  if (n->mode == ES_ON_THREADS && !es_is_independent(s, at, n)) return NULL;
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    if (!es_with_modes_proved(s, es_in_child(s, at, n, i), es_nest_child(n, i))) return NULL;
  return n;
}
