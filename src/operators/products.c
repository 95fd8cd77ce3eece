/* Products of matrices, and recurrent layers. */
#include <ctype.h>
#include <string.h>

#include "operators/rules.h"

static es_dims as_matrices(es_site *s, es_dims shape, const char *swap, const char *batch_swap) {
  int last = shape.rank - 1;
  es_expr first = shape.at[0];
  if (last > 1 && es_integer_attribute(s, batch_swap, 0)) {
    for (int i = 0; i < last - 1; i++) shape.at[i] = shape.at[i + 1];
    shape.at[last - 1] = first;
  }
  es_expr columns = shape.at[last];
  if (last > 0 && es_integer_attribute(s, swap, 0)) {
    shape.at[last] = shape.at[last - 1];
    shape.at[last - 1] = columns;
  }
  return shape;
}

/* The variant is the number of the second factor among the inputs. */
void es_rule_matrix_product(es_site *s) {
  if (!es_need_rank(s, 0, 1, ES_MAX_RANK) || !es_need_rank(s, s->op->variant, 1, ES_MAX_RANK))
    return;
  es_dims a = as_matrices(s, s->in[0]->shape, "transA", "transBatchA");
  es_dims b = as_matrices(s, s->in[s->op->variant]->shape, "transB", "transBatchB");
  es_expr rows = a.rank > 1 ? es_last(&a, 1) : NULL, columns = b.rank > 1 ? es_last(&b, 0) : NULL;
  es_need_equal(s, es_last(&a, 0), es_last(&b, b.rank > 1), "the inner sizes differ");
  const es_value *zero = strncmp(s->op->name, "ms.", 3) != 0 ? es_input(s, 2) : NULL;
  if (zero && es_few_elements(zero) != 1)
    es_doubt_unless(s, NULL, "onnxruntime takes only one zero point for the first factor");
  a.rank -= rows ? 2 : 1;
  b.rank -= columns ? 2 : 1;
  s->out->shape = es_broadcast_dims(s, &a, &b);
  if (rows) es_append(s, &s->out->shape, rows);
  if (columns) es_append(s, &s->out->shape, columns);
}

/* Before opset 29, onnxruntime takes a vector for a matrix of one row. */
void es_rule_gemm(es_site *s) {
  bool is_linear = s->frame->opset >= 29;
  if (!es_need_rank(s, 0, 1, is_linear ? ES_MAX_RANK : 2) || !es_need_rank(s, 1, 2, 2)) return;
  es_dims a = s->in[0]->shape, b = as_matrices(s, s->in[1]->shape, "transB", NULL);
  a = as_matrices(s, a.rank == 1 && !is_linear ? (es_dims){2, {es_num(s, 1), a.at[0]}} : a,
                  "transA", NULL);
  es_need_equal(s, es_last(&a, 0), b.at[0], "the inner sizes differ");
  a.at[a.rank - 1] = b.at[1];
  s->out->shape = a;
  es_need_to_fit(s, 2, &s->out->shape);
}

void es_rule_grouped_product(es_site *s) {
  es_apply_signature(s, es_integer_attribute(s, "transB", 0) ? "m k, g n k, m s, g n -> m s n"
                                                             : "m k, g k n, m s, g n -> m s n");
  if (!es_is_stuck(s)) es_need_indices(s, s->in[2], *es_letter(s, 'g'), false);
}

typedef struct {
  es_expr sizes['z' + 1];
  int uses['z' + 1];
  es_dims run; /* What "..." stands for. */
} subscripts;

static const char malformed[] = "its equation does not fit its inputs";

