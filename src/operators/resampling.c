/* Resize, and the transforms of signals. */
#include "operators/rules.h"

/* The product is that of float32, cut off. NULL if it is not followed. */
static es_expr scaled(es_site *s, es_expr size, es_number scale) {
  es_number x;
  if (!scale.top && scale.real == 1) return size;
  bool is_followed = es_cast_number(s, ES_ONNX_INT64, ES_ONNX_FLOAT, (es_number){size}, &x) &&
                     es_real_result(s, ES_TIMES, ES_ONNX_FLOAT, x, scale, &x) &&
                     es_cast_number(s, ES_ONNX_FLOAT, ES_ONNX_INT64, x, &x);
  return is_followed ? x.top : NULL;
}

static void resize_by_scale(es_site *s, const es_value *scales, int index, es_expr *size) {
  static const char reason[] = "a scale is not positive";
  const es_number *scale =
      scales->elements && scales->type == ES_ONNX_FLOAT ? &scales->elements[index] : NULL;
  if (!scale)
    es_doubt_unless(s, NULL, reason);
  else
    es_need_that(s, scale->top ? es_is(s, scale->top, ES_GT, 0) : es_bool(s->cx, scale->real > 0),
                 reason);
  es_expr result = scale ? scaled(s, *size, *scale) : NULL;
  *size = result ? result : es_new_size(s, scales->is_data ? ES_DATA_SIZE : ES_OPAQUE, NULL, NULL);
}

/* One scale for all the axes, which makes one of them fit its size. */
static void keep_aspect(es_site *s, es_exprs sizes, const int *axes) {
  es_expr *dims = s->out->shape.at;
  bool is_static = true, shrinks = es_attribute_is(s, "keep_aspect_ratio_policy", "not_larger");
  float scale = 0;
  for (size_t i = 0; i < sizes.count; i++) {
    int64_t from = 0, to = 0;
    is_static &= es_is_small(dims[axes[i]], &from) && es_is_small(sizes.at[i], &to) && from > 0 &&
                 to < INT32_MAX;
    float own = is_static ? (float)to / (float)from : 0;
    if (!i || (own < scale) == shrinks) scale = own;
  }
  for (size_t i = 0; i < sizes.count; i++) {
    int64_t from = 0;
    es_is_small(dims[axes[i]], &from);
    double size = (double)(scale * (float)from) + 0.5;
    dims[axes[i]] = is_static && size < 0x1p62 ? es_num(s, (int64_t)size)
                                               : es_new_size(s, ES_OPAQUE, NULL, NULL);
  }
}

static void resize_to_sizes(es_site *s, es_exprs sizes, const int *axes) {
  es_ctx *cx = s->cx;
  bool stretches = !es_attribute(s, "keep_aspect_ratio_policy") ||
                   es_attribute_is(s, "keep_aspect_ratio_policy", "stretch");
  for (size_t i = 0; i < sizes.count; i++) {
    es_expr *size = &s->out->shape.at[axes[i]];
    es_need_that(s,
                 es_select(cx, es_is(s, *size, ES_GE, 1), es_is(s, sizes.at[i], ES_GE, 1),
                           es_is(s, sizes.at[i], ES_EQ, 0)),
                 "axis %d is resized from or to 0", axes[i]);
    if (stretches) *size = sizes.at[i];
  }
  if (!stretches) keep_aspect(s, sizes, axes);
}

/* Except by the nearest element, onnxruntime scales only the axes of an image or a volume. */
static void need_supported_axes(es_site *s, const es_expr *is_kept) {
  int rank = s->out->shape.rank;
  bool is_cubic = es_attribute_is(s, "mode", "cubic");
  if (!is_cubic && !es_attribute_is(s, "mode", "linear")) return;
  es_insist(s, is_cubic ? rank == 2 || rank == 4 : rank >= 2 && rank <= 5,
            "onnxruntime does not interpolate at this rank");
  if (rank < 4) return;
  es_need_that(s, is_kept[0], "it would interpolate along the batch");
  es_expr channels_are_last = rank == 4 ? is_kept[3] : es_bool(s->cx, false);
  for (int i = 1; i < 3 && is_cubic && !es_integer_attribute(s, "antialias", 0); i++)
    channels_are_last =
        es_and(s->cx, channels_are_last, es_ge(s->cx, s->out->shape.at[i], s->in[0]->shape.at[i]));
  es_need_that(s, es_or(s->cx, is_kept[1], channels_are_last),
               "it would interpolate along the channels");
}

