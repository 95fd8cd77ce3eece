#include "base/scan.h"

#include "base/arena.h"

size_t es_word_length(const char *at) {
  size_t length = 0;
  while (es_is_word_byte(at[length])) length++;
  return length;
}

size_t es_space_length(const char *at) {
  static const char *const spaces[] = {" ",        "\t",       u8"\u00a0", u8"\u2002", u8"\u2003",
                                       u8"\u2009", u8"\u200b", u8"\u202f", u8"\u3000"};
  for (size_t i = 0; i < ES_COUNT(spaces); i++)
    if (*at == *spaces[i] && es_starts_with(at, spaces[i])) return strlen(spaces[i]);
  return 0;
}

const char *es_find_word(const char *text, const char *word) {
  for (const char *at = *word ? strstr(text, word) : NULL; at; at = strstr(at + 1, word))
    if ((at == text || !es_is_word_byte(at[-1])) && !es_is_word_byte(at[strlen(word)])) return at;
  return NULL;
}

static bool are_alike(char a, char b) { return es_lower_case(a) == es_lower_case(b); }

bool es_is_nearly(const char *text, size_t length, const char *word, size_t slips) {
  for (; length && *word && are_alike(*text, *word); length--, text++) word++;
  if (!length || !*word) return length + strlen(word) <= slips;
  if (!slips--) return false;
  bool are_swapped =
      length > 1 && word[1] && are_alike(text[0], word[1]) && are_alike(text[1], word[0]);
  return es_is_nearly(text + 1, length - 1, word + 1, slips) ||
         es_is_nearly(text + 1, length - 1, word, slips) ||
         es_is_nearly(text, length, word + 1, slips) ||
         (are_swapped && es_is_nearly(text + 2, length - 2, word + 2, slips));
}

/* Past a backslash that joins two lines, if there is one. Compilers let blanks follow it. */
static const char *skip_splice(const char *at) {
  const char *end = *at == '\\' ? at + 1 + strspn(at + 1, " \t") : at;
  return end > at && es_skip_line_break(end) > end ? es_skip_line_break(end) : at;
}

static bool ends_line(char c) { return !c || c == '\r' || c == '\n'; }

const char *es_skip_comment(const char *at) {
  if (at[0] == '/' && at[1] == '*') {
    const char *closer = strstr(at + 2, "*/");
    return closer ? closer + 2 : at + strlen(at);
  }
  if (at[0] != '/' || at[1] != '/') return at;
  while (!ends_line(*at)) at = skip_splice(at) > at ? skip_splice(at) : at + 1;
  return at;
}

const char *es_skip_blanks(const char *at) {
  for (const char *before = NULL; at != before; at = es_skip_comment(at)) {
    before = at;
    at += strspn(at, " \t\r\n\f\v");
  }
  return at;
}

/* A quote that its line does not close is an apostrophe, or separates digits. */
const char *es_skip_token(const char *at) {
  if (es_is_word_byte(*at)) return at + es_word_length(at);
  if (*at != '"' && *at != '\'') return skip_splice(at) > at ? skip_splice(at) : at + 1;
  const char *end = at + 1;
  while (!ends_line(*end) && *end != *at)
    end = skip_splice(end) > end ? skip_splice(end) : end + 1 + (*end == '\\' && end[1]);
  return *end == *at ? end + 1 : at + 1;
}

const char *es_end_of_logical_line(const char *at) {
  while (!ends_line(*at)) {
    const char *after = es_skip_comment(at);
    at = after > at ? after : es_skip_token(at);
  }
  return at;
}
