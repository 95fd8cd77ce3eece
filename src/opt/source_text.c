/* What the file that is written must know of the source's text. */
#include "base/scan.h"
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
