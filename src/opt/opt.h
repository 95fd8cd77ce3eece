/* What the drivers of schedules share. */
#ifndef ES_OPT_OPT_H
#define ES_OPT_OPT_H

#include "emit/emit.h"
#include "nest/nest.h"

/* open.c */
typedef struct {
  es_result check;
  es_schedule *schedule; /* NULL if the check has not passed, or there is an obstacle. */
  es_doubt obstacle;
} es_opening;
es_opening es_open_schedule(es_program *program, const es_schedule_options *options);
/* The nest as a program, if es_check proves it; else NULL, with `*doubt` set. */
es_program *es_checked_program(es_schedule *s, const char **doubt);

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
} es_c_file_draft;
/* Returns why it cannot, or NULL. A program of loop IR may be added with NULL for `fast`. */
const char *es_add_function(es_c_file_draft *draft, es_schedule *s, const es_program *fast);
/* `program` is any of those of the source. */
const char *es_finish_file(es_c_file_draft *draft, const es_program *program);

#endif
