/* Operators that cut tensors, and join them. */
#include "operators/rules.h"

/* No size reaches it, so that beyond it an index stands for an end. */
#define FAR ((es_wide)1 << 61)

static es_expr clamped_index(es_site *s, es_expr index, es_expr size, es_expr lowest,
                             es_expr highest) {
  es_ctx *cx = s->cx;
  if (!index->variables && es_wide_abs(es_wide_of(cx, index)) > FAR)
    return es_wide_of(cx, index) > 0 ? es_greater(s->k, highest, lowest) : lowest;
  index = es_choice(s->k, es_ge0(cx, index), index, es_add(cx, index, size));
  return es_greater(s->k, es_lesser(s->k, index, highest), lowest);
}

/* onnxruntime takes these for "to the end", in either direction. */
static bool is_open_end(es_site *s, es_expr end) {
  return end == es_num(s, INT32_MAX) || end == es_num(s, INT64_MAX);
}

static es_expr slice_axis(es_site *s, es_expr size, es_expr start, es_expr end, es_expr step,
                          es_expr *source) {
  es_ctx *cx = s->cx;
  es_expr zero = es_num(s, 0), last = es_plus(cx, size, -1), before = es_num(s, -1);
  if (!es_need_that(s, es_is(s, step, ES_NE, 0), "a step is 0")) return size;
  bool rises = es_in_case(s, es_ge0(cx, step));
  start = rises ? clamped_index(s, start, size, zero, size)
                : es_lesser(s->k, clamped_index(s, start, size, zero, last), last);
  end = is_open_end(s, end)
            ? (rises ? size : before)
            : clamped_index(s, end, size, rises ? zero : before, rises ? size : last);
  *source = es_add(cx, start, es_mul(cx, step, *source));
  es_expr span = es_greater(s->k, rises ? es_sub(cx, end, start) : es_sub(cx, start, end), zero);
  return es_tidy(s->k, es_ceiling_div(s, span, rises ? step : es_neg(cx, step)));
}

static void start_in_place(es_site *s, es_value *to, es_expr *source) {
  to->shape = s->in[0]->shape;
  to->is_data = s->in[0]->is_data;
  for (int i = 0; i < to->shape.rank; i++) source[i] = s->w->positions[i];
}

void es_rule_slice(es_site *s) {
  for (int i = 1; i < s->in_count; i++) es_need_rank(s, i, 1, 1);
  es_exprs starts = es_integer_list(s, "starts", 1), ends = es_integer_list(s, "ends", 2);
  es_exprs axes = es_integer_list(s, "axes", 3), steps = es_integer_list(s, NULL, 4);
  size_t count = starts.count;
  if (!es_insist(s,
                 starts.at && ends.count == count && (!axes.count || axes.count == count) &&
                     (!steps.count || steps.count == count),
                 "its starts, ends, axes and steps differ in number"))
    return;
  es_dims *to = &s->out->shape;
  es_expr source[ES_MAX_RANK];
  start_in_place(s, s->out, source);
  uint32_t seen = 0;
  bool takes_all = true;
  for (size_t i = 0; i < count; i++) {
    int axis = es_axis(s, axes.count ? es_constant_of(s, axes.at[i]) : (int64_t)i, to->rank);
    if (axis < 0 || !es_insist(s, !(seen >> axis & 1), "an axis is listed twice")) return;
    seen |= 1U << axis;
    es_expr size = to->at[axis];
    to->at[axis] = slice_axis(s, size, starts.at[i], ends.at[i],
                              steps.count ? steps.at[i] : es_num(s, 1), &source[axis]);
    takes_all &= to->at[axis] == size;
  }
  es_move_elements(s, s->in[0], s->out, source, takes_all);
}

