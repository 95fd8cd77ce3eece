/* Running one node: by the rule of its operator, or through a function of the model. */
#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "infer/signature.h"
#include "simplify/length.h"

enum { SHALLOW = 12, MAX_DIM_LENGTH = 20000 };

static const es_operator *operator_of(const es_walk *w, const es_onnx_node *node) {
  char qualified[80];
  const char *name = node->op;
  if (*node->domain) {
    if (strcmp(node->domain, "com.microsoft") != 0) return NULL;
    snprintf(qualified, sizeof qualified, "ms.%s", node->op);
    name = qualified;
  }
  const es_word *found = es_names_find(w->operators, name, strlen(name));
  return found ? found->constant : NULL;
}

/* An attribute may override an upper-case letter. X is the first input's type, and N is none. */
static int64_t type_of(const es_site *s, char code) {
  static const char *const attributes[] = {"to", "dtype", "output_dtype", "output_datatype",
                                           "output_type"};
  for (size_t i = 0; code >= 'A' && code <= 'Z' && i < ES_COUNT(attributes); i++)
    if (es_integer_attribute(s, attributes[i], 0)) return es_integer_attribute(s, attributes[i], 0);
  switch (code | ' ') {
  case 'b': return ES_ONNX_BOOL;
  case 'f': return ES_ONNX_FLOAT;
  case 'i': return ES_ONNX_INT32;
  case 'l': return ES_ONNX_INT64;
  case 's': return ES_ONNX_STRING;
  case 'u': return ES_ONNX_UINT8;
  default: break;
  }
  const es_value *like = code == 'N' ? NULL : es_input(s, code == 'X' ? 0 : code - '0');
  return like ? like->type : 0;
}

static void apply_rule(es_site *s) {
  const es_operator *op = s->op;
  for (int i = 0; i < op->required_inputs; i++)
    if (!es_input(s, i)) es_insist(s, false, es_format(s->cx, "input %d is missing", i));
  for (int i = 0; i < s->in_count && !op->takes_sequences; i++)
    if (s->in[i] && s->in[i]->length) es_insist(s, false, "an input is a sequence");
  if (!es_insist(s, s->out_count > 0, "it has no output")) return;
  const char *types = op->types;
  for (int i = 0; i < s->out_count; i++, types += types[1] != '\0')
    s->out[i].type = type_of(s, *types);
  if (op->signature) es_apply_signature(s, op->signature);
  if (op->rule && !es_is_stuck(s)) op->rule(s);
}

static es_value **run_body(es_site *s, es_frame *frame, const es_onnx_graph *graph,
                           es_value *const *inputs) {
  if (s->w->depth >= ES_MAX_GRAPH_NESTING) es_abandon(s, "graphs and functions nest too deep");
  es_value **outputs = (es_value **)ES_NEW(&s->cx->keep, es_value *, graph->outputs.count + 1);
  if (es_is_stuck(s)) return NULL;
  es_run_graph(s->w, frame, graph, inputs);
  for (size_t i = 0; i < graph->outputs.count; i++)
    outputs[i] = es_value_named(frame, graph->outputs.at[i].name);
  return es_is_stuck(s) ? NULL : outputs;
}

es_value **es_run_subgraph(es_site *s, const char *attribute, es_value *const *inputs,
                           int input_count, int output_count) {
  const es_onnx_attribute *body = es_attribute(s, attribute);
  const es_onnx_graph *graph = body ? body->graph : NULL;
  if (!graph || graph->inputs.count != (size_t)input_count ||
      graph->outputs.count != (size_t)output_count) {
    es_abandon(s, "the inputs or outputs of its subgraph do not match its own");
    return NULL;
  }
  es_frame frame = *s->frame;
  frame.outer = s->frame;
  return run_body(s, &frame, graph, inputs);
}

