/* The transformations. Each takes the facts `at` the nest that it is given, and returns what takes
 * its place; or NULL, with the schedule's `refusal` set. Given NULL, it returns NULL. */
#ifndef ES_SCHEDULE_STEPS_H
#define ES_SCHEDULE_STEPS_H

#include "nest/edit.h"
#include "nest/touches.h"

/* order.c */
const es_nest *es_refuse(es_schedule *s, const char *format, ...) ES_PRINTF(2);
/* An instance of `first`, and one of `second` that has symbols of its own. */
typedef struct {
  es_schedule *s;
  const es_touch *first, *second;
  es_rewriter to_second;
} es_instances;
static inline es_expr es_in_second(es_instances *pair, es_expr term) {
  return es_rewrite(&pair->to_second, term);
}
/* Where the first instance runs before the second now, and a step would run it after. */
typedef es_expr es_reversal(es_instances *pair, const void *data);
/* Whether it is proved that no reversed pair touches one element, of which one writes it. */
bool es_keeps_dependences(es_schedule *s, const es_path *at, es_touches firsts, es_touches seconds,
                          es_reversal *reversal, const void *data);
/* For a loop as `data`: the first is in an earlier iteration. */
es_expr es_is_earlier(es_instances *pair, const void *loop);
/* For accesses that must never meet. */
es_expr es_in_any_order(es_instances *pair, const void *unused);
/* Whether the iterations may run in any order. */
bool es_is_independent(es_schedule *s, const es_path *at, const es_nest *loop);
/* Whether they may run side by side, each statement for all of them before the next: in their
 * order, or else `at_once`. */
bool es_may_run_in_step(es_schedule *s, const es_path *at, const es_nest *loop, bool at_once);

/* split.c */
typedef enum {
  ES_WITH_TAIL_LOOP,
  ES_WITH_GUARD,
  ES_WITH_SHORT_STRIP, /* The last strip has fewer iterations. */
} es_strip_kind;
typedef struct {
  es_nest outer;        /* A head, which has the loop's threads. */
  const es_nest *strip; /* The loop inside it. */
  const es_nest *tail;  /* What follows it; it may be empty. */
} es_strips;
es_strips es_strips_of(es_schedule *s, const es_path *at, const es_nest *loop, int64_t width,
                       es_strip_kind kind);
/* Strips that start at multiples of `width`, so the first and the last may be short. */
es_strips es_aligned_strips(es_schedule *s, const es_nest *loop, int64_t width);
const es_nest *es_joined(es_schedule *s, const es_strips *strips);
/* The same iterations, counted from 0 by a new counter. */
const es_nest *es_from_zero(es_schedule *s, const es_nest *loop);
const es_nest *es_written_out(es_schedule *s, const es_nest *loop);
const es_nest *es_flattened_loops(es_schedule *s, const es_path *at, const es_nest *outer);
const es_nest *es_skewed(es_schedule *s, const es_nest *inner, es_expr outer, int64_t factor);
const es_nest *es_in_mode(es_schedule *s, const es_nest *loop, es_nest_mode mode);

/* reorder.c */

/* Loops that lie directly inside each other, from the outermost. */
typedef struct {
  const es_nest *loops[ES_MAX_BAND];
  size_t count;
} es_band;
es_band es_band_from(const es_nest *outer, size_t most);
/* The count of its loops if `loop` is none of them. */
size_t es_band_position(const es_band *band, const es_nest *loop);
/* Whether the bounds of `loop` name no counter of the band. */
bool es_is_box_in(es_schedule *s, const es_band *band, const es_nest *loop);
/* `order` has the loops of a band that starts at `outer`, in their new order. */
const es_nest *es_reordered(es_schedule *s, const es_path *at, const es_nest *outer,
                            const es_band *order);
const es_nest *es_interchanged(es_schedule *s, const es_path *at, const es_nest *outer);

/* Strips of `outer`, each inside the loop that was directly inside it. That loop is `strip`. */
es_strips es_strips_inside(es_schedule *s, const es_path *at, const es_nest *outer, int64_t width,
                           es_strip_kind kind);

/* box.c */
/* Gives the loop directly inside `outer` bounds that do not depend on it. */
const es_nest *es_boxed(es_schedule *s, const es_path *at, const es_nest *outer);

/* fuse.c */
const es_nest *es_fused(es_schedule *s, const es_path *at, const es_nest *first,
                        const es_nest *second, int64_t delay);
const es_nest *es_distributed(es_schedule *s, const es_path *at, const es_nest *loop, size_t count);

