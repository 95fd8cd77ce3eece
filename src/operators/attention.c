/* Attention and its kin. In the signatures, b is the batch; s, l, p and t are the lengths of the
 * query, the key, the past and both of those; n and g are the heads of the query and the key; k and
 * v are the widths of a key's head and a value's. */
#include "operators/rules.h"

static void bind(es_site *s, char letter, const char *attribute) {
  if (es_attribute(s, attribute))
    *es_letter(s, letter) = es_num(s, es_integer_attribute(s, attribute, 0));
}

static es_expr *letter_or(es_site *s, char letter, int64_t otherwise) {
  if (!*es_letter(s, letter)) *es_letter(s, letter) = es_num(s, otherwise);
  return es_letter(s, letter);
}

static bool bind_total(es_site *s) {
  if (!es_is_stuck(s))
    *es_letter(s, 't') = es_add(s->cx, *letter_or(s, 'p', 0), *es_letter(s, 'l'));
  return !es_is_stuck(s);
}

static void need_whole_groups(es_site *s) {
  es_need_that(s, es_is(s, es_mod(s->cx, *es_letter(s, 'n'), *es_letter(s, 'g')), ES_EQ, 0),
               "the heads of the key do not divide those of the query");
}

void es_rule_attention(es_site *s) {
  bool is_packed = s->in[0]->shape.rank == 3;
  if (is_packed) {
    bind(s, 'n', "q_num_heads");
    bind(s, 'g', "kv_num_heads");
    es_insist(s, *es_letter(s, 'n') && *es_letter(s, 'g'), "it has no numbers of heads");
  }
  es_apply_signature(s, is_packed ? "b s n*k, b l g*k, b l g*v" : "b n s k, b g l k, b g l v");
  es_apply_signature(s, "?, ?, ?, ?, b g p k, b g p v, b");
  if (!bind_total(s)) return;
  need_whole_groups(s);
  /* Past the opsets that onnxruntime has, the specification counts. */
  bool spreads_mask = is_packed || s->frame->opset > 24;
  es_match_input(s, 3,
                 spreads_mask ? "m | s~ m | n~ s~ m | b~ n~ s~ m" : "m | s m | n~ s m | b~ n~ s m");
  if (es_input(s, 3) && s->in[3]->shape.rank == 1)
    es_doubt_unless(s, NULL, "onnxruntime takes no mask of rank 1");
  if (es_input(s, 4) && s->out_count < 3)
    es_doubt_unless(s, NULL, "onnxruntime takes no past without a present");
  for (int i = 0; i < 3; i++) es_doubt_if_empty(s, i);
  if (*es_letter(s, 'm'))
    es_doubt_unless(s, es_eq(s->cx, *es_letter(s, 'm'), *es_letter(s, 't')),
                    "the mask and the keys differ in length");
  es_apply_signature(s, is_packed ? "-> b s n*v, b g t k, b g t v, b n s t"
                                  : "-> b n s v, b g t k, b g t v, b n s t");
}

static bool is_plain_cache(es_site *s, int shared_length_input) {
  if (es_input(s, shared_length_input) || es_integer_attribute(s, "past_present_share_buffer", 0) ||
      es_integer_attribute(s, "sliding_window_cache", 0) ||
      es_integer_attribute(s, "kv_cache_bit_width", 0))
    es_abandon(s, "a cache that is shared, sliding or quantised is not followed");
  return !es_is_stuck(s);
}

static void match_padding_mask(es_site *s, int input, bool may_be_dummy) {
  const es_value *mask = es_input(s, input);
  es_ctx *cx = s->cx;
  es_expr batch = *es_letter(s, 'b');
  if (mask && mask->shape.rank == 1) {
    es_expr size = mask->shape.at[0], twice = es_add(cx, batch, batch);
    es_expr is_packed = es_eq(cx, size, es_plus(cx, es_add(cx, twice, batch), 2));
    es_need_that(s,
                 es_or(cx, es_or(cx, es_eq(cx, size, batch), is_packed),
                       es_and(cx, es_bool(cx, may_be_dummy), es_eq(cx, size, twice))),
                 "the mask does not fit the batch");
  } else if (mask && mask->shape.rank == 2 && may_be_dummy &&
             es_in_case(s, es_is(s, mask->shape.at[1], ES_EQ, 1))) {
    es_match_input(s, input, "b~ 1");
  } else {
    es_match_input(s, input, "b t | b s t");
  }
}

