/* From loop IR to a nest. */
#ifndef ES_NEST_LIFT_H
#define ES_NEST_LIFT_H

#include "nest/nest.h"

/* Fills in the rest of a schedule that has its context, arena, program and options. The program
 * must have passed es_check. Returns where and why the program is no nest; the reason is NULL if it
 * is one. A nest that is made of C takes each pointer that the source tests not to be null. */
es_doubt es_lift(es_schedule *s);

static inline bool es_ir_is_null(const es_ir_expr *e) {
  return e->kind == ES_IR_ADDRESS && !e->var;
}

#endif
