/* From a program to its verdict. */
#include <string.h>

#include "analysis/coverage.h"
#include "analysis/races.h"
#include "base/text.h"
#include "check/advice.h"
#include "ir/directives.h"

enum { TRIAL_WORK = 1000 }; /* Beyond twice that of the check which found the errors. */
enum { MAX_GUESSES = 5, LESSONS_OF_A_GUESS = 3 };

/* One check of a program, or one for each guess at its extents. */
typedef struct {
  es_check_options options;
  bool is_trial; /* Of an assumption. Only the verdict is wanted, and it must not be vacuous. */
  es_result result;
  const char *proposal; /* An assumption that may mend the errors. */
} attempt;

static void expect_admitted_sizes(es_checker *c) {
  es_ctx *cx = c->cx;
  const es_program *program = c->prepared.program;
  es_checkpoint checkpoint = es_checkpoint_save(cx);
  es_query query = es_query_new(&c->analysis.symbols, c->analysis.admitted, es_bool(cx, true));
  es_satisfiable answer = es_query_solve(&query, ES_EXHAUSTIVE, &(es_model){0});
  es_checkpoint_restore(cx, checkpoint);
  es_span span = program->assumptions.count
                     ? program->assumptions.at[program->assumptions.count - 1]->span
                     : program->span;
  if (answer == ES_IMPOSSIBLE)
    es_fail_at(cx, ES_BAD_INPUT, span,
               "the assumptions of `%s` contradict each other or its extents: they admit no size",
               program->name);
  if (answer == ES_MAYBE)
    es_add_doubt(
        c, NULL, span,
        es_out_of_time(cx)
            ? "the time is up"
            : "no size was found that the assumptions admit, so they may contradict each other");
}

static void add_obligations(es_checker *c) {
  es_doubt unread = c->prepared.program->unread_directive,
           standing = c->prepared.program->standing_doubt;
  if (standing.reason) es_add_doubt(c, NULL, standing.span, standing.reason);
  if (es_checker_wants(c, ES_KIND_UNINIT)) es_add_uninit_obligations(&c->analysis);
  if (es_checker_wants(c, ES_KIND_UNWRITTEN)) es_add_unwritten_obligations(&c->analysis);
  if (!es_checker_wants(c, ES_KIND_RACE)) return;
  es_add_race_obligations(&c->analysis);
  if (unread.reason) es_add_doubt(c, NULL, unread.span, unread.reason);
}

/* Whether another guess at the extents may do better than that made with so many lessons. */
static bool wants_better_extents(es_checker *c, size_t lessons) {
  es_inference *inference = c->inference;
  if (!inference->guesses_left || c->errors.count || es_out_of_time(c->cx)) return false;
  for (size_t i = 0; i < c->doubts.count && !inference->is_wary; i++) {
    const es_ir_var *buffer = c->doubts.at[i].lacks_extent;
    if (buffer && inference->is_wanted && !inference->is_wanted[buffer->id])
      c->guesses_again = inference->is_wary = true;
  }
  c->guesses_again |= inference->lessons.count > lessons;
  return c->guesses_again;
}

static void examine(es_checker *c, bool is_trial) {
  size_t lessons = c->inference->lessons.count;
  expect_admitted_sizes(c);
  add_obligations(c);
  bool settles_overflow = c->options.strict && es_checker_wants(c, ES_KIND_OVERFLOW);
  for (size_t i = 0; i < c->analysis.obligations.count && !es_failed(c->cx); i++) {
    const es_obligation *o = &c->analysis.obligations.at[i];
    if (o->doubt || settles_overflow || es_kind_of_fault(o->fault.cause) != ES_KIND_OVERFLOW)
      es_settle_unless_silenced(c, o);
    if (c->options.proof_only && c->doubts.count) return;
    if (c->inference->lessons.count >= lessons + LESSONS_OF_A_GUESS &&
        wants_better_extents(c, lessons))
      return;
  }

  c->guesses_again = c->is_first_look && !c->errors.count;
  if (c->guesses_again || wants_better_extents(c, lessons)) return;
  if (is_trial && !es_admits_full_buffers(c))
    es_add_doubt(c, NULL, c->prepared.program->span, "only empty buffers are admitted");
  if (is_trial && !es_may_silence_overflow(c)) return;
  if (c->doubts.count && !c->errors.count) es_search_small_runs(c);
  es_silence_witnesses(c);
  if (es_checker_wants(c, ES_KIND_OVERFLOW) && !settles_overflow && !c->errors.count)
    es_look_for_overflow(c);
  c->may_overflow |= c->warnings.count > 0;
  es_silence_witnesses(c);
}

