/* From what the nodes of a model need to findings, a rule and a verdict. */
#include <string.h>

#include "model/evidence.h"
#include "model/wording.h"
#include "prove/z3.h"

typedef struct {
  es_ctx *cx;
  es_survey survey;
  es_naming naming;
  es_expr where; /* The sizes that the verdict is about. */
  es_finding_list findings;
  ES_VECTOR(es_doubt) doubts;
  es_map troubled; /* The addresses of the nodes that have either. */
  bool is_rule_exact;
} checker;

static void add_doubt(checker *c, const es_need *need, const char *reason) {
  es_doubt doubt = es_doubt_at(c->cx, need->node, reason);
  for (size_t i = 0; i < c->doubts.count && es_map_find(&c->troubled, (uintptr_t)need->node); i++)
    if (strcmp(c->doubts.at[i].reason, doubt.reason) == 0) return;
  es_map_put(&c->troubled, (uintptr_t)need->node, (es_word){0});
  ES_PUSH(&c->cx->keep, c->doubts, doubt);
}

/* `reached` is where all the nodes before it run. */
static void check_need(checker *c, const es_case *one, const es_need *need, es_expr reached) {
  es_ctx *cx = c->cx;
  es_model point = {0};
  bool is_smallest = false;
  es_satisfiable fails =
      es_find_sizes(&c->survey, es_and(cx, es_and(cx, reached, c->where), es_not(cx, need->claim)),
                    &point, &is_smallest);
  if (fails == ES_IMPOSSIBLE) return;
  if (fails == ES_MAYBE || !es_fails_at(&c->survey, &point)) {
    add_doubt(c, need,
              es_format(cx, "cannot rule out that %s: %s", need->reason,
                        fails == ES_MAYBE ? es_z3_note_absence(cx, "it is beyond the prover")
                                          : "a size that should show it does not"));
    return;
  }
  es_finding finding = es_finding_of_need(&c->naming, need, &point);
  finding.smallest = is_smallest;
  finding.replayed = true;
  finding.node.needs =
      es_print(cx, es_short_condition(&c->survey, es_bool(cx, true),
                                      es_implies(cx, one->condition, need->claim)));
  finding.node.origin = es_origin_of(&c->naming, need);
  es_map_put(&c->troubled, (uintptr_t)need->node, (es_word){0});
  ES_PUSH(&cx->keep, c->findings, finding);
}

static void check_doubt(checker *c, const es_case *one, const es_need *need) {
  es_ctx *cx = c->cx;
  es_expr open = need->enough
                     ? es_and(cx, one->runs, es_and(cx, need->given, es_not(cx, need->enough)))
                     : one->runs;
  if (es_find_sizes(&c->survey, open, NULL, NULL) == ES_IMPOSSIBLE) return;
  c->is_rule_exact = false;
  if (c->where->variables &&
      es_find_sizes(&c->survey, es_and(cx, open, c->where), NULL, NULL) == ES_IMPOSSIBLE)
    return;
  const char *reason =
      need->loses_shapes ? need->reason : es_format(cx, "cannot rule out that %s", need->reason);
  es_expr enough =
      need->enough && !es_is_false(need->enough) ? es_shown_dim(&c->naming, need->enough) : NULL;
  add_doubt(c, need,
            enough ? es_format(cx, "%s, unless %s", reason, es_print(cx, enough)) : reason);
}

static void check_case(checker *c, const es_case *one) {
  es_expr reached = one->condition;
  for (size_t i = 0; i < one->walk->needs.count && !es_failed(c->cx); i++) {
    const es_need *need = &one->walk->needs.at[i];
    if (es_is_exact_need(one->walk, need)) {
      check_need(c, one, need, reached);
      reached = es_and(c->cx, reached, need->claim);
    } else if (one->may_run) {
      check_doubt(c, one, need);
    }
  }
}

/* A size that was asked about is held to what is otherwise assumed. */
static void check_provisos(checker *c) {
  for (size_t i = 0; i < c->survey.cases.count; i++) {
    es_expr broken = es_not(c->cx, es_all(c->cx, c->survey.cases.at[i].walk->provisos));
    if (es_find_sizes(&c->survey, es_and(c->cx, c->where, es_not(c->cx, broken)), NULL, NULL) ==
        ES_IMPOSSIBLE)
      add_doubt(
          c, &(es_need){0},
          "this size is too large for the model's float32 or int32 arithmetic to be followed");
  }
}

