/* Findings as JSON, written directly: Jansson's integers end at 2^63, and witnesses do not. */
#include "report/json.h"

#include <string.h>

#include "report/formats.h"

void es_json_add_values(es_text *out, const char *key, es_named_values values) {
  es_text_printf(out, ", \"%s\": {", key);
  for (size_t i = 0; i < values.count; i++) {
    if (i) es_text_add(out, ", ");
    es_text_add_json(out, values.at[i].name);
    es_text_printf(out, ": %s", values.at[i].value);
  }
  es_text_add(out, "}");
}

void es_json_add_text(es_text *out, const char *key, const char *text) {
  if (!text) return;
  es_text_printf(out, ", \"%s\": ", key);
  es_text_add_json(out, text);
}

void es_json_add_strings(es_text *out, const char *const *strings, size_t count) {
  es_text_add(out, "[");
  for (size_t i = 0; i < count; i++) {
    if (i) es_text_add(out, ", ");
    es_text_add_json(out, strings[i]);
  }
  es_text_add(out, "]");
}

/* `node` is NULL outside models. */
static void add_place(es_text *out, es_span span, const char *file, const char *node) {
  es_text_add(out, "\"file\": ");
  es_text_add_json(out, span.source ? span.source->name : file);
  if (!node)
    es_text_printf(out, ", \"line\": %u, \"column\": %u", span.line, span.column);
  else if (*node)
    es_json_add_text(out, "node", node);
  else
    es_text_add(out, ", \"node\": null");
}

void es_json_add_doubts(es_text *out, const es_doubt *doubts, size_t count, const char *file) {
  es_text_add(out, "\"unknown\": [");
  for (size_t i = 0; i < count; i++) {
    es_text_add(out, i ? ",\n      {" : "\n      {");
    add_place(out, doubts[i].span, file, doubts[i].node);
    es_text_add(out, ", \"reason\": ");
    es_text_add_json(out, doubts[i].reason);
    es_text_add(out, "}");
  }
  es_text_add(out, "]");
}

static void add_run(es_text *out, const es_finding *f) {
  es_json_add_values(out, "witness", f->witness);
  if (f->counters.count) es_json_add_values(out, "at", f->counters);
  if (f->data.count) es_json_add_values(out, "data", f->data);
  es_json_add_text(out, "fill", f->fill);
}

static void add_node(es_text *out, const es_node_evidence *node) {
  es_json_add_text(out, "op", node->op);
  es_json_add_text(out, "needs", node->needs);
  es_json_add_text(out, "when", node->when);
  es_json_add_text(out, "origin", node->origin);
  for (size_t i = 0; i < node->operand_count; i++) {
    const es_node_operand *operand = &node->operands[i];
    es_text_add(out,
                i ? ",\n        {\"name\": " : ",\n       \"operands\": [\n        {\"name\": ");
    es_text_add_json(out, operand->name);
    es_json_add_text(out, "shape", operand->shape);
    es_json_add_text(out, "at_witness", operand->shape_at_witness);
    es_json_add_text(out, "elements", operand->elements);
    es_text_add(out, i + 1 < node->operand_count ? "}" : "}]");
  }
}

void es_json_add_evidence(es_text *out, const es_finding *f) {
  const es_advice *advice = &f->advice;
  es_json_add_text(out, "detail", f->detail);
  add_run(out, f);
  es_text_printf(out, ", \"smallest\": %s, \"replayed\": %s", es_json_boolean(f->smallest),
                 es_json_boolean(f->replayed));
  if (advice->condition) {
    es_text_add(out, ",\n       \"condition\": ");
    es_text_add_json(out, advice->condition);
    es_text_printf(out, ", \"exact\": %s", es_json_boolean(advice->is_exact));
    if (advice->is_exact && advice->needs_data) es_text_add(out, ", \"needs_data\": true");
  }
  if (advice->nonzero) {
    es_text_add(out, ",\n       \"nonzero\": {\"message\": ");
    es_text_add_json(out, advice->nonzero->message);
    es_json_add_text(out, "detail", advice->nonzero->detail);
    add_run(out, advice->nonzero);
    es_text_add(out, "}");
  }
  if (advice->negative_count) {
    es_text_add(out, ", \"negative\": ");
    es_json_add_strings(out, advice->negative, advice->negative_count);
  }
  es_json_add_text(out, "diagram", advice->diagram);
  add_node(out, &f->node);
}

