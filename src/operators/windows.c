/* Convolutions and pools. */
#include "operators/rules.h"

/* A window along one spatial axis. */
typedef struct {
  es_expr kernel, reach; /* The reach includes the gaps of a dilation. */
  es_expr stride, before, after;
} window;

static es_expr listed(es_site *s, const char *name, int index, int count, int64_t otherwise) {
  const es_onnx_attribute *list = es_attribute(s, name);
  bool is_there = list && list->integers.count &&
                  es_insist(s, list->integers.count == (size_t)count,
                            "the length of an attribute does not fit the rank");
  int64_t value = is_there ? list->integers.at[index] : otherwise;
  es_insist(s, value >= otherwise, "an attribute is too small");
  return es_num(s, value);
}

static bool pads_to_same(es_site *s) {
  return es_attribute_is(s, "auto_pad", "SAME_UPPER") ||
         es_attribute_is(s, "auto_pad", "SAME_LOWER");
}

/* `kernel` may be NULL for that of the attribute. */
static window window_along(es_site *s, int axis, int count, es_expr kernel) {
  es_ctx *cx = s->cx;
  if (!kernel)
    kernel = listed(s, "kernel_shape", axis, count, 1);
  else if (es_attribute(s, "kernel_shape") && es_attribute(s, "kernel_shape")->integers.count)
    es_need_equal(s, kernel, listed(s, "kernel_shape", axis, count, 1),
                  "the weights do not have the `kernel_shape`");
  window w = {
      kernel,
      es_plus(cx, es_mul(cx, listed(s, "dilations", axis, count, 1), es_plus(cx, kernel, -1)), 1),
      listed(s, "strides", axis, count, 1), listed(s, "pads", axis, 2 * count, 0),
      listed(s, "pads", count + axis, 2 * count, 0)};
  if (pads_to_same(s) || es_attribute_is(s, "auto_pad", "VALID")) w.before = w.after = es_num(s, 0);
  return w;
}

static es_expr room_for(es_site *s, window w, es_expr size) {
  return es_sub(s->cx, es_add(s->cx, size, es_add(s->cx, w.before, w.after)), w.reach);
}

static es_expr convolved(es_site *s, window w, es_expr size, int axis) {
  es_insist(s, !pads_to_same(s) || w.reach == w.kernel,
            "onnxruntime has no `auto_pad` with a dilation");
  es_expr room = pads_to_same(s) ? es_plus(s->cx, size, -1) : room_for(s, w, size);
  es_need_that(s, es_ge0(s->cx, room), "axis %d is shorter than the kernel", axis);
  return es_plus(s->cx, es_div(s->cx, room, w.stride), 1);
}

/* The variant is the number of the weights among the inputs, times 16, plus that of the bias. */
void es_rule_convolution(es_site *s) {
  int weights = s->op->variant / 16, bias = s->op->variant % 16;
  const es_dims *from = &s->in[0]->shape, *kernel = &s->in[weights]->shape;
  es_dims *to = &s->out->shape;
  if (!es_need_rank(s, 0, 3, ES_MAX_RANK) || !es_need_rank(s, weights, from->rank, from->rank))
    return;
  es_expr groups = es_num(s, es_integer_attribute(s, "group", 1));
  es_need_equal(s, from->at[1], es_mul(s->cx, kernel->at[1], groups),
                "the channels do not fit the weights");
  es_need_that(s, es_is(s, es_mod(s->cx, kernel->at[0], groups), ES_EQ, 0),
               "the groups do not divide the filters");
  *es_letter(s, 'm') = kernel->at[0];
  es_match_input(s, bias, "m");
  *to = (es_dims){2, {from->at[0], kernel->at[0]}};
  for (int i = 2; i < from->rank; i++)
    es_append(s, to,
              convolved(s, window_along(s, i - 2, from->rank - 2, kernel->at[i]), from->at[i], i));
}

/* Its fourth input is added to the result. */
void es_rule_fused_convolution(es_site *s) {
  es_rule_convolution(s);
  s->run = s->out->shape.at;
  s->run_length = s->out->shape.rank;
  es_match_input(s, 3, "...");
}

void es_rule_deformable_convolution(es_site *s) {
  es_rule_convolution(s);
  if (es_is_stuck(s)) return;
  const es_dims *to = &s->out->shape, *kernel = &s->in[1]->shape;
  *es_letter(s, 'n') = to->at[0];
  *es_letter(s, 'k') = es_product_of(s->cx, kernel, 2, kernel->rank);
  *es_letter(s, 'd') = es_num(s, s->run_length = to->rank - 2);
  s->run = to->at + 2;
  es_apply_signature(s, "?, ?, n @offset_group*k*d ..., ?, n @offset_group*k ...");
}

static es_expr spread(es_site *s, window w, es_expr size) {
  es_ctx *cx = s->cx;
  return es_sub(cx, es_add(cx, es_mul(cx, w.stride, es_plus(cx, size, -1)), w.reach),
                es_add(cx, w.before, w.after));
}

static es_expr deconvolved(es_site *s, int axis) {
  es_ctx *cx = s->cx;
  const es_dims *from = &s->in[0]->shape;
  window w = window_along(s, axis - 2, from->rank - 2, s->in[1]->shape.at[axis]);
  es_need_that(s, es_is(s, from->at[axis], ES_GE, 1), "axis %d is empty", axis);
  const es_onnx_attribute *given = es_attribute(s, "output_shape");
  size_t from_end = (size_t)(from->rank - axis);
  if (given && given->integers.count >= from_end) {
    es_expr size = es_num(s, given->integers.at[given->integers.count - from_end]);
    w.before = w.after = es_num(s, 0);
    es_later_releases_need(s, es_lt(cx, size, es_add(cx, spread(s, w, from->at[axis]), w.stride)),
                           "the input is too short for `output_shape`");
    return size;
  }
  es_expr size = es_add(cx, spread(s, w, from->at[axis]),
                        listed(s, "output_padding", axis - 2, from->rank - 2, 0));
  return pads_to_same(s) ? es_lesser(s->k, size, es_mul(cx, from->at[axis], w.stride)) : size;
}