/* The variant is the number of the mask among the inputs. The past comes 1 or 3 after it. */
void es_rule_fused_attention(es_site *s) {
  int mask = s->op->variant, past = mask == 3 ? 4 : 8;
  es_exprs widths = es_integer_list(s, "qkv_hidden_sizes", -1);
  bind(s, 'n', "num_heads");
  if (!is_plain_cache(s, mask == 3 ? 6 : -1) ||
      !es_insist(s, *es_letter(s, 'n'), "it has no number of heads"))
    return;
  if (widths.count == 3) {
    *es_letter(s, 'k') = es_div(s->cx, widths.at[0], *es_letter(s, 'n'));
    *es_letter(s, 'v') = es_div(s->cx, widths.at[2], *es_letter(s, 'n'));
  }
  if (!es_apply_signature(s, widths.count == 3 ? "b s d, d 2*n*k+n*v, 2*n*k+n*v"
                                               : "b s d, d 3*n*k, 3*n*k"))
    return;
  if (widths.count != 3) *es_letter(s, 'v') = *es_letter(s, 'k');
  *es_letter(s, 'l') = *es_letter(s, 's');
  es_match_input(s, past, "2 b n p k");
  if (!bind_total(s)) return;
  match_padding_mask(s, mask, true);
  if (mask == 3) es_match_input(s, 5, "b~ n~ s t");
  es_apply_signature(s, "-> b s n*v, 2 b n t k");
}

void es_rule_multi_head_attention(es_site *s) {
  bind(s, 'n', "num_heads");
  if (!es_input(s, 1) || !es_input(s, 2)) es_abandon(s, "packed keys and values are not followed");
  if (!is_plain_cache(s, 8) || !es_insist(s, *es_letter(s, 'n'), "it has no number of heads"))
    return;
  es_apply_signature(
      s, "b s n*k, b l n*k | b n l k, b l n*v | b n l v, 2*n*k+n*v, ?, ?, b n p k, b n p v");
  if (!bind_total(s)) return;
  for (int i = 0; i < 3; i++) es_doubt_if_empty(s, i);
  match_padding_mask(s, 4, false);
  es_match_input(s, 5, "b~ n~ s t");
  es_apply_signature(s, "-> b s n*v, b n t k, b n t v, b n s t");
}

/* The cache has a fixed length, or grows to the total that input 6 gives. */
void es_rule_group_query_attention(es_site *s) {
  es_ctx *cx = s->cx;
  bind(s, 'n', "num_heads");
  bind(s, 'g', "kv_num_heads");
  es_expr total = es_integer_operand(s, NULL, 6);
  if (!is_plain_cache(s, 16) ||
      !es_insist(s, total && es_input(s, 5) && *es_letter(s, 'n') && *es_letter(s, 'g'),
                 "it lacks the heads or the total length"))
    return;
  *es_letter(s, 'h') = es_input(s, 1)
                           ? *es_letter(s, 'n')
                           : es_add_scaled(cx, *es_letter(s, 'n'), ES_SMALL(2), *es_letter(s, 'g'));
  if (!es_apply_signature(s, "b s h*k, b s g*k, b s g*k, b g p k, b g p k, b | b 1, ?, m r, m r"))
    return;
  need_whole_groups(s);
  int unit = es_input(s, 7) ? 16 : 8;
  es_need_that(s, es_is(s, es_mod(cx, *es_letter(s, 'k'), es_num(s, unit)), ES_EQ, 0),
               "the width of a head is no multiple of %d", unit);
  es_expr length = *es_letter(s, 's'), past = *letter_or(s, 'p', 0);
  es_need_that(s, es_is(s, total, ES_GE, 1), "the total length is not positive");
  es_need_that(s,
               es_or(cx, es_eq(cx, length, total),
                     es_or(cx, es_is(s, length, ES_EQ, 1), es_is(s, *es_letter(s, 'b'), ES_EQ, 1))),
               "several tokens follow a past in a batch of more than 1");
  if (*es_letter(s, 'm'))
    es_need_that(s, es_le(cx, total, *es_letter(s, 'm')),
                 "the total length passes the table of rotations");
  es_doubt_unless(s,
                  es_and(cx, es_le(cx, length, total), es_le(cx, total, es_add(cx, past, length))),
                  "the total length does not fit the past and the query");
  *es_letter(s, 't') = total;
  *es_letter(s, 'c') = es_greater(s->k, past, total);
  if (es_input(s, 10) && es_match_input(s, 10, "b~ n~ s _"))
    es_doubt_unless(s, es_eq(cx, s->in[10]->shape.at[3], total),
                    "the bias and the keys differ in length");
  if (es_input(s, 9) && *es_letter(s, 'm')) es_need_indices(s, s->in[9], *es_letter(s, 'm'), false);
  es_need_indices(s, s->in[5], *es_letter(s, 'c'), false);
  es_apply_signature(s, "-> b s n*k, b g c k, b g c k, b n s t");
}

