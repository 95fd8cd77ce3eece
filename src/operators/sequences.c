/* Sequences and optionals. A sequence has one shape, in terms of the number of the item. */
#include "operators/rules.h"

enum { MAX_SUMMED = 1024 };

static bool expect_sequence(es_site *s) {
  return es_insist(s, s->in[0]->length, "its input is no sequence");
}

es_dims es_item_at(es_site *s, const es_dims *items, es_expr number) {
  es_dims item = *items;
  for (int i = 0; i < item.rank; i++)
    item.at[i] = es_substitute(s->cx, item.at[i], &s->w->item, &number, 1);
  return item;
}

/* The items of `first` before that number, and from there on those of `rest`. */
static es_dims spliced(es_site *s, es_dims first, es_expr number, const es_dims *rest) {
  if (first.rank < 0 || es_is_zero(number)) return *rest;
  if (first.rank != rest->rank) es_abandon(s, "the items of a sequence differ in rank");
  for (int i = 0; i < first.rank && !es_is_stuck(s); i++)
    first.at[i] = es_select(s->cx, es_lt(s->cx, s->w->item, number), first.at[i], rest->at[i]);
  return first;
}

/* From the input, or else the last, of `count` places. */
static es_expr place_in(es_site *s, int input, es_expr count) {
  es_ctx *cx = s->cx;
  es_expr place = es_integer_operand(s, NULL, input), length = s->in[0]->length;
  if (!place) place = es_plus(cx, count, -1);
  es_need_that(s, es_and(cx, es_ge(cx, place, es_neg(cx, length)), es_lt(cx, place, count)),
               "the position is out of range");
  return es_choice(s->k, es_ge0(cx, place), place, es_add(cx, place, length));
}

void es_rule_sequence(es_site *s) {
  es_mix_inputs(s);
  s->out->length = es_num(s, s->in_count);
  s->out->shape.rank = -1;
  for (int i = 0; i < s->in_count && es_insist(s, s->in[i], "an input is missing"); i++)
    s->out->shape = spliced(s, s->out->shape, es_num(s, i), &s->in[i]->shape);
}

void es_rule_sequence_at(es_site *s) {
  if (expect_sequence(s))
    s->out->shape = es_item_at(s, &s->in[0]->shape, place_in(s, 1, s->in[0]->length));
  if (s->out->shape.rank < 0) es_abandon(s, "the sequence is empty");
}

void es_rule_sequence_insert(es_site *s) {
  es_mix_inputs(s);
  if (!expect_sequence(s) || !es_insist(s, !s->in[1]->length, "an input is a sequence")) return;
  const es_dims *old = &s->in[0]->shape;
  s->out->length = es_plus(s->cx, s->in[0]->length, 1);
  es_expr place = place_in(s, 2, s->out->length);
  s->out->shape = spliced(s, *old, place, &s->in[1]->shape);
  if (place == s->in[0]->length || old->rank < 0) return;
  es_dims later = es_item_at(s, old, es_plus(s->cx, s->w->item, -1));
  s->out->shape = spliced(s, s->out->shape, es_plus(s->cx, place, 1), &later);
}

void es_rule_sequence_erase(es_site *s) {
  if (!expect_sequence(s)) return;
  es_dims later = es_item_at(s, &s->in[0]->shape, es_plus(s->cx, s->w->item, 1));
  s->out->shape = spliced(s, s->in[0]->shape, place_in(s, 1, s->in[0]->length), &later);
  s->out->length = es_plus(s->cx, s->in[0]->length, -1);
}

void es_rule_sequence_length(es_site *s) {
  s->out->is_data = false;
  if (expect_sequence(s) && es_new_elements(s->cx, s->out))
    s->out->elements->top = s->in[0]->length;
}