/* jam.c */
/* What a short strip does in the places that it lacks. Only its own locals see the results. */
typedef enum { ES_DO_NOTHING, ES_REPEAT_LAST, ES_READ_ZEROS } es_padding;
/* Moves a loop that counts from 0 inside the loops of its body, as loops that are `is_tile`. */
const es_nest *es_sunk(es_schedule *s, const es_path *at, const es_nest *strip, es_padding padding);
const es_nest *es_expanded(es_schedule *s, const es_path *at, const es_nest *loop,
                           const es_array *local);

/* registers.c */
/* Holds an element that `block` writes in a scalar. It must be the same all through the block. */
const es_nest *es_promoted(es_schedule *s, const es_path *at, const es_nest *block,
                           const es_calc *element);
/* Zeros in the first rows of a temporary. Nothing reads them: they spare the checker the proof that
 * many tiles together have written it all. */
const es_nest *es_cleared(es_schedule *s, const es_array *array, es_expr rows);
/* The body of the two loops at `outer` has the loop `sum` at that position. This runs `width` of
 * its iterations for all of theirs, and then the next. Sums keep their order. */
const es_nest *es_blocked_sum(es_schedule *s, const es_path *at, const es_nest *outer,
                              size_t position, int64_t width);

/* peel.c */
typedef struct {
  const es_nest *before, *inside, *after; /* `inside` is NULL if it is refused. */
} es_peeled;
es_peeled es_peeled_borders(es_schedule *s, const es_path *at, const es_nest *loop);

/* pack.c */
typedef struct {
  const es_array *array;
  const es_nest *fill, *use; /* `use` is NULL if it is refused. */
  const es_calc *element;    /* What `use` reads in the place of the operand. */
} es_packed;
/* `operand` is a part of the value of `statement`, in `scope`. The temporary has a dimension for
 * each loop of `scope` that it varies with; if `is_turned`, the last two change places. */
es_packed es_packed_operand(es_schedule *s, const es_path *at, const es_nest *scope,
                            const es_nest *statement, const es_calc *operand, bool is_turned);

/* stores.c */
/* The counters of `store` below `base` at which it writes what `touch` touches, as a rewriter.
 * False unless it is proved that there are such, whenever `touch` is made. */
bool es_find_writer(es_schedule *s, const es_path *at, const es_touch *store, const es_touch *touch,
                    const es_trail *base, es_rewriter *counters);
/* Whether an earlier store among the touches has written what that one reads. */
bool es_is_written_first(es_schedule *s, const es_path *at, es_touches touches, size_t read);
/* These take the whole body. */
const es_nest *es_without_dead_stores(es_schedule *s, const es_nest *root);
/* Makes an array that is dead after the kernel a local of each iteration of the loop. */
const es_nest *es_localised(es_schedule *s, const es_nest *root, const es_array *array,
                            const es_nest *loop);

/* producers.c. These take the whole body too. */
const es_nest *es_inlined(es_schedule *s, const es_nest *root, const es_array *array);
const es_nest *es_computed_at(es_schedule *s, const es_nest *root, const es_array *array,
                              const es_nest *loop);

/* places.c */
/* The facts where `n` stands, given those where `root` does. */
const es_path *es_facts_at(es_schedule *s, const es_path *at, const es_nest *root,
                           const es_nest *n);
/* NULL for the root. */
const es_nest *es_parent_of(const es_nest *root, const es_nest *n);
bool es_encloses(const es_nest *outer, const es_nest *n);
/* Of the child of `outer` that encloses `n`; the count of children if there is none. */
size_t es_position_of(const es_nest *outer, const es_nest *n);
/* `root` without its declaration of `array`. */
const es_nest *es_undeclared(es_schedule *s, const es_nest *root, const es_array *array);

/* vectorise.c */
int32_t es_vector_bytes(const es_schedule *s);
/* As many as fit a vector of the widest type in the nest. */
int32_t es_lanes_for(const es_schedule *s, const es_nest *n);
/* What is left over after whole vectors is masked. */
const es_nest *es_vectorised(es_schedule *s, const es_path *at, const es_nest *loop, int32_t lanes);
/* `when` may be NULL. */
const es_nest *es_threaded(es_schedule *s, const es_path *at, const es_nest *loop,
                           const es_calc *when);
/* `n`, if its threads and lanes are still proved after other steps. */
const es_nest *es_with_modes_proved(es_schedule *s, const es_path *at, const es_nest *n);

/* sums.c */
/* Whether all that the loop carries in scalars is sums, products or extremes, and it has one. */
bool es_is_sum(es_schedule *s, const es_nest *loop);
/* Vectorises a loop that adds into scalars, or finds their extremes, in `ways` vectors each. */
const es_nest *es_vectorised_sum(es_schedule *s, const es_path *at, const es_nest *loop,
                                 int32_t lanes, int32_t ways);

#endif