void es_rule_transposed_convolution(es_site *s) {
  const es_dims *from = &s->in[0]->shape, *kernel = &s->in[1]->shape;
  es_dims *to = &s->out->shape;
  if (!es_need_rank(s, 0, 3, ES_MAX_RANK) || !es_need_rank(s, 1, from->rank, from->rank)) return;
  es_need_equal(s, from->at[1], kernel->at[0], "the channels do not fit the weights");
  es_expr groups = es_num(s, es_integer_attribute(s, "group", 1));
  es_need_that(s, es_is(s, es_mod(s->cx, from->at[1], groups), ES_EQ, 0),
               "the groups do not divide the channels");
  *es_letter(s, 'm') = es_mul(s->cx, kernel->at[1], groups);
  es_match_input(s, 2, "m");
  *to = (es_dims){2, {from->at[0], *es_letter(s, 'm')}};
  for (int i = 2; i < from->rank; i++) {
    es_append(s, to, deconvolved(s, i));
    es_need_that(s, es_is(s, es_last(to, 0), ES_GE, 1), "axis %d of the output would be empty", i);
  }
}

/* onnxruntime divides towards 0, and drops a last window that would start in the padding. */
static es_expr pooled(es_site *s, window w, es_expr size) {
  es_ctx *cx = s->cx;
  if (pads_to_same(s) && w.reach != w.kernel)
    es_abandon(s, "with `auto_pad` and a dilation, onnxruntime and the specification differ");
  if (pads_to_same(s)) return es_ceiling_div(s, size, w.stride);
  es_expr room = room_for(s, w, size), up = es_ceiling_div(s, room, w.stride);
  if (!es_integer_attribute(s, "ceil_mode", 0))
    return es_greater(s->k, es_plus(cx, es_div(cx, room, w.stride), 1),
                      es_lesser(s->k, es_plus(cx, up, 1), es_num(s, 1)));
  es_expr starts_inside = es_lt(cx, es_mul(cx, up, w.stride), es_add(cx, size, w.before));
  return es_choice(s->k, starts_inside, es_plus(cx, up, 1), up);
}

/* The variant says that the window is the whole input. */
void es_rule_pool(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  es_dims *to = &s->out->shape;
  if (!es_need_rank(s, 0, 3, ES_MAX_RANK)) return;
  es_dims item = {0};
  es_append_part(s, &item, from, 1, from->rank);
  es_need_that(s,
               es_or(s->cx, es_is(s, from->at[0], ES_EQ, 0),
                     es_not(s->cx, es_has_no_elements(s->cx, &item))),
               "its input is empty");
  es_insist(s, s->op->variant || es_attribute(s, "kernel_shape"), "it has no `kernel_shape`");
  es_append_part(s, to, from, 0, 2);
  for (int i = 2; i < from->rank; i++) {
    es_append(s, to,
              s->op->variant
                  ? es_num(s, 1)
                  : pooled(s, window_along(s, i - 2, from->rank - 2, NULL), from->at[i]));
    es_need_that(s, es_ge0(s->cx, es_last(to, 0)), "axis %d is too short for the window", i);
  }
  es_output(s, 1)->shape = *to;
  es_output(s, 1)->has_sizes = true;
  es_output(s, 1)->bounds = (es_element_bounds){
      es_num(s, 0), es_plus(s->cx, es_product_of(s->cx, from, 0, from->rank), -1)};
}

void es_rule_unpool(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  es_dims *to = &s->out->shape, given = {0};
  if (!es_need_rank(s, 0, 3, ES_MAX_RANK)) return;
  es_append_part(s, to, from, 0, 2);
  for (int i = 2; i < from->rank; i++)
    es_append(s, to, spread(s, window_along(s, i - 2, from->rank - 2, NULL), from->at[i]));
  es_take_sizes(s,
                es_input(s, 2) ? es_integer_list(s, NULL, 2) : (es_exprs){to->at, (size_t)to->rank},
                &given);
  if (!es_insist(s, given.rank == from->rank, "it needs one size for each axis")) return;
  es_expr room = es_product_of(s->cx, &given, 0, given.rank);
  es_need_that(s, es_le(s->cx, es_product_of(s->cx, to, 0, to->rank), room),
               "the output is too small");
  es_need_indices(s, s->in[1], room, false);
  *to = given;
}

void es_rule_columns_to_image(es_site *s) {
  es_exprs image = es_integer_list(s, NULL, 1), block = es_integer_list(s, NULL, 2);
  if (!es_insist(s, image.count == block.count, "the image and the block differ in rank")) return;
  es_expr *area = es_letter(s, 'k'), *windows = es_letter(s, 'l');
  *area = *windows = es_num(s, 1);
  for (int i = 0; i < (int)image.count; i++) {
    *area = es_mul(s->cx, *area, block.at[i]);
    *windows =
        es_mul(s->cx, *windows,
               convolved(s, window_along(s, i, (int)image.count, block.at[i]), image.at[i], i + 2));
  }
  if (es_apply_signature(s, "n c*k l -> n c")) es_take_sizes(s, image, &s->out->shape);
}

void es_rule_roi_pool(es_site *s) {
  es_take_sizes(s, es_integer_list(s, "pooled_shape", -1), &s->out->shape);
}

void es_rule_roi_align(es_site *s) { es_need_indices(s, s->in[2], s->in[0]->shape.at[0], false); }