static void judge_point(checker *c, es_expr rule, const es_model *point,
                        es_acceptance *acceptance) {
  es_ctx *cx = c->cx;
  acceptance->at = es_values_of_point(cx, point);
  es_expr rest = es_short_condition(&c->survey, c->where, rule);
  if (es_is_false(rest) || !c->doubts.count) acceptance->runs_when = es_print(cx, rest);
  es_model nearest = es_is_false(rest) && c->is_rule_exact
                         ? es_nearest_sizes(&c->survey, rule, point)
                         : (es_model){0};
  acceptance->nearest = es_values_of_point(cx, &nearest);
}

static const es_acceptance *acceptance_of(checker *c, const es_model *point) {
  es_ctx *cx = c->cx;
  es_expr rule = c->survey.runs;
  bool is_free = es_find_sizes(&c->survey, es_not(cx, rule), NULL, NULL) == ES_IMPOSSIBLE;
  rule = is_free ? es_bool(cx, true) : es_short_condition(&c->survey, es_bool(cx, true), rule);
  es_acceptance acceptance = {.needs = es_print(cx, rule)};
  if (c->is_rule_exact) acceptance.accepts = acceptance.needs;
  es_model anchor = {0};
  if (rule->variables && es_find_sizes(&c->survey, rule, &anchor, NULL) == ES_POSSIBLE)
    acceptance.picture = es_draw_rule(&c->survey, rule, &anchor);
  if (point->count) judge_point(c, rule, point, &acceptance);
  return es_copy(&cx->keep, &acceptance, 1, sizeof acceptance);
}

static size_t count_proved_nodes(const checker *c) {
  const es_onnx_graph *graph = &c->survey.model->graph;
  size_t count = 0;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const es_onnx_node *node = &graph->nodes.at[i];
    bool is_reached = false, is_known = node->outputs.count > 0;
    for (size_t j = 0; j < c->survey.cases.count && is_known; j++) {
      const es_value *v =
          es_value_named(&c->survey.cases.at[j].frame,
                         node->outputs.at[!*node->outputs.at[0] && node->outputs.count > 1]);
      is_reached |= v != NULL;
      is_known = !v || !v->unknown;
    }
    count += is_reached && is_known && !es_map_find(&c->troubled, (uintptr_t)node);
  }
  return count;
}

es_result es_onnx_check(es_onnx *model, const es_onnx_options *options) {
  if (!model) return (es_result){"", ""};
  es_ctx *cx = model->file.cx;
  es_result result = {model->file.name, es_name_of_model(model)};
  checker c = {cx, .naming = {&c.survey, {&cx->keep}}, .troubled = {&cx->keep},
               .is_rule_exact = true};
  if (!es_make_survey(model, options, &c.survey)) return result;
  es_model point =
      options && options->at ? es_read_point(&c.survey.sizes, options->at) : (es_model){0};
  c.where = es_is_at_point(cx, &point, NULL);
  if (point.count && es_find_sizes(&c.survey, c.where, NULL, NULL) == ES_IMPOSSIBLE)
    es_fail(cx, ES_BAD_INPUT,
            "the size %s is outside the ranges and assumptions; a dimension is at least 1 unless "
            "it has a range",
            options->at);
  for (size_t i = 0; i < c.survey.cases.count; i++) check_case(&c, &c.survey.cases.at[i]);
  if (point.count) check_provisos(&c);
  es_check_verdict verdict = c.findings.count ? ES_CHECK_FAILED
                             : c.doubts.count ? ES_CHECK_UNKNOWN
                                              : ES_CHECK_PROVED;
  es_add_warnings(&c.naming, c.where, options && options->kinds ? options->kinds : ES_ALL_KINDS,
                  &c.findings);
  es_strings assumed = es_assumptions_of(&c.survey);
  const es_acceptance *acceptance = acceptance_of(&c, &point);
  if (es_failed(cx)) return result;
  return (es_result){result.file,
                     result.name,
                     verdict,
                     assumed.at,
                     assumed.count,
                     .findings = c.findings.at,
                     .finding_count = c.findings.count,
                     .doubts = c.doubts.at,
                     .doubt_count = c.doubts.count,
                     .proved_count = count_proved_nodes(&c),
                     .acceptance = acceptance};
}
