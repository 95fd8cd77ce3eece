/* Reading a file with those clauses of the command line that are meant for it. */
#include <string.h>

#include "inputs.h"

enum { LIST_COUNT = 3 };

static const char *const option_names[LIST_COUNT] = {"--shape", "--assume", "--writes"};

static es_strings *list_in(es_read_options *options, size_t list) {
  es_strings *lists[LIST_COUNT] = {&options->shapes, &options->assumptions, &options->writes};
  return lists[list];
}

size_t count_clauses(const arguments *args) {
  return args->read.shapes.count + args->read.assumptions.count + args->read.writes.count;
}

/* Clauses are numbered through all lists. Their count, if the failure is about none. */
static size_t refused_clause(const es_ctx *cx, const arguments *args, const bool *is_left_out) {
  const es_source *culprit = es_ctx_place(cx).source;
  es_read_options given = args->read;
  size_t clause = 0;
  for (size_t list = 0; list < LIST_COUNT; list++)
    for (size_t i = 0; i < list_in(&given, list)->count; i++, clause++)
      if (culprit && !is_left_out[clause] && strcmp(culprit->name, option_names[list]) == 0 &&
          strcmp(culprit->text, list_in(&given, list)->at[i]) == 0)
        return clause;
  return clause;
}

static es_programs read_without(es_ctx *cx, const arguments *args, const input_files *inputs,
                                size_t index, const bool *is_left_out) {
  pool memory = {0};
  es_read_options options = args->read;
  options.clang_flags = inputs->chosen.at[index].clang_flags;
  options.language = inputs->chosen.at[index].language;
  options.project = inputs->project;
  options.contract_files = (es_strings){0};
  options.contracts = (es_sources){inputs->contracts.at, inputs->contracts.count};
  for (size_t list = 0; list < LIST_COUNT; list++) {
    es_strings *texts = list_in(&options, list);
    word_list kept = {0};
    for (size_t i = 0; i < texts->count; i++)
      if (!*is_left_out++) POOL_PUSH(&memory, kept, texts->at[i]);
    *texts = strings_of(kept);
  }
  es_programs programs = es_read(cx, source_in(cx, &inputs->chosen.at[index]), &options);
  pool_free(&memory);
  return programs;
}

es_programs read_input(es_ctx *cx, const arguments *args, const input_files *inputs, size_t index) {
  pool memory = {0};
  size_t count = count_clauses(args);
  bool *is_left_out = POOL_NEW(&memory, bool, count);
  es_programs programs = read_without(cx, args, inputs, index, is_left_out);
  for (size_t refused;
       inputs->chosen.count > 1 && (refused = refused_clause(cx, args, is_left_out)) < count;) {
    is_left_out[refused] = true;
    es_ctx_clear(cx);
    programs = read_without(cx, args, inputs, index, is_left_out);
  }
  for (size_t i = 0; i < count; i++)
    if (programs.count && !is_left_out[i]) inputs->is_applied[i] = true;
  pool_free(&memory);
  return programs;
}

/* The cause is had by reading again, with only the clauses that were never applied. */
exit_status expect_clauses_applied(const arguments *args, const input_files *inputs) {
  pool memory = {0};
  bool *is_left_out = POOL_NEW(&memory, bool, count_clauses(args)), are_all_applied = true;
  for (size_t i = 0; i < count_clauses(args); i++) {
    is_left_out[i] = inputs->is_applied[i];
    are_all_applied &= is_left_out[i];
  }
  exit_status status = STATUS_PROVED;
  for (size_t i = 0; !are_all_applied && status == STATUS_PROVED && i < inputs->chosen.count; i++) {
    es_ctx *cx = new_context(args);
    read_without(cx, args, inputs, i, is_left_out);
    if (es_ctx_status(cx) != ES_OK) status = report_failure(cx);
    es_ctx_free(cx);
  }
  pool_free(&memory);
  return status;
}
