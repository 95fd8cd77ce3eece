/* Deciding claims about symbolic integers for all values of their variables. `given` is always a
 * condition: es_bool(cx, true) assumes nothing. */
#ifndef EVERYSHAPE_PROVE_H
#define EVERYSHAPE_PROVE_H

#include "everyshape/expr.h"

ES_BEGIN_API

/* Whether a claim holds everywhere. Zeroed memory proves nothing. */
typedef enum { ES_UNKNOWN, ES_PROVED, ES_REFUTED } es_verdict;
/* Whether it holds everywhere, nowhere, or at some points and not at others. */
typedef enum { ES_UNDECIDED, ES_ALWAYS, ES_NEVER, ES_SOMETIMES } es_truth;

/* Whether the condition `claim` holds where the condition `given` does. The rest may be zeroed. */
typedef struct {
  es_expr given, claim;
  /* Where the claim has a value (see es_parse), or NULL for everywhere. A witness lies inside, and
   * the answer is ES_ALWAYS or ES_NEVER only if `given` implies it. */
  es_expr defined;
  /* Variables that a witness gives even if no formula names them. */
  const es_expr *variables;
  size_t variable_count;
  bool shrink; /* Look for the witness with the least sum of absolute values. */
} es_question;

/* What is known of a question. A witness can come with any truth but ES_ALWAYS. */
typedef struct {
  es_truth truth;
  const char *reason; /* Why it is ES_UNDECIDED, else NULL. */
  /* Constants that satisfy `given` and make the claim false, if any were found. */
  bool has_witness;
  bool smallest;                     /* No witness is smaller: proved, not merely searched for. */
  const es_expr *variables, *values; /* `variable_count` of each. */
  size_t variable_count;
} es_answer;

/* Whether `claim` holds wherever `given` does; a `given` that never holds proves every claim.
 * ES_UNKNOWN if the budget ends or `cx` has failed. */
es_verdict es_prove(es_ctx *cx, es_expr given, es_expr claim);
/* Classifies the claim. Assumptions that contradict each other are ES_BAD_INPUT. On failure the
 * answer is ES_UNDECIDED, and its reason is es_ctx_message. */
es_answer es_decide(es_ctx *cx, const es_question *question);
/* As es_expr_bounds, but each is the least or greatest value if the prover can find that. */
es_bounds es_tight_bounds(es_ctx *cx, es_expr given, es_expr e);
/* An SMT-LIB script that looks for a witness, with `answer`, which es_decide has given, as its
 * status: a solver says `unsat` if the claim always holds. "" on failure. */
const char *es_question_as_smt(es_ctx *cx, const es_question *question, const es_answer *answer);
/* A term that equals `e`, an integer or a condition, wherever `given` holds, as short as the rules
 * can make it. Assumptions that contradict each other are ES_BAD_INPUT. */
es_expr es_simplify(es_ctx *cx, es_expr given, es_expr e);
/* The same for a formula that has a value only where `defined` holds (see es_parse). Wherever it
 * has one, Python evaluates the printed result without dividing by zero. */
es_expr es_simplify_formula(es_ctx *cx, es_expr given, es_expr e, es_expr defined);
/* Both conditions. It is ES_BAD_INPUT if `given` can hold, but never together with `defined`. */
es_expr es_where_defined(es_ctx *cx, es_expr given, es_expr defined);

/* Whether the `z3` program on PATH may be run as a last resort. At first it may. If it is missing,
 * nothing fails: the reason of an answer that stays undecided names the package. */
void es_allow_z3(es_ctx *cx, bool allowed);

ES_END_API
#endif
