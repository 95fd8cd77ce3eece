/* SARIF has the members that its schema and its readers need, and they say the right things. */
#include <jansson.h>
#include <string.h>

#include "support.h"

static const char kernels[] =
    "float last(long n, const float x[n]) { /* \xc3\xa9\xc3\xa9 */ return x[n - 1]; }\n"
    "int part(int n, int k) { return 8 / k; } // everyshape: ignore div-by-zero \"k\" is a count\n"
    "void opaque(void) { __asm__(\"nop\"); }\n"
    "void inferred(float *x) { x[3] = 0; }\n"
    "void right(float x[1]) { x[0] = 0; }\n";

static void unpack(json_t *value, const char *format, ...) {
  json_error_t error;
  va_list args;
  va_start(args, format);
  int status = json_vunpack_ex(value, &error, 0, format, args);
  va_end(args);
  if (status != 0) fail_msg("%s", error.text);
}

/* The one run of a log. */
static json_t *parse_run(const char *text) {
  json_t *log = json_loads(text, JSON_REJECT_DUPLICATES, NULL), *run = NULL;
  const char *schema = NULL, *version = NULL;
  unpack(log, "{s:s, s:s, s:[O!]!}", "$schema", &schema, "version", &version, "runs", &run);
  assert_string_equal(version, "2.1.0");
  json_decref(log);
  return run;
}

static json_t *run_of_kernels(es_ctx *cx, const char *path) {
  es_programs programs = es_read(cx, source_of(cx, path, kernels), NULL);
  es_result results[5];
  assert_int_equal(programs.count, COUNT(results));
  for (size_t i = 0; i < COUNT(results); i++)
    results[i] = es_check(programs.at[i], &(es_check_options){.advice = true});
  return parse_run(es_report_sarif(cx, (es_results){results, COUNT(results)}));
}

static json_t *result_at(json_t *run, size_t index) {
  return json_array_get(json_object_get(run, "results"), index);
}

static void each_result_has_its_rule_and_place(void **state) {
  static const struct {
    const char *rule, *kind, *level, *function;
  } expected[] = {{"out-of-bounds", "fail", "error", "last"},
                  {"div-by-zero", "fail", "error", "part"},
                  {"unknown", "open", "none", "opaque"},
                  {"inferred-extents", "review", "none", "inferred"}};
  json_t *run = run_of_kernels(*state, "a b/\xc3\xa9#.c"), *rules = NULL;
  unpack(run, "{s:{s:{s:o}}}", "tool", "driver", "rules", &rules);
  assert_int_equal(json_array_size(json_object_get(run, "results")), COUNT(expected));
  for (size_t i = 0; i < COUNT(expected); i++) {
    const char *rule = NULL, *id = NULL, *kind = NULL, *level = NULL, *text = NULL, *uri = NULL,
               *function = NULL;
    int index = 0, line = 0;
    unpack(result_at(run, i),
           "{s:s, s:i, s:s, s:s, s:{s:s}, s:[{s:{s:{s:s}, s:{s:i}}, s:[{s:s}]}]}", "ruleId", &rule,
           "ruleIndex", &index, "kind", &kind, "level", &level, "message", "text", &text,
           "locations", "physicalLocation", "artifactLocation", "uri", &uri, "region", "startLine",
           &line, "logicalLocations", "name", &function);
    unpack(json_array_get(rules, (size_t)index), "{s:s, s:{s:s}}", "id", &id, "shortDescription",
           "text", &text);
    assert_string_equal(rule, expected[i].rule);
    assert_string_equal(id, rule);
    assert_string_equal(kind, expected[i].kind);
    assert_string_equal(level, expected[i].level);
    assert_string_equal(function, expected[i].function);
    assert_string_equal(uri, "a%20b/%C3%A9%23.c");
    assert_int_equal(line, i + 1);
  }
  json_decref(run);
}

static void a_finding_has_its_witness_and_columns_in_characters(void **state) {
  json_t *run = run_of_kernels(*state, "/root.c");
  const char *text = NULL, *uri = NULL;
  int start = 0, end = 0, n = -1;
  unpack(result_at(run, 0), "{s:{s:s}, s:[{s:{s:{s:s!}, s:{s:i, s:i}}}], s:[!], s:{s:{s:i}}}",
         "message", "text", &text, "locations", "physicalLocation", "artifactLocation", "uri", &uri,
         "region", "startColumn", &start, "endColumn", &end, "suppressions", "properties",
         "witness", "n", &n);
  assert_string_equal(uri, "file:///root.c");
  assert_int_equal(start, strlen("float last(long n, const float x[n]) { /* ee */ return x"));
  assert_int_equal(end - start, strlen("x[n - 1]"));
  assert_int_equal(n, 0);
  expect_substring(text, "smallest case: n = 0");
  json_decref(run);
}

static void a_silenced_finding_is_a_suppression(void **state) {
  json_t *run = run_of_kernels(*state, "f.c");
  const char *kind = NULL, *reason = NULL;
  unpack(result_at(run, 1), "{s:[{s:s, s:s}!]}", "suppressions", "kind", &kind, "justification",
         &reason);
  assert_string_equal(kind, "inSource");
  assert_string_equal(reason, "\"k\" is a count");
  json_decref(run);
}

static void a_file_that_cannot_be_read_is_a_notification(void **state) {
  es_ctx *cx = *state;
  es_read(cx, source_of(cx, "f.c", "int f(void) { return g; }"), NULL);
  es_report_part part = es_part_of_failure(cx, (es_report_style){ES_AS_SARIF});
  es_ctx_clear(cx);
  json_t *run = parse_run(es_report_parts(cx, &part, 1, ES_AS_SARIF));
  const char *text = NULL;
  int is_successful = true;
  unpack(run, "{s:[!], s:[{s:b, s:[{s:{s:s}}!]}]}", "results", "invocations", "executionSuccessful",
         &is_successful, "toolExecutionNotifications", "message", "text", &text);
  assert_false(is_successful);
  expect_substring(text, "undeclared identifier");
  json_decref(run);
}

static void the_place_in_a_model_is_its_node(void **state) {
  es_ctx *cx = *state;
  es_result result =
      es_onnx_check(es_onnx_from_file(cx, "data/models/tiny_skip_concat.onnx"), NULL);
  json_t *run = parse_run(es_report_sarif(cx, (es_results){&result, 1}));
  const char *uri = NULL, *kind = NULL, *name = NULL;
  unpack(result_at(run, 0), "{s:[{s:{s:{s:s}!}, s:[{s:s, s:s}]}]}", "locations", "physicalLocation",
         "artifactLocation", "uri", &uri, "logicalLocations", "kind", &kind, "name", &name);
  assert_string_equal(uri, result.file);
  assert_string_equal(kind, "node");
  assert_string_equal(name, "Concat_y");
  json_decref(run);
}

static void a_message_has_no_placeholder_and_no_link(void **state) {
  es_doubt doubt = {.reason = "{0} [a](1)"};
  es_result result = {"k.c", "f", .doubts = &doubt, .doubt_count = 1};
  expect_substring(es_report_sarif(*state, (es_results){&result, 1}), "\"{{0}} [a] (1)\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_CONTEXT(the_place_in_a_model_is_its_node),
      WITH_CONTEXT(a_message_has_no_placeholder_and_no_link),
      WITH_CONTEXT(each_result_has_its_rule_and_place),
      WITH_CONTEXT(a_finding_has_its_witness_and_columns_in_characters),
      WITH_CONTEXT(a_silenced_finding_is_a_suppression),
      WITH_CONTEXT(a_file_that_cannot_be_read_is_a_notification)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
