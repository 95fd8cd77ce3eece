#include "target.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/context.h"
#include "ir/node.h"

enum { MEMORY = 256 << 20, MAX_ARGUMENTS = 16, STEPS_OF_A_RUN = 300 };
static const double seconds = 0.02;

es_ctx *limited_context(void) {
  es_ctx *cx = es_ctx_new();
  if (!cx) abort();
  es_allow_z3(cx, false);
  es_ctx_limit_memory(cx, MEMORY);
  es_ctx_limit_time(cx, seconds);
  return cx;
}

void demand(es_ctx *cx, bool holds, const char *property, const char *evidence) {
  if (holds || es_ctx_status(cx) == ES_TOO_LARGE || es_ctx_status(cx) == ES_NO_MEMORY) return;
  fprintf(stderr, "broken: %s\n%s\n%s\n", property, evidence, es_ctx_message(cx));
  abort();
}

static bool lies_in_source(es_span span) {
  return !span.line || (span.source && span.line <= span.source->size + 1 && span.column &&
                        span.column <= span.source->size + 1);
}

void finish(es_ctx *cx) {
  bool has_failed = es_failed(cx), has_message = *es_ctx_message(cx);
  es_span place = es_ctx_place(cx);
  es_ctx_limit_memory(cx, SIZE_MAX);
  const char *report = es_report_failure(cx, false);
  demand(cx, has_failed == has_message && has_failed == (*report != 0), "a failure has a message",
         report);
  demand(cx, lies_in_source(place), "a failure's place is in its source", report);
  es_ctx_free(cx);
}

void demand_json(es_ctx *cx, const char *text) {
  json_t *parsed = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
  demand(cx, parsed, "a report is JSON", text);
  json_decref(parsed);
}

void try_reports(es_ctx *cx, const es_result *result) {
  if (es_failed(cx)) return;
  const char *text = es_report_text(cx, (es_results){result, 1}, false);
  demand(cx, result->verdict != ES_CHECK_FAILED || result->finding_count,
         "what has failed has a finding", text);
  demand(cx, result->verdict != ES_CHECK_UNKNOWN || result->doubt_count,
         "what is unknown has a reason", text);
  for (size_t i = 0; i < result->finding_count; i++)
    demand(cx, *result->findings[i].message && lies_in_source(result->findings[i].span),
           "a finding has a message and a place", text);
  demand_json(cx, es_report_json(cx, (es_results){result, 1}));
}

static void read_back(es_ctx *cx, es_program *program) {
  const char *text = es_ir_print(program);
  es_program *again = es_ir_parse(cx, es_source_from_text(cx, "again.te", text, strlen(text)));
  es_findings errors = again ? es_ir_verify(again) : (es_findings){0};
  if (errors.count) fprintf(stderr, "%s\n", errors.at->message);
  demand(cx, again && !errors.count, "printed IR reads back", text);
  const char *second = es_failed(cx) ? text : es_ir_print(again);
  if (!es_failed(cx) && strcmp(text, second) != 0) fputs(second, stderr);
  demand(cx, strcmp(text, second) == 0, "printed IR reads back the same", text);
}

static void run_what_is_proved(es_ctx *cx, es_program *program) {
  static const int64_t sizes[] = {0, 1, 2, 3, 8, -1, 5};
  es_kinds kinds = ES_ALL_KINDS & ~ES_KIND_BIT(ES_KIND_OVERFLOW);
  if (program->parameters.count > MAX_ARGUMENTS) return;
  for (size_t run = 0; run < 2 * ES_COUNT(sizes) && !es_failed(cx); run++) {
    int64_t arguments[MAX_ARGUMENTS];
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
      arguments[i] = sizes[(run + (run < ES_COUNT(sizes) ? 0 : i)) % ES_COUNT(sizes)];
    es_run_result result = es_ir_run(
        program, &(es_run_options){arguments, .kinds = kinds, .max_steps = STEPS_OF_A_RUN});
    demand(cx, result.outcome != ES_RUN_FAULTED, "what is proved runs", result.message);
  }
}

void try_program(es_ctx *cx, es_program *program) {
  if (!program) return;
  bool is_well_formed = !es_ir_verify(program).count;
  if (is_well_formed && !es_failed(cx)) read_back(cx, program);
  es_ctx_limit_time(cx, seconds);
  es_result result = es_check(program, &(es_check_options){.advice = true});
  demand(cx, is_well_formed || result.verdict == ES_CHECK_FAILED, "what is malformed fails", "");
  try_reports(cx, &result);
  es_ctx_limit_time(cx, 0);
  if (result.verdict == ES_CHECK_PROVED) run_what_is_proved(cx, program);
}
