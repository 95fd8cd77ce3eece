#include "infer/contents.h"

static es_grid grid_of(const es_site *s, const es_value *v) {
  return (es_grid){s->w->positions, v->shape.at, v->shape.rank};
}

static es_element_bounds bounds_of_list(es_site *s, const es_value *v, int count) {
  es_ctx *cx = s->cx;
  const es_number *at = v->elements;
  if (count < 2) return es_exactly(count ? at[0].top : es_num(s, 0));
  es_expr step = es_sub(cx, at[1].top, at[0].top), least = at[0].top, greatest = least;
  bool is_even = true;
  for (int i = 1; i < count; i++) {
    is_even = is_even && es_sub(cx, at[i].top, at[i - 1].top) == step;
    least = es_min(cx, least, at[i].top);
    greatest = es_max(cx, greatest, at[i].top);
  }
  if (!is_even) return (es_element_bounds){least, greatest, true};
  es_expr offset = es_offset_in(cx, &v->shape, s->w->positions);
  return es_exactly(es_add(cx, at[0].top, es_mul(cx, step, offset)));
}

es_element_bounds es_bounds_of_elements(es_site *s, const es_value *v) {
  if (!es_is_integer_type(v->type) || v->length) return (es_element_bounds){0};
  if (v->elements && !es_is_exact(v->bounds)) return bounds_of_list(s, v, es_few_elements(v));
  if (v->type != ES_ONNX_BOOL || v->bounds.lowest) return v->bounds;
  return (es_element_bounds){es_num(s, 0), es_num(s, 1)};
}

es_element_bounds es_hull_of_elements(es_site *s, const es_value *v) {
  es_element_bounds b = es_bounds_of_elements(s, v);
  if (b.lowest) b.lowest = es_extreme_on(s->k, grid_of(s, v), b.lowest, false);
  if (b.highest) b.highest = es_extreme_on(s->k, grid_of(s, v), b.highest, true);
  return b;
}

es_element_bounds es_bounds_at(es_site *s, const es_value *v, const es_expr *source) {
  es_element_bounds b = es_bounds_of_elements(s, v);
  bool is_exact = es_is_exact(b);
  size_t rank = (size_t)v->shape.rank;
  if (b.lowest) b.lowest = es_substitute(s->cx, b.lowest, s->w->positions, source, rank);
  if (b.highest)
    b.highest =
        is_exact ? b.lowest : es_substitute(s->cx, b.highest, s->w->positions, source, rank);
  return b;
}

es_element_bounds es_broadcast_bounds(es_site *s, const es_value *v, const es_dims *shape) {
  es_expr source[ES_MAX_RANK];
  for (int i = 0, own = shape->rank - v->shape.rank; i < v->shape.rank; i++, own++) {
    source[i] = s->w->positions[own];
    if (v->shape.at[i] != shape->at[own] &&
        !es_holds(s->k, es_eq(s->cx, v->shape.at[i], shape->at[own])))
      source[i] = es_choice(s->k, es_is(s, v->shape.at[i], ES_EQ, 1), es_num(s, 0), source[i]);
  }
  return es_bounds_at(s, v, source);
}

es_element_bounds es_select_bounds(es_site *s, es_expr condition, es_element_bounds a,
                                   es_element_bounds b) {
  return (es_element_bounds){
      a.lowest && b.lowest ? es_select(s->cx, condition, a.lowest, b.lowest) : NULL,
      a.highest && b.highest ? es_select(s->cx, condition, a.highest, b.highest) : NULL,
      es_is_exact(a) && es_is_exact(b)};
}

es_element_bounds es_join_bounds(es_site *s, es_element_bounds a, es_element_bounds b) {
  return (es_element_bounds){a.lowest && b.lowest ? es_lesser(s->k, a.lowest, b.lowest) : NULL,
                             a.highest && b.highest ? es_greater(s->k, a.highest, b.highest)
                                                    : NULL};
}

static int size_of(es_expr dim) { return (int)(dim->constant.bits / 2); }

int es_broadcast_index(const es_value *v, const es_dims *shape, int index) {
  int own = 0;
  for (int i = 0, stride = 1; i < v->shape.rank; i++) {
    int size = size_of(es_last(&v->shape, i)), whole = size_of(es_last(shape, i));
    own += size > 1 ? index % whole * stride : 0;
    stride *= size;
    index /= whole;
  }
  return own;
}

/* The term at one element of `v`, which has few. */
static es_expr at_element(es_site *s, const es_value *v, int index, es_expr e) {
  if (es_is_of_sizes(s->k, e)) return e;
  es_expr position[ES_MAX_RANK];
  for (int i = v->shape.rank; i-- > 0; index /= size_of(v->shape.at[i]))
    position[i] = es_num(s, index % size_of(v->shape.at[i]));
  return es_substitute(s->cx, e, s->w->positions, position, (size_t)v->shape.rank);
}

/* The value may outlive the facts of this scope, so nothing here is tidied. */
es_number *es_integer_elements(es_site *s, es_value *v) {
  if (!es_is_integer_type(v->type)) return NULL;
  if (v->elements) return v->elements;
  es_element_bounds b = es_bounds_of_elements(s, v);
  es_number *elements = es_new_elements(s->cx, v);
  for (int i = 0, count = es_few_elements(v); elements && i < count; i++) {
    es_unknown unknown = {NULL, b.lowest ? at_element(s, v, i, b.lowest) : NULL,
                          b.highest ? at_element(s, v, i, b.highest) : NULL,
                          v->is_data ? ES_DATUM : ES_OPAQUE, v->maker};
    elements[i].top = es_is_exact(b) ? unknown.lowest : es_new_unknown(s->w, unknown);
  }
  return elements;
}

