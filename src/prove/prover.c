/* The ledger's point satisfies every fact. That is why the facts that do not bear on a question can
 * be left out of it: they cannot make it vacuous. */
#include "everyshape/prover.h"

#include "prove/ledger.h"
#include "prove/question.h"
#include "prove/satisfy.h"
#include "prove/z3.h"

enum { FEW_FACTS = 24 };

struct es_prover {
  es_ledger ledger;
  ES_VECTOR(size_t) scopes; /* The count of facts at each push. */
  size_t satisfied;         /* The point is known to satisfy so many of the facts. */
};

es_prover *es_prover_new(es_ctx *cx) {
  es_prover *prover = ES_NEW(&cx->keep, es_prover, 1);
  if (prover) prover->ledger = (es_ledger){cx, {&cx->keep}};
  return prover;
}

void es_prover_push(es_prover *prover) {
  if (prover) ES_PUSH(&prover->ledger.cx->keep, prover->scopes, prover->ledger.entries.count);
}

static void keep_first(es_prover *prover, size_t count) {
  es_ledger_truncate(&prover->ledger, count);
  if (prover->satisfied > count) prover->satisfied = count;
}

void es_prover_pop(es_prover *prover) {
  if (prover && prover->scopes.count)
    keep_first(prover, prover->scopes.at[--prover->scopes.count]);
  else if (prover)
    es_fail(prover->ledger.cx, ES_BAD_INPUT, "a pop has no matching push");
}

/* Looks for a point that differs from the ledger's only in variables that no fact has yet. */
static bool holds_with_new_values(const es_ledger *ledger, es_expr fact, es_model *point) {
  es_ctx *cx = ledger->cx;
  *point = es_ledger_point(ledger, (es_exprs){&fact, 1});
  if (es_evaluate(cx, fact, point).bits) return true;
  es_rewriter fixing = es_rewriter_new(cx);
  for (size_t i = 0; i < point->count; i++)
    if (es_ledger_mentions(ledger, point->at[i].variable))
      es_rewriter_replace(&fixing, point->at[i].variable, es_const_int(cx, point->at[i].value));
  es_expr rest = es_rewrite(&fixing, fact);
  es_model found = {0};
  if (es_satisfy(cx, (es_exprs){&rest, 1}, ES_QUICK, &found) != ES_POSSIBLE) return false;
  for (size_t i = 0; i < point->count; i++)
    if (!es_ledger_mentions(ledger, point->at[i].variable))
      point->at[i].value = es_model_value(&found, point->at[i].variable);
  return true;
}

static es_satisfiable find_point(es_ledger *ledger, es_expr fact, es_model *point) {
  es_ctx *cx = ledger->cx;
  if (holds_with_new_values(ledger, fact, point)) return ES_POSSIBLE;
  es_exprs all = es_ledger_gather(ledger, (es_exprs){&fact, 1}, ES_ALL_USERS, SIZE_MAX);
  ES_PUSH(&cx->scratch, all, fact);
  es_satisfiable answer = es_satisfy(cx, all, ES_EXHAUSTIVE, point);
  if (answer == ES_POSSIBLE)
    *point = es_model_listing(cx, point, es_variables_of(&cx->scratch, all.at, all.count));
  return answer;
}

void es_prover_assume(es_prover *prover, es_expr fact) {
  if (!prover || !es_expect_condition(prover->ledger.cx, fact)) return;
  es_ledger *ledger = &prover->ledger;
  es_ctx *cx = ledger->cx;
  es_checkpoint checkpoint = es_checkpoint_save(cx);
  size_t before = ledger->entries.count;
  es_model point = {0};
  es_satisfiable answer = find_point(ledger, fact, &point);
  if (answer == ES_IMPOSSIBLE) es_fail(cx, ES_BAD_INPUT, "the assumptions contradict each other");
  es_exprs parts = es_operands_of(&fact, ES_TERM_AND);
  for (size_t i = 0; i < parts.count; i++) es_ledger_add(ledger, parts.at[i]);
  if (es_failed(cx)) {
    keep_first(prover, before);
  } else if (answer == ES_POSSIBLE) {
    es_ledger_move(ledger, &point);
    if (prover->satisfied == before) prover->satisfied = ledger->entries.count;
  }
  es_checkpoint_restore(cx, checkpoint);
}

