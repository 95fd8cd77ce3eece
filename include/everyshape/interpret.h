/* Running loop IR at one size, and stopping at the first fault. */
#ifndef EVERYSHAPE_INTERPRET_H
#define EVERYSHAPE_INTERPRET_H

#include "everyshape/ir.h"

ES_BEGIN_API

/* Element k of a buffer parameter starts as first + step * (k % period), converted to its type;
 * a period of 0 is endless. A floating-point parameter is `first`. */
typedef struct {
  int32_t first, step;
  uint32_t period;
} es_fill;

/* An exception to the fill. */
typedef struct {
  size_t parameter; /* The buffer's position among all parameters. */
  int64_t element;  /* A flat offset. */
  int64_t value;
} es_cell;

/* The arguments and the data of one run. Zeroed, it looks for no fault and fills with zeros. */
typedef struct {
  const int64_t *arguments; /* One for each integer parameter, in order. */
  es_fill fill;
  const es_cell *cells;
  size_t cell_count;
  es_kinds kinds;     /* The faults to look for. */
  uint64_t max_steps; /* Of statements; 0 is no limit. */
  /* Unless NULL, is told of each element that the run has stored to a buffer parameter. */
  void (*report_element)(void *data, size_t parameter, int64_t element, double value);
  void *data;
  uint64_t failing_allocation; /* Which of those that may fail does, from 1; 0 is none. */
} es_run_options;

/* How a run has ended. */
typedef enum {
  ES_RUN_UNFINISHED, /* It ran out of steps, or met something whose meaning is not defined. */
  ES_RUN_EXCLUDED,   /* The arguments break the contract. */
  ES_RUN_FINISHED,
  ES_RUN_FAULTED,
} es_run_outcome;

/* What a run has come to. */
typedef struct {
  es_run_outcome outcome;
  es_kind kind;        /* Of the fault. */
  es_span span;        /* Where the run ended, unless it finished. */
  const char *message; /* Why, in words; NULL if it finished. */
  double returned;     /* The value of `return`, or 0. */
} es_run_result;

/* Runs the program; `options` may not be NULL. A program that es_ir_verify rejects is ES_BAD_INPUT,
 * and so is one with integer parameters and no arguments. A division by zero, a failed assertion
 * and an overflow end the run even if they are not looked for; then it is ES_RUN_UNFINISHED, as it
 * is on failure. */
es_run_result es_ir_run(es_program *program, const es_run_options *options);

ES_END_API
#endif
