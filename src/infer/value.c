#include "infer/value.h"

/* Larger tensors of integers are taken for weights, and are not read. */
enum { MAX_INT64_TABLE = 1 << 20, MAX_INT32_TABLE = 1 << 16 };

es_expr es_product_of(es_ctx *cx, const es_dims *dims, int first, int end) {
  es_expr product = first < end ? dims->at[first] : es_const(cx, 1);
  for (int i = first + 1; i < end; i++) product = es_mul(cx, product, dims->at[i]);
  return product;
}

es_expr es_offset_in(es_ctx *cx, const es_dims *dims, const es_expr *positions) {
  es_expr offset = es_const(cx, 0);
  for (int i = 0; i < dims->rank; i++)
    if (!es_is_one(dims->at[i])) offset = es_add(cx, es_mul(cx, offset, dims->at[i]), positions[i]);
  return offset;
}

es_expr es_has_no_elements(es_ctx *cx, const es_dims *dims) {
  es_expr any = es_bool(cx, false);
  for (int i = 0; i < dims->rank; i++)
    if (dims->at[i]->variables || es_is_zero(dims->at[i]))
      any = es_or(cx, any, es_compare_with_zero(cx, ES_TERM_EQ, dims->at[i]));
  return any;
}

static int64_t count_within(const es_dims *dims, int64_t limit) {
  int64_t count = 1, size = 0;
  for (int i = 0; i < dims->rank; i++) {
    if (!es_is_small(dims->at[i], &size) || size < 0 || size > limit || count * size > limit)
      return -1;
    count *= size;
  }
  return count;
}

int es_few_elements(const es_value *v) {
  if (v->length || v->unknown) return -1;
  return (int)count_within(&v->shape, es_is_integer_type(v->type) ? ES_MAX_INTEGER_ELEMENTS
                                                                  : ES_MAX_REAL_ELEMENTS);
}

es_number *es_new_elements(es_ctx *cx, es_value *v) {
  int count = es_few_elements(v);
  return v->elements = count < 0 ? NULL : ES_NEW(&cx->keep, es_number, count ? (size_t)count : 1);
}

void es_copy_value(es_value *to, es_value *from) {
  es_value own = *to;
  *to = *from;
  to->twin = es_first_twin(from);
  to->name = own.name;
  to->maker = own.maker;
  to->operands = own.operands;
  to->operand_count = own.operand_count;
  to->is_stored = false;
}

static es_element_bounds bounds_of_table(es_ctx *cx, const int64_t *table, size_t count,
                                         const es_expr *positions, const es_dims *shape) {
  int64_t least = table[0], greatest = table[0];
  es_wide step = (es_wide)table[1] - table[0];
  bool is_even = true;
  for (size_t i = 1; i < count; i++) {
    if (table[i] < least) least = table[i];
    if (table[i] > greatest) greatest = table[i];
    is_even &= (es_wide)table[i] - table[i - 1] == step;
  }
  if (!is_even) return (es_element_bounds){es_const(cx, least), es_const(cx, greatest), true};
  es_expr offset = es_offset_in(cx, shape, positions);
  es_expr element = es_add_scaled(cx, es_const(cx, table[0]), es_int_from_wide(cx, step), offset);
  return (es_element_bounds){element, element, true};
}

void es_load_elements(es_ctx *cx, const uint64_t *bits, size_t count, const es_expr *positions,
                      es_value *v) {
  bool is_integer = es_is_integer_type(v->type);
  es_number *elements = es_new_elements(cx, v);
  for (size_t i = 0; elements && i < count; i++) {
    if (!is_integer)
      elements[i].real = es_onnx_real_of(v->type, bits[i]);
    else if (v->type == ES_ONNX_BOOL)
      elements[i].top = es_const(cx, bits[i] != 0);
    else
      elements[i].top =
          es_const_wide(cx, v->type == ES_ONNX_UINT64 ? (es_wide)bits[i] : (int64_t)bits[i]);
  }
  if (!elements && count > 1 && (v->type == ES_ONNX_INT64 || v->type == ES_ONNX_INT32))
    v->bounds = bounds_of_table(cx, (const int64_t *)bits, count, positions, &v->shape);
}

void es_load_value(const es_onnx *model, const es_onnx_tensor *tensor, const es_expr *positions,
                   es_value *v) {
  es_ctx *cx = model->file.cx;
  v->type = tensor->type;
  v->is_stored = true;
  if (tensor->dims.count > ES_MAX_RANK) {
    v->unknown = es_format(cx, "`%s` has more than %d axes", v->name, ES_MAX_RANK);
    return;
  }
  v->shape.rank = (int)tensor->dims.count;
  for (int i = 0; i < v->shape.rank; i++) v->shape.at[i] = es_const(cx, tensor->dims.at[i]);
  int64_t count = v->type == ES_ONNX_INT64   ? count_within(&v->shape, MAX_INT64_TABLE)
                  : v->type == ES_ONNX_INT32 ? count_within(&v->shape, MAX_INT32_TABLE)
                                             : es_few_elements(v);
  if (count < 0) return;
  es_arena_mark mark = es_arena_save(&cx->scratch);
  const uint64_t *bits = es_onnx_read_elements(model, tensor, (size_t)count);
  if (bits) es_load_elements(cx, bits, (size_t)count, positions, v);
  if (count > ES_MAX_INTEGER_ELEMENTS && tensor->message.start)
    es_release_pages(&model->file, tensor->message);
  es_arena_restore(&cx->scratch, mark);
}
