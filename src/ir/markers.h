/* Telling a directive from prose, in one line of a comment. A line that is taken for prose has no
 * effect, so whatever may be meant as a directive is one, or else is an error. */
#ifndef ES_IR_MARKERS_H
#define ES_IR_MARKERS_H

#include "base/context.h"

typedef enum {
  ES_PROSE,
  ES_MARKED,    /* It starts with `everyshape:`. */
  ES_MISMARKED, /* A clause follows a marker that is misspelt, lacks its colon or is not first. */
} es_marking;

typedef struct {
  es_marking marking;
  const char *start, *end; /* Of the marker, with its colon. */
} es_marker;

/* Each of these takes a line from `at` to `end`, without what starts or decorates the comment. */
es_marker es_marker_in(const char *at, const char *end);
/* Whether its first word is a keyword of directives, or nearly so. */
bool es_starts_like_clause(const char *at, const char *end);
/* Whether all of it has the form of a clause. */
bool es_reads_as_clause(const char *at, const char *end);
/* Whether it is not empty, and no word follows another as in a sentence. */
bool es_reads_as_code(const char *at, const char *end);

#endif
