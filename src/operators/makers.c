/* Operators that make a tensor from attributes or sizes. */
#include <math.h>

#include "operators/rules.h"

static void start_list(es_site *s, int64_t type, size_t count, bool is_scalar) {
  s->out->type = type;
  if (!is_scalar) es_append(s, &s->out->shape, es_num(s, (int64_t)count));
}

static void load_integers(es_site *s, const int64_t *list, size_t count, bool is_scalar) {
  start_list(s, ES_ONNX_INT64, count, is_scalar);
  es_load_elements(s->cx, (const uint64_t *)list, count, s->w->positions, s->out);
}

static void load_reals(es_site *s, const double *list, size_t count, bool is_scalar) {
  start_list(s, ES_ONNX_FLOAT, count, is_scalar);
  es_number *elements = es_new_elements(s->cx, s->out);
  for (size_t i = 0; elements && i < count; i++) elements[i].real = list[i];
}

void es_rule_constant(es_site *s) {
  static const char *const names[] = {"value",        "sparse_value", "value_int",
                                      "value_ints",   "value_float",  "value_floats",
                                      "value_string", "value_strings"};
  size_t form = 0;
  while (form < ES_COUNT(names) && !es_attribute(s, names[form])) form++;
  const es_onnx_attribute *a = form < ES_COUNT(names) ? es_attribute(s, names[form]) : NULL;
  if (!es_insist(s, a && (form > 1 || a->tensor), "it has no value")) return;
  s->out->is_stored = true;
  switch (form) {
  case 2: load_integers(s, &a->integer, 1, true); break;
  case 3: load_integers(s, a->integers.at, a->integers.count, false); break;
  case 4:
  case 5:
    load_reals(s, form == 4 ? &a->real : a->reals.at, form == 4 ? 1 : a->reals.count, form == 4);
    break;
  case 6:
  case 7: start_list(s, ES_ONNX_STRING, a->text_count, form == 6); break;
  default: es_load_value(s->w->model, a->tensor, s->w->positions, s->out);
  }
  if (s->out->unknown) es_abandon(s, s->out->unknown);
}

void es_take_sizes(es_site *s, es_exprs sizes, es_dims *shape) {
  for (size_t i = 0; i < sizes.count; i++) {
    es_need_that(s, es_ge0(s->cx, sizes.at[i]), "a size is negative");
    es_append(s, shape, sizes.at[i]);
  }
}

void es_rule_constant_of_shape(es_site *s) {
  const es_onnx_attribute *given = es_attribute(s, "value");
  es_value filler = {.type = ES_ONNX_FLOAT, .name = "value", .elements = &(es_number){0}},
           *to = s->out;
  if (given && given->tensor) {
    filler.elements = NULL;
    es_load_value(s->w->model, given->tensor, s->w->positions, &filler);
  }
  to->type = filler.type;
  to->is_data = to->has_sizes = false;
  if (es_need_rank(s, 0, 1, 1)) es_take_sizes(s, es_integer_list(s, NULL, 0), &to->shape);
  if (!filler.elements || es_few_elements(&filler) != 1) return;
  es_number *elements = es_new_elements(s->cx, to);
  for (int i = elements ? es_few_elements(to) : 0; i-- > 0;) elements[i] = filler.elements[0];
  if (es_is_integer_type(to->type)) to->bounds = es_exactly(filler.elements[0].top);
}

static int clamped_axis(int64_t axis, int rank) {
  if (axis < 0) axis += rank;
  return axis < 0 ? 0 : axis > rank ? rank : (int)axis;
}

void es_rule_shape(es_site *s) {
  const es_dims *shape = &s->in[0]->shape;
  int first = clamped_axis(es_integer_attribute(s, "start", 0), shape->rank);
  int end = clamped_axis(es_integer_attribute(s, "end", shape->rank), shape->rank);
  es_append(s, &s->out->shape, es_num(s, end > first ? end - first : 0));
  s->out->is_data = s->out->has_sizes = false;
  es_number *elements = es_new_elements(s->cx, s->out);
  for (int i = first; elements && i < end; i++) {
    elements[i - first].top = shape->at[i];
    s->out->has_sizes |= shape->at[i]->variables != 0;
  }
}

void es_rule_size(es_site *s) {
  s->out->has_sizes = true;
  s->out->is_data = false;
  if (es_new_elements(s->cx, s->out))
    s->out->elements->top = es_product_of(s->cx, &s->in[0]->shape, 0, s->in[0]->shape.rank);
}