void es_rule_resize(es_site *s) {
  const es_value *scales = es_input(s, s->op->variant || s->frame->opset < 11 ? 1 : 2);
  es_exprs list = es_integer_list(s, "axes", -1), sizes = es_integer_list(s, NULL, 3);
  es_dims *to = &s->out->shape;
  *to = s->in[0]->shape;
  int axes[ES_MAX_RANK] = {0}, count = list.count ? (int)list.count : to->rank;
  if (!es_insist(s,
                 count <= to->rank &&
                     (sizes.count ? (int)sizes.count == count : scales && scales->shape.rank == 1),
                 "it needs one size or scale for each axis"))
    return;
  for (int i = 0; i < count; i++)
    axes[i] = es_axis(s, list.count ? es_constant_of(s, list.at[i]) : i, to->rank);
  if (!sizes.count)
    es_need_equal(s, scales->shape.at[0], es_num(s, count), "it needs one scale for each axis");
  if (es_is_stuck(s)) return;
  if (sizes.count) resize_to_sizes(s, sizes, axes);
  for (int i = 0; i < count && !sizes.count; i++) resize_by_scale(s, scales, i, &to->at[axes[i]]);
  es_expr is_kept[ES_MAX_RANK];
  for (int i = 0; i < to->rank; i++) is_kept[i] = es_eq(s->cx, s->in[0]->shape.at[i], to->at[i]);
  for (int i = 0; i < count && !sizes.count && scales->elements; i++)
    if (!scales->elements[i].top) is_kept[axes[i]] = es_bool(s->cx, scales->elements[i].real == 1);
  need_supported_axes(s, is_kept);
}

static es_expr bins_of(es_site *s, es_expr length) {
  return es_plus(s->cx, es_div(s->cx, length, es_num(s, 2)), 1);
}

static bool need_real_or_complex(es_site *s) {
  return es_need_that(s, es_within(s->cx, es_last(&s->in[0]->shape, 0), 1, 2),
                      "the last axis is neither real nor complex");
}

void es_rule_fourier(es_site *s) {
  es_dims *to = &s->out->shape;
  if (!es_need_rank(s, 0, 2, ES_MAX_RANK) || !need_real_or_complex(s)) return;
  *to = s->in[0]->shape;
  es_expr given = es_integer_operand(s, "axis", 2), length = es_integer_operand(s, NULL, 1);
  int axis = es_axis(s, given ? es_constant_of(s, given) : s->frame->opset < 20 ? 1 : -2, to->rank);
  if (axis < 0) return;
  bool is_one_sided = es_integer_attribute(s, "onesided", 0),
       is_to_real = is_one_sided && es_integer_attribute(s, "inverse", 0);
  if (!length)
    length =
        is_to_real ? es_mul(s->cx, es_num(s, 2), es_plus(s->cx, to->at[axis], -1)) : to->at[axis];
  es_need_that(s, es_is(s, length, ES_GE, 1), "its length is not positive");
  to->at[axis] = is_one_sided && !is_to_real ? bins_of(s, length) : length;
  to->at[to->rank - 1] = es_num(s, is_to_real ? 1 : 2);
}

void es_rule_short_time_fourier(es_site *s) {
  es_ctx *cx = s->cx;
  es_expr step = es_integer_operand(s, NULL, 1), *frame = es_letter(s, 'f');
  *frame = es_integer_operand(s, NULL, 3);
  if (!es_apply_signature(s, "b l _ | b l, ?, f") ||
      !es_insist(s, *frame, "it has no window and no frame length"))
    return;
  if (s->in[0]->shape.rank == 3) need_real_or_complex(s);
  es_expr room = es_sub(cx, *es_letter(s, 'l'), *frame);
  es_need_that(s, es_is(s, step, ES_GE, 1), "its step is not positive");
  es_need_that(s, es_ge0(cx, room), "the signal is shorter than a frame");
  s->out->shape = (es_dims){4,
                            {*es_letter(s, 'b'), es_plus(cx, es_div(cx, room, step), 1),
                             es_integer_attribute(s, "onesided", 1) ? bins_of(s, *frame) : *frame,
                             es_num(s, 2)}};
}

void es_rule_grid_sample(es_site *s) {
  if (!es_need_rank(s, 0, 3, ES_MAX_RANK) ||
      !es_need_rank(s, 1, s->in[0]->shape.rank, s->in[0]->shape.rank))
    return;
  *es_letter(s, 'd') = es_num(s, s->in[0]->shape.rank - 2);
  *es_letter(s, 'n') = s->in[0]->shape.at[0];
  *es_letter(s, 'c') = s->in[0]->shape.at[1];
  es_apply_signature(s, "?, n ... d -> n c ...");
}
