/* Findings as SARIF 2.1.0. */
#include "base/scan.h"
#include "base/source.h"
#include "report/formats.h"
#include "report/json.h"

/* The kinds of finding are rules too, and come first. */
enum { UNKNOWN_RULE = ES_KIND_COUNT, INFERRED_RULE, RULE_COUNT };

static const char *const descriptions[RULE_COUNT] = {
    [ES_KIND_OUT_OF_BOUNDS] = "An access leaves its buffer, or goes through an invalid pointer.",
    [ES_KIND_DIV_BY_ZERO] = "An integer is divided by zero.",
    [ES_KIND_ASSERT] = "An assertion fails.",
    [ES_KIND_RACE] = "Two iterations of a parallel loop touch one place, and one of them writes.",
    [ES_KIND_UNINIT] = "Memory is read that was never written.",
    [ES_KIND_UNWRITTEN] = "An element of an output is never written.",
    [ES_KIND_OVERFLOW] = "Arithmetic that reaches an index, an extent or a loop test overflows.",
    [ES_KIND_MALFORMED] = "A program in loop IR breaks its syntax or its types.",
    [ES_KIND_SHAPE] = "An operator refuses the shapes of its inputs.",
    [ES_KIND_SIGNATURE] = "An output of a model does not have the shape that it declares.",
    [ES_KIND_BROADCAST] = "A size runs only because a 1 broadcasts.",
    [ES_KIND_RELEASE] = "A size runs only in some releases of onnxruntime.",
    [ES_KIND_FIXED_AXIS] = "A dimension that is declared dynamic can take only one value.",
    [UNKNOWN_RULE] = "Something could be neither proved nor shown to fail.",
    [INFERRED_RULE] = "A function was checked with extents that it does not declare.",
};

static const char *rule_id(int rule) {
  return rule == UNKNOWN_RULE    ? "unknown"
         : rule == INFERRED_RULE ? "inferred-extents"
                                 : es_kind_name((es_kind)rule);
}

static void add_artifact(es_text *out, const char *path) {
  es_text_printf(out, "\"artifactLocation\": {\"uri\": \"%s", *path == '/' ? "file://" : "");
  for (const char *at = path; *at; at++)
    es_text_printf(out, es_is_word_byte(*at) || strchr("/-.~", *at) ? "%c" : "%%%02X",
                   (unsigned char)*at);
  es_text_add(out, *path == '/' ? "\"}" : "\", \"uriBaseId\": \"%SRCROOT%\"}");
}

/* SARIF counts characters where a span counts bytes. */
static size_t column_after(const char *line, size_t length, size_t bytes) {
  return 1 + es_count_characters(line, bytes < length ? bytes : length);
}

static void add_region(es_text *out, es_span span) {
  size_t length = 0, start = span.column ? span.column - 1 : 0;
  const char *line = es_span_line(span, &length);
  es_text_printf(out, ", \"region\": {\"startLine\": %u", span.line ? span.line : 1);
  if (line)
    es_text_printf(out, ", \"startColumn\": %zu, \"endColumn\": %zu",
                   column_after(line, length, start),
                   column_after(line, length, start + span.length));
  es_text_add(out, "}");
}

/* A model has no lines, so the place in one is its node. `result` and `node` may be NULL. */
static void add_location(es_text *out, es_span span, const es_result *result, const char *node) {
  es_text_add(out, ",\n   \"locations\": [{\"physicalLocation\": {");
  add_artifact(out, span.source ? span.source->name : result ? result->file : "");
  if (!node) add_region(out, span);
  es_text_add(out, "}");
  if (result) {
    es_text_printf(out, ",\n     \"logicalLocations\": [{\"kind\": \"%s\"",
                   !node   ? "function"
                   : *node ? "node"
                           : "module");
    es_json_add_text(out, "name", node && *node ? node : result->name);
    es_text_add(out, "}]");
  }
  es_text_add(out, "}]");
}

/* In a message of SARIF, `{0}` is a placeholder and `[text](target)` a link. */
static void add_message(es_text *out, const char *text) {
  es_text literal = {.arena = &out->arena->cx->keep};
  for (; *text; text++) {
    es_text_add_bytes(&literal, text, 1);
    if (*text == '{' || *text == '}') es_text_add_bytes(&literal, text, 1);
    if (es_starts_with(text, "](")) es_text_add(&literal, " ");
  }
  es_text_add(out, ",\n   \"message\": {\"text\": ");
  es_text_add_json(out, es_text_string(&literal));
  es_text_add(out, "}");
}

