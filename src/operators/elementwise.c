/* Operators that work on each element, after broadcasting. */

#include "operators/rules.h"

enum { MAX_NAMED = 8 }; /* Of so many unknown integers, each gets a variable of its own. */

static bool has_elements(es_site *s, es_value *v) {
  int count = es_few_elements(v);
  return v->elements || (count >= 0 && count <= MAX_NAMED && es_integer_elements(s, v));
}

static bool combine_each(es_site *s, es_arithmetic op, es_value *a, es_value *b, es_value *to) {
  if (es_few_elements(to) < 0 || !has_elements(s, a) || !has_elements(s, b)) return false;
  es_number *elements = es_new_elements(s->cx, to);
  for (int i = 0, count = es_few_elements(to); elements && i < count; i++) {
    es_number x = a->elements[es_broadcast_index(a, &to->shape, i)],
              y = b->elements[es_broadcast_index(b, &to->shape, i)];
    if (a->type != b->type && !es_cast_number(s, b->type, a->type, y, &y)) return false;
    if (!es_number_result(s, op, a->type, x, y, &elements[i])) return false;
  }
  return elements != NULL;
}

/* Such a factor is that of a hash, whose products wrap around. */
static bool is_huge_factor(es_site *s, const es_value *v, const es_value *other) {
  if (!es_is_index_type(v->type) || !(other->has_sizes || other->is_data)) return false;
  es_wide limit = (es_wide)1 << (v->type == ES_ONNX_INT32 ? 20 : 32);
  for (int i = v->elements ? es_few_elements(v) : 0; i-- > 0;)
    if (es_wide_abs(es_wide_of(s->cx, v->elements[i].top)) > limit) return true;
  return false;
}

/* `to` has its type, and `b` is `a` for a unary operator. */
static void combine(es_site *s, es_arithmetic op, es_value *a, es_value *b, es_value *to) {
  to->shape = es_broadcast_dims(s, &a->shape, &b->shape);
  if (op == ES_POWER && es_is_integer_type(a->type) && !es_is_integer_type(b->type)) return;
  if (op == ES_TIMES && (is_huge_factor(s, a, b) || is_huge_factor(s, b, a))) return;
  if (!op || es_is_stuck(s) || combine_each(s, op, a, b, to)) return;
  to->elements = NULL;
  if (!es_is_integer_type(to->type) && a->shape.rank == to->shape.rank)
    to->bounds =
        es_real_bounds_result(s, op, a->bounds, es_few_elements(b) == 1 ? b->elements : NULL);
  if (!es_is_index_type(a->type) || a->type != b->type) return;
  if (to->type == ES_ONNX_INT32 && to->has_sizes) s->w->assumes |= ES_ASSUMES_INT32;
  to->bounds = es_bounds_result(s, op, es_broadcast_bounds(s, a, &to->shape),
                                es_broadcast_bounds(s, b, &to->shape));
}

static void need_divisors(es_site *s, es_value *v) {
  static const char reason[] = "an integer is divided by 0";
  es_element_bounds b = es_bounds_of_elements(s, v);
  es_grid grid = {s->w->positions, v->shape.at, v->shape.rank};
  es_expr claim = es_bool(s->cx, true), is_empty = es_has_no_elements(s->cx, &v->shape);
  if (v->elements)
    for (int i = es_few_elements(v); i-- > 0;)
      claim = es_and(s->cx, claim, es_is(s, v->elements[i].top, ES_NE, 0));
  else
    claim = b.lowest ? es_extreme_on(s->k, grid,
                                     es_is(s, b.lowest, es_is_exact(b) ? ES_NE : ES_GT, 0), false)
                     : NULL;
  if (claim) claim = es_or(s->cx, is_empty, claim);
  if (claim && es_holds(s->k, claim)) return;
  if (v->is_data && !v->has_sizes)
    s->w->assumes |= ES_ASSUMES_VALID_DATA;
  else if (claim && !v->is_data && (v->elements || es_is_exact(b)))
    es_need_that(s, claim, reason);
  else
    es_doubt_unless(s, claim, reason);
}

