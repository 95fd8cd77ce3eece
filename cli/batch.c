/* `prove --batch`: one JSON question a line, and one answer for each. */
#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"
#include "paths.h"

/* Jansson refuses integers beyond 64 bits, so they are put in quotes first. */
static json_t *load_with_long_integers(const char *line, json_error_t *error) {
  json_t *row = json_loads(line, JSON_REJECT_DUPLICATES, error);
  if (row || json_error_code(error) != json_error_numeric_overflow) return row;
  char *quoted = malloc(3 * strlen(line) + 1), *out = quoted;
  if (!quoted) return NULL;
  for (bool in_string = false; *line;) {
    size_t digits = in_string ? 0 : strspn(line, "-0123456789");
    if (digits) {
      out += sprintf(out, "\"%.*s\"", (int)digits, line);
      line += digits;
      continue;
    }
    in_string ^= *line == '"';
    if (*line == '\\' && line[1]) *out++ = *line++;
    *out++ = *line++;
  }
  *out = '\0';
  row = json_loads(quoted, JSON_REJECT_DUPLICATES, error);
  free(quoted);
  return row;
}

static es_source source_of(const char *name, const json_t *string) {
  return (es_source){name, json_string_value(string), json_string_length(string)};
}

typedef struct {
  es_ctx *cx;
  pool memory;
  POOL_LIST(es_expr) facts, variables;
} reading;

/* Each of these returns what is wrong with the shape of the JSON, or NULL. */

static const char *read_range(reading *r, es_expr variable, const json_t *range) {
  static const char expected[] = "a range is [lowest, highest], each an integer or null";
  es_ctx *cx = r->cx;
  if (json_array_size(range) != 2) return expected;
  for (size_t end = 0; end < 2; end++) {
    const json_t *bound = json_array_get(range, end);
    if (json_is_null(bound)) continue;
    if (!json_is_integer(bound) && !json_is_string(bound)) return expected;
    es_source text = source_of("vars", bound);
    es_expr value = text.text ? es_parse(cx, &text, NULL) : es_const(cx, json_integer_value(bound));
    POOL_PUSH(&r->memory, r->facts, (end ? es_le : es_ge)(cx, variable, value));
  }
  return NULL;
}

static const char *read_question(reading *r, json_t *row, es_question *q) {
  json_t *ranges = json_object_get(row, "vars"), *assumed = json_object_get(row, "assume");
  es_source claim = source_of("claim", json_object_get(row, "claim"));
  if (!claim.text) return "expected an object whose \"claim\" is a string";
  if (ranges && !json_is_object(ranges)) return "\"vars\" must be an object";
  if (assumed && !json_is_array(assumed)) return "\"assume\" must be a list of strings";
  for (void *at = json_object_iter(ranges); at; at = json_object_iter_next(ranges, at)) {
    es_expr variable = es_var(r->cx, json_object_iter_key(at));
    POOL_PUSH(&r->memory, r->variables, variable);
    const char *problem = read_range(r, variable, json_object_iter_value(at));
    if (problem) return problem;
  }
  for (size_t i = 0; i < json_array_size(assumed); i++) {
    es_source text = source_of("assume", json_array_get(assumed, i));
    if (!text.text) return "\"assume\" must be a list of strings";
    POOL_PUSH(&r->memory, r->facts, read_assumption(r->cx, &text));
  }
  *q = (es_question){es_all_of(r->cx, r->facts.at, r->facts.count), .variables = r->variables.at,
                     .variable_count = r->variables.count};
  q->claim = es_parse_condition(r->cx, &claim, &q->defined);
  return NULL;
}

static exit_status answer_line(es_ctx *cx, const arguments *args, size_t number, const char *line) {
  json_error_t error;
  json_t *row = load_with_long_integers(line, &error);
  reading r = {cx};
  es_question question;
  const char *problem = row ? read_question(&r, row, &question) : error.text;
  es_answer answer = problem ? (es_answer){0} : es_decide(cx, &question);
  char cause[600];
  if (!problem && es_ctx_status(cx) != ES_OK) {
    snprintf(cause, sizeof cause, "%s", es_ctx_message(cx));
    problem = cause;
  }
  if (problem) {
    es_ctx_clear(cx);
    complain("%s:%zu: %s", args->batch, number, problem);
    answer = (es_answer){.reason = problem};
  }
  print_answer_as_json(cx, &answer);
  exit_status status = problem ? STATUS_BAD_INPUT
                               : worse(status_of_answer(&answer),
                                       dump_question(cx, args, number, &question, &answer));
  pool_free(&r.memory);
  json_decref(row);
  return status;
}

exit_status run_batch(const arguments *args) {
  if (args->operands.count || args->read.assumptions.count)
    return complain("with --batch, claims and assumptions come from the file alone");
  bool piped = strcmp(args->batch, "-") == 0;
  FILE *file = piped ? stdin : fopen(args->batch, "r");
  if (!file) return complain("cannot open %s: %s", args->batch, strerror(errno));
  exit_status status = STATUS_PROVED;
  char *line = NULL;
  size_t capacity = 0, number = 0, answered = 0;
  for (ssize_t length; (length = getline(&line, &capacity, file)) >= 0;) {
    if (memchr(line, '\0', (size_t)length)) {
      status = complain("%s is binary or UTF-16, not plain text", args->batch);
      break;
    }
    number++;
    const char *text = line + (has_prefix(line, "\xef\xbb\xbf") ? 3 : 0);
    while (isspace((unsigned char)*text)) text++;
    if (!*text) continue;
    /* A context of its own keeps each answer independent of the lines before it. */
    es_ctx *cx = new_context(args);
    status = worse(status, answer_line(cx, args, number, text));
    es_ctx_free(cx);
    answered++;
    flush_output();
  }
  if (ferror(file))
    status = complain("cannot read %s: %s", args->batch, strerror(errno));
  else if (!answered && status == STATUS_PROVED)
    status = complain("%s holds no questions", args->batch);
  free(line);
  if (!piped) fclose(file);
  return status;
}
