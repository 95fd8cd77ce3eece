/* Operators that sum up along axes, normalisations among them. */
#include "operators/rules.h"

static es_dims reduced(es_site *s, const es_dims *from, uint32_t axes, bool keeps_axes) {
  es_dims to = {0};
  for (int i = 0; i < from->rank; i++)
    if (keeps_axes || !(axes >> i & 1))
      es_append(s, &to, axes >> i & 1 ? es_num(s, 1) : from->at[i]);
  return to;
}

static es_expr count_along(es_site *s, const es_dims *shape, uint32_t axes) {
  es_expr count = es_num(s, 1);
  for (int i = 0; i < shape->rank; i++)
    if (axes >> i & 1) count = es_mul(s->cx, count, shape->at[i]);
  return count;
}

static bool reduce_all(es_site *s, es_arithmetic op) {
  const es_value *from = s->in[0];
  int count = es_few_elements(from);
  if (!from->elements || es_few_elements(s->out) != 1 || !es_new_elements(s->cx, s->out))
    return false;
  es_number *result = s->out->elements;
  *result = count ? from->elements[0] : (es_number){es_num(s, op == ES_TIMES)};
  for (int i = 1; i < count; i++)
    if (!es_number_result(s, op, from->type, *result, from->elements[i], result)) return false;
  return count || (es_is_integer_type(from->type) && (op == ES_TIMES || op == ES_PLUS));
}

static es_element_bounds times(es_site *s, es_element_bounds b, es_expr count) {
  return (es_element_bounds){b.lowest ? es_mul(s->cx, b.lowest, count) : NULL,
                             b.highest ? es_mul(s->cx, b.highest, count) : NULL, es_is_exact(b)};
}

void es_rule_reduce(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  es_arithmetic op = (es_arithmetic)s->op->variant;
  es_need_rank(s, 1, 1, 1);
  es_exprs list = es_integer_list(s, "axes", 1);
  uint32_t axes = list.count && from->rank ? es_axis_set(s, list, from->rank)
                  : es_integer_attribute(s, "noop_with_empty_axes", 0) ? 0
                                                                       : UINT32_MAX;
  s->out->shape = reduced(s, from, axes, es_integer_attribute(s, "keepdims", 1));
  if (!op || es_is_stuck(s) || reduce_all(s, op)) return;
  s->out->elements = NULL;
  if (!es_is_index_type(s->out->type) || op == ES_TIMES) return;
  es_element_bounds hull = es_hull_of_elements(s, s->in[0]);
  es_expr count = count_along(s, from, axes);
  if (op == ES_PLUS)
    s->out->bounds = times(s, hull, count);
  else if (!es_holds(s->k, es_is(s, count, ES_GE, 1)))
    return;
  else if (hull.is_tight && es_few_elements(s->out) == 1)
    s->out->bounds = es_exactly(op == ES_LEAST ? hull.lowest : hull.highest);
  else
    s->out->bounds = (es_element_bounds){hull.lowest, hull.highest};
}

void es_rule_arg_extreme(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  int axis = es_axis(s, es_integer_attribute(s, "axis", 0), from->rank);
  if (axis < 0) return;
  s->out->shape = reduced(s, from, 1U << axis, es_integer_attribute(s, "keepdims", 1));
  es_need_that(
      s,
      es_or(s->cx, es_is(s, from->at[axis], ES_GE, 1), es_has_no_elements(s->cx, &s->out->shape)),
      "axis %d is empty", axis);
  s->out->bounds = (es_element_bounds){es_num(s, 0), es_plus(s->cx, from->at[axis], -1)};
}

void es_rule_cumulative(es_site *s) {
  s->out->has_sizes = true;
  s->out->shape = s->in[0]->shape;
  es_expr given = es_need_rank(s, 0, 1, ES_MAX_RANK) ? es_integer_operand(s, NULL, 1) : NULL;
  if (given && given->variables) es_doubt_unless(s, NULL, "its axis is no constant");
  int axis =
      given && !given->variables ? es_axis(s, es_constant_of(s, given), s->out->shape.rank) : -1;
  if (axis < 0 || s->op->variant != ES_PLUS || !es_is_index_type(s->out->type)) return;
  es_expr position = s->w->positions[axis];
  es_expr count = es_integer_attribute(s, "reverse", 0)
                      ? es_sub(s->cx, s->out->shape.at[axis], position)
                      : es_plus(s->cx, position, 1);
  s->out->bounds = times(s, es_hull_of_elements(s, s->in[0]),
                         es_plus(s->cx, count, -(es_integer_attribute(s, "exclusive", 0) != 0)));
}

void es_rule_layer_normalization(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  int axis = es_axis(s, es_integer_attribute(s, "axis", -1), from->rank);
  if (axis < 0) return;
  uint32_t axes = UINT32_MAX << axis;
  es_need_that(s, es_is(s, count_along(s, from, axes), ES_GE, 1),
               "the axes to normalise are empty");
  es_need_to_fit(s, 1, from);
  es_need_to_fit(s, 2, from);
  s->out->shape = *from;
  for (int i = 1; i < s->out_count; i++) {
    s->out[i].shape = reduced(s, from, axes, true);
    s->out[i].type = es_integer_attribute(s, "stash_type", ES_ONNX_FLOAT);
  }
}

void es_rule_group_normalization(es_site *s) {
  es_apply_signature(s, s->frame->opset < 21 ? "n @num_groups*k ..., @num_groups, @num_groups"
                                             : "n @num_groups*k ..., @num_groups*k, @num_groups*k");
  s->out->shape = s->in[0]->shape;
}

void es_rule_skip_normalization(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  es_apply_signature(s, "b s h | s h, _ s h | s h, h, h, h");
  for (int i = 0; i < s->out_count && !es_is_stuck(s); i++)
    s->out[i].shape = i == 1 || i == 2 ? reduced(s, from, 1U << (from->rank - 1), true) : *from;
}

void es_rule_mean_variance(es_site *s) {
  if (es_attribute(s, "axes"))
    es_axis_set(s, es_integer_list(s, "axes", -1), s->in[0]->shape.rank);
  else
    es_need_rank(s, 0, 4, ES_MAX_RANK);
  s->out->shape = s->in[0]->shape;
}

void es_rule_loss(es_site *s) {
  es_apply_signature(s, es_attribute_is(s, "reduction", "none")
                            ? "n c ..., n ..., c -> n ..., n c ..."
                            : "n c ..., n ..., c -> (), n c ...");
  if (es_is_stuck(s)) return;
  const es_value *labels = s->in[1];
  es_expr lowest = es_hull_of_elements(s, labels).lowest;
  bool ignores_none = !es_attribute(s, "ignore_index") ||
                      (lowest && es_holds(s->k, es_is(s, lowest, ES_GT,
                                                      es_integer_attribute(s, "ignore_index", 0))));
  if (ignores_none)
    es_need_indices(s, labels, *es_letter(s, 'c'), true);
  else if (labels->is_data && !labels->has_sizes)
    s->w->assumes |= ES_ASSUMES_VALID_DATA;
  else
    es_doubt_unless(s, NULL, "a label is out of range");
}
