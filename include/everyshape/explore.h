/* Running a function down every feasible path. It is run once for each path, at a concrete point
 * of that path, and every comparison that could have gone the other way gives a further run. The
 * smallest points come first. */
#ifndef EVERYSHAPE_EXPLORE_H
#define EVERYSHAPE_EXPLORE_H

#include "everyshape/prove.h"

ES_BEGIN_API

/* The state of the search. Valid only inside the callback that is given it. */
typedef struct es_explorer es_explorer;

/* What one run has found. */
typedef enum {
  ES_PATH_SKIPPED, /* The question does not apply here. */
  ES_PATH_RAISES,  /* Nothing is wrong, but there was no result to judge. */
  ES_PATH_HOLDS,
  ES_PATH_FAILS,
} es_path_outcome;

/* The function to explore. All but `run` may be zeroed. */
typedef struct {
  /* Must depend on its inputs only through the calls below, and make the same calls when it gets
   * the same answers. */
  es_path_outcome (*run)(es_explorer *x, void *data);
  void *data;
  /* Unless NULL, says where the run is, for a doubt. The text is copied. */
  const char *(*locate)(void *data);
  /* 0 is ten million, or much fewer once the paths seem to have no end. */
  size_t max_paths;
  /* For a run that also tests its point (see es_peek): how many more of each path to try. */
  size_t extra_points;
} es_exploration;

/* How many paths have been run, and how they have ended. */
typedef struct {
  size_t paths, skipped, returned; /* Those that hold or fail have returned. */
  size_t waiting;                  /* Paths that were found and not yet run. */
} es_path_counts;

/* The outcome for all paths. */
typedef struct {
  /* ES_PROVED if every path was run, none fails and one returns. ES_REFUTED if a run has failed. */
  es_verdict verdict;
  const char *reason; /* Why it is ES_UNKNOWN, else NULL. */
  const char *place;  /* What `locate` said then, or NULL. */
  es_path_counts counts;
  /* The variables of the smallest run that failed, and their constant values. */
  const es_expr *variables, *values;
  size_t variable_count;
  bool smallest; /* No point with a smaller sum of absolute values fails. */
} es_explored;

/* Calls `run` once for each path, on this thread. To give no `run` is ES_BAD_INPUT. On failure the
 * verdict is ES_UNKNOWN, and the reason is es_ctx_message. */
es_explored es_explore(es_ctx *cx, const es_exploration *exploration);

/* For the function that is explored */

/* The context that es_explore was given, for making terms. */
es_ctx *es_explorer_ctx(const es_explorer *x);
/* Gives a variable its range, both ends included. An end is a constant, or NULL for none. A
 * variable that is not declared may be any integer. An empty range is ES_BAD_INPUT, and so is to
 * declare a variable twice in a run, or after its first use. */
void es_declare(es_explorer *x, es_expr variable, es_expr lowest, es_expr highest);
/* Each of 0 to `count` - 1 in turn. It adds nothing to the size of a point. A count of 0, or above
 * 65536, is ES_BAD_INPUT. */
size_t es_pick(es_explorer *x, size_t count);
/* Whether the condition holds. From here on, that is so at every point of the path. */
bool es_fork(es_explorer *x, es_expr condition);
/* The same for a comparison, and quicker. */
bool es_test(es_explorer *x, es_expr a, es_relation relation, es_expr b);
/* The constant value of the integer `e`. Each other value gets a path of its own. */
es_expr es_fix(es_explorer *x, es_expr e);
/* The constant value of `e` at the point of this run; other points of the path may differ. */
es_expr es_peek(es_explorer *x, es_expr e);
/* Whether a failure of this run would be the smallest so far. */
bool es_is_smallest_yet(const es_explorer *x);

/* Leaves the rest of this path undecided. The outcome of the run is ignored. `reason` may be
 * NULL. */
void es_give_up(es_explorer *x, const char *reason);
/* The same for all paths that are left. */
void es_stop(es_explorer *x, const char *reason);
/* Whether the run should return at once, as it was given up or the context has failed. */
bool es_run_is_over(const es_explorer *x);
/* The counts of the runs before this one, for showing progress. */
es_path_counts es_counts_so_far(const es_explorer *x);

/* Formulas from paths */

/* A function to summarise. It sets its integer results, or is false where it does not apply. */
typedef bool (*es_rule)(es_explorer *x, void *data, es_expr *results);
/* Sets the `count` entries of `results` to formulas for what the rule gives, and returns the
 * condition under which it applies, both simplified under `given`. ES_TOO_LARGE if its paths cannot
 * all be followed, or are more than 4000. Assumptions that contradict each other are
 * ES_BAD_INPUT. */
es_expr es_summarise(es_ctx *cx, es_expr given, es_rule rule, void *data, es_expr *results,
                     size_t count);

ES_END_API
#endif
