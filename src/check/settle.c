/* The one loop that every obligation goes through: prove, or else shrink and replay. */
#include <string.h>

#include "base/text.h"
#include "check/checker.h"
#include "prove/shrink.h"
#include "prove/z3.h"

enum { MAX_SHRINKS = 6, LOOK_AHEAD = 1024 };

static const es_path *core_of(const es_path *path) {
  return path && path->role == ES_SIDE ? path->earlier_core : path;
}

/* Of the claims that follow `o` with the same facts and differ from `bound` by a constant, the one
 * that implies the rest. An unrolled loop has dozens. */
static es_expr strongest_like(const es_checker *c, const es_obligation *o, es_expr bound) {
  const es_obligation *all = c->analysis.obligations.at, *end = all + c->analysis.obligations.count;
  for (const es_obligation *next = o; next >= all && next < end && next - o < LOOK_AHEAD &&
                                      core_of(next->path) == core_of(o->path);
       next++) {
    bool has_parts = next->claim->kind == ES_TERM_AND;
    for (size_t i = 0; i < (has_parts ? next->claim->arg_count : 1); i++) {
      es_expr other = has_parts ? next->claim->args[i] : next->claim;
      if (other->kind == ES_TERM_GE && es_same_parts(other->args[0], 1, bound->args[0]) &&
          es_int_compare(c->cx, other->args[0]->constant, bound->args[0]->constant) < 0)
        bound = other;
    }
  }
  return bound;
}

typedef struct {
  es_expr bound;
  const es_path *path;
  bool holds;
} tried_bound;

/* `bound` is a part of the claim, of the form `a >= 0`. */
static bool follows_from_stronger(es_checker *c, const es_obligation *o, es_expr bound) {
  es_expr margin = bound->args[0];
  uint64_t key = 0;
  for (size_t i = 0; i < margin->part_count; i++)
    key = es_hash_mix(es_hash_mix(key, margin->parts[i].monomial->id),
                      (uint64_t)margin->parts[i].coefficient.bits) >>
          1;
  const es_word *found = es_map_find(&c->tried_bounds, key);
  const tried_bound *known = found ? found->constant : NULL;
  if (known && es_same_parts(known->bound->args[0], 1, margin) &&
      es_int_compare(c->cx, known->bound->args[0]->constant, margin->constant) <= 0 &&
      es_path_ancestor(known->path, o->path) == known->path &&
      (known->holds || core_of(known->path) == core_of(o->path)))
    return known->holds;
  tried_bound tried = {strongest_like(c, o, bound), o->path};
  tried.holds = es_path_implies(&c->analysis.symbols, o->path, tried.bound,
                                tried.bound == bound ? ES_QUICK : ES_THOROUGH);
  es_map_put(&c->tried_bounds, key,
             (es_word){.constant = es_copy(&c->arena, &tried, 1, sizeof tried)});
  return tried.holds;
}

es_satisfiable es_refute(es_checker *c, const es_obligation *o, es_effort effort, es_query *query,
                         es_model *model) {
  es_ctx *cx = c->cx;
  const es_word *known = es_map_find(&c->proved_on, o->claim->id);
  if (es_is_true(o->claim) ||
      (known && es_path_ancestor(known->constant, o->path) == known->constant))
    return ES_IMPOSSIBLE;
  bool has_parts = o->claim->kind == ES_TERM_AND;
  es_satisfiable answer = ES_IMPOSSIBLE;
  for (size_t i = 0; i < (has_parts ? o->claim->arg_count : 1) && answer != ES_POSSIBLE; i++) {
    es_expr claim = has_parts ? o->claim->args[i] : o->claim;
    *query = es_query_new(&c->analysis.symbols, o->path, es_not(cx, claim));
    if (claim->kind == ES_TERM_GE && o->fault.cause == ES_FAULT_INDEX &&
        follows_from_stronger(c, o, claim))
      continue;
    es_satisfiable part = es_query_solve(query, effort, model);
    if (part != ES_IMPOSSIBLE) answer = part;
  }
  query->last = es_not(cx, o->claim);
  if (answer == ES_IMPOSSIBLE)
    es_map_put(&c->proved_on, o->claim->id, (es_word){.constant = o->path});
  return es_failed(cx) ? ES_MAYBE : answer;
}

