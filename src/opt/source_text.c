/* What the file that is written must know of the source's text and flags. */
#include "base/scan.h"
#include "cfront/flags.h"
#include "opt/opt.h"

bool es_must_start_block(const char *text) {
  for (text = es_skip_blanks(text); *text == '#';
       text = es_skip_blanks(es_end_of_logical_line(text))) {
    const char *word = es_skip_blanks(text + 1),
               *rest = es_skip_blanks(word + es_word_length(word));
    if (es_starts_with(word, "pragma") &&
        (es_starts_with(rest, "STDC") || es_starts_with(rest, "clang fp") ||
         es_starts_with(rest, "float_control")))
      return true;
  }
  return es_starts_with(text, "__label__");
}

static bool has_stem(const char *text, const char *at) {
  return (at == text || !es_is_word_byte(at[-1])) &&
         (es_starts_with(at, "es") || es_starts_with(at, "ES"));
}

static bool uses_infix(const char *text, const char *infix) {
  for (const char *at = text; *at; at++)
    if (has_stem(text, at) && es_starts_with(at + 2, infix) && at[2 + strlen(infix)] == '_')
      return true;
  return false;
}

const char *es_free_infix(es_ctx *cx, const char *text) {
  const char *infix = "";
  for (int number = 2; uses_infix(text, infix) && !es_failed(cx); number++)
    infix = es_format(cx, "%d", number);
  return infix;
}

const char *es_with_infix(es_ctx *cx, const char *text, const char *infix) {
  es_text result = {.arena = &cx->keep};
  const char *done = text;
  for (const char *at = text; *infix && *at; at++) {
    if (!has_stem(text, at) || at[2] != '_') continue;
    es_text_printf(&result, "%.*s%s", (int)(at + 2 - done), done, infix);
    done = at + 2;
  }
  es_text_add(&result, done);
  return es_text_string(&result);
}

static bool is_among(const char *name, const char *const *list, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(list[i], name) == 0) return true;
  return false;
}

static bool is_open(const char *name, es_strings flags) {
  static const char *const built_in[] = {"defined", "linux", "unix"};
  bool is_defined = false;
  for (size_t i = 0; i < flags.count; i++) {
    const char *defined = es_flag_value(flags, &i, "-D");
    const char *macro = defined ? defined : es_flag_value(flags, &i, "-U");
    if (macro && es_word_length(macro) == strlen(name) && es_starts_with(macro, name))
      is_defined = defined;
  }
  return !is_defined && es_is_letter(*name) && !is_among(name, built_in, ES_COUNT(built_in));
}

es_strings es_open_macros(es_ctx *cx, const char *text, es_strings flags) {
  ES_VECTOR(const char *) names = {0};
  bool is_in_test = false;
  for (const char *at = text; *at && !es_failed(cx);) {
    size_t length = es_word_length(at);
    const char *name = is_in_test && length ? es_copy_text(&cx->keep, at, length) : NULL;
    if (name && is_open(name, flags) && !is_among(name, names.at, names.count))
      ES_PUSH(&cx->keep, names, name);
    if (*at == '#') {
      at += 1 + strspn(at + 1, " \t");
      is_in_test = es_starts_with(at, "if") || es_starts_with(at, "elif");
      at += es_word_length(at);
    } else if (*at == '\\') {
      at += 1 + strspn(at + 1, "\r\n");
    } else {
      is_in_test &= *at != '\n';
      at += length ? length : 1;
    }
  }
  return (es_strings){names.at, names.count};
}
