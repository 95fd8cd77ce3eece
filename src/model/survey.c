#include "model/survey.h"

#include "base/limits.h"
#include "operators/table.h"
#include "prove/shrink.h"

enum { NEWEST_OPSET = 29 };

static es_expr at_point(es_ctx *cx, es_expr e, const es_model *point) {
  return point ? es_const_int(cx, es_evaluate(cx, e, point)) : e;
}

static es_value *make_input(es_walk *w, const es_onnx_info *info, const es_dims *shape,
                            const es_model *point) {
  es_ctx *cx = w->cx;
  es_value *v = ES_NEW(&cx->keep, es_value, 1);
  if (!v) return NULL;
  *v = (es_value){.type = info->type, .shape = *shape, .is_data = true, .name = info->name};
  for (int i = 0; i < shape->rank; i++) v->shape.at[i] = at_point(cx, shape->at[i], point);
  if (info->is_sequence)
    v->length = es_new_unknown(w, (es_unknown){NULL, es_const(cx, 0), NULL, ES_DATA_SIZE});
  if (info->is_optional)
    v->presence = es_ge0(cx, es_new_unknown(w, (es_unknown){.kind = ES_DATUM}));
  if (shape->rank < 0 || !es_onnx_type_name(info->type))
    v->unknown =
        es_format(cx, "the input `%s` declares no type or shape that is understood", info->name);
  if (info->dims.count > ES_MAX_RANK)
    v->unknown =
        es_format(cx, "the input `%s` has more than %d dimensions", info->name, ES_MAX_RANK);
  return v;
}

/* `point` may be NULL. */
static es_case walk_case(const es_survey *survey, es_expr condition, const es_model *point,
                         bool may_fork) {
  es_ctx *cx = survey->cx;
  const es_onnx_graph *graph = &survey->model->graph;
  es_case c = {condition, .walk = ES_NEW(&cx->keep, es_walk, 1),
               .frame.opset = survey->model->opset};
  es_value **inputs = (es_value **)ES_NEW(&cx->keep, es_value *, graph->inputs.count + 1);
  if (es_failed(cx)) return c;
  es_walk *w = c.walk;
  es_walk_begin(w, survey->model, &survey->operators, survey->sizes.last_id);
  w->may_fork = may_fork;
  if (!point) es_learn(&w->known, es_and(cx, survey->sizes.domain, condition));
  for (size_t i = 0; i < graph->inputs.count; i++)
    inputs[i] = make_input(w, &graph->inputs.at[i], &survey->sizes.inputs[i], point);
  es_run_graph(w, &c.frame, graph, inputs);
  for (size_t i = 0; i < graph->inputs.count && !es_failed(cx); i++)
    if (inputs[i]->unknown && es_value_named(&c.frame, inputs[i]->name) == inputs[i])
      es_add_need(w, (es_need){NULL, inputs[i]->unknown, .loses_shapes = true});
  return c;
}

bool es_fails_at(const es_survey *survey, const es_model *point) {
  es_case c = walk_case(survey, NULL, point, false);
  return !es_failed(survey->cx) && c.walk->is_dead;
}

es_satisfiable es_find_sizes(const es_survey *survey, es_expr condition, es_model *point,
                             bool *is_smallest) {
  es_ctx *cx = survey->cx;
  if (!es_expect_condition(cx, condition)) return ES_MAYBE;
  es_arena_mark mark = es_arena_save(&cx->scratch);
  es_exprs conditions = {0}, variables = survey->sizes.variables;
  es_add_conjuncts(&cx->scratch, &conditions, survey->sizes.domain);
  es_add_conjuncts(&cx->scratch, &conditions, condition);
  es_model found = {0};
  es_satisfiable answer = es_satisfy(cx, conditions, ES_EXHAUSTIVE, &found);
  if (answer == ES_POSSIBLE && point) {
    bool is_proved = es_shrink(cx, conditions, variables, ES_EXHAUSTIVE, &found);
    if (is_smallest) *is_smallest = is_proved;
    *point = (es_model){0};
    for (size_t i = 0; i < variables.count; i++)
      ES_PUSH(&cx->keep, *point,
              (es_binding){variables.at[i], es_model_value(&found, variables.at[i])});
  }
  es_arena_restore(&cx->scratch, mark);
  return es_failed(cx) ? ES_MAYBE : answer;
}

static void add_case(es_survey *survey, es_case c) {
  es_ctx *cx = survey->cx;
  c.runs = c.condition;
  for (size_t i = 0; i < c.walk->needs.count; i++)
    if (es_is_exact_need(c.walk, &c.walk->needs.at[i]))
      c.runs = es_and(cx, c.runs, c.walk->needs.at[i].claim);
  c.may_run = es_find_sizes(survey, c.runs, NULL, NULL) != ES_IMPOSSIBLE;
  if (c.may_run) survey->runs = es_or(cx, survey->runs, c.runs);
  ES_PUSH(&cx->keep, survey->cases, c);
}

bool es_make_survey(const es_onnx *model, const es_onnx_options *options, es_survey *survey) {
  if (!model) return false;
  es_ctx *cx = model->file.cx;
  *survey = (es_survey){cx, model, .operators = es_index_operators(cx), .runs = es_bool(cx, false)};
  if (!es_read_sizes(model, options, &survey->sizes)) return false;
  es_exprs waiting = {0};
  ES_PUSH(&cx->keep, waiting, es_bool(cx, true));
  while (waiting.count && !es_failed(cx)) {
    es_expr condition = waiting.at[--waiting.count];
    es_case c = walk_case(survey, condition, NULL,
                          survey->cases.count + waiting.count + 2 <= ES_MAX_MODEL_CASES &&
                              !es_out_of_time(cx));
    if (es_failed(cx)) break;
    if (!c.walk->fork) add_case(survey, c);
    for (int side = 0; c.walk->fork && side < 2; side++)
      ES_PUSH(&cx->keep, waiting,
              es_and(cx, condition, side ? es_not(cx, c.walk->fork) : c.walk->fork));
  }
  return !es_failed(cx);
}

es_strings es_assumptions_of(const es_survey *survey) {
  static const struct {
    unsigned flag;
    const char *text;
  } all[] = {
      {ES_ASSUMES_VALID_DATA, "indices and divisors that come from the data are valid"},
      {ES_ASSUMES_EXACT_FLOATS, "sizes that are computed in floating point stay below 2**23"},
      {ES_ASSUMES_INT32, "sizes that are held in int32 fit it"},
  };
  es_texts texts = {0};
  unsigned assumes = 0;
  for (size_t i = 0; i < survey->cases.count; i++) assumes |= survey->cases.at[i].walk->assumes;
  for (size_t i = 0; i < ES_COUNT(all); i++)
    if (assumes & all[i].flag) ES_PUSH(&survey->cx->keep, texts, all[i].text);
  if (survey->model->opset > NEWEST_OPSET)
    ES_PUSH(&survey->cx->keep, texts,
            es_format(survey->cx, "its operators are as in opset %d", NEWEST_OPSET));
  return (es_strings){texts.at, texts.count};
}