void es_rule_unary(es_site *s) {
  combine(s, (es_arithmetic)s->op->variant, s->in[0], s->in[0], s->out);
}

void es_rule_broadcast(es_site *s) {
  es_mix_inputs(s);
  es_arithmetic op = (es_arithmetic)s->op->variant;
  if ((op == ES_OVER || op == ES_MODULO) && es_is_integer_type(s->in[1]->type))
    need_divisors(s, s->in[1]);
  if (!es_insist(s, s->op->required_inputs == 1 || s->in_count == 2, "it has too many inputs"))
    return;
  if (s->in_count == 2 && s->in[1]) {
    combine(s, op, s->in[0], s->in[1], s->out);
    return;
  }
  es_value so_far = *s->in[0];
  for (int i = 1; i < s->in_count && es_insist(s, s->in[i], "an input is missing"); i++) {
    es_value next = {.type = so_far.type, .is_data = s->out->is_data};
    combine(s, op, &so_far, s->in[i], &next);
    so_far = next;
  }
  s->out->shape = so_far.shape;
  s->out->elements = so_far.type == s->out->type ? so_far.elements : NULL;
  s->out->bounds = so_far.bounds;
}

static es_element_bounds clipped_bounds(es_site *s) {
  es_expr limits[2] = {0};
  for (int i = 0; i < 2; i++) {
    const es_value *v = es_input(s, i + 1);
    if (v && v->elements && es_few_elements(v) == 1)
      limits[i] = es_whole_number(s, v->type, v->elements[0]);
    if (v && !limits[i]) return (es_element_bounds){0};
  }
  return (es_element_bounds){
      limits[0] && limits[1] ? es_min(s->cx, limits[0], limits[1]) : limits[0], limits[1]};
}

void es_rule_clip(es_site *s) {
  es_mix_inputs(s);
  es_value so_far = *s->in[0];
  for (int i = 1; i <= 2; i++) {
    es_value next = {.type = so_far.type, .is_data = s->out->is_data}, limit = {0};
    if (es_input(s, i))
      limit = *s->in[i];
    else if (!es_attribute(s, i == 1 ? "min" : "max"))
      continue;
    es_need_equal(s, es_product_of(s->cx, &limit.shape, 0, limit.shape.rank), es_num(s, 1),
                  "a limit is no scalar");
    limit.shape.rank = 0;
    combine(s,
            !limit.type ? ES_NOT_FOLLOWED
            : i == 1    ? ES_GREATEST
                        : ES_LEAST,
            &so_far, &limit, &next);
    so_far = next;
  }
  s->out->shape = so_far.shape;
  s->out->elements = so_far.elements;
  s->out->bounds = es_is_integer_type(so_far.type) ? so_far.bounds : clipped_bounds(s);
}

static bool choose_each(es_site *s) {
  es_value *to = s->out;
  if (es_few_elements(to) < 0) return false;
  for (int i = 0; i < 3; i++)
    if (!has_elements(s, s->in[i])) return false;
  es_number *elements = es_new_elements(s->cx, to);
  for (int i = 0, count = es_few_elements(to); elements && i < count; i++) {
    es_number own[3];
    for (int j = 0; j < 3; j++)
      own[j] = s->in[j]->elements[es_broadcast_index(s->in[j], &to->shape, i)];
    es_expr test = es_as_condition(s->cx, own[0].top);
    if (es_is_integer_type(to->type))
      elements[i].top = es_tidy(s->k, es_choice(s->k, test, own[1].top, own[2].top));
    else if (test->variables)
      return false;
    else
      elements[i] = own[es_is_true(test) ? 1 : 2];
  }
  return elements != NULL;
}

