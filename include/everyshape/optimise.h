/* Compiling naive loops into fast C. */
#ifndef EVERYSHAPE_OPTIMISE_H
#define EVERYSHAPE_OPTIMISE_H

#include "everyshape/schedule.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  es_result check;        /* Of the function as it was written. */
  const char *why_left;   /* NULL if it has new loops; else why it is left as it was. */
  es_strings explanation; /* The steps that were taken, and why others were not. */
} es_optimised_function;

typedef struct {
  /* A C file that takes the place of the source. NULL if a function has failed its check. */
  const char *text;
  const es_optimised_function *functions; /* One for each program. */
  size_t count;
} es_optimised;

/* For programs that es_read has made of one source. A program of loop IR becomes a function with
 * its name and parameters. Each keeps the extents that were inferred for it. `options` may be NULL.
 * The result lives as long as the context. */
es_optimised es_optimise(es_ctx *cx, es_programs programs, const es_schedule_options *options);

#ifdef __cplusplus
}
#endif
#endif
