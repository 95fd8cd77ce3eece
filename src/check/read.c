/* Choosing a reader for a source. */
#include <stdlib.h>

#include "base/scan.h"
#include "base/source.h"
#include "base/text.h"
#include "cfront/cfront.h"

es_language es_language_of_name(const char *name) {
  static const struct {
    const char *ending;
    es_language language;
  } endings[] = {{".c", ES_LANGUAGE_C},
                 {".h", ES_LANGUAGE_C},
                 {".te", ES_LANGUAGE_TE},
                 {".onnx", ES_LANGUAGE_ONNX}};
  const char *dot = strrchr(name, '.');
  for (size_t i = 0; dot && i < ES_COUNT(endings); i++)
    if (es_is_nearly(dot, strlen(dot), endings[i].ending, 0)) return endings[i].language;
  return ES_NO_LANGUAGE;
}

static bool is_one_of(const char *at, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (es_word_length(at) == strlen(words[i]) && es_starts_with(at, words[i])) return true;
  return false;
}

/* Loop IR has no preprocessor, and no block after a parenthesis but those of `for` and `if`. */
static bool is_c(const char *text) {
  static const char *const only_in_c[] = {"void", "static", "extern", "typedef", "struct", "const"};
  static const char *const statements[] = {"for", "if", "while"};
  const char *last = "", *opener = "";
  int depth = 0;
  for (const char *at = es_skip_blanks(text); *at; at = es_skip_blanks(es_skip_token(at))) {
    if (*at == '#' || (!*last && is_one_of(at, only_in_c, ES_COUNT(only_in_c)))) return true;
    if (*at == '{' && !depth && *last == ')')
      return !is_one_of(opener, statements, ES_COUNT(statements));
    if (*at == '(' && !depth) opener = last;
    depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
    last = *at == ';' && !depth ? "" : at;
  }
  return false;
}

/* A model starts with the tag and the small number of a field, and text with no such byte. */
static bool is_model(const unsigned char *bytes, size_t size) {
  for (size_t i = 0; i < size && i < 2; i++)
    if (bytes[i] && bytes[i] < ' ' && !strchr("\t\n\f\r", bytes[i])) return true;
  return false;
}

es_language es_language_of_bytes(const void *bytes, size_t size) {
  if (is_model(bytes, size)) return ES_LANGUAGE_ONNX;
  char *text = size ? strndup(bytes, size) : NULL;
  bool is_loop_ir = text && !is_c(es_skip_byte_order_mark(text));
  free(text);
  return is_loop_ir ? ES_LANGUAGE_TE : ES_LANGUAGE_C;
}

static es_programs read_te(es_ctx *cx, const es_source *source, es_strings functions,
                           es_option_clauses *clauses) {
  es_program *program = es_ir_parse(cx, source);
  bool is_chosen = !functions.count;
  for (size_t i = 0; program && i < functions.count; i++)
    is_chosen |= strcmp(functions.at[i], program->name) == 0;
  if (!program || !is_chosen) return (es_programs){0};
  if (!program->syntax_errors.count)
    es_apply_options(clauses, &(es_directive_scope){.program = program});
  return (es_programs){
      (es_program **)es_copy(&cx->keep, (const void *)&program, 1, sizeof(es_program *)), 1};
}

es_programs es_read(es_ctx *cx, const es_source *source, const es_read_options *options) {
  source = es_source_plain(cx, source);
  if (!source) return (es_programs){0};
  es_read_options given = options ? *options : (es_read_options){0};
  es_option_clauses clauses = es_option_clauses_of(cx, &given);
  es_language language = given.language ? given.language : es_language_of_name(source->name);
  es_programs programs = {0};
  if (language == ES_LANGUAGE_TE)
    programs = read_te(cx, source, given.functions, &clauses);
  else if (language == ES_LANGUAGE_C)
    programs = es_read_c(cx, source, &given, &clauses);
  else
    es_fail(cx, ES_BAD_INPUT, "cannot tell what %s holds: its name must end in .c, .h or .te",
            source->name);
  es_expect_options_applied(cx, &clauses);
  return es_failed(cx) ? (es_programs){0} : programs;
}
