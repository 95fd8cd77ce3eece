/* A schedule from its start to its end. Its steps are in schedule/named.c. */
#include "nest/edit.h"
#include "nest/lower.h"
#include "opt/opt.h"
#include "planner/plan.h"

es_schedule *es_schedule_new(es_program *program, const es_schedule_options *options) {
  if (!program) return NULL;
  es_ctx *cx = program->cx;
  es_opening opening = es_open_schedule(program, es_settled_options(cx, options));
  if (opening.schedule || es_failed(cx)) return opening.schedule;
  const es_result *check = &opening.check;
  es_doubt cause = opening.obstacle.reason ? opening.obstacle
                   : check->verdict == ES_CHECK_FAILED
                       ? (es_doubt){check->findings->span, check->findings->message}
                   : check->doubt_count ? check->doubts[0]
                                        : (es_doubt){program->span, "it is not proved"};
  es_fail_at(cx, ES_BAD_INPUT, cause.span, "`%s` cannot be scheduled: %s", program->name,
             cause.reason);
  return NULL;
}

es_program *es_schedule_program(es_schedule *s) { return s ? es_lower_nest(s, s->body) : NULL; }

const char *es_schedule_as_c(es_schedule *s) {
  if (!s || es_failed(s->cx)) return NULL;
  const char *obstacle = NULL;
  const es_program *fast = es_checked_program(s, &obstacle);
  es_c_file_draft draft = {{s->cx, s->options.fast_math}, s->options.target};
  if (fast) obstacle = es_add_function(&draft, s, fast);
  if (!obstacle) return es_finish_file(&draft, s->program);
  es_fail_at(s->cx, ES_BAD_INPUT, s->program->span, "the new loops of `%s` %s: %s",
             s->program->name, fast ? "cannot be written as C" : "were not proved", obstacle);
  return NULL;
}

es_strings es_schedule_automatically(es_schedule *s) {
  if (!s || es_failed(s->cx)) return (es_strings){0};
  s->body = es_without_modes(s, s->body);
  return es_plan_schedule(s, ES_ALL_STEPS).explanation;
}