void es_rule_split(es_site *s) {
  es_ctx *cx = s->cx;
  int axis = es_axis(s, es_integer_attribute(s, "axis", 0), s->in[0]->shape.rank);
  es_exprs sizes = es_integer_list(s, "split", 1);
  if (!es_insist(s, !sizes.count || sizes.count == (size_t)s->out_count,
                 "it needs one size for each output"))
    return;
  es_expr whole = s->in[0]->shape.at[axis], start = es_num(s, 0), source[ES_MAX_RANK];
  es_expr even = es_ceiling_div(s, whole, es_num(s, s->out_count));
  for (int i = 0; i < s->out_count; i++) {
    bool takes_rest = i == s->out_count - 1 && es_attribute(s, "num_outputs");
    es_expr size = sizes.count ? sizes.at[i] : takes_rest ? es_sub(cx, whole, start) : even;
    es_need_that(s, es_is(s, size, ES_GE, takes_rest && !sizes.count),
                 "too little is left for output %d", i);
    start_in_place(s, &s->out[i], source);
    s->out[i].shape.at[axis] = size;
    source[axis] = es_add(cx, start, source[axis]);
    es_move_elements(s, s->in[0], &s->out[i], source, false);
    start = es_add(cx, start, size);
  }
  es_need_equal(s, whole, start, "the parts do not add up to axis %d", axis);
}

static bool concatenate_each(es_site *s, int axis) {
  es_value *to = s->out;
  int count = es_few_elements(to), next = 0;
  int64_t rows = 0;
  if (count < 0 || !es_is_small(es_product_of(s->cx, &to->shape, 0, axis), &rows)) return false;
  for (int i = 0; i < s->in_count; i++) {
    es_value *part = s->in[i];
    if (part->type != to->type || !(part->elements || es_integer_elements(s, part))) return false;
    next += es_few_elements(part);
  }
  if (next != count || !es_new_elements(s->cx, to)) return false;
  next = 0;
  for (int row = 0; row < rows && count; row++) {
    for (int i = 0; i < s->in_count; i++) {
      int width = es_few_elements(s->in[i]) / (int)rows;
      for (int j = 0; j < width; j++) to->elements[next++] = s->in[i]->elements[row * width + j];
    }
  }
  return next == count;
}

static es_element_bounds concatenated_bounds(es_site *s, int axis) {
  es_expr source[ES_MAX_RANK], start = es_num(s, 0), position = s->w->positions[axis];
  es_element_bounds all = {0};
  for (int i = 0; i < s->out->shape.rank; i++) source[i] = s->w->positions[i];
  for (int i = 0; i < s->in_count; i++) {
    source[axis] = es_sub(s->cx, position, start);
    es_element_bounds own = es_bounds_at(s, s->in[i], source);
    all = i ? es_select_bounds(s, es_lt(s->cx, position, start), all, own) : own;
    start = es_add(s->cx, start, s->in[i]->shape.at[axis]);
  }
  return all;
}

/* onnxruntime does not compare the sizes of an input that has no elements. */
static void join_shape(es_site *s, const es_dims *next, int axis, es_expr *all_empty) {
  es_ctx *cx = s->cx;
  es_dims *to = &s->out->shape;
  es_expr is_empty = es_tidy(s->k, es_has_no_elements(cx, next));
  for (int i = 0; i < to->rank; i++) {
    if (i == axis) to->at[i] = es_add(cx, to->at[i], next->at[i]);
    if (i == axis || to->at[i] == next->at[i]) continue;
    s->baked = es_is_const(to->at[i]) ? to->at[i] : es_is_const(next->at[i]) ? next->at[i] : NULL;
    es_need_that(s, es_or(cx, es_or(cx, *all_empty, is_empty), es_eq(cx, to->at[i], next->at[i])),
                 "the inputs differ along axis %d", i);
    to->at[i] =
        es_choice(s->k, es_and(cx, *all_empty, es_not(cx, is_empty)), next->at[i], to->at[i]);
  }
  *all_empty = es_and(cx, *all_empty, is_empty);
}

