/* What the drivers of schedules share. */
#ifndef ES_OPT_OPT_H
#define ES_OPT_OPT_H

#include "cfront/cfront.h"
#include "emit/emit.h"
#include "nest/nest.h"

/* open.c */
/* With the defaults for NULL, and the machine's target for `native`. */
es_schedule_options es_settled_options(es_ctx *cx, const es_schedule_options *options);
typedef struct {
  es_result check;
  es_schedule *schedule; /* NULL if the check has not passed, or there is an obstacle. */
  es_doubt obstacle;
} es_opening;
es_opening es_open_schedule(es_program *program, es_schedule_options settled);
/* The nest as a program, if es_check proves it; else NULL, with `*doubt` set. */
es_program *es_checked_program(es_schedule *s, const char **doubt);

/* source_text.c */
/* Whether the text starts with something that C allows only at the top of a block. */
bool es_must_start_block(const char *text);
/* "", or a number to follow the `es` and `ES` of new names so that the text has none of them. */
const char *es_free_infix(es_ctx *cx, const char *text);
const char *es_with_infix(es_ctx *cx, const char *text, const char *infix);

/* file.c */
typedef struct {
  size_t offset; /* In the source. */
  const char *text;
} es_insertion;
/* Starts with its first two fields. */
typedef struct {
  es_c_output output;
  es_target target;
  es_text functions;
  ES_VECTOR(es_insertion) calls;
  es_c_branches branches; /* Of the source, once there is a call. */
} es_c_file_draft;
/* Returns why it cannot, or NULL. A program of loop IR may be added with NULL for `fast`. */
const char *es_add_function(es_c_file_draft *draft, es_schedule *s, const es_program *fast);
/* `program` is any of those of the source. */
const char *es_finish_file(es_c_file_draft *draft, const es_program *program);

#endif
