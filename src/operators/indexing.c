/* Operators that read or write at indices, and those that find them. */
#include <string.h>

#include "operators/rules.h"

static bool gather_each(es_site *s, int axis) {
  const es_value *from = s->in[0], *indices = s->in[1];
  int64_t size = 0, width = 0, index = 0;
  if (!from->elements || !indices->elements || !es_is_small(from->shape.at[axis], &size) ||
      !es_is_small(es_product_of(s->cx, &from->shape, axis + 1, from->shape.rank), &width) ||
      !es_new_elements(s->cx, s->out))
    return false;
  for (int i = es_few_elements(s->out), count = es_few_elements(indices); i-- > 0;) {
    if (!es_is_small(indices->elements[i / width % count].top, &index) || index < -size ||
        index >= size)
      return false;
    s->out->elements[i] =
        from->elements[(i / width / count * size + (index + size) % size) * width + i % width];
  }
  return true;
}

/* For an output whose elements are some of those of the first input. */
static void take_some(es_site *s) {
  if (es_is_stuck(s) || !es_is_integer_type(s->out->type)) return;
  s->out->bounds = es_hull_of_elements(s, s->in[0]);
  s->out->bounds.is_tight = es_is_exact(s->out->bounds);
}

static bool has_integer_indices(es_site *s) {
  return es_insist(s, es_is_integer_type(s->in[1]->type), "its indices are no integers");
}

void es_rule_gather(es_site *s) {
  const es_dims *from = &s->in[0]->shape, *indices = &s->in[1]->shape;
  es_value *to = s->out;
  int axis =
      es_axis(s, es_integer_attribute(s, s->op->variant ? "gather_axis" : "axis", 0), from->rank);
  if (!has_integer_indices(s)) return;
  es_append_part(s, &to->shape, from, 0, axis);
  es_append_part(s, &to->shape, indices, 0, indices->rank);
  es_append_part(s, &to->shape, from, axis + 1, from->rank);
  es_need_indices(s, s->in[1], from->at[axis], true);
  if (es_is_stuck(s) || s->op->variant || gather_each(s, axis)) return;
  to->elements = NULL;
  if (!es_is_integer_type(to->type)) return;
  es_element_bounds index = es_bounds_at(s, s->in[1], s->w->positions + axis);
  if (!es_is_exact(index)) {
    take_some(s);
    return;
  }
  es_expr source[ES_MAX_RANK];
  for (int i = 0; i < from->rank; i++)
    source[i] = s->w->positions[i <= axis ? i : i + indices->rank - 1];
  source[axis] = es_choice(s->k, es_ge0(s->cx, index.lowest), index.lowest,
                           es_add(s->cx, index.lowest, from->at[axis]));
  es_move_elements(s, s->in[0], to, source, false);
}

void es_rule_gather_quantized(es_site *s) {
  es_rule_gather(s);
  int64_t bits = es_integer_attribute(s, "bits", 4);
  es_dims *to = &s->out->shape;
  if (!es_is_stuck(s) && s->in[0]->type == ES_ONNX_UINT8 && bits > 0 && to->rank)
    to->at[to->rank - 1] = es_mul(s->cx, es_last(to, 0), es_num(s, 8 / bits));
}

/* GatherElements, and with a third input ScatterElements. */
void es_rule_along_axis(es_site *s) {
  const es_dims *data = &s->in[0]->shape, *indices = &s->in[1]->shape;
  bool scatters = s->op->required_inputs == 3;
  int axis = es_axis(s, es_integer_attribute(s, "axis", 0), data->rank);
  if (!has_integer_indices(s) || !es_need_rank(s, 1, data->rank, data->rank)) return;
  for (int i = 0; i < data->rank; i++) {
    s->baked = es_is_const(data->at[i]) ? data->at[i] : NULL;
    if (i != axis)
      es_need_that(s, es_le(s->cx, indices->at[i], data->at[i]),
                   "the indices are longer than the data along axis %d", i);
  }
  es_need_indices(s, s->in[1], data->at[axis], true);
  s->out->shape = scatters ? *data : *indices;
  if (scatters) es_mix_inputs(s);
  if (scatters)
    es_apply_signature(s, "?, ..., ...");
  else
    take_some(s);
}

/* Whether the indices were put together from a tensor for each axis. */
static bool has_own_columns(const es_value *indices, int64_t depth) {
  bool is_joined = indices->maker && strcmp(indices->maker->op, "Concat") == 0 &&
                   !*indices->maker->domain && indices->operand_count == depth;
  for (int i = 0; i < depth && is_joined; i++)
    is_joined = es_is_one(es_last(&indices->operands[i]->shape, 0));
  return is_joined;
}