void es_rule_concat(es_site *s) {
  es_mix_inputs(s);
  es_value *to = s->out;
  to->shape = s->in[0]->shape;
  int axis = es_axis(s, es_integer_attribute(s, "axis", 0), to->shape.rank);
  es_expr all_empty = es_tidy(s->k, es_has_no_elements(s->cx, &to->shape));
  for (int i = 1; i < s->in_count; i++)
    if (es_insist(s, s->in[i], "an input is missing") &&
        es_need_rank(s, i, to->shape.rank, to->shape.rank))
      join_shape(s, &s->in[i]->shape, axis, &all_empty);
  if (es_is_stuck(s) || concatenate_each(s, axis)) return;
  to->elements = NULL;
  if (es_is_integer_type(to->type)) to->bounds = concatenated_bounds(s, axis);
}

static void need_source_to_pad(es_site *s, es_expr size, es_expr before, es_expr after,
                               es_expr is_empty, int axis) {
  es_ctx *cx = s->cx;
  es_expr zero = es_num(s, 0);
  es_expr kept =
      es_add(cx, size, es_add(cx, es_lesser(s->k, before, zero), es_lesser(s->k, after, zero)));
  es_expr widest = es_greater(s->k, before, after);
  bool reflects = es_attribute_is(s, "mode", "reflect");
  es_expr enough = es_gt(
      cx, kept, reflects ? es_lesser(s->k, es_greater(s->k, widest, zero), es_num(s, 1)) : zero);
  es_expr idle =
      es_and(cx, is_empty,
             es_or(cx, es_is(s, size, ES_GE, 1), es_is(s, es_add(cx, before, after), ES_LE, 0)));
  es_need_that(s, es_or(cx, enough, idle), "axis %d is too short to take the padding from", axis);
  if (reflects)
    es_later_releases_need(s, es_or(cx, idle, es_gt(cx, kept, widest)),
                           "the padding is as long as the axis that it reflects");
}

void es_rule_pad(es_site *s) {
  es_ctx *cx = s->cx;
  const es_dims *from = &s->in[0]->shape;
  es_exprs pads = es_integer_list(s, "pads", 1), axes = es_integer_list(s, NULL, 3);
  size_t count = axes.at ? axes.count : (size_t)from->rank;
  if (!es_insist(s, pads.count == 2 * count, "it needs two pads for each axis")) return;
  bool copies = es_attribute(s, "mode") && !es_attribute_is(s, "mode", "constant");
  s->out->shape = *from;
  for (size_t i = 0; i < count; i++) {
    int axis = es_axis(s, axes.at ? es_constant_of(s, axes.at[i]) : (int64_t)i, from->rank);
    if (axis < 0) return;
    es_expr size = es_add(cx, from->at[axis], es_add(cx, pads.at[i], pads.at[count + i]));
    es_need_that(s, es_ge0(cx, size), "axis %d would have a negative size", axis);
    if (copies)
      need_source_to_pad(s, from->at[axis], pads.at[i], pads.at[count + i],
                         es_has_no_elements(cx, from), axis);
    s->out->shape.at[axis] = size;
  }
  if (!es_is_integer_type(s->out->type)) return;
  if (!copies && es_input(s, 2)) s->out->has_sizes |= s->in[2]->has_sizes;
  es_element_bounds own = es_hull_of_elements(s, s->in[0]);
  s->out->bounds = es_join_bounds(s, own,
                                  copies           ? own
                                  : es_input(s, 2) ? es_hull_of_elements(s, s->in[2])
                                                   : es_exactly(es_num(s, 0)));
}

void es_rule_center_crop_pad(es_site *s) {
  es_dims sizes = {0}, *to = &s->out->shape;
  es_exprs axes = es_integer_list(s, "axes", -1);
  *to = s->in[0]->shape;
  es_take_sizes(s, es_integer_list(s, NULL, 1), &sizes);
  es_insist(s, sizes.rank == (axes.at ? (int)axes.count : to->rank),
            "it needs one size for each axis");
  for (int i = 0; i < sizes.rank && !es_is_stuck(s); i++) {
    int axis = es_axis(s, axes.at ? es_constant_of(s, axes.at[i]) : i, to->rank);
    if (axis >= 0) to->at[axis] = sizes.at[i];
  }
}
