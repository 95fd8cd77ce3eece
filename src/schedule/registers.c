/* Moving accumulators between memory and scalars. */
#include "schedule/steps.h"

/* Whether the touch is made whenever the place is reached. */
static bool is_certain(es_schedule *s, const es_path *at, const es_trail *trail) {
  if (!trail) return true;
  const es_nest *loop = es_loop_of(trail);
  return loop && is_certain(s, at, trail->outer) &&
         es_is_proved(s, es_following(s, at, trail->outer), es_lt(s->cx, loop->start, loop->stop));
}

/* Whether a read may see what the element held before. `own` are its touches. */
static bool needs_old_value(es_schedule *s, const es_path *at, es_touches own) {
  for (size_t i = 0; i < own.count; i++)
    if (!own.at[i].is_write && !es_is_written_first(s, at, own, i)) return true;
  return false;
}

const es_nest *es_promoted(es_schedule *s, const es_path *at, const es_nest *block,
                           const es_calc *element) {
  if (!block) return NULL;
  const es_array *array = element->array;
  es_touches all = es_touches_of(s, block), own = {0}, others = {0};
  bool is_made = false;
  for (size_t i = 0; i < all.count; i++) {
    const es_touch *touch = &all.at[i];
    if (touch->element->array != array) continue;
    if (!es_calcs_are_equal(touch->element, element)) {
      ES_PUSH(s->arena, others, *touch);
      continue;
    }
    const es_nest *mover = es_mover_of(s, touch->trail, element);
    if (mover)
      return es_refuse(s, "the element of `%s` changes with `%s`", array->name, mover->name);
    if (touch->is_private) return es_refuse(s, "`%s` is declared inside", array->name);
    is_made = is_made || (touch->is_write && is_certain(s, at, touch->trail));
    ES_PUSH(s->arena, own, *touch);
  }
  if (es_failed(s->cx)) return NULL;
  if (!is_made) return es_refuse(s, "the element of `%s` is not always written", array->name);
  const es_touch *first = own.at;
  bool is_loaded = !(first->is_write && !first->trail) && needs_old_value(s, at, own);
  if (is_loaded && !array->parameter && (first->is_write || !is_certain(s, at, first->trail)))
    return es_refuse(s, "the element of `%s` may have no value to start from", array->name);
  es_touch held = {element, first->statement, .is_write = true};
  if (!es_keeps_dependences(s, at, (es_touches){&held, 1, 1}, others, es_in_any_order, NULL))
    return NULL;
  const es_array *scalar = es_new_temporary(
      s, (es_array){es_format(s->cx, "%s_held", array->name), .type = array->type});
  const es_calc *use = es_calc_element(s, scalar, NULL);
  return es_with_local(s, scalar,
                       ES_SEQUENCE(s, is_loaded ? es_nest_store(s, use, element) : &es_empty_nest,
                                   es_with_calc(s, block, element, use),
                                   es_nest_store(s, element, use)));
}

const es_nest *es_cleared(es_schedule *s, const es_array *array, es_expr rows) {
  es_nest heads[ES_MAX_NEST_RANK];
  es_expr indices[ES_MAX_NEST_RANK];
  for (size_t i = 0; i < array->rank; i++) {
    heads[i] = es_loop_head(s, i + 1 < array->rank ? "row" : "column", "", es_const(s->cx, 0),
                            i ? array->extents[i] : rows);
    indices[i] = heads[i].symbol;
  }
  const es_nest *n =
      es_nest_store(s, es_calc_element(s, array, indices), es_calc_number(s, array->type, 0));
  for (size_t i = array->rank; i-- > 0;) n = es_with_body(s, &heads[i], n);
  return n;
}

typedef struct {
  const es_nest *clear, *save, *restore;
  es_arrays arrays;
} carrying;

static void carry(es_schedule *s, const es_path *at, const es_band *band, const es_array *scalar,
                  carrying *c) {
  es_ctx *cx = s->cx;
  const es_nest *outer = band->loops[0], *inner = band->loops[1];
  es_array shape = {es_format(cx, "%s_so_far", scalar->name), .rank = 2,
                    .extents = {es_room_for(s, at, inner), es_room_for(s, at, outer)},
                    .type = scalar->type};
  const es_array *array = es_new_temporary(s, shape);
  es_expr indices[2] = {es_sub(cx, inner->symbol, inner->start),
                        es_sub(cx, outer->symbol, outer->start)};
  const es_calc *kept = es_calc_element(s, array, indices), *use = es_calc_element(s, scalar, NULL);
  c->save = ES_SEQUENCE(s, c->save, es_nest_store(s, kept, use));
  c->restore = ES_SEQUENCE(s, c->restore, es_nest_store(s, use, kept));
  c->clear = ES_SEQUENCE(s, c->clear, es_cleared(s, array, es_length_of(s, inner)));
  ES_PUSH(s->arena, c->arrays, array);
}

const es_nest *es_blocked_sum(es_schedule *s, const es_path *at, const es_nest *outer,
                              size_t position, int64_t width) {
  es_ctx *cx = s->cx;
  es_band band = es_band_from(outer, 2);
  const es_nest *inner = band.loops[1], *body = inner->body, *sum = body->parts.at[position];
  if (es_bounds_vary(s, inner, outer->symbol) || es_bounds_vary(s, sum, outer->symbol) ||
      es_bounds_vary(s, sum, inner->symbol))
    return es_refuse(s, "the loops around `%s` are no box", sum->name);
  if (!es_is_proved(s, at, es_lt(cx, sum->start, sum->stop)))
    return es_refuse(s, "`%s` may not run at all", sum->name);
  if (!es_is_independent(s, at, outer) || !es_is_independent(s, es_inside(s, at, outer), inner))
    return NULL;
  const es_nest *before = es_nest_slice(s, body, 0, position),
                *after = es_nest_slice(s, body, position + 1, body->parts.count);
  carrying c = {&es_empty_nest, &es_empty_nest, &es_empty_nest};
  for (size_t i = 0; i < body->locals.count; i++) {
    const es_array *local = body->locals.at[i];
    if (!es_uses_of(before, local) && !es_uses_of(sum, local)) continue;
    if (local->rank) return es_refuse(s, "the local `%s` is an array", local->name);
    carry(s, at, &band, local, &c);
  }
  es_strips strips = es_strips_of(s, at, sum, width, ES_WITH_SHORT_STRIP);
  es_expr round = strips.outer.symbol, rounds = strips.outer.stop;
  const es_nest *parts[] = {es_nest_if(s, es_ge0(cx, es_neg(cx, round)), before, c.restore),
                            strips.strip,
                            es_nest_if(s, es_ge(cx, es_plus(cx, round, 1), rounds), after, c.save)};
  const es_nest *block = es_nest_block(s, body->locals, parts, ES_COUNT(parts));
  const es_nest *all = ES_SEQUENCE(
      s, es_nest_if(s, es_lt(cx, es_const(cx, width), es_length_of(s, sum)), c.clear, NULL),
      es_with_body(s, &strips.outer, es_with_body(s, outer, es_with_body(s, inner, block))));
  return es_nest_block(s, c.arrays, &all, 1);
}
