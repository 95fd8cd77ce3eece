/* Transforming loops, one proved step at a time. docs/schedules.md shows each step.
 *
 * A loop is named by its counter. Where several have one counter, the later ones are `i_1`, `i_2`
 * and so on. A step that is refused leaves the schedule as it was, and is no failure. A name that
 * is not there is ES_BAD_INPUT, and so is a number out of range: a factor is from 1 to 2^20 unless
 * the step says otherwise. */
#ifndef EVERYSHAPE_SCHEDULE_H
#define EVERYSHAPE_SCHEDULE_H

#include "everyshape/check.h"
#include "everyshape/regions.h"

ES_BEGIN_API

/* The vectors that code is written for. */
typedef enum {
  ES_TARGET_NATIVE, /* The widest that this machine has. */
  ES_TARGET_SSE2,
  ES_TARGET_AVX2,
  ES_TARGET_AVX512,
  ES_TARGET_NEON,
  ES_TARGET_COUNT
} es_target;

/* The static name that --target uses, such as "avx2"; "" outside the enum. */
const char *es_target_name(es_target target);
/* The one that ES_TARGET_NATIVE stands for on this machine. */
es_target es_native_target(void);

/* What the new loops may use. Zeroed memory gives the defaults. */
typedef struct {
  es_target target;
  bool fast_math; /* Sums may be reordered, and exp, log, tanh and erf approximated. */
} es_schedule_options;

/* The loops of one program, as the steps so far have left them. Every function accepts NULL. */
typedef struct es_schedule es_schedule;

/* NULL, with ES_BAD_INPUT, unless es_check proves the program and it is made of counted loops. The
 * program keeps the extents that were inferred for it, and is otherwise never changed. `options`
 * may be NULL. */
es_schedule *es_schedule_new(es_program *program, const es_schedule_options *options);
/* The loops as they are now, as a new program with the same parameters. NULL on failure. */
es_program *es_schedule_program(es_schedule *s);
/* The names of the loops, in the order of the text. */
es_strings es_schedule_loops(es_schedule *s);
/* The source with those loops in front of the original ones, as es_optimise writes it. NULL, with
 * ES_BAD_INPUT, if es_check does not prove them. */
const char *es_schedule_as_c(es_schedule *s);

/* Whether a step was taken. On failure it was not, and the reason is es_ctx_message. */
typedef struct {
  bool is_done;
  const char *reason;          /* Why not, in words that include the dependence and the size. */
  const es_hazard *dependence; /* The one that the step would break, or NULL. It has no carrier. */
} es_step;

/* What a split does where the factor does not divide the length. */
typedef enum {
  ES_TAIL_LOOP, /* The iterations that are left over run in a loop `i_tail`. */
  ES_TAIL_MASK, /* The last round is whole, and its body is guarded. */
} es_tail;

/* Makes `i_outer` and `i_inner` of `i`. The inner one has `factor` iterations. */
es_step es_split(es_schedule *s, const char *loop, int32_t factor, es_tail tail);
/* Makes `i_outer`, `j_outer`, `i_inner`, `j_inner` of `i` and the `j` directly inside it. */
es_step es_tile(es_schedule *s, const char *outer, const char *inner, int32_t outer_factor,
                int32_t inner_factor);
/* Puts 2 to 12 loops that lie directly inside each other in that order, from the outermost. */
es_step es_reorder(es_schedule *s, es_strings loops);
/* Joins neighbours, under the name of the first. The second runs `delay` iterations behind, which
 * may be 0 or negative. */
es_step es_fuse(es_schedule *s, const char *first, const char *second, int32_t delay);
/* Ends the loop after `count` statements of its body, and puts the rest in a second one. Each needs
 * at least one. */
es_step es_distribute(es_schedule *s, const char *loop, int32_t count);
/* Makes one loop, `i_flat`, of `i` and the loop directly inside it. */
es_step es_flatten(es_schedule *s, const char *outer, const char *inner);
/* Adds factor * `outer` to the counter of `inner`. The factor may be 0 or negative. */
es_step es_skew(es_schedule *s, const char *outer, const char *inner, int32_t factor);
/* Writes the body out `factor` times; with 0, as often as a loop of constant length runs. */
es_step es_unroll_loop(es_schedule *s, const char *loop, int32_t factor);
/* Runs `factor` iterations, at most 64, side by side through the loops inside. Each gets its own
 * locals, which makes a register tile of an accumulator. */
es_step es_unroll_and_jam(es_schedule *s, const char *loop, int32_t factor);
/* Gives a local of the loop's body one element for each iteration, and declares it outside. */
es_step es_expand_scalar(es_schedule *s, const char *local, const char *loop);
/* Holds the one element of the buffer that an iteration writes in a scalar. */
es_step es_keep_in_register(es_schedule *s, const char *buffer, const char *loop);
/* Moves the iterations at which a test of the counter fails into loops before and after. */
es_step es_peel_borders(es_schedule *s, const char *loop);
/* Replaces each read of a buffer by the expression that was stored there. */
es_step es_inline(es_schedule *s, const char *buffer);
/* Computes, in each iteration, the part of the buffer that it reads, into a temporary. */
es_step es_compute_at(es_schedule *s, const char *buffer, const char *loop);
/* Copies what an iteration reads of the buffer into a temporary, in the order of its reads. */
es_step es_pack(es_schedule *s, const char *buffer, const char *loop);
/* Removes the stores that are proved to be overwritten unread, or that nothing reads. */
es_step es_remove_dead_stores(es_schedule *s);
/* Runs iterations in `lanes` lanes: a power of two from 2 to 64, or 0 for as many as the target
 * has. Sums of floats need `fast_math`. */
es_step es_vectorise(es_schedule *s, const char *loop, int32_t lanes);
/* Shares the iterations among threads. */
es_step es_parallelise(es_schedule *s, const char *loop);

/* Takes the steps that es_optimise would. Returns a line for each, and for each that it refused.
 * From then on, the schedule assumes that none of its deepest loops is empty. */
es_strings es_schedule_automatically(es_schedule *s);

ES_END_API
#endif
