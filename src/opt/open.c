/* The checks before a program is transformed, and after. */
#include <string.h>

#include "cfront/cfront.h"
#include "ir/directives.h"
#include "nest/lift.h"
#include "nest/lower.h"
#include "opt/opt.h"

/* Overflow is only a warning, and the new loops count in 64 bits. */
static const es_check_options faults = {ES_ALL_KINDS & ~ES_KIND_BIT(ES_KIND_OVERFLOW)};

static void keep_inferred_extents(es_program *program, const char *directive) {
  const char *clause = strchr(directive, ':') + 1;
  for (size_t i = 0; i < program->parameters.count; i++)
    program->parameters.at[i]->is_inferred |=
        program->parameters.at[i]->is_buffer && !program->parameters.at[i]->extents;
  es_apply_directive(&(es_directive_scope){program}, NULL, clause,
                     (es_span){NULL, 1, 1, (uint32_t)strlen(clause)});
}

static es_doubt obstacle_in(const es_program *program, const es_result *check) {
  const es_c_function *origin = program->origin;
  if (check->silenced_count)
    return (es_doubt){check->silenced->span, "a finding is silenced, not proved away"};
  if (!origin) return (es_doubt){0};
  if (origin->omission.reason) return origin->omission;
  if (origin->struct_sizes.count) return (es_doubt){program->span, "it takes a struct"};
  if (origin->other_files.count)
    return (es_doubt){program->span, "it calls a function of another file"};
  if (!origin->body_offset) return (es_doubt){program->span, "a macro or a header holds its body"};
  if (es_must_start_block(origin->source->text + origin->body_offset))
    return (es_doubt){program->span, "nothing may come before the first line of its body"};
  return (es_doubt){0};
}

es_schedule_options es_settled_options(es_ctx *cx, const es_schedule_options *options) {
  es_schedule_options settled = options ? *options : (es_schedule_options){0};
  if ((unsigned)settled.target >= ES_TARGET_COUNT)
    es_fail(cx, ES_BAD_INPUT, "there is no such target");
  if (settled.target == ES_TARGET_NATIVE) settled.target = es_native_target();
  return settled;
}

es_opening es_open_schedule(es_program *program, es_schedule_options settled) {
  es_opening opening = {es_check(program, &faults)};
  if (opening.check.verdict != ES_CHECK_PROVED && opening.check.verdict != ES_CHECK_CONDITIONAL)
    return opening;
  es_ctx *cx = program->cx;
  if (opening.check.directive) keep_inferred_extents(program, opening.check.directive);
  opening.obstacle = obstacle_in(program, &opening.check);
  es_schedule *s = opening.obstacle.reason ? NULL : ES_NEW(&cx->keep, es_schedule, 1);
  if (!s) return opening;
  *s = (es_schedule){cx, &cx->keep, program, settled};
  opening.obstacle = es_lift(s);
  s->original = s->body;
  if (!opening.obstacle.reason && !es_failed(cx)) opening.schedule = s;
  return opening;
}

es_program *es_checked_program(es_schedule *s, const char **doubt) {
  es_ctx *cx = s->cx;
  es_program *program = es_lower_nest(s, s->body);
  bool z3_forbidden = cx->z3_forbidden;
  cx->z3_forbidden = true; /* The output must not depend on what is installed. */
  es_result result = es_check(program, &(es_check_options){faults.kinds, .proof_only = true});
  cx->z3_forbidden = z3_forbidden;
  if (cx->status == ES_BAD_INPUT) {
    es_ctx_clear(cx);
    *doubt = "they are for sizes that fit an `int`, and the contract admits none";
    return NULL;
  }
  *doubt = result.finding_count
               ? es_format(cx, "line %u: %s", result.findings->span.line, result.findings->message)
           : result.doubt_count
               ? es_format(cx, "line %u: %s", result.doubts->span.line, result.doubts->reason)
               : "it could not be checked";
  return result.verdict == ES_CHECK_PROVED ? program : NULL;
}