es_expr es_prover_given(es_prover *prover, es_expr e) {
  if (!prover) return ES_INVALID;
  es_ctx *cx = prover->ledger.cx;
  if (!es_expr_is_condition(e) && !es_expect_integer(cx, e)) return ES_INVALID;
  es_arena_mark mark = es_arena_save(&cx->scratch);
  es_expr given =
      es_all(cx, es_ledger_gather(&prover->ledger, (es_exprs){&e, 1}, ES_ALL_USERS, SIZE_MAX));
  es_arena_restore(&cx->scratch, mark);
  return es_failed(cx) ? ES_INVALID : given;
}

/* Among many facts about one size, such as the bounds of a thousand counters, a few usually show
 * that the claim has everywhere the value that it has at the point. */
static es_answer decide_by_definitions(es_ledger *ledger, es_question question, es_exprs terms) {
  es_ctx *cx = ledger->cx;
  es_exprs facts = es_ledger_gather(ledger, terms, ES_DEFINITIONS, FEW_FACTS);
  es_model point = es_ledger_point(ledger, terms);
  bool holds = es_evaluate(cx, question.claim, &point).bits;
  es_expr constant = holds ? question.claim : es_not(cx, question.claim);
  if (question.defined) constant = es_and(cx, constant, question.defined);
  if (es_satisfy_with(cx, facts, es_not(cx, constant), ES_THOROUGH, NULL) != ES_IMPOSSIBLE)
    return (es_answer){ES_UNDECIDED};
  if (holds) return (es_answer){ES_ALWAYS};
  es_expr *variables = ES_NEW(&cx->keep, es_expr, point.count);
  es_expr *values = ES_NEW(&cx->keep, es_expr, point.count);
  for (size_t i = 0; variables && values && i < point.count; i++) {
    variables[i] = point.at[i].variable;
    values[i] = es_const_int(cx, point.at[i].value);
  }
  return (es_answer){ES_NEVER, .has_witness = true, .variables = variables, .values = values,
                     .variable_count = point.count};
}

static es_answer decide(es_prover *prover, es_question question) {
  es_ledger *ledger = &prover->ledger;
  es_ctx *cx = ledger->cx;
  if (prover->satisfied < ledger->entries.count)
    return (es_answer){
        .reason = es_z3_note_absence(cx, "no values were found that satisfy the assumptions")};
  es_exprs terms = es_terms_of_question(cx, &question);
  es_exprs facts = es_ledger_gather(ledger, terms, ES_ALL_USERS, FEW_FACTS);
  if (facts.count > FEW_FACTS) {
    es_answer answer = decide_by_definitions(ledger, question, terms);
    if (answer.truth != ES_UNDECIDED) return answer;
    facts = es_ledger_gather(ledger, terms, ES_ALL_USERS, SIZE_MAX);
  }
  question.given = es_all(cx, facts);
  return es_decide(cx, &question);
}

es_answer es_prover_decide(es_prover *prover, const es_question *question) {
  if (!prover) return (es_answer){.reason = "there is no prover"};
  es_ctx *cx = prover->ledger.cx;
  es_arena_mark mark = es_arena_save(&cx->scratch);
  size_t before = prover->ledger.entries.count;
  es_question own = *question;
  es_answer answer = {0};
  if (own.given) es_prover_assume(prover, own.given);
  own.given = es_bool(cx, true);
  if (es_expect_question(cx, &own)) answer = decide(prover, own);
  keep_first(prover, before);
  es_arena_restore(&cx->scratch, mark);
  return es_failed(cx) ? (es_answer){.reason = cx->message} : answer;
}
