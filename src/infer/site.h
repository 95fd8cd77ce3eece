/* A node as the rule of its operator sees it. Once it is stuck, nothing that the rule does counts.
 */
#ifndef ES_INFER_SITE_H
#define ES_INFER_SITE_H

#include "infer/walk.h"

struct es_site {
  es_ctx *cx;
  es_walk *w;
  es_knowledge *k;
  const es_frame *frame;
  const es_onnx_node *node;
  const es_operator *op;
  es_value **in, *out; /* An input that is absent is NULL. */
  int in_count, out_count;
  const char *given_up;
  es_expr baked; /* For the next need. */

  es_expr letters['z' - 'a' + 1]; /* What signatures have bound. */
  const es_expr *run;
  int run_length;
};

static inline bool es_is_stuck(const es_site *s) { return s->given_up || es_walk_is_over(s->w); }
static inline es_value *es_input(const es_site *s, int i) {
  return i >= 0 && i < s->in_count ? s->in[i] : NULL;
}
static inline es_value *es_output(es_site *s, int i) {
  return i < s->out_count ? &s->out[i] : &s->w->spare;
}
static inline es_expr es_num(const es_site *s, int64_t value) { return es_const(s->cx, value); }
static inline es_expr es_is(const es_site *s, es_expr e, es_relation relation, int64_t value) {
  return es_compare(s->cx, e, relation, es_num(s, value));
}

/* NULL if the node has none. */
const es_onnx_attribute *es_attribute(const es_site *s, const char *name);
int64_t es_integer_attribute(const es_site *s, const char *name, int64_t otherwise);
bool es_attribute_is(const es_site *s, const char *name, const char *text);

/* The reasons say what is wrong otherwise. Each of these is false once the site is stuck. */
bool es_need_that(es_site *s, es_expr claim, const char *format, ...) ES_PRINTF(3);
bool es_need_equal(es_site *s, es_expr a, es_expr b, const char *format, ...) ES_PRINTF(4);
/* For what no size changes. */
bool es_insist(es_site *s, bool holds, const char *reason);
bool es_need_rank(es_site *s, int input, int lowest, int highest);
/* Gives a warning where the claim is false. */
void es_later_releases_need(es_site *s, es_expr claim, const char *reason);
/* Makes the outputs unknown. */
void es_abandon(es_site *s, const char *reason);
/* A doubt that leaves the outputs as they are. `enough` rules it out, and may be NULL. */
void es_doubt_unless(es_site *s, es_expr enough, const char *reason);
/* For an operator on which onnxruntime may crash, rather than refuse, if that input is empty. */
void es_doubt_if_empty(es_site *s, int input);
/* For what a formula cannot express, such as a rank. It may leave the site stuck. */
bool es_in_case(es_site *s, es_expr condition);

/* An axis that may count from the end. Negative once the site is stuck. */
int es_axis(es_site *s, int64_t axis, int rank);
void es_append(es_site *s, es_dims *dims, es_expr dim);
void es_append_part(es_site *s, es_dims *dims, const es_dims *from, int first, int end);
/* A size from 0, or `lowest`, to `highest`, which may be NULL. */
es_expr es_new_size(es_site *s, es_unknown_kind kind, es_expr lowest, es_expr highest);

/* The elements of an integer tensor that has few, with new variables for those not known. */
es_number *es_integer_elements(es_site *s, es_value *v);
/* The integers of the attribute, or else of the input. `at` is NULL if both are absent. */
es_exprs es_integer_list(es_site *s, const char *attribute, int input);
/* The one integer of the attribute or the input; NULL if both are absent, or the site is stuck. */
es_expr es_integer_operand(es_site *s, const char *attribute, int input);
/* It gives up, with 0, unless `e` is a constant. */
int64_t es_constant_of(es_site *s, es_expr e);
/* The set of those axes, one bit each. */
uint32_t es_axis_set(es_site *s, es_exprs axes, int rank);

/* For an output that takes elements from all the inputs, not only the first. */
void es_mix_inputs(es_site *s);

/* The shape that both broadcast to. `axis` is for messages. */
es_expr es_broadcast_dim(es_site *s, es_expr a, es_expr b, int axis);
es_dims es_broadcast_dims(es_site *s, const es_dims *a, const es_dims *b);
/* That an input, if it is there, broadcasts to the shape. */
void es_need_to_fit(es_site *s, int input, const es_dims *shape);

/* Runs the graph of an attribute. Its outputs, or NULL once the site is stuck. */
es_value **es_run_subgraph(es_site *s, const char *attribute, es_value *const *inputs,
                           int input_count, int output_count);

#endif
