/* Comparing a scheduled program with its original in the interpreter. */
#ifndef ES_TESTS_SCHEDULE_RUNS_H
#define ES_TESTS_SCHEDULE_RUNS_H

#include "support.h"

typedef struct run_record run_record;

/* Runs a program with at most two integer parameters at all small sizes and a few larger ones. */
const run_record *record_runs(es_program *original);
/* NULL if the schedule's program is well formed, has no fault and leaves the same values in all
 * buffers that are not scratch. Else says where it does not. */
const char *difference_from(const run_record *record, es_schedule *s);
/* Whether the contract admits the sizes of the witness. */
bool admits_witness(es_program *program, const es_hazard *dependence);

#endif