/* Faults that end a run come first: the others are judged on runs without them. */
static bool comes_after(const es_witness *a, const es_witness *b) {
  bool a_is_quiet = a->fault.cause >= ES_FAULT_UNINIT,
       b_is_quiet = b->fault.cause >= ES_FAULT_UNINIT;
  return a_is_quiet != b_is_quiet ? a_is_quiet : a->size > b->size;
}

/* Keeps the program's order among witnesses of one size. */
static void sort_by_size(es_witness *witnesses, size_t count) {
  for (size_t i = 1; i < count; i++) {
    es_witness moved = witnesses[i];
    size_t j = i;
    for (; j && comes_after(&witnesses[j - 1], &moved); j--) witnesses[j] = witnesses[j - 1];
    witnesses[j] = moved;
  }
}

/* A doubt at the place of an error is settled, though it may hide a smaller witness. */
static void collect_doubts(es_checker *c, es_result *result) {
  ES_VECTOR(es_doubt) doubts = {0};
  for (size_t i = 0; i < c->doubts.count; i++) {
    bool is_settled = false;
    for (size_t j = 0; j < c->errors.count; j++) {
      es_witness *error = &c->errors.at[j];
      if (error->fault.site != c->doubts.at[i].site) continue;
      is_settled = true;
      error->smallest &= error->is_searched;
    }
    if (!is_settled) ES_PUSH(&c->cx->keep, doubts, c->doubts.at[i].doubt);
  }
  result->doubts = doubts.at;
  result->doubt_count = doubts.count;
}

static void collect_findings(es_checker *c, attempt *a) {
  ES_VECTOR(es_finding) findings = {0};
  sort_by_size(c->errors.at, c->errors.count);
  sort_by_size(c->warnings.at, c->warnings.count);
  for (size_t i = 0; i < c->errors.count; i++)
    ES_PUSH(&c->cx->keep, findings, es_finding_of(c, &c->errors.at[i], false));
  for (size_t i = 0; i < c->warnings.count; i++)
    ES_PUSH(&c->cx->keep, findings, es_finding_of(c, &c->warnings.at[i], true));
  if (c->options.advice && c->errors.count && !es_failed(c->cx))
    a->proposal = es_advise(c, findings.at);
  a->result.findings = findings.at;
  a->result.finding_count = findings.count;
}

static void collect_assumed(es_checker *c, es_result *result) {
  ES_VECTOR(const char *) assumed = {0};
  size_t buffers = 0;
  bool has_wide = false, has_narrow = false, is_checked = es_checker_wants(c, ES_KIND_OVERFLOW);
  for (size_t i = 0; i < c->prepared.program->parameters.count; i++)
    buffers += c->prepared.program->parameters.at[i]->is_buffer;
  for (size_t i = 0; i < c->analysis.obligations.count; i++) {
    const es_obligation *o = &c->analysis.obligations.at[i];
    if (o->doubt || es_kind_of_fault(o->fault.cause) != ES_KIND_OVERFLOW) continue;
    *(es_bytes_of(o->fault.type) == 8 ? &has_wide : &has_narrow) = true;
  }
  if (result->directive) ES_PUSH(&c->cx->keep, assumed, result->directive);
  for (size_t i = 0; i < c->silenced.count; i++)
    ES_PUSH(&c->cx->keep, assumed, es_silenced_assumption(c->cx, &c->silenced.at[i]));
  if (buffers > 1) ES_PUSH(&c->cx->keep, assumed, "distinct buffers do not overlap");
  if (c->may_overflow || (has_narrow && !is_checked))
    ES_PUSH(&c->cx->keep, assumed, "index arithmetic narrower than 64 bits does not overflow");
  if (has_wide && !(is_checked && c->options.strict))
    ES_PUSH(&c->cx->keep, assumed, "64-bit index arithmetic does not overflow");
  result->assumed = assumed.at;
  result->assumed_count = assumed.count;
  if (result->verdict != ES_CHECK_PROVED && result->verdict != ES_CHECK_CONDITIONAL) return;
  if (c->warnings.count)
    result->proviso = "below the sizes at which overflow begins";
  else if (c->may_overflow)
    result->proviso = "for runs without overflow, which was not ruled out";
}