static void call_function(es_site *s, const es_onnx_function *function) {
  const es_onnx_graph *body = &function->body;
  es_value **inputs = (es_value **)ES_NEW(&s->cx->keep, es_value *, body->inputs.count + 1);
  if (!es_insist(s,
                 (size_t)s->in_count <= body->inputs.count &&
                     (size_t)s->out_count <= body->outputs.count,
                 "it has more inputs or outputs than its function"))
    return;
  for (int i = 0; i < s->in_count; i++) inputs[i] = s->in[i];
  es_frame frame = {.opset = function->opset ? function->opset : s->frame->opset,
                    .call = s,
                    .function = function};
  es_value **outputs = run_body(s, &frame, body, inputs);
  for (int i = 0; outputs && i < s->out_count; i++) es_copy_value(&s->out[i], outputs[i]);
}

static void tidy_output(es_site *s, es_value *v) {
  v->has_sizes &= v->type != ES_ONNX_BOOL;
  for (int i = 0; i < v->shape.rank && !v->unknown; i++) {
    es_expr dim = es_tidy(s->k, v->shape.at[i]);
    bool is_long = dim->depth > SHALLOW && !v->length && es_length_of(s->cx, dim) > MAX_DIM_LENGTH;
    v->shape.at[i] = is_long ? es_new_size(s, ES_OPAQUE, NULL, NULL) : dim;
  }
}

/* The reason that an input is unknown, or NULL. */
static const char *infer(es_site *s) {
  const es_onnx_function *function = es_onnx_function_of(s->w->model, s->node);
  s->op = function ? NULL : operator_of(s->w, s->node);
  if (!function && !s->op) es_abandon(s, "this operator is not known");
  for (int i = 0; i < s->in_count && s->op; i++)
    if (s->in[i] && s->in[i]->unknown) return s->in[i]->unknown;
  if (function)
    call_function(s, function);
  else if (s->op)
    apply_rule(s);
  for (int i = 0; i < s->out_count && !es_is_stuck(s); i++) tidy_output(s, &s->out[i]);
  if (s->cx->status == ES_TOO_LARGE) {
    es_ctx_clear(s->cx);
    es_abandon(s, "a formula has grown too large");
  }
  return NULL;
}

void es_run_node(es_walk *w, es_frame *frame, const es_onnx_node *node, es_value **operands) {
  es_ctx *cx = w->cx;
  es_site s = {cx,
               w,
               &w->known,
               frame,
               node,
               NULL,
               operands,
               ES_NEW(&cx->keep, es_value, node->outputs.count),
               (int)node->inputs.count,
               (int)node->outputs.count};
  if (es_failed(cx)) return;
  bool is_data = false;
  for (int i = 0; i < s.in_count; i++) is_data |= operands[i] && operands[i]->is_data;
  for (int i = 0; i < s.out_count; i++) {
    es_value *v = &s.out[i];
    v->is_data = is_data;
    v->has_sizes = s.in_count && operands[0] && operands[0]->has_sizes;
    v->name = node->outputs.at[i];
    v->maker = node;
    v->operands = operands;
    v->operand_count = s.in_count;
  }
  w->spare.shape.rank = 0;
  const char *unknown = NULL;
  if (++w->nodes_run > ES_MAX_EXPANDED_NODES && w->depth > 1)
    es_abandon(&s, "its graph is run too many times");
  else
    unknown = infer(&s);
  if (s.given_up) {
    es_add_need(w, (es_need){node, s.given_up, .loses_shapes = true});
    unknown = es_format(cx, "%s `%s`: %s", node->op, node->name, s.given_up);
  }
  for (int i = 0; i < s.out_count && !es_walk_is_over(w); i++) {
    es_value *v = &s.out[i];
    if (unknown) v->unknown = unknown;
    size_t before = frame->values.count;
    if (!*v->name) continue;
    es_names_put(&frame->values, v->name, (es_word){.pointer = v});
    if (frame->values.count == before)
      es_fail(cx, ES_BAD_INPUT, "%s: node `%s` makes `%s` a second time", w->model->file.name,
              node->name, v->name);
  }
}