/* Leaves the entry open. */
static void start_entry(es_text *out, int rule, const char *kind, const char *level) {
  es_text_printf(
      out, "%s\n  {\"ruleId\": \"%s\", \"ruleIndex\": %d, \"kind\": \"%s\", \"level\": \"%s\"",
      out->length ? "," : "", rule_id(rule), rule, kind, level);
}

static const char *message_of(es_ctx *cx, const es_finding *f, const es_result *result) {
  es_text text = {.arena = &cx->keep};
  const char *evidence = es_evidence_text(cx, f);
  es_text_add(&text, f->message);
  if (f->detail) es_text_printf(&text, " (%s)", f->detail);
  if (*evidence) es_text_printf(&text, "\n%.*s", (int)strlen(evidence) - 1, evidence);
  if (result->remedy.line && !f->excuse)
    es_text_printf(&text, "\n  `%s` is %s with: %s", result->name,
                   es_check_verdict_name(result->remedy.verdict), result->remedy.line);
  return es_text_string(&text);
}

static void add_finding(es_text *out, const es_finding *f, const es_result *result) {
  bool is_open = f->excuse && !f->has_witness;
  start_entry(out, (int)f->kind, is_open ? "open" : "fail",
              is_open         ? "none"
              : f->is_warning ? "warning"
                              : "error");
  add_message(out, message_of(out->arena->cx, f, result));
  add_location(out, f->span, result, f->node.name);
  es_text_add(out, ",\n   \"suppressions\": [");
  if (f->excuse) {
    es_text_add(out, "{\"kind\": \"inSource\"");
    es_json_add_text(out, "justification", *f->excuse ? f->excuse : NULL);
    es_text_add(out, "}");
  }
  es_text_printf(out, "],\n   \"properties\": {\"verdict\": \"%s\"",
                 es_check_verdict_name(result->verdict));
  if (f->has_witness) es_json_add_evidence(out, f);
  es_json_add_text(out, "remedy", f->excuse ? NULL : result->remedy.line);
  es_text_add(out, "}}");
}

static void add_remark(es_text *out, int rule, es_doubt remark, const es_result *result) {
  start_entry(out, rule, rule == UNKNOWN_RULE ? "open" : "review", "none");
  add_message(out, remark.reason);
  add_location(out, remark.span, result, remark.node);
  es_text_add(out, ",\n   \"suppressions\": []}");
}

static void add_result(es_text *out, const es_result *result, es_report_style style) {
  (void)style;
  for (size_t i = 0; i < result->finding_count; i++) add_finding(out, &result->findings[i], result);
  for (size_t i = 0; i < result->silenced_count; i++)
    add_finding(out, &result->silenced[i], result);
  for (size_t i = 0; i < result->doubt_count; i++)
    add_remark(out, UNKNOWN_RULE, result->doubts[i], result);
  if (!result->directive) return;
  const char *note = es_format(out->arena->cx, "`%s` was checked with these inferred extents: %s",
                               result->name, result->directive);
  add_remark(out, INFERRED_RULE, (es_doubt){result->span, note}, result);
}

static void add_failure(es_text *out, es_span place, const char *message) {
  es_text_add(out, "\n  {\"level\": \"error\"");
  add_message(out, message);
  if (place.source) add_location(out, place, NULL, NULL);
  es_text_add(out, "}");
}

static void add_whole(es_text *out, const char *results, const char *failures) {
  es_text_printf(out,
                 "{\"$schema\": \"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                 "schemas/sarif-schema-2.1.0.json\",\n \"version\": \"2.1.0\", \"runs\": [{\n"
                 " \"tool\": {\"driver\": {\"name\": \"everyshape\", \"version\": \"%s\", "
                 "\"rules\": [",
                 es_version());
  for (int rule = 0; rule < RULE_COUNT; rule++)
    es_text_printf(out, "%s\n  {\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}}",
                   rule ? "," : "", rule_id(rule), descriptions[rule]);
  es_text_printf(out,
                 "]}},\n \"columnKind\": \"unicodeCodePoints\",\n \"invocations\": "
                 "[{\"executionSuccessful\": %s, \"toolExecutionNotifications\": [%s]}],\n"
                 " \"results\": [%s]}]}\n",
                 es_json_boolean(!*failures), failures, results);
}

const es_report_format es_sarif_format = {add_result, add_failure, add_whole, ","};