static void conclude(es_checker *c, attempt *a) {
  es_result *result = &a->result;
  collect_doubts(c, result);
  collect_findings(c, a);
  result->proved_count = c->proved_count;
  result->scripts = c->scripts.at;
  result->script_count = c->scripts.count;
  result->silenced = c->silenced.at;
  result->silenced_count = c->silenced.count;
  result->verdict = c->errors.count                          ? ES_CHECK_FAILED
                    : result->doubt_count                    ? ES_CHECK_UNKNOWN
                    : result->directive || c->silenced.count ? ES_CHECK_CONDITIONAL
                                                             : ES_CHECK_PROVED;
  collect_assumed(c, result);
  if (c->options.reproducer && c->errors.count && c->prepared.program->origin)
    result->reproducer = es_reproducer(c, c->errors.at);
}

/* C that compiles is not malformed, though the IR may have no place for it. */
static void report_malformed(const es_program *program, es_findings errors, es_result *result) {
  if (!program->origin) {
    result->verdict = ES_CHECK_FAILED;
    result->findings = errors.at;
    result->finding_count = errors.count;
    return;
  }
  es_doubt *doubts = ES_NEW(&program->cx->keep, es_doubt, errors.count);
  for (size_t i = 0; doubts && i < errors.count; i++)
    doubts[i] = (es_doubt){errors.at[i].span, errors.at[i].message};
  result->doubts = doubts;
  result->doubt_count = doubts ? errors.count : 0;
}

/* False if the result is not final, as the extents should be guessed again. */
static bool check_once(const es_program *program, es_inference *inference, bool is_first_look,
                       attempt *a) {
  es_checker c = {program->cx,
                  {.cx = program->cx},
                  a->options,
                  .inference = inference,
                  .is_first_look = is_first_look};
  c.proved_on.arena = c.tried_bounds.arena = &c.arena;
  c.prepared = es_prepare(program, &c.arena);
  if (!es_failed(c.cx)) c.analysis = es_analyse(&c.prepared, c.options.kinds, false, &c.arena);
  if (!es_failed(c.cx)) examine(&c, a->is_trial);
  if (!es_failed(c.cx) && !c.guesses_again) conclude(&c, a);
  es_arena_free(&c.arena);
  return !c.guesses_again || es_failed(c.cx);
}

static es_result blank_result(const es_program *program) {
  return (es_result){es_program_file(program), es_program_name(program),
                     .span = program ? program->span : (es_span){0}};
}

/* Looks for errors without the inferred extents, and then gives them back. */
static bool fails_without_extents(es_inference *inference, attempt *a) {
  es_program *program = inference->program;
  es_ir_expr ***extents = ES_NEW(&inference->arena, es_ir_expr **, program->parameters.count);
  for (size_t i = 0; extents && i < program->parameters.count; i++) {
    extents[i] = program->parameters.at[i]->extents;
    if (es_is_inferred(inference, program->parameters.at[i]))
      program->parameters.at[i]->extents = NULL;
  }
  bool fails = check_once(program, &(es_inference){program}, true, a);
  for (size_t i = 0; extents && i < program->parameters.count; i++)
    program->parameters.at[i]->extents = extents[i];
  return fails;
}

