/* Assumptions that come and go, as in a compiler that walks a program. A question costs no more for
 * the facts that share no variable with it, directly or through others. */
#ifndef EVERYSHAPE_PROVER_H
#define EVERYSHAPE_PROVER_H

#include "everyshape/prove.h"

ES_BEGIN_API

/* A stack of facts. Its failures are those of the context that it was made from. */
typedef struct es_prover es_prover;

/* It assumes nothing yet. NULL on failure, which the other functions accept. */
es_prover *es_prover_new(es_ctx *cx);

/* Adds a condition. One that contradicts those before it is ES_BAD_INPUT. After any failure it is
 * not assumed. */
void es_prover_assume(es_prover *prover, es_expr fact);
/* Opens a scope for facts. */
void es_prover_push(es_prover *prover);
/* Forgets what was assumed since the matching push, even if the context has failed. Without a push
 * it is ES_BAD_INPUT. */
void es_prover_pop(es_prover *prover);

/* As es_decide. The question's `given` may be NULL, and else holds for this question alone. The
 * witness gives the variables that bear on the claim, and extends to one of all the facts. */
es_answer es_prover_decide(es_prover *prover, const es_question *question);
/* The facts that bear on `e`, as one condition: the `given` for es_simplify and es_tight_bounds. */
es_expr es_prover_given(es_prover *prover, es_expr e);

ES_END_API
#endif
