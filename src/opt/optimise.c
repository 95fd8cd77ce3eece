/* From programs to one file of fast C. */
#include "everyshape/optimise.h"

#include "opt/opt.h"
#include "planner/plan.h"

typedef ES_VECTOR(const char *) lines;

static const char *placed(es_ctx *cx, es_doubt doubt) {
  return doubt.span.line ? es_format(cx, "line %u: %s", doubt.span.line, doubt.reason)
                         : doubt.reason;
}

/* Returns why the schedule is not in the file, or NULL. */
static const char *try_plan(es_c_file_draft *draft, es_schedule *s, es_ambition ambition,
                            lines *explanation, bool *may_retry) {
  es_ctx *cx = s->cx;
  const es_path *facts = s->facts;
  size_t guards = s->guards.count;
  es_plan plan = es_plan_schedule(s, ambition);
  const char *doubt = NULL;
  const es_program *fast = plan.step_count ? es_checked_program(s, &doubt) : NULL;
  if (cx->status == ES_TOO_LARGE) {
    doubt = es_format(cx, "%s", cx->message);
    es_ctx_clear(cx);
  }
  const char *why_not = fast    ? es_add_function(draft, s, fast)
                        : doubt ? es_format(cx, "the new loops were not proved: %s", doubt)
                                : "no step was found that would make it faster";
  s->body = s->original;
  s->facts = facts;
  s->guards.count = guards;
  *may_retry = why_not && doubt && ambition != ES_SIMPLE_STEPS_IN_TURN && !es_out_of_time(cx);
  for (size_t i = 0; (!why_not || !doubt) && i < plan.explanation.count; i++)
    ES_PUSH(&cx->keep, *explanation, plan.explanation.at[i]);
  return why_not;
}

static es_optimised_function optimise(es_c_file_draft *draft, es_program *program,
                                      es_schedule_options options) {
  es_ctx *cx = program->cx;
  es_opening opening = es_open_schedule(program, options);
  es_optimised_function function = {opening.check};
  if (!opening.schedule) {
    function.why_left = opening.obstacle.reason ? placed(cx, opening.obstacle) : "it is not proved";
    return function;
  }
  lines explanation = {0};
  bool may_retry = true;
  for (int ambition = ES_ALL_STEPS; may_retry; ambition++) {
    if (function.why_left)
      ES_PUSH(&cx->keep, explanation,
              es_format(cx, "fewer steps are tried, as %s", function.why_left));
    function.why_left =
        try_plan(draft, opening.schedule, (es_ambition)ambition, &explanation, &may_retry);
  }
  if (function.why_left && !program->origin) es_add_function(draft, opening.schedule, NULL);
  function.explanation = (es_strings){explanation.at, explanation.count};
  return function;
}

es_optimised es_optimise(es_ctx *cx, es_programs programs, const es_schedule_options *options) {
  es_schedule_options chosen = es_settled_options(cx, options);
  if (!programs.count) es_fail(cx, ES_BAD_INPUT, "there is no function to optimise");
  es_optimised_function *functions = ES_NEW(&cx->keep, es_optimised_function, programs.count);
  es_c_file_draft draft = {{cx, chosen.fast_math}, chosen.target};
  bool has_fault = false;
  for (size_t i = 0; i < programs.count && !es_failed(cx); i++) {
    if (es_program_file(programs.at[i]) != es_program_file(programs.at[0]))
      es_fail(cx, ES_BAD_INPUT, "the functions to optimise must be of one source");
    functions[i] = optimise(&draft, programs.at[i], chosen);
    has_fault |= functions[i].check.verdict == ES_CHECK_FAILED;
  }
  if (es_failed(cx)) return (es_optimised){0};
  const es_program *first = programs.at[0];
  if (!has_fault && !first->origin && !draft.functions.length) {
    if (functions->check.verdict == ES_CHECK_UNKNOWN)
      return (es_optimised){NULL, functions, programs.count};
    es_fail_at(cx, ES_BAD_INPUT, first->span, "`%s` cannot be written as C: %s", first->name,
               functions->why_left);
    return (es_optimised){0};
  }
  return (es_optimised){has_fault ? NULL : es_finish_file(&draft, first), functions,
                        programs.count};
}
