/* Stepping through text that has C's words, comments and literals, and ends with a NUL. */
#ifndef ES_BASE_SCAN_H
#define ES_BASE_SCAN_H

#include <stdbool.h>
#include <string.h>

static inline bool es_starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* Of ASCII alone, in any locale. */
static inline bool es_is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static inline bool es_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char es_lower_case(char c) { return (char)(es_is_letter(c) ? c | 0x20 : c); }
static inline bool es_is_word_byte(char c) { return es_is_letter(c) || es_is_digit(c) || c == '_'; }

size_t es_word_length(const char *at);
/* The bytes of the space or tab at `at`, or of one of Unicode's spaces; else 0. */
size_t es_space_length(const char *at);
/* The first place where `word` stands as a whole word, or NULL. */
const char *es_find_word(const char *text, const char *word);
/* Whether at most `slips` bytes must be added, dropped, changed or swapped to make `word` of the
 * text. Letter case does not count. */
bool es_is_nearly(const char *text, size_t length, const char *word, size_t slips);

static inline const char *es_end_of_line(const char *at) { return at + strcspn(at, "\r\n"); }
/* Past the CRLF, CR or LF at `at`, if there is one. */
static inline const char *es_skip_line_break(const char *at) {
  at += *at == '\r';
  return at + (*at == '\n');
}

/* Past the comment at `at`, if there is one. A line break that ends it is no part of it. */
const char *es_skip_comment(const char *at);
/* Past all white space and comments. */
const char *es_skip_blanks(const char *at);
/* Past the word, the literal or else the one byte at `at`. */
const char *es_skip_token(const char *at);
/* The line break or the NUL that ends a line of the preprocessor. */
const char *es_end_of_logical_line(const char *at);

#endif
