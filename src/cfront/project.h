/* What a file is read with: side files, and the other files of its project. */
#ifndef ES_CFRONT_PROJECT_H
#define ES_CFRONT_PROJECT_H

#include "cfront/unit.h"

/* A line of a side file. */
typedef struct {
  const char *function, *text;
  es_span span, name_span; /* Of the text, and of the function's name. */
} es_side_directive;

typedef struct es_project {
  es_ctx *cx;
  es_arena arena;
  const es_source *source; /* The file that is being read, or NULL. */
  es_project_files files;
  struct es_other_file *others; /* One for each of those. */
  ES_VECTOR(es_side_directive) directives;
  es_silencers silencers; /* They live as long as the context. */
} es_project;

/* It must be closed, and must not move. */
void es_project_open(es_project *project, es_ctx *cx, const es_source *source,
                     const es_read_options *options);
void es_project_close(es_project *project);
/* The one other file that defines the function for all to call, or NULL. */
es_unit *es_project_find(es_project *project, const char *name, CXCursor *definition);
/* Whether one of its other files has that word, or declares such a function by a header or a macro.
 */
bool es_project_mentions(es_project *project, const char *name);

/* side_files.c */
void es_read_side_file(es_project *project, const es_source *source);
/* A side file may serve other files too. So a function that is nowhere is ES_BAD_INPUT only if its
 * name looks like a slip for one of this file. */
void es_expect_side_names_spelt(es_unit *unit);

#endif