static bool move_each(es_site *s, const es_value *from, es_value *to, const es_expr *source) {
  es_number *elements = from->elements ? es_new_elements(s->cx, to) : NULL;
  for (int i = 0, count = es_few_elements(to); elements && i < count; i++) {
    int index = 0;
    for (int axis = 0; axis < from->shape.rank; axis++) {
      int64_t own = 0;
      int size = size_of(from->shape.at[axis]);
      if (!es_is_small(at_element(s, to, i, source[axis]), &own) || own < 0 || own >= size)
        return false;
      index = index * size + (int)own;
    }
    elements[i] = from->elements[index];
  }
  return elements != NULL;
}

void es_move_elements(es_site *s, const es_value *from, es_value *to, const es_expr *source,
                      bool takes_all) {
  if (es_is_stuck(s) || move_each(s, from, to, source)) return;
  to->elements = NULL;
  if (!es_is_integer_type(from->type)) return;
  to->bounds = es_bounds_at(s, from, source);
  to->bounds.is_tight = es_is_exact(to->bounds) || (to->bounds.is_tight && takes_all);
}

/* True if the shapes differ only by axes of size 1. */
static bool pair_axes(es_site *s, const es_dims *from, const es_dims *to, es_expr *source) {
  int next = 0;
  for (int i = 0; i < from->rank; i++) {
    source[i] = es_num(s, 0);
    if (es_is_one(from->at[i])) continue;
    while (next < to->rank && es_is_one(to->at[next])) next++;
    if (next == to->rank || !es_holds(s->k, es_eq(s->cx, from->at[i], to->at[next]))) return false;
    source[i] = s->w->positions[next++];
  }
  while (next < to->rank && es_is_one(to->at[next])) next++;
  return next == to->rank;
}

void es_reshape_elements(es_site *s, es_value *from, es_value *to) {
  if (es_is_stuck(s)) return;
  to->twin = es_first_twin(from);
  if (es_few_elements(to) == 1) es_integer_elements(s, from);
  if (from->elements && es_few_elements(to) == es_few_elements(from)) {
    to->elements = from->elements;
  } else if (es_is_integer_type(from->type)) {
    es_expr source[ES_MAX_RANK];
    to->bounds = pair_axes(s, &from->shape, &to->shape, source) ? es_bounds_at(s, from, source)
                                                                : es_hull_of_elements(s, from);
  }
}

typedef struct {
  bool has_datum, grows_with_sizes;
} dependence;

static dependence dependence_of(es_site *s, es_expr bound) {
  dependence d = {0};
  es_arena_mark mark = es_arena_save(&s->cx->scratch);
  es_exprs variables = es_variables_of(&s->cx->scratch, &bound, 1);
  for (size_t i = 0; i < variables.count; i++) {
    const es_unknown *unknown = es_unknown_of(s->w, variables.at[i]);
    bool is_datum = unknown && unknown->kind == ES_DATUM;
    d.has_datum |= is_datum;
    d.grows_with_sizes |= !is_datum || (unknown->highest && unknown->highest->variables);
  }
  es_arena_restore(&s->cx->scratch, mark);
  return d;
}

/* Indices that come from data alone are the caller's to keep in range. Those that sizes have a part
 * in are the model's. */
static void need_one_side(es_site *s, const es_value *v, es_expr bound, bool is_tight,
                          es_expr claim, es_expr size) {
  static const char reason[] = "an index is out of range";
  es_ctx *cx = s->cx;
  if (claim && es_is_true(claim)) return;
  es_expr is_empty = es_has_no_elements(cx, &v->shape);
  if (claim) claim = es_extreme_on(s->k, grid_of(s, v), claim, false);
  if (claim) claim = es_or(cx, is_empty, claim);
  if (claim && es_holds(s->k, claim)) return;
  dependence d = bound ? dependence_of(s, bound) : (dependence){.grows_with_sizes = v->has_sizes};
  d.grows_with_sizes |= d.has_datum && v->has_sizes;
  s->baked = es_is_const(size) ? size : NULL;
  if (claim && is_tight && !d.has_datum) {
    es_need_that(s, claim, reason);
  } else if (v->is_data && !d.grows_with_sizes) {
    s->w->assumes |= ES_ASSUMES_VALID_DATA;
    es_need_that(s, es_or(cx, is_empty, es_is(s, size, ES_GE, 1)), "it indexes an axis of size 0");
  } else {
    es_doubt_unless(s, claim, reason);
  }
}

void es_need_indices(es_site *s, const es_value *v, es_expr size, bool may_be_negative) {
  es_ctx *cx = s->cx;
  if (es_is_stuck(s)) return;
  es_element_bounds b = es_bounds_of_elements(s, v);
  es_expr lowest = may_be_negative ? es_neg(cx, size) : es_num(s, 0);
  need_one_side(s, v, b.highest, b.is_tight, b.highest ? es_lt(cx, b.highest, size) : NULL, size);
  if (b.lowest || b.highest || v->is_data)
    need_one_side(s, v, b.lowest, b.is_tight, b.lowest ? es_ge(cx, b.lowest, lowest) : NULL, size);
}