bool es_minimise(es_checker *c, es_query *query, es_effort effort, es_model *model) {
  es_ctx *cx = c->cx;
  for (int round = 0; round < MAX_SHRINKS; round++) {
    es_exprs conditions = es_query_conditions(query);
    /* Shrinking changes only the variables that a model lists. */
    es_model smaller =
        es_model_listing(cx, model, es_variables_of(&cx->scratch, conditions.at, conditions.count));
    if (!es_model_satisfies(cx, &smaller, conditions)) break;
    bool smallest = es_shrink(cx, conditions, c->prepared.contract.symbols, effort, &smaller);
    if (es_query_refine(query, &smaller)) continue;
    *model = smaller;
    return smallest;
  }
  return false;
}

/* A call stands for several accesses to one range, each with a site of its own. */
static bool is_same_fault(const es_fault *a, const es_fault *b) {
  bool reads_alike = a->span.source == b->span.source && a->span.line == b->span.line &&
                     a->span.column == b->span.column && a->var == b->var && a->cause == b->cause &&
                     a->value == b->value;
  return reads_alike ||
         (a->site == b->site && es_kind_of_fault(a->cause) == es_kind_of_fault(b->cause));
}

void es_add_error(es_checker *c, es_witness witness) {
  es_fault fault = witness.fault;
  bool is_by_inference = fault.var && es_is_inferred(c->inference, fault.var);
  bool passes_end = (fault.cause == ES_FAULT_INDEX || fault.cause == ES_FAULT_EXTENT) &&
                    fault.value >= 0 && (fault.dimension <= 0 || !fault.var->inner_extents);
  if (is_by_inference && (passes_end || fault.cause == ES_FAULT_ALIAS)) {
    es_inference_learn(c->inference, witness.arguments);
    es_add_doubt(c, NULL, fault.span,
                 es_format(c->cx,
                           "the extent that was inferred for `%s` is too small here; declare one",
                           fault.var->name));
    return;
  }
  for (size_t i = 0; i < c->errors.count; i++) {
    es_witness *known = &c->errors.at[i];
    if (!is_same_fault(&known->fault, &witness.fault)) continue;
    if (witness.size == known->size) known->smallest &= witness.smallest;
    if (witness.size < known->size) *known = witness;
    return;
  }
  ES_PUSH(&c->arena, c->errors, witness);
}

static void add_open_question(es_checker *c, es_open_question question) {
  question.doubt.reason = es_with_calls(c->cx, question.doubt.reason, question.doubt.span);
  for (size_t i = 0; i < c->doubts.count; i++) {
    es_open_question known = c->doubts.at[i];
    bool is_alike = known.doubt.span.line == question.doubt.span.line &&
                    known.doubt.span.column == question.doubt.span.column &&
                    strcmp(known.doubt.reason, question.doubt.reason) == 0;
    if (known.site == question.site && (question.site || is_alike)) return;
  }
  ES_PUSH(&c->arena, c->doubts, question);
}

void es_add_doubt(es_checker *c, const void *site, es_span span, const char *reason) {
  add_open_question(c, (es_open_question){site, {span, reason}});
}

static void doubt(es_checker *c, const es_obligation *o, const char *why) {
  es_add_doubt(
      c, o->fault.site, o->fault.span,
      es_format(c->cx, "cannot prove that %s: %s", es_fault_negation(c->cx, &o->fault), why));
}

static void settle_candidate(es_checker *c, const es_obligation *o, es_query *query,
                             es_model *model) {
  es_witness witness = {0};
  const char *why_not = "";
  bool smallest = es_minimise(c, query, ES_THOROUGH, model);
  if (es_confirm(c, o, query, model, &witness, &why_not)) {
    witness.smallest = smallest;
    es_add_error(c, witness);
  } else {
    doubt(c, o, why_not);
  }
}

void es_settle(es_checker *c, const es_obligation *o) {
  es_checkpoint checkpoint = es_checkpoint_save(c->cx);
  es_query query;
  es_model model = {0};
  es_satisfiable answer = es_refute(c, o,
                                    o->doubt                                   ? ES_QUICK
                                    : c->errors.count || c->options.proof_only ? ES_THOROUGH
                                                                               : ES_EXHAUSTIVE,
                                    &query, &model);
  es_record_obligation(c, o, answer);
  if (answer == ES_IMPOSSIBLE)
    c->proved_count++;
  else if (o->doubt)
    add_open_question(c, (es_open_question){NULL, {o->fault.span, o->doubt}, o->fault.var});
  else if (answer == ES_POSSIBLE && c->options.proof_only)
    doubt(c, o, "it may not hold");
  else if (answer == ES_POSSIBLE)
    settle_candidate(c, o, &query, &model);
  else
    doubt(c, o,
          es_out_of_time(c->cx) ? "the time is up"
                                : es_z3_note_absence(c->cx, "it is beyond the prover"));
  es_checkpoint_restore(c->cx, checkpoint);
}