/* The number of axes that an index of GatherND or ScatterND gives; negative once stuck. */
static int need_coordinates(es_site *s, int first_axis) {
  const es_value *indices = s->in[1];
  const es_dims *data = &s->in[0]->shape;
  if (!has_integer_indices(s) || !es_need_rank(s, 1, first_axis + 1, ES_MAX_RANK)) return -1;
  int last = indices->shape.rank - 1;
  int64_t depth = es_constant_of(s, indices->shape.at[last]);
  if (!es_insist(s, first_axis + depth <= data->rank,
                 "an index has more entries than the data has axes"))
    return -1;
  es_expr source[ES_MAX_RANK];
  for (int i = 0; i < last; i++) source[i] = s->w->positions[i];
  for (int i = 0; i < depth; i++) {
    es_value column = {.type = indices->type,
                       .shape = indices->shape,
                       .is_data = indices->is_data,
                       .has_sizes = indices->has_sizes};
    column.shape.rank = last;
    source[last] = es_num(s, i);
    es_move_elements(s, indices, &column, source, depth == 1);
    es_need_indices(s, has_own_columns(indices, depth) ? indices->operands[i] : &column,
                    data->at[first_axis + i], true);
  }
  return es_is_stuck(s) ? -1 : (int)depth;
}

void es_rule_gather_nd(es_site *s) {
  const es_dims *data = &s->in[0]->shape, *indices = &s->in[1]->shape;
  int64_t batches = es_integer_attribute(s, "batch_dims", 0);
  if (!es_insist(s, batches >= 0 && batches < data->rank, "`batch_dims` does not fit the rank"))
    return;
  int depth = need_coordinates(s, (int)batches);
  if (depth < 0) return;
  for (int i = 0; i < batches; i++)
    es_doubt_unless(s, es_eq(s->cx, data->at[i], indices->at[i]),
                    "the batches of the data and the indices differ");
  es_append_part(s, &s->out->shape, indices, 0, indices->rank - 1);
  es_append_part(s, &s->out->shape, data, (int)batches + depth, data->rank);
  take_some(s);
}

void es_rule_scatter_nd(es_site *s) {
  es_mix_inputs(s);
  const es_dims *data = &s->in[0]->shape, *indices = &s->in[1]->shape;
  int depth = need_coordinates(s, 0);
  if (depth < 0) return;
  es_dims updates = {0};
  es_append_part(s, &updates, indices, 0, indices->rank - 1);
  es_append_part(s, &updates, data, depth, data->rank);
  es_need_rank(s, 2, updates.rank, updates.rank);
  for (int i = 0; i < updates.rank && !es_is_stuck(s); i++)
    es_need_equal(s, s->in[2]->shape.at[i], updates.at[i],
                  "the updates have the wrong size along axis %d", i);
  s->out->shape = *data;
  if (es_is_integer_type(s->out->type) &&
      (!es_attribute(s, "reduction") || es_attribute_is(s, "reduction", "none")))
    s->out->bounds =
        es_join_bounds(s, es_hull_of_elements(s, s->in[0]), es_hull_of_elements(s, s->in[2]));
}

void es_rule_tensor_scatter(es_site *s) {
  const es_dims *cache = &s->in[0]->shape, *update = &s->in[1]->shape;
  int axis = es_axis(s, es_integer_attribute(s, "axis", -2), cache->rank);
  if (!es_need_rank(s, 1, cache->rank, cache->rank)) return;
  for (int i = 0; i < cache->rank; i++)
    es_need_that(s, (i == axis ? es_le : es_eq)(s->cx, update->at[i], cache->at[i]),
                 "the update does not fit the cache along axis %d", i);
  *es_letter(s, 'b') = cache->at[0];
  if (es_input(s, 2) && es_match_input(s, 2, "b") && !es_attribute_is(s, "mode", "circular"))
    es_need_indices(s, s->in[2],
                    es_plus(s->cx, es_sub(s->cx, cache->at[axis], update->at[axis]), 1), false);
  s->out->shape = *cache;
}

static es_unknown_kind kind_of_count(const es_site *s) {
  return s->out->is_data ? ES_DATA_SIZE : ES_OPAQUE;
}

static es_expr count_nonzero(es_site *s, es_value *v) {
  es_value *first = es_first_twin(v);
  es_expr all = es_product_of(s->cx, &v->shape, 0, v->shape.rank), count = es_num(s, 0);
  es_element_bounds b = es_hull_of_elements(s, v);
  if (b.lowest && es_holds(s->k, es_is(s, b.lowest, ES_GE, 1))) return all;
  if (!v->elements || v->is_data) {
    if (!first->nonzero_count)
      first->nonzero_count =
          es_new_unknown(s->w, (es_unknown){NULL, count, all, kind_of_count(s), s->node});
    else /* The scope in which it was made may have ended. */
      es_define(s->k, es_and(s->cx, es_ge0(s->cx, first->nonzero_count),
                             es_le(s->cx, first->nonzero_count, all)));
    return first->nonzero_count;
  }
  for (int i = es_few_elements(v); i-- > 0;) {
    es_number flag = {0};
    es_cast_number(s, v->type, ES_ONNX_BOOL, v->elements[i], &flag);
    count = es_add(s->cx, count, flag.top);
  }
  return count;
}