void es_rule_split_to_sequence(es_site *s) {
  es_ctx *cx = s->cx;
  es_dims *to = &s->out->shape;
  *to = s->in[0]->shape;
  int axis = es_axis(s, es_integer_attribute(s, "axis", 0), to->rank);
  es_exprs sizes = es_integer_list(s, NULL, 1);
  if (es_is_stuck(s)) return;
  es_expr whole = to->at[axis], sum = es_num(s, 0);
  if (!sizes.at || !s->in[1]->shape.rank) {
    es_expr step = sizes.at ? sizes.at[0] : es_num(s, 1);
    es_need_that(s, es_is(s, step, ES_GE, 1), "the size of a part is not positive");
    s->out->length = es_tidy(s->k, es_ceiling_div(s, whole, step));
    bool is_even = es_holds(s->k, es_is(s, es_mod(cx, whole, step), ES_EQ, 0));
    to->at[axis] =
        is_even ? step : es_min(cx, step, es_sub(cx, whole, es_mul(cx, step, s->w->item)));
  } else {
    s->out->length = es_num(s, (int64_t)sizes.count);
    for (size_t i = 0; i < sizes.count; i++) {
      es_need_that(s, es_ge0(cx, sizes.at[i]), "a size is negative");
      to->at[axis] =
          i ? es_select(cx, es_is(s, s->w->item, ES_LT, (int64_t)i), to->at[axis], sizes.at[i])
            : sizes.at[i];
      sum = es_add(cx, sum, sizes.at[i]);
    }
    es_need_equal(s, whole, sum, "the parts do not add up to axis %d", axis);
  }
  if ((sizes.at && s->in[1]->shape.rank) || es_integer_attribute(s, "keepdims", 1)) return;
  if (sizes.at && !es_is_one(sizes.at[0]))
    es_abandon(s, "without `keepdims`, onnxruntime and the specification differ");
  to->rank = axis;
  es_append_part(s, to, &s->in[0]->shape, axis + 1, s->in[0]->shape.rank);
}

static es_expr sum_of_items(es_site *s, es_expr size) {
  es_expr length = s->in[0]->length, sum = es_num(s, 0);
  int64_t count = 0;
  if (!es_contains(s->cx, size, s->w->item)) return es_mul(s->cx, length, size);
  if (!es_is_small(length, &count) || count > MAX_SUMMED)
    return es_new_size(s, ES_OPAQUE, NULL, NULL);
  for (int i = 0; i < count; i++)
    sum = es_add(s->cx, sum, es_substitute(s->cx, size, &s->w->item, &(es_expr){es_num(s, i)}, 1));
  return sum;
}

void es_rule_concat_from_sequence(es_site *s) {
  if (!expect_sequence(s) ||
      !es_need_that(s, es_is(s, s->in[0]->length, ES_GE, 1), "the sequence is empty"))
    return;
  const es_dims *items = &s->in[0]->shape;
  es_dims first = es_item_at(s, items, es_num(s, 0)), *to = &s->out->shape;
  bool stacks = es_integer_attribute(s, "new_axis", 0);
  int axis = es_axis(s, es_integer_attribute(s, "axis", 0), items->rank + stacks);
  if (axis < 0) return;
  for (int i = 0; i < items->rank; i++) {
    if (i == axis && !stacks) continue;
    es_expr same = es_extreme_on(s->k, (es_grid){&s->w->item, &s->in[0]->length, 1},
                                 es_eq(s->cx, items->at[i], first.at[i]), false);
    if (same)
      es_need_that(s, same, "the items differ along axis %d", i);
    else
      es_doubt_unless(s, NULL, "the items differ in shape");
  }
  es_append_part(s, to, &first, 0, axis);
  es_append(s, to, stacks ? s->in[0]->length : sum_of_items(s, items->at[axis]));
  es_append_part(s, to, &first, axis + !stacks, first.rank);
}

void es_rule_optional(es_site *s) {
  const es_onnx_attribute *type = es_attribute(s, "type");
  if (es_input(s, 0))
    es_copy_value(s->out, s->in[0]);
  else if (type && type->info)
    s->out->type = type->info->type;
  s->out->presence = es_bool(s->cx, es_input(s, 0));
}

void es_rule_optional_has_element(es_site *s) {
  const es_value *v = es_input(s, 0);
  if (es_new_elements(s->cx, s->out))
    s->out->elements->top =
        v && v->presence ? es_as_integer(s->cx, v->presence) : es_num(s, v != NULL);
}

void es_rule_optional_element(es_site *s) {
  es_copy_value(s->out, s->in[0]);
  s->out->presence = NULL;
  if (s->in[0]->presence) es_need_that(s, s->in[0]->presence, "the optional is empty");
}
