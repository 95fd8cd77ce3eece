/* Text from users' files may hold any byte. These keep it mere text, each in one format. */
#ifndef ES_BASE_ESCAPE_H
#define ES_BASE_ESCAPE_H

#include "base/text.h"

/* Whether es_printable leaves it as it is. */
bool es_is_printable(const char *text);
/* For a terminal, on one line. It starts at `column`, and the result is the column after it. */
size_t es_text_add_printable(es_text *out, const char *text, size_t length, size_t column);
/* A string of JSON, with its quotes. A byte that is not UTF-8 becomes U+FFFD. */
void es_text_add_json(es_text *out, const char *text);
/* For the inside of a quoted label of Graphviz. */
void es_text_add_dot(es_text *out, const char *text);
/* For a comment of C, in either form, or of SMT-LIB. */
void es_text_add_comment(es_text *out, const char *text);
/* A string literal of C, with its quotes. */
void es_text_add_c_string(es_text *out, const char *text);
/* One word of a shell's command, on one line. */
void es_text_add_shell_word(es_text *out, const char *text);

/* The characters in `length` bytes. A byte that is not UTF-8 counts as one. */
size_t es_count_characters(const char *text, size_t length);
/* Where the character starts that holds the byte at `offset`, so that text can be cut there. */
size_t es_start_of_character(const char *text, size_t offset);

#endif