static void add_findings(es_text *out, const char *key, const es_finding *findings, size_t count,
                         const char *file) {
  es_text_printf(out, ",\n   \"%s\": [", key);
  for (size_t i = 0; i < count; i++) {
    const es_finding *f = &findings[i];
    es_text_printf(out, "%s\n      {\"kind\": \"%s\", \"severity\": \"%s\", ", i ? "," : "",
                   es_kind_name(f->kind), f->is_warning ? "warning" : "error");
    add_place(out, f->span, file, f->node.name);
    es_text_add(out, ",\n       \"message\": ");
    es_text_add_json(out, f->message);
    es_json_add_text(out, "reason", f->excuse);
    if (f->has_witness || !f->excuse) es_json_add_evidence(out, f);
    es_text_add(out, "}");
  }
  es_text_add(out, "]");
}

static void add_acceptance(es_text *out, const es_acceptance *a) {
  if (!a->accepts) es_text_add(out, ", \"accepts\": null");
  es_json_add_text(out, a->accepts ? "accepts" : "needs", a->needs);
  es_json_add_text(out, "picture", a->picture);
  if (!a->at.count) return;
  bool is_true = a->runs_when && strcmp(a->runs_when, "True") == 0;
  bool is_false = a->runs_when && strcmp(a->runs_when, "False") == 0;
  es_json_add_values(out, "at", a->at);
  es_text_printf(out, ", \"runs\": %s", is_true || is_false ? es_json_boolean(is_true) : "null");
  if (!is_true && !is_false) es_json_add_text(out, "runs_when", a->runs_when);
  if (a->nearest.count) es_json_add_values(out, "nearest", a->nearest);
}

static void add_result(es_text *out, const es_result *result, es_report_style style) {
  (void)style;
  es_text_add(out, "\n  {\"file\": ");
  es_text_add_json(out, result->file);
  es_json_add_text(out, "name", result->name);
  es_text_printf(out, ", \"verdict\": \"%s\", \"proved\": %zu,\n   \"assumed\": ",
                 es_check_verdict_name(result->verdict), result->proved_count);
  es_json_add_strings(out, result->assumed, result->assumed_count);
  if (result->acceptance) add_acceptance(out, result->acceptance);
  es_text_add(out, ",\n   ");
  if (result->directive) {
    es_text_add(out, "\"directive\": ");
    es_text_add_json(out, result->directive);
    es_text_add(out, ",\n   ");
  }
  if (result->remedy.line) {
    es_text_add(out, "\"remedy\": ");
    es_text_add_json(out, result->remedy.line);
    es_json_add_text(out, "remedy_verdict", es_check_verdict_name(result->remedy.verdict));
    es_text_add(out, ",\n   ");
  }
  es_json_add_doubts(out, result->doubts, result->doubt_count, result->file);
  add_findings(out, "findings", result->findings, result->finding_count, result->file);
  if (result->silenced_count)
    add_findings(out, "silenced", result->silenced, result->silenced_count, result->file);
  es_text_add(out, "}");
}

static void add_failure(es_text *out, es_span place, const char *message) {
  es_text_add(out, "\n  {");
  if (place.source) add_place(out, place, "", NULL);
  es_text_add(out, place.source ? ", \"message\": " : "\"message\": ");
  es_text_add_json(out, message);
  es_text_add(out, "}");
}

static void add_whole(es_text *out, const char *results, const char *failures) {
  es_text_printf(out, "{\"version\": 1, \"results\": [%s]", results);
  if (*failures) es_text_printf(out, ",\n \"errors\": [%s]", failures);
  es_text_add(out, "}\n");
}

const es_report_format es_json_format = {add_result, add_failure, add_whole, ","};

const char *es_json_string(es_ctx *cx, const char *text) {
  es_text out = {.arena = &cx->keep};
  es_text_add_json(&out, text);
  return es_text_string(&out);
}
