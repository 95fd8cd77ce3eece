/* Compiling naive loops into fast C. */
#ifndef EVERYSHAPE_OPTIMISE_H
#define EVERYSHAPE_OPTIMISE_H

#include "everyshape/schedule.h"

ES_BEGIN_API

/* What has become of one function. */
typedef struct {
  es_result check;        /* Of the function as it was written. */
  const char *why_left;   /* NULL if it has new loops; else why it is left as it was. */
  es_strings explanation; /* The steps that were taken, and why others were not. */
} es_optimised_function;

/* The new file. Zeroed on failure. */
typedef struct {
  /* A C file that takes the place of the source. NULL if a function has failed its check, or if
   * the source is loop IR and its verdict is unknown. */
  const char *text;
  const es_optimised_function *functions; /* One for each program. */
  size_t count;
} es_optimised;

/* Checks each program, and gives new loops to those that are proved. They must be one or more that
 * es_read has made of one source, or it is ES_BAD_INPUT. A program of loop IR becomes a function
 * with its name and parameters; one that C cannot express is ES_BAD_INPUT. Each keeps the extents
 * that were inferred for it. `options` may be NULL. */
es_optimised es_optimise(es_ctx *cx, es_programs programs, const es_schedule_options *options);

ES_END_API
#endif