void es_rule_linear_attention(es_site *s) {
  bind(s, 'n', "q_num_heads");
  bind(s, 'g', "kv_num_heads");
  bool has_value_heads = es_integer_attribute(s, "v_num_heads", 0) > 0;
  bind(s, 'h', has_value_heads ? "v_num_heads" : "kv_num_heads");
  bind(s, 'o', has_value_heads ? "v_num_heads" : "q_num_heads");
  if (es_insist(s, *es_letter(s, 'n') && *es_letter(s, 'g'), "it has no numbers of heads"))
    es_apply_signature(
        s, "b t n*k, b t g*k, b t h*v, b h k v, b t _, b t h~ -> b t o*v, b h k v, b t h k v");
  if (es_input(s, 3)) es_output(s, 1)->type = es_output(s, 2)->type = s->in[3]->type;
}

static const char too_long[] = "the sequence is longer than the table of rotations";

void es_rule_rotary(es_site *s) {
  es_apply_signature(s, es_input(s, 3) ? "b s _ | b _ s _, m r, m r, b s"
                                       : "b s _ | b _ s _, b s r, b s r");
  if (es_is_stuck(s)) return;
  es_ctx *cx = s->cx;
  const es_dims *shape = &s->in[0]->shape;
  int64_t turned = es_integer_attribute(s, "rotary_embedding_dim", 0);
  int64_t heads = shape->rank == 3 ? es_integer_attribute(s, "num_heads", 1) : 1;
  es_expr width = es_mul(cx, es_num(s, 2), *es_letter(s, 'r'));
  es_expr of_heads = es_mul(cx, es_num(s, heads), width), whole = es_last(shape, 0);
  es_doubt_unless(s,
                  turned ? es_and(cx, es_is(s, width, ES_EQ, turned), es_le(cx, of_heads, whole))
                         : es_eq(cx, of_heads, whole),
                  "the table of rotations and the heads differ in width");
  if (es_input(s, 3)) {
    es_need_that(s, es_le(cx, *es_letter(s, 's'), *es_letter(s, 'm')), too_long);
    es_need_indices(s, s->in[3], *es_letter(s, 'm'), false);
  }
  s->out->shape = *shape;
}

/* One position stands for a run that starts there. */
void es_rule_fused_rotary(es_site *s) {
  if (!es_apply_signature(s, "b s _ | b _ s _, b s | 1 | (), m r, m r")) return;
  es_expr table = *es_letter(s, 'm'), spare = es_sub(s->cx, table, *es_letter(s, 's'));
  if (!es_integer_attribute(s, "is_packed_batching", 0))
    es_need_that(s, es_ge0(s->cx, spare), too_long);
  es_need_indices(s, s->in[1], s->in[1]->shape.rank == 2 ? table : es_plus(s->cx, spare, 1), false);
  s->out->shape = s->in[0]->shape;
}

void es_rule_embed_and_normalize(es_site *s) {
  if (!es_insist(s, es_input(s, 2) && es_input(s, 3), "a table is missing")) return;
  es_need_indices(s, s->in[0], s->in[2]->shape.at[0], false);
  if (es_input(s, 1) && es_input(s, 4)) es_need_indices(s, s->in[1], s->in[4]->shape.at[0], false);
  es_expr positions = s->baked = s->in[3]->shape.at[0];
  if (es_input(s, 8))
    es_need_indices(s, s->in[8], positions, false);
  else
    es_need_that(s, es_le(s->cx, *es_letter(s, 's'), positions),
                 "the sequence is longer than the table of positions");
}
