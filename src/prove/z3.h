/* The bridge to the z3 program. */
#ifndef ES_PROVE_Z3_H
#define ES_PROVE_Z3_H

#include "prove/satisfy.h"

/* ES_MAYBE also if Z3 is forbidden, missing, dies or passes its deadline; no process outlives the
 * call. The point of ES_POSSIBLE, in scratch, has yet to be checked. */
es_satisfiable es_z3_satisfy(es_ctx *cx, es_exprs conditions, es_model *point);
/* For the reason why a question of ES_EXHAUSTIVE effort stays open: `reason`, and the package to
 * install if Z3 was allowed but is missing. It lives as long as `reason` and `cx` do. */
const char *es_z3_note_absence(es_ctx *cx, const char *reason);

#endif