/* The program has the inferred extents only for as long as this takes. */
static void check_with_extents(es_program *program, attempt *a) {
  es_ctx *cx = program->cx;
  es_inference inference = {program, a->options.kinds, {.cx = cx}, .guesses_left = MAX_GUESSES};
  const char *earlier = NULL;
  for (bool is_final = false; !is_final;) {
    const char *shapes = es_infer_shapes(&inference);
    a->result = blank_result(program);
    if (shapes && !earlier && inference.may_hide_faults && fails_without_extents(&inference, a))
      break;
    inference.guesses_left =
        shapes && earlier && strcmp(shapes, earlier) == 0 ? 0 : inference.guesses_left - 1;
    earlier = shapes;
    if (shapes) a->result.directive = es_format(cx, "// everyshape: shape %s", shapes);
    is_final = check_once(program, &inference, false, a);
  }
  es_forget_shapes(&inference);
  es_arena_free(&inference.arena);
}

/* The terms that it makes are dropped, so that no result depends on what was checked before.
 * Returns the work that is left. */
static int64_t make_attempt(es_program *program, attempt *a, int64_t work) {
  es_ctx *cx = program->cx;
  es_checkpoint checkpoint = es_checkpoint_save(cx);
  cx->work_left = &work;
  check_with_extents(program, a);
  cx->work_left = NULL;
  es_checkpoint_restore(cx, checkpoint);
  return work;
}

/* The verdict that pasting the assumption would give, as far as the work allows and without Z3. */
static es_check_verdict try_assumption(es_program *program, es_check_options options,
                                       const char *text, int64_t work) {
  es_ctx *cx = program->cx;
  attempt trial = {{options.kinds, options.strict}, .is_trial = true};
  size_t assumptions = program->assumptions.count;
  bool z3_forbidden = cx->z3_forbidden;
  cx->z3_forbidden = true;
  es_span span = {NULL, 1, 1, (uint32_t)strlen(text)};
  if (!es_apply_directive(&(es_directive_scope){program}, "assume", text, span).error)
    make_attempt(program, &trial, work);
  cx->z3_forbidden = z3_forbidden;
  program->assumptions.count = assumptions;
  if (!es_failed(cx)) return trial.result.verdict;
  if (cx->status != ES_NO_MEMORY) es_ctx_clear(cx);
  return ES_CHECK_UNKNOWN;
}

static es_result check_verified(es_program *program, es_check_options options) {
  attempt first = {options};
  int64_t spent = INT64_MAX - make_attempt(program, &first, INT64_MAX);
  if (!first.proposal || es_failed(program->cx)) return first.result;
  es_check_verdict verdict =
      try_assumption(program, options, first.proposal, TRIAL_WORK + 2 * spent);
  if (verdict == ES_CHECK_PROVED || verdict == ES_CHECK_CONDITIONAL) {
    first.result.remedy.line = es_format(program->cx, "// everyshape: assume %s", first.proposal);
    first.result.remedy.verdict = verdict;
  }
  return first.result;
}

/* It is the analysis that has outgrown a limit, not the input. */
static es_result give_up(const es_program *program) {
  es_ctx *cx = program->cx;
  es_result result = blank_result(program);
  es_doubt doubt = {program->span, es_format(cx, "this is too large to check: %s", cx->message)};
  es_ctx_clear(cx);
  result.doubts = es_copy(&cx->keep, &doubt, 1, sizeof doubt);
  result.doubt_count = 1;
  return result;
}

es_result es_check(es_program *program, const es_check_options *options) {
  es_findings errors = es_ir_verify(program);
  es_result result = blank_result(program);
  if (!program || es_failed(program->cx)) return result;
  es_check_options chosen = options ? *options : (es_check_options){0};
  if (!chosen.kinds) chosen.kinds = ES_ALL_KINDS;
  if (errors.count)
    report_malformed(program, errors, &result);
  else
    result = check_verified(program, chosen);
  if (program->cx->status == ES_TOO_LARGE) result = give_up(program);
  return es_failed(program->cx) ? blank_result(program) : result;
}
