#include "base/escape.h"

#include <locale.h>
#include <wchar.h>

#include "base/scan.h"

enum { TAB_WIDTH = 8 };

typedef struct {
  unsigned code; /* Or the byte, if it is not UTF-8. */
  size_t size;
  bool is_utf8;
} character;

static character character_at(const char *text, size_t room) {
  const unsigned char *bytes = (const unsigned char *)text;
  character stray = {bytes[0], 1, bytes[0] < 0x80};
  size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || size > room) return stray;
  unsigned code = bytes[0] & (0x7fU >> size);
  for (size_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return stray;
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  unsigned least = size == 4 ? 0x10000 : size == 3 ? 0x800 : 0x80;
  bool is_valid = code >= least && code <= 0x10ffff && (code < 0xd800 || code >= 0xe000);
  return is_valid ? (character){code, size, true} : stray;
}

/* Controls, what breaks a line or turns the direction of writing, and what takes no room. */
static bool is_hidden(character c) {
  return !c.is_utf8 || c.code < ' ' || (c.code >= 0x7f && c.code < 0xa0) || c.code == 0x61c ||
         c.code == 0x200b || c.code == 0x200e || c.code == 0x200f ||
         (c.code >= 0x2028 && c.code <= 0x202e) || (c.code >= 0x2060 && c.code <= 0x2069) ||
         c.code == 0xfeff;
}

/* How many bytes at the start are visible ASCII or spaces, and are not among `special`. */
static size_t plain_length(const char *text, size_t length, const char *special) {
  size_t plain = 0;
  while (plain < length && text[plain] >= ' ' && text[plain] <= '~' &&
         (es_is_word_byte(text[plain]) || !strchr(special, text[plain])))
    plain++;
  return plain;
}

/* The program's own locale may know no widths. `*utf8` is made on first use. */
static size_t width_of(unsigned code, locale_t *utf8) {
  if (!*utf8) *utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  locale_t before = uselocale(*utf8);
  int width = wcwidth((wchar_t)code);
  uselocale(before);
  return width < 0 ? 1 : (size_t)width;
}

size_t es_text_add_printable(es_text *out, const char *text, size_t length, size_t column) {
  locale_t utf8 = (locale_t)0;
  for (size_t i = 0; i < length;) {
    size_t plain = plain_length(text + i, length - i, ""), before = out->length;
    character c = character_at(text + i, length - i);
    size_t size = plain ? plain : c.size;
    if (c.code == '\t')
      es_text_printf(out, "%*s", (int)(TAB_WIDTH - column % TAB_WIDTH), "");
    else if (is_hidden(c))
      es_text_printf(out, c.size == 1 ? "\\x%02x" : "\\u%04x", c.code);
    else
      es_text_add_bytes(out, text + i, size);
    column += plain || is_hidden(c) ? out->length - before : width_of(c.code, &utf8);
    i += size;
  }
  if (utf8) freelocale(utf8);
  return column;
}

bool es_is_printable(const char *text) {
  for (; *text; text += character_at(text, 4).size)
    if (is_hidden(character_at(text, 4))) return false;
  return true;
}

const char *es_printable(es_ctx *cx, const char *text) {
  if (es_is_printable(text)) return text;
  es_text out = {.arena = &cx->keep};
  es_text_add_printable(&out, text, strlen(text), 0);
  return es_text_string(&out);
}

void es_text_add_json(es_text *out, const char *text) {
  es_text_add(out, "\"");
  for (size_t i = 0, length = strlen(text); i < length;) {
    size_t plain = plain_length(text + i, length - i, "\"\\");
    character c = character_at(text + i, length - i);
    if (c.code == '"' || c.code == '\\' || c.code == '\n')
      es_text_printf(out, "\\%c", c.code == '\n' ? 'n' : text[i]);
    else if (is_hidden(c))
      es_text_printf(out, "\\u%04x", c.is_utf8 ? c.code : 0xfffd);
    else
      es_text_add_bytes(out, text + i, plain ? plain : c.size);
    i += plain ? plain : c.size;
  }
  es_text_add(out, "\"");
}

/* Graphviz reads HTML's entities, such as `&mu;`. */
void es_text_add_dot(es_text *out, const char *text) {
  for (text = es_printable(out->arena->cx, text); *text; text++) {
    if (*text == '"' || *text == '\\') es_text_add(out, "\\");
    es_text_add_bytes(out, text, 1);
    if (*text == '&' && (text[1] == '#' || text[1 + es_word_length(text + 1)] == ';'))
      es_text_add(out, "amp;");
  }
}

/* It parts what would open or close a comment or make a trigraph, and never ends in a backslash. */
void es_text_add_comment(es_text *out, const char *text) {
  for (text = es_printable(out->arena->cx, text); *text; text++) {
    es_text_add_bytes(out, text, 1);
    if (es_starts_with(text, "*/") || es_starts_with(text, "/*") || es_starts_with(text, "??"))
      es_text_add(out, " ");
    if (*text == '\\' && !text[1 + strspn(text + 1, " ")]) es_text_add(out, ".");
  }
}

static void add_in_octal(es_text *out, const char *text, const char *special) {
  for (; *text; text++)
    es_text_printf(out, plain_length(text, 1, special) ? "%c" : "\\%03o", (unsigned char)*text);
}

void es_text_add_c_string(es_text *out, const char *text) {
  es_text_add(out, "\"");
  add_in_octal(out, text, "\"\\?");
  es_text_add(out, "\"");
}

void es_text_add_shell_word(es_text *out, const char *text) {
  size_t length = strlen(text);
  if (length && plain_length(text, length, " !\"#$&'()*;<>?[\\]^`{|}~") == length) {
    es_text_add(out, text);
  } else if (es_is_printable(text) && !strpbrk(text, "'?")) {
    es_text_printf(out, "'%s'", text);
  } else {
    es_text_add(out, "\"$(printf -- '");
    add_in_octal(out, text, "'\\%?");
    es_text_add(out, "')\"");
  }
}

size_t es_count_characters(const char *text, size_t length) {
  size_t count = 0;
  for (size_t i = 0; i < length; i += character_at(text + i, length - i).size) count++;
  return count;
}

size_t es_start_of_character(const char *text, size_t offset) {
  for (size_t back = 1; back < 4 && back <= offset; back++)
    if (character_at(text + offset - back, 4).size > back) return offset - back;
  return offset;
}