void es_rule_where(es_site *s) {
  es_mix_inputs(s);
  es_value *to = s->out;
  to->shape = es_broadcast_dims(s, &s->in[0]->shape, &s->in[1]->shape);
  to->shape = es_broadcast_dims(s, &to->shape, &s->in[2]->shape);
  if (!es_insist(s, s->in[0]->type == ES_ONNX_BOOL && s->in[1]->type == s->in[2]->type,
                 "the types of its inputs do not fit") ||
      choose_each(s))
    return;
  to->elements = NULL;
  if (!es_is_integer_type(to->type)) return;
  es_element_bounds test = es_broadcast_bounds(s, s->in[0], &to->shape);
  es_element_bounds a = es_broadcast_bounds(s, s->in[1], &to->shape),
                    b = es_broadcast_bounds(s, s->in[2], &to->shape);
  to->bounds = es_is_exact(test) ? es_select_bounds(s, es_as_condition(s->cx, test.lowest), a, b)
                                 : es_join_bounds(s, a, b);
}

static es_element_bounds truncated(es_site *s, es_element_bounds b) {
  if (!b.lowest || es_holds(s->k, es_ge0(s->cx, b.lowest))) return b;
  b.lowest = b.lowest->variables
                 ? es_select(s->cx, es_ge0(s->cx, b.lowest), b.lowest, es_num(s, INT64_MIN))
                 : NULL;
  return b;
}

void es_rule_cast(es_site *s) {
  es_value *from = s->in[0], *to = s->out;
  if (from->type == to->type) {
    es_copy_value(to, from);
    return;
  }
  to->shape = from->shape;
  to->is_data = from->is_data;
  if (to->type == ES_ONNX_BOOL || from->type == ES_ONNX_BOOL) to->twin = es_first_twin(from);
  es_number *elements = has_elements(s, from) ? es_new_elements(s->cx, to) : NULL;
  for (int i = elements ? es_few_elements(to) : 0; to->elements && i-- > 0;)
    if (!es_cast_number(s, from->type, to->type, from->elements[i], &elements[i]))
      to->elements = NULL;
  if (!es_is_integer_type(from->type) && to->type == ES_ONNX_INT64)
    to->bounds = truncated(s, from->bounds);
  if (!to->elements && from->type == ES_ONNX_INT64 && to->type == ES_ONNX_FLOAT && !from->is_data)
    to->bounds.lowest = es_bounds_of_elements(s, from).lowest;
  if (to->elements || !es_is_index_type(from->type) || !es_is_index_type(to->type)) return;
  to->bounds = es_bounds_of_elements(s, from);
  if (to->type == ES_ONNX_BOOL)
    to->bounds = es_bounds_result(s, ES_UNEQUAL, to->bounds, es_exactly(es_num(s, 0)));
  if (to->type != ES_ONNX_INT32 || from->type != ES_ONNX_INT64) return;
  es_element_bounds hull = es_hull_of_elements(s, from);
  for (int side = 0; side < 2; side++) {
    es_expr end = side ? hull.highest : hull.lowest;
    if (end && !end->variables && !es_is_true(es_within(s->cx, end, INT32_MIN, INT32_MAX)))
      to->bounds = (es_element_bounds){0};
    else if (end)
      es_assume_small(s, end, 31, ES_ASSUMES_INT32);
  }
}

void es_rule_identity(es_site *s) { es_copy_value(s->out, s->in[0]); }

void es_rule_batch_normalization(es_site *s) {
  es_apply_signature(s, s->in[0]->shape.rank == 1 ? "n, 1, 1, 1, 1 -> n, 1, 1, 1, 1"
                                                  : "n c ..., c, c, c, c -> n c ..., c, c, c, c");
}

void es_rule_same_shape_unless_empty(es_site *s) {
  es_doubt_if_empty(s, 0);
  es_rule_same_shape(s);
}

/* Every output has the shape of the first input. The variant says what `axis` is by default. */
void es_rule_same_shape(es_site *s) {
  int64_t axis = s->op->variant == ES_SOFTMAX_AXIS && s->frame->opset < 13 ? 1 : -1;
  if (s->op->variant) es_axis(s, es_integer_attribute(s, "axis", axis), s->in[0]->shape.rank);
  for (int i = 0; i < s->out_count; i++) s->out[i].shape = s->in[0]->shape;
}

void es_rule_dropout(es_site *s) {
  es_rule_same_shape(s);
  if (s->frame->opset < 10) es_output(s, 1)->type = s->in[0]->type;
}
