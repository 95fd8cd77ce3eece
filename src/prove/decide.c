/* The public questions, as calls of es_satisfy. */
#include "everyshape/prove.h"

#include "base/text.h"
#include "prove/glance.h"
#include "prove/question.h"
#include "prove/shrink.h"
#include "prove/z3.h"

es_verdict es_prove(es_ctx *cx, es_expr given, es_expr claim) {
  if (!es_expect_condition(cx, given) || !es_expect_condition(cx, claim)) return ES_UNKNOWN;
  es_glance glance;
  es_glance_begin(&glance, cx, es_operands_of(&given, ES_TERM_AND));
  if (es_glance_shows(&glance, claim, true)) return ES_PROVED;
  es_checkpoint checkpoint = es_checkpoint_save(cx);
  es_satisfiable broken =
      es_satisfy_with(cx, (es_exprs){&given, 1, 1}, es_not(cx, claim), ES_EXHAUSTIVE, NULL);
  es_checkpoint_restore(cx, checkpoint);
  return broken == ES_IMPOSSIBLE ? ES_PROVED : broken == ES_POSSIBLE ? ES_REFUTED : ES_UNKNOWN;
}

bool es_expect_question(es_ctx *cx, const es_question *question) {
  for (size_t i = 0; i < question->variable_count; i++)
    es_expect_integer(cx, question->variables[i]);
  return es_expect_condition(cx, question->given) && es_expect_condition(cx, question->claim) &&
         (!question->defined || es_expect_condition(cx, question->defined));
}

es_exprs es_terms_of_question(es_ctx *cx, const es_question *question) {
  es_exprs terms = {0};
  ES_PUSH(&cx->scratch, terms, question->given);
  ES_PUSH(&cx->scratch, terms, question->claim);
  if (question->defined) ES_PUSH(&cx->scratch, terms, question->defined);
  for (size_t i = 0; i < question->variable_count; i++)
    ES_PUSH(&cx->scratch, terms, question->variables[i]);
  return terms;
}

static void give_witness(es_ctx *cx, const es_question *question, es_exprs admitted,
                         es_model *point, es_answer *answer) {
  es_exprs terms = es_terms_of_question(cx, question);
  es_exprs variables = es_variables_of(&cx->scratch, terms.at, terms.count);
  if (question->shrink) {
    es_exprs failure = es_conjuncts_of(&cx->scratch, admitted);
    ES_PUSH(&cx->scratch, failure, es_not(cx, question->claim));
    *point = es_model_listing(cx, point, variables);
    answer->smallest = es_shrink(cx, failure, variables, ES_THOROUGH, point);
  }
  es_expr *values = ES_NEW(&cx->keep, es_expr, variables.count);
  for (size_t i = 0; values && i < variables.count; i++)
    values[i] = es_const_int(cx, es_model_value(point, variables.at[i]));
  answer->variables = (const es_expr *)es_copy(&cx->keep, (const void *)variables.at,
                                               variables.count, sizeof(es_expr));
  answer->values = values;
  answer->variable_count = variables.count;
  answer->has_witness = true;
}

static const char *why_undecided(es_ctx *cx) {
  return es_out_of_time(cx)
             ? "the time limit was reached"
             : es_z3_note_absence(cx, "neither a proof nor a counterexample was found");
}

/* Why "always" or "never" cannot be said although the claim has one value wherever it has any. */
static const char *why_undefined(es_ctx *cx, es_expr given, es_expr defined) {
  if (es_is_true(defined)) return NULL;
  es_verdict verdict = es_prove(cx, given, defined);
  if (verdict == ES_PROVED) return NULL;
  return verdict == ES_REFUTED
             ? "a divisor can be 0"
             : es_z3_note_absence(cx, "a divisor was not proved to differ from 0");
}

/* The search for a point at which the claim has one of its values. */
typedef struct {
  es_ctx *cx;
  es_exprs admitted;
  es_expr claim;
  es_glance glance;
  bool is_corner_admitted, holds_at_corner;
} inquiry;

static es_model kept(es_ctx *cx, es_model point) {
  point.at = es_copy(&cx->scratch, point.at, point.count, sizeof *point.at);
  point.count = point.capacity = point.at ? point.count : 0;
  return point;
}

static es_satisfiable can_be(inquiry *q, bool value, es_model *point) {
  es_ctx *cx = q->cx;
  bool is_at_corner = q->is_corner_admitted && q->holds_at_corner == value;
  if (!is_at_corner && es_glance_shows(&q->glance, q->claim, !value)) return ES_IMPOSSIBLE;
  if (!is_at_corner && !es_glance_find(&q->glance, q->claim, value))
    return es_satisfy_with(cx, q->admitted, value ? q->claim : es_not(cx, q->claim), ES_EXHAUSTIVE,
                           point);
  if (point) *point = kept(cx, q->glance.point);
  return ES_POSSIBLE;
}

static es_answer decide(es_ctx *cx, const es_question *question, es_expr defined) {
  es_answer answer = {0};
  inquiry q;
  q.cx = cx;
  q.claim = question->claim;
  q.admitted =
      es_is_true(defined)
          ? es_operands_of(&question->given, ES_TERM_AND)
          : es_conjuncts_of(&cx->scratch, (es_exprs){(es_expr[]){question->given, defined}, 2});
  es_glance_begin(&q.glance, cx, q.admitted);
  q.is_corner_admitted = es_glance_at_corner(&q.glance, q.claim);
  q.holds_at_corner = q.is_corner_admitted && es_evaluate(cx, q.claim, &q.glance.point).bits;
  es_model point;
  es_satisfiable fails = can_be(&q, false, &point), holds = ES_MAYBE;
  if (fails == ES_POSSIBLE) {
    holds = can_be(&q, true, NULL);
    give_witness(cx, question, q.admitted, &point, &answer);
  } else if (fails == ES_IMPOSSIBLE) {
    answer.reason = why_undefined(cx, question->given, defined);
    if (answer.reason) return answer;
    holds = q.is_corner_admitted || es_glance_find(&q.glance, q.claim, true)
                ? ES_POSSIBLE
                : es_satisfy(cx, q.admitted, ES_EXHAUSTIVE, NULL);
    if (holds == ES_IMPOSSIBLE) es_fail(cx, ES_BAD_INPUT, "the assumptions contradict each other");
    if (holds == ES_MAYBE)
      answer.reason = es_z3_note_absence(cx, "no values were found that satisfy the assumptions");
  }
  if (fails == ES_POSSIBLE && holds == ES_IMPOSSIBLE)
    answer.reason = why_undefined(cx, question->given, defined);
  if (holds == ES_MAYBE && !answer.reason)
    answer.reason =
        answer.has_witness
            ? es_z3_note_absence(cx, "the claim can fail; whether it can hold was not decided")
            : why_undecided(cx);
  if (!answer.reason)
    answer.truth = fails == ES_IMPOSSIBLE ? ES_ALWAYS
                   : holds == ES_POSSIBLE ? ES_SOMETIMES
                                          : ES_NEVER;
  return answer;
}

es_answer es_decide(es_ctx *cx, const es_question *question) {
  es_answer answer = {0};
  es_expr defined = question->defined ? question->defined : es_bool(cx, true);
  es_arena_mark mark = es_arena_save(&cx->scratch);
  if (es_expect_question(cx, question)) answer = decide(cx, question, defined);
  es_arena_restore(&cx->scratch, mark);
  return es_failed(cx) ? (es_answer){.reason = cx->message} : answer;
}
