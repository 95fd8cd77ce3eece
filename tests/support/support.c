#include "support.h"

#include <string.h>

#include "base/text.h"

int open_context(void **state) {
  *state = es_ctx_new();
  return *state == NULL;
}

int close_context(void **state) {
  es_ctx_free(*state);
  return 0;
}

const es_source *source_of(es_ctx *cx, const char *name, const char *text) {
  return es_source_from_text(cx, name, text, strlen(text));
}

es_expr formula(es_ctx *cx, const char *text) {
  return es_parse(cx, source_of(cx, "formula", text), NULL);
}

es_expr condition(es_ctx *cx, const char *text) {
  return es_parse_condition(cx, source_of(cx, "condition", text), NULL);
}

es_program *program_of(es_ctx *cx, const char *name, const char *text) {
  es_programs programs = es_read(cx, source_of(cx, name, text), NULL);
  if (programs.count == 1) return programs.at[0];
  fail_msg("%zu programs in:\n%s\n%s", programs.count, text, es_ctx_message(cx));
  return NULL;
}

const char *outcome_of(es_ctx *cx, const es_result *result) {
  if (result->verdict != ES_CHECK_FAILED) return es_check_verdict_name(result->verdict);
  const es_finding *first = &result->findings[0];
  es_text text = {.arena = &cx->keep};
  es_text_add(&text, es_kind_name(first->kind));
  for (size_t i = 0; i < first->witness.count; i++)
    es_text_printf(&text, " %s=%s", first->witness.at[i].name, first->witness.at[i].value);
  return es_text_string(&text);
}

void expect_substring(const char *text, const char *part) {
  if (!strstr(text, part)) fail_msg("`%s` is not in `%s`", part, text);
}

static size_t until_denial;

static bool count_down(void) {
  if (!until_denial) return false;
  return --until_denial == 0;
}

void deny_allocation(es_ctx *cx, size_t nth) {
  until_denial = nth;
  cx->denies_allocation = count_down;
}

size_t allocations_until_denial(void) { return until_denial; }
