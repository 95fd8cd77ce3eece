/* What the file that is written must know of the source's text and flags. */
#include <ctype.h>
#include <string.h>

#include "opt/opt.h"

static bool is_in_name(char c) { return isalnum((unsigned char)c) || c == '_'; }

static size_t length_of_name(const char *at) {
  size_t length = 0;
  while (is_in_name(at[length])) length++;
  return length;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* `at` itself, unless a comment starts there. */
static const char *after_comment(const char *at) {
  if (starts_with(at, "//")) return at + strcspn(at, "\n");
  const char *end = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
  return end ? end + 2 : at;
}

static const char *after_blanks(const char *at) {
  while (isspace((unsigned char)*at) || after_comment(at) != at)
    at = isspace((unsigned char)*at) ? at + 1 : after_comment(at);
  return at;
}

bool es_must_start_block(const char *text) {
  for (text = after_blanks(text); *text == '#'; text = after_blanks(text + strcspn(text, "\n"))) {
    const char *word = after_blanks(text + 1), *rest = after_blanks(word + length_of_name(word));
    if (starts_with(word, "pragma") &&
        (starts_with(rest, "STDC") || starts_with(rest, "clang fp") ||
         starts_with(rest, "float_control")))
      return true;
  }
  return starts_with(text, "__label__");
}

static bool has_stem(const char *text, const char *at) {
  return (at == text || !is_in_name(at[-1])) && (starts_with(at, "es") || starts_with(at, "ES"));
}

static bool uses_infix(const char *text, const char *infix) {
  for (const char *at = text; *at; at++)
    if (has_stem(text, at) && starts_with(at + 2, infix) && at[2 + strlen(infix)] == '_')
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

/* What follows the next -D from `*position` on, or NULL. */
static const char *next_definition(es_strings flags, size_t *position) {
  while (*position < flags.count) {
    const char *flag = flags.at[(*position)++];
    if (!starts_with(flag, "-D")) continue;
    if (flag[2]) return flag + 2;
    if (*position < flags.count) return flags.at[(*position)++];
  }
  return NULL;
}

void es_add_definitions(es_text *text, es_strings flags) {
  size_t position = 0;
  for (const char *definition; (definition = next_definition(flags, &position));) {
    int name = (int)strcspn(definition, "=(\r\n"), head = (int)strcspn(definition, "=\r\n");
    const char *value = definition[head] == '=' ? definition + head + 1 : "1";
    es_text_printf(text, "#undef %.*s\n#define %.*s %.*s\n", name, definition, head, definition,
                   (int)strcspn(value, "\r\n"), value);
  }
}

static bool is_among(const char *name, const char *const *list, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(list[i], name) == 0) return true;
  return false;
}

static bool is_open(const char *name, es_strings flags) {
  static const char *const built_in[] = {"defined", "linux", "unix"};
  size_t position = 0;
  for (const char *definition; (definition = next_definition(flags, &position));)
    if (length_of_name(definition) == strlen(name) && starts_with(definition, name)) return false;
  return isalpha((unsigned char)*name) && !is_among(name, built_in, ES_COUNT(built_in));
}

es_strings es_open_macros(es_ctx *cx, const char *text, es_strings flags) {
  ES_VECTOR(const char *) names = {0};
  bool is_in_test = false;
  for (const char *at = text; *at && !es_failed(cx);) {
    size_t length = length_of_name(at);
    const char *name = is_in_test && length ? es_copy_text(&cx->keep, at, length) : NULL;
    if (name && is_open(name, flags) && !is_among(name, names.at, names.count))
      ES_PUSH(&cx->keep, names, name);
    if (*at == '#') {
      at += 1 + strspn(at + 1, " \t");
      is_in_test = starts_with(at, "if") || starts_with(at, "elif");
      at += length_of_name(at);
    } else if (*at == '\\') {
      at += 1 + strspn(at + 1, "\r\n");
    } else {
      is_in_test &= *at != '\n';
      at += length ? length : 1;
    }
  }
  return (es_strings){names.at, names.count};
}