static void bind_subscripts(es_site *s, subscripts *all, const char *term, size_t length,
                            const es_dims *shape) {
  int letters = 0, axis = 0;
  es_expr own['z' + 1] = {0};
  for (size_t i = 0; i < length; i++) letters += isalpha((unsigned char)term[i]) != 0;
  const char *dots = memchr(term, '.', length);
  if (!es_insist(s, dots ? letters <= shape->rank : letters == shape->rank, malformed)) return;
  for (const char *at = term; at < term + length; at++) {
    int c = (unsigned char)*at;
    if (at == dots) {
      es_dims run = {0};
      es_append_part(s, &run, shape, axis, axis + shape->rank - letters);
      all->run = es_broadcast_dims(s, &all->run, &run);
      axis += run.rank;
    } else if (isalpha(c)) {
      es_expr size = shape->at[axis++];
      if (own[c]) es_need_equal(s, own[c], size, "a diagonal is not square");
      all->sizes[c] = all->uses[c]++ ? es_broadcast_dim(s, all->sizes[c], size, axis - 1) : size;
      own[c] = size;
    }
  }
}

void es_rule_einsum(es_site *s) {
  const es_onnx_attribute *equation = es_attribute(s, "equation");
  const char *at = equation ? equation->text : "";
  for (const char *c = at; *c; c++) es_insist(s, (unsigned char)*c <= 'z', malformed);
  subscripts all = {0};
  for (int i = 0; i < s->in_count && es_insist(s, s->in[i] && (!i || *at++ == ','), malformed);
       i++) {
    bind_subscripts(s, &all, at, strcspn(at, ",-"), &s->in[i]->shape);
    at += strcspn(at, ",-");
  }
  if (es_is_stuck(s) || !es_insist(s, *at != ',', malformed)) return;
  es_dims *to = &s->out->shape;
  for (int i = 0; i < s->in_count; i++) es_doubt_if_empty(s, i);
  for (int c = 'A'; c <= 'Z' && !*at; c++)
    if (all.uses[c] == 1) es_doubt_unless(s, NULL, "onnxruntime infers no output with capitals");
  if (!*at) *to = all.run;
  for (int c = 'A'; c <= 'z' && !*at; c++)
    if (all.uses[c] == 1) es_append(s, to, all.sizes[c]);
  for (const char *dots = strchr(at, '.'); *at; at++) {
    int c = (unsigned char)*at;
    if (at == dots) es_append_part(s, to, &all.run, 0, all.run.rank);
    if (isalpha(c) && es_insist(s, all.uses[c], malformed)) es_append(s, to, all.sizes[c]);
  }
}

/* The variant is the number of gates. */
void es_rule_recurrent(es_site *s) {
  *es_letter(s, 'g') = es_num(s, s->op->variant);
  *es_letter(s, 'd') = es_num(s, es_attribute_is(s, "direction", "bidirectional") ? 2 : 1);
  if (es_attribute(s, "hidden_size"))
    *es_letter(s, 'h') = es_num(s, es_integer_attribute(s, "hidden_size", 0));
  if (strncmp(s->op->name, "ms.", 3) != 0)
    es_apply_signature(s, "?, d g*h i, d g*h h");
  else
    es_apply_signature(s, "?, d i g*h, d h g*h");
  es_apply_signature(s,
                     es_integer_attribute(s, "layout", 0)
                         ? "b t i, ?, ?, d 2*g*h, b, b d h, b d h, d 3*h -> b t d h, b d h, b d h"
                         : "t b i, ?, ?, d 2*g*h, b, d b h, d b h, d 3*h -> t d b h, d b h, d b h");
  if (es_is_stuck(s)) return;
  es_doubt_unless(s, es_is(s, *es_letter(s, 'b'), ES_GE, 1), "the batch is empty");
  if (s->op->variant != 4) es_doubt_if_empty(s, 0); /* Only an LSTM takes an empty sequence. */
  if (es_input(s, 4)) es_need_indices(s, s->in[4], es_plus(s->cx, *es_letter(s, 't'), 1), false);
}

void es_rule_experts(es_site *s) {
  const es_dims *from = &s->in[0]->shape;
  if (!es_need_rank(s, 0, 2, 3)) return;
  *es_letter(s, 'r') = es_product_of(s->cx, from, 0, from->rank - 1);
  es_match_input(s, 1, "r _");
  s->out->shape = *from;
}
