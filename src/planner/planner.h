/* What the parts of the planner share. A strategy returns NULL where it does not apply. */
#ifndef ES_PLANNER_PLANNER_H
#define ES_PLANNER_PLANNER_H

#include "schedule/steps.h"

enum { ES_WORK_TO_WAKE = 1 << 17 }; /* The stores that pay for waking threads. */

typedef struct {
  const char *text;
  bool is_step;
} es_plan_note;

typedef struct {
  es_schedule *s;
  ES_VECTOR(es_plan_note) notes;
  size_t depth;     /* Of the loops around. */
  size_t team_size; /* Of those that share threads. */
  es_expr *longest; /* Unless NULL: of the innermost loops in this nest that have got steps. */
  es_expr peeled;   /* The counter of the last loop that was. */
  es_expr row;      /* The counter of the loop around, or NULL. */
  bool is_fetched;  /* The loop around sees to the prefetches. */
  bool has_versions, is_team_closed, is_modest, is_in_tail;
} es_planner;

/* No loop from here on inwards joins the threads of those around it. */
static inline void es_close_team(es_planner *p) { p->is_team_closed |= p->team_size > 0; }
/* Goes back to where `outside` was, and keeps the notes. */
static inline void es_planner_return(es_planner *p, es_planner outside) {
  outside.notes = p->notes;
  *p = outside;
}

/* notes.c */
void es_note_step(es_planner *p, const es_nest *where, const char *format, ...) ES_PRINTF(3);
/* Notes the schedule's refusal, and returns NULL. */
const es_nest *es_note_refusal(es_planner *p, const es_nest *loop, const char *step);

/* strides.c */
/* The touches of the stores that lie in the most loops. */
es_touches es_hottest_touches(es_schedule *s, const es_nest *n);
/* The part of the trail that leads to its innermost loop, or NULL. */
const es_trail *es_loop_trail(const es_trail *trail);
const es_nest *es_innermost_loop(const es_trail *trail);
size_t es_count_loops(const es_trail *trail);
typedef enum { ES_STAYS, ES_IS_CONTIGUOUS, ES_SKIPS, ES_JUMPS } es_motion;
/* ES_SKIPS is by another constant. */
es_motion es_motion_of(es_schedule *s, const es_calc *element, const es_nest *loop);
/* How many of the touches move in that way; a write counts twice. */
size_t es_count_motions(es_schedule *s, es_touches touches, const es_nest *loop, es_motion motion);
/* The same for those that skip or jump. */
size_t es_count_strided(es_schedule *s, es_touches touches, const es_nest *loop);
/* Whether the counter is in the index of each element that the nest leaves behind, or of none. */
bool es_indexes_all_writes(es_schedule *s, const es_nest *n, es_expr counter);
bool es_indexes_no_write(es_schedule *s, const es_nest *n, es_expr counter);
/* Operations, with a function of <math.h> counted as many. */
size_t es_cost_of_calc(const es_calc *c);
size_t es_cost_of_nest(const es_nest *n);
bool es_calls_function(const es_nest *n);
/* About how many stores it runs, as a double. */
const es_calc *es_work_of(es_schedule *s, const es_path *at, const es_nest *n);

/* plan.c */
const es_nest *es_plan_nest(es_planner *p, const es_path *at, const es_nest *n);
/* Gives the loop threads, if it may have them, where it does more than `work` stores. */
const es_nest *es_plan_threads(es_planner *p, const es_path *at, const es_nest *loop, double work);
/* Notes that the steps for an innermost loop pay only if it is not very short. */
void es_wants_length(es_planner *p, const es_nest *loop);
/* Holds in scalars the elements that the loops of `block` update again and again. */
const es_nest *es_hold_accumulators(es_planner *p, const es_path *at, const es_nest *block);

/* producers.c */
/* Fuses neighbours, and shrinks or drops the arrays between them. */
const es_nest *es_plan_producers(es_planner *p, const es_nest *root);
/* Fuses neighbours that have the same bounds, and so on inside them. */
const es_nest *es_fuse_all(es_planner *p, const es_path *at, const es_nest *block);

/* reuse.c */
/* Two loops of a sum of which each leaves an operand as it is. */
typedef struct {
  es_band band; /* Their iterations are the results. */
  const es_nest *lanes, *rows;
} es_contraction;
/* Looks only at the form of the hottest statement. */
bool es_has_reuse(es_schedule *s, const es_nest *loop);
/* The loop with its sums innermost. */
const es_nest *es_with_sums_inside(es_planner *p, const es_path *at, const es_nest *loop);
/* With each result in a scalar while it is summed, and a triangle of them made a box. */
const es_nest *es_with_results_held(es_planner *p, const es_path *at, const es_nest *loop);
bool es_find_contraction(es_schedule *s, const es_nest *loop, es_contraction *found);
bool es_is_tileable(es_schedule *s, const es_contraction *c);
/* Whether the touch is of an operand that changes with the lanes and not with the rows. */
bool es_is_panel(es_schedule *s, const es_contraction *c, const es_touch *touch);

/* contraction.c */
const es_nest *es_plan_contraction(es_planner *p, const es_path *at, const es_nest *loop);

/* nests.c */
const es_nest *es_plan_nests_apart(es_planner *p, const es_path *at, const es_nest *loop);

/* prefetch.c */
/* For an innermost loop. */
const es_nest *es_with_streams_fetched(es_planner *p, const es_path *at, const es_nest *loop);
/* Returns the body. */
const es_nest *es_with_next_row_fetched(es_planner *p, const es_nest *loop);

/* layout.c */
const es_nest *es_plan_layout(es_planner *p, const es_path *at, const es_nest *loop);

/* sweeps.c */
const es_nest *es_plan_sweeps(es_planner *p, const es_path *at, const es_nest *loop);

/* divisions.c */
const es_nest *es_plan_division(es_planner *p, const es_path *at, const es_nest *loop);

/* lanes.c */
const es_nest *es_plan_innermost(es_planner *p, const es_path *at, const es_nest *loop);
/* Unrolls the tiles of a sunk strip, and makes vectors of the innermost ones. */
const es_nest *es_finish_tiles(es_planner *p, const es_path *at, const es_nest *n, int32_t lanes);
/* Whether its hottest statements call a function that has no vector form. */
bool es_calls_library(es_schedule *s, const es_nest *n);
bool es_may_be_vectorised(es_planner *p, const es_path *at, const es_nest *loop);

/* jams.c */
bool es_wants_lanes(es_planner *p, const es_path *at, const es_nest *loop);
const es_nest *es_plan_outer_lanes(es_planner *p, const es_path *at, const es_nest *loop);
const es_nest *es_plan_jam(es_planner *p, const es_path *at, const es_nest *loop);

#endif
