/* From a nest to loop IR. */
#ifndef ES_NEST_LOWER_H
#define ES_NEST_LOWER_H

#include "nest/nest.h"

/* A new program with the parameters of the schedule's own. It assumes the guards too. */
es_program *es_lower_nest(es_schedule *s, const es_nest *body);

#endif
