/* The automatic schedule. It chooses steps by strides and reuse; each step proves itself. */
#ifndef ES_PLANNER_PLAN_H
#define ES_PLANNER_PLAN_H

#include "nest/nest.h"

typedef struct {
  es_strings explanation;
  size_t step_count; /* Of those that were taken. */
} es_plan;

/* Changes the schedule's body, and may add guards. If `is_modest`, it keeps to steps that need no
 * temporaries and no new bounds. */
es_plan es_plan_schedule(es_schedule *s, bool is_modest);

#endif
