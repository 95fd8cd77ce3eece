/* The automatic schedule. It chooses steps by strides and reuse; each step proves itself. */
#ifndef ES_PLANNER_PLAN_H
#define ES_PLANNER_PLAN_H

#include "nest/nest.h"

typedef struct {
  es_strings explanation;
  size_t step_count; /* Of those that were taken. */
} es_plan;

typedef enum {
  ES_ALL_STEPS,
  ES_ONE_VERSION,          /* Of each nest, for all sizes. */
  ES_SIMPLE_STEPS,         /* Those that need no temporaries and no new bounds. */
  ES_SIMPLE_STEPS_IN_TURN, /* The same without threads. */
} es_ambition;

/* Changes the schedule's body, and may add guards. */
es_plan es_plan_schedule(es_schedule *s, es_ambition ambition);

#endif