/* An index for each axis, along the first or the second axis of the output. */
static void bound_coordinates(es_site *s, const es_dims *of, int along) {
  es_expr size = of->rank ? es_last(of, 0) : es_num(s, 1);
  for (int i = of->rank - 1; i-- > 0;)
    size = es_select(s->cx, es_is(s, s->w->positions[along], ES_EQ, i), of->at[i], size);
  s->out->bounds = (es_element_bounds){es_num(s, 0), es_plus(s->cx, size, -1)};
}

void es_rule_non_zero(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  s->out->shape =
      (es_dims){2, {es_num(s, from->rank ? from->rank : 1), count_nonzero(s, s->in[0])}};
  bound_coordinates(s, from, 0);
}

void es_rule_non_max_suppression(es_site *s) {
  es_ctx *cx = s->cx;
  const es_dims *scores = &s->in[1]->shape;
  es_expr limit = es_integer_operand(s, NULL, 2), zero = es_num(s, 0);
  es_expr each = limit ? es_lesser(s->k, scores->at[2], es_greater(s->k, limit, zero)) : zero;
  s->out->shape = (es_dims){
      2,
      {es_new_size(s, kind_of_count(s), NULL, es_mul(cx, es_product_of(cx, scores, 0, 2), each)),
       es_num(s, 3)}};
  bound_coordinates(s, scores, 1);
}

void es_rule_compress(es_site *s) {
  es_dims *to = &s->out->shape;
  *to = s->in[0]->shape;
  if (!es_attribute(s, "axis")) *to = (es_dims){1, {es_product_of(s->cx, to, 0, to->rank)}};
  int axis = es_axis(s, es_integer_attribute(s, "axis", 0), to->rank);
  if (axis < 0) return;
  es_expr flags = es_product_of(s->cx, &s->in[1]->shape, 0, s->in[1]->shape.rank);
  to->at[axis] = es_holds(s->k, es_le(s->cx, flags, to->at[axis]))
                     ? count_nonzero(s, s->in[1])
                     : es_new_size(s, kind_of_count(s), NULL, to->at[axis]);
  take_some(s);
}

void es_rule_unique(es_site *s) {
  es_dims *to = &s->out->shape;
  *to = s->in[0]->shape;
  if (!es_attribute(s, "axis")) *to = (es_dims){1, {es_product_of(s->cx, to, 0, to->rank)}};
  int axis = es_axis(s, es_integer_attribute(s, "axis", 0), to->rank);
  if (axis < 0) return;
  es_expr all = to->at[axis], zero = es_num(s, 0);
  es_expr count = to->at[axis] =
      es_new_size(s, kind_of_count(s), es_lesser(s->k, all, es_num(s, 1)), all);
  for (int i = 1; i < s->out_count; i++) {
    s->out[i].shape = (es_dims){1, {i == 2 ? all : count}};
    s->out[i].bounds =
        (es_element_bounds){zero, i == 3 ? all : es_plus(s->cx, i == 2 ? count : all, -1)};
  }
  take_some(s);
}

void es_rule_top_k(es_site *s) {
  es_dims shape = s->in[0]->shape;
  int axis = es_axis(s, es_integer_attribute(s, "axis", -1), shape.rank);
  es_need_rank(s, 1, 1, 1);
  es_expr count = es_integer_operand(s, "k", 1);
  if (!es_insist(s, count, "it has no k")) return;
  es_need_that(s, es_ge0(s->cx, count), "k is negative");
  s->baked = es_is_const(count) ? count : NULL;
  es_need_that(s, es_le(s->cx, count, shape.at[axis]), "axis %d has fewer than k elements", axis);
  es_need_that(s,
               es_or(s->cx, es_is(s, count, ES_EQ, 0),
                     es_is(s, es_product_of(s->cx, &shape, 0, axis), ES_GE, 1)),
               "its input has no rows");
  es_output(s, 1)->bounds = (es_element_bounds){es_num(s, 0), es_plus(s->cx, shape.at[axis], -1)};
  es_output(s, 1)->has_sizes = true;
  shape.at[axis] = count;
  s->out->shape = es_output(s, 1)->shape = shape;
  take_some(s);
}

void es_rule_reverse_sequence(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  int time = es_axis(s, es_integer_attribute(s, "time_axis", 0), from->rank);
  int batch = es_axis(s, es_integer_attribute(s, "batch_axis", 1), from->rank);
  if (es_is_stuck(s)) return;
  *es_letter(s, 'b') = from->at[batch];
  if (es_match_input(s, 1, "b"))
    es_need_indices(s, s->in[1], es_plus(s->cx, from->at[time], 1), false);
  s->out->shape = *from;
}
