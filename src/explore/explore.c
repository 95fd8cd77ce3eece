/* The loop over paths, and its budget. */
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "explore/explorer.h"

enum {
  /* Once no proof is expected, the search for a failure goes on for this long. */
  PATIENT_PATHS = 1000,
  PATIENT_STEPS = 2000000,
  STEPS_PER_PROOF = 2000,
};

static size_t steps_of(const es_explorer *x) {
  return x->steps + STEPS_PER_PROOF * x->trail.prover_calls;
}

static void note(es_explorer *x, es_misgiving *first, const char *reason) {
  if (first->reason) return;
  const char *place = x->job->locate ? x->job->locate(x->job->data) : NULL;
  first->reason = es_copy_text(&x->cx->keep, reason, strlen(reason));
  first->place = place ? es_copy_text(&x->cx->keep, place, strlen(place)) : NULL;
  if (x->last_path || x->job->max_paths) return;
  x->last_path = x->counts.paths + PATIENT_PATHS;
  x->last_step = steps_of(x) + PATIENT_STEPS;
}

void es_suspect(es_explorer *x, const char *reason) { note(x, &x->suspicion, reason); }

void es_note_doubt(es_explorer *x, const char *reason) {
  note(x, &x->doubt, reason);
  es_leave_undecided(x);
}

void es_give_up(es_explorer *x, const char *reason) {
  if (!x->is_given_up) es_note_doubt(x, reason ? reason : "a path was given up");
  x->is_given_up = true;
}

void es_stop(es_explorer *x, const char *reason) {
  es_give_up(x, reason);
  x->is_stopped = true;
}

bool es_run_is_over(const es_explorer *x) { return x->is_given_up || es_failed(x->cx); }

es_path_counts es_counts_so_far(const es_explorer *x) {
  es_path_counts counts = x->counts;
  counts.waiting = x->agenda.heap.count;
  return counts;
}

es_pending *es_postpone(es_explorer *x, const es_decision *decision, es_progress known) {
  const es_model *point = &x->trail.literals.candidate;
  es_wide size = es_int_clamp(x->cx, es_point_size(x, point), INT64_MAX);
  es_pending *pending = es_failed(x->cx) ? NULL : es_agenda_add(&x->agenda, point, (int64_t)size);
  if (!pending) return NULL;
  pending->decision = decision;
  pending->known = known;
  return pending;
}

static es_path_outcome run_once(es_explorer *x, es_progress known) {
  x->run++;
  x->picks = 0;
  x->is_given_up = false;
  x->known = known;
  x->progress = (es_progress){.forks = known.forks};
  es_path_outcome outcome = x->job->run(x, x->job->data);
  x->steps += x->progress.calls;
  if (x->cx->status == ES_TOO_LARGE) {
    char cause[sizeof x->cx->message];
    memcpy(cause, x->cx->message, sizeof cause);
    es_ctx_clear(x->cx);
    es_give_up(x, cause);
  }
  if (x->progress.calls < known.calls)
    es_give_up(x, "the same inputs led to different comparisons");
  if (known.values && x->progress.calls == known.calls)
    es_note_doubt(x, "a value had to be enumerated at some points of a path, and not at others");
  return outcome;
}

static void run_next(es_explorer *x) {
  const es_pending *next = es_agenda_take(&x->agenda, &x->trail.literals.point);
  es_progress known = next->known;
  es_visit visit = next->visit;
  bool is_rerun = visit != ES_FIRST_VISIT;
  es_trail_move(&x->trail, next->decision);
  if (es_failed(x->cx) || !(visit == ES_EXTRA_VISIT ? es_is_smallest_yet(x) : es_may_improve(x)))
    return;
  es_path_outcome outcome = run_once(x, known);
  x->counts.paths += !is_rerun;
  if (es_run_is_over(x)) return;
  if (outcome == ES_PATH_FAILS) es_record_failure(x, is_rerun);
  if (visit == ES_SMALLER_VISIT && outcome != ES_PATH_FAILS) es_leave_undecided(x);
  if (!is_rerun && x->job->extra_points && outcome != ES_PATH_SKIPPED) es_revisit(x);
  x->counts.skipped += !is_rerun && outcome == ES_PATH_SKIPPED;
  x->counts.returned += !is_rerun && (outcome == ES_PATH_HOLDS || outcome == ES_PATH_FAILS);
}

/* NULL while there is budget left. */
static const char *why_spent(const es_explorer *x) {
  if (es_out_of_time(x->cx)) return "the time limit was reached";
  if (x->counts.paths >= (x->job->max_paths ? x->job->max_paths : ES_MAX_PATHS) ||
      (x->last_path && (x->counts.paths >= x->last_path || steps_of(x) >= x->last_step)))
    return "the budget of paths was spent";
  return NULL;
}

static es_misgiving why_unproved(const es_explorer *x, const char *spent) {
  if (x->doubt.reason) return x->doubt;
  if (spent) return x->suspicion.reason ? x->suspicion : (es_misgiving){spent};
  if (x->counts.returned) return (es_misgiving){0};
  return (es_misgiving){x->counts.skipped == x->counts.paths ? "the question applies on no path"
                                                             : "no path returned"};
}

static es_explored explore(es_explorer *x) {
  const char *spent = NULL;
  es_postpone(x, NULL, (es_progress){0});
  while (x->agenda.heap.count && !x->is_stopped && !es_failed(x->cx)) {
    spent = why_spent(x);
    if (spent) break;
    run_next(x);
  }
  if (x->agenda.heap.count) x->undecided_from = 0;
  es_explored result = {.counts = es_counts_so_far(x)};
  if (x->has_failed) {
    result.verdict = ES_REFUTED;
    es_give_witness(x, &result);
    return result;
  }
  es_misgiving why = why_unproved(x, spent);
  result.verdict = why.reason ? ES_UNKNOWN : ES_PROVED;
  result.reason = why.reason;
  result.place = why.place;
  return result;
}

es_explored es_explore(es_ctx *cx, const es_exploration *exploration) {
  if (!exploration || !exploration->run) es_fail(cx, ES_BAD_INPUT, "there is nothing to explore");
  es_arena home = {cx};
  es_explorer *x = es_failed(cx) ? NULL : ES_NEW(&home, es_explorer, 1);
  es_explored result = {0};
  if (x) {
    x->cx = x->arena.cx = cx;
    x->job = exploration;
    x->agenda.arena = &x->arena;
    x->undecided_from = INT64_MAX;
    es_trail_init(&x->trail, &x->arena);
    result = explore(x);
    es_arena_free(&x->arena);
  }
  es_arena_free(&home);
  return es_failed(cx) ? (es_explored){.reason = cx->message} : result;
}