/* The one number of an input of any type, if it is known to be whole; else NULL. */
static es_expr whole_operand(es_site *s, int input) {
  es_value *v = s->in[input];
  if (es_is_integer_type(v->type)) return es_integer_operand(s, NULL, input);
  return v->elements && es_few_elements(v) == 1 ? es_whole_number(s, v->type, v->elements[0])
                                                : NULL;
}

static es_expr count_of_reals(es_site *s) {
  double ends[3];
  for (int i = 0; i < 3; i++) {
    if (!s->in[i]->elements || es_few_elements(s->in[i]) != 1 || s->in[i]->elements->top)
      return es_new_size(s, s->out->is_data ? ES_DATA_SIZE : ES_OPAQUE, NULL, NULL);
    ends[i] = s->in[i]->elements->real;
  }
  double span = s->out->type == ES_ONNX_FLOAT ? (float)(ends[1] - ends[0]) : ends[1] - ends[0];
  double count = ceil(span / ends[2]);
  return es_num(s, es_insist(s, fabs(count) < 0x1p62, "its step is 0") && count > 0 ? (int64_t)count
                                                                                    : 0);
}

void es_rule_range(es_site *s) {
  es_ctx *cx = s->cx;
  es_value *to = s->out;
  to->has_sizes = true;
  es_expr start = whole_operand(s, 0), limit = whole_operand(s, 1), step = whole_operand(s, 2);
  if (!start || !limit || !step) {
    es_append(s, &to->shape, count_of_reals(s));
    return;
  }
  if (!es_need_that(s, es_is(s, step, ES_NE, 0), "its step is 0")) return;
  es_expr count =
      es_choice(s->k, es_ge0(cx, step), es_ceiling_div(s, es_sub(cx, limit, start), step),
                es_ceiling_div(s, es_sub(cx, start, limit), es_neg(cx, step)));
  es_append(s, &to->shape, es_tidy(s->k, es_greater(s->k, count, es_num(s, 0))));
  if (!es_is_integer_type(to->type)) return;
  to->bounds = es_exactly(es_add(cx, start, es_mul(cx, step, s->w->positions[0])));
  es_integer_elements(s, to);
}

/* The shape is that of an attribute, or else of the input. The variant says that it is random. */
void es_rule_filled(es_site *s) {
  s->out->is_data = s->op->variant;
  if (es_attribute(s, "shape") || !es_input(s, 0))
    es_take_sizes(s, es_integer_list(s, "shape", -1), &s->out->shape);
  else
    s->out->shape = s->in[0]->shape;
}

void es_rule_window(es_site *s) {
  es_expr size = es_integer_operand(s, NULL, 0);
  if (size) es_take_sizes(s, (es_exprs){&size, 1}, &s->out->shape);
}

void es_rule_mel_matrix(es_site *s) {
  es_expr bins = es_integer_operand(s, NULL, 0), length = es_integer_operand(s, NULL, 1);
  if (bins && length)
    es_take_sizes(
        s, (es_exprs){(es_expr[]){es_plus(s->cx, es_div(s->cx, length, es_num(s, 2)), 1), bins}, 2},
        &s->out->shape);
}

void es_rule_one_hot(es_site *s) {
  const es_dims *shape = &s->in[0]->shape;
  es_value *given = s->in[1];
  int axis = es_axis(s, es_integer_attribute(s, "axis", -1), shape->rank + 1);
  es_number depth = {whole_operand(s, 1)};
  if (!depth.top && !(given->elements && es_few_elements(given) == 1 &&
                      es_cast_number(s, given->type, ES_ONNX_INT64, given->elements[0], &depth)))
    depth.top = es_new_size(s, given->is_data ? ES_DATA_SIZE : ES_OPAQUE, NULL, NULL);
  if (!es_need_that(s, es_is(s, depth.top, ES_GE, 1), "its depth is not positive")) return;
  es_doubt_if_empty(s, 0);
  es_append_part(s, &s->out->shape, shape, 0, axis);
  es_append(s, &s->out->shape, depth.top);
  es_append_part(s, &s->out->shape, shape, axis, shape->rank);
}

void es_rule_affine_grid(es_site *s) {
  es_exprs size = es_integer_list(s, NULL, 1);
  if (!es_insist(s, size.count == 4 || size.count == 5, "its size has neither 4 nor 5 entries"))
    return;
  *es_letter(s, 'n') = size.at[0];
  es_match_input(s, 0, size.count == 4 ? "n 2 3" : "n 3 4");
  es_take_sizes(s, (es_exprs){size.at, 1}, &s->out->shape);
  es_take_sizes(s, (es_exprs){size.at + 2, size.count - 2}, &s->out->shape);
  es_append(s, &s->out->shape, es_num(s, (int64_t)size.count - 2));
}
