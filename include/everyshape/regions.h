/* What a program touches, and which of its statements depend on each other. */
#ifndef EVERYSHAPE_REGIONS_H
#define EVERYSHAPE_REGIONS_H

#include "everyshape/boxes.h"
#include "everyshape/findings.h"

ES_BEGIN_API

/* Every access of a program, for all sizes. Runs that overflow are left out. Formulas name the
 * program's integer parameters, as es_var does. Statements that are asked about must be that
 * program's. On failure, and for NULL, lists are empty: that is no proof of anything. */
typedef struct es_accesses es_accesses;

/* Walks the program once. One that es_ir_verify rejects is ES_BAD_INPUT. NULL on failure. */
es_accesses *es_accesses_of(es_program *program);

/* A list of doubts. */
typedef struct {
  const es_doubt *at;
  size_t count;
} es_doubts;

/* The code that could not be followed. If there is any, no box has ends and no loop is parallel. */
es_doubts es_accesses_doubts(const es_accesses *accesses);

/* Bounds */

/* The part of a buffer that some accesses touch. */
typedef struct {
  bool is_touched; /* If not, there is no box. */
  es_box box;      /* It holds every element that is touched. An end that is not known is NULL. */
  bool is_exact;   /* Every end is reached, at each size at which anything is touched. */
} es_footprint;

/* Whether a buffer is read, written, or both. */
typedef enum { ES_NO_ACCESS, ES_LOAD, ES_STORE, ES_MUTATE } es_access_kind;

/* What is touched of one buffer. An alias counts as the buffer that it is made of. */
typedef struct {
  const es_ir_var *buffer;
  const char *name;
  es_access_kind kind;
  es_footprint read, written, merged;
  /* Those that a temporary for `merged` needs; NULL if an end is not known. */
  const es_expr *extents;
} es_buffer_bounds;

/* An entry for each buffer that is touched. */
typedef struct {
  const es_buffer_bounds *at; /* In order of first access. */
  size_t count;
} es_bounds_list;

/* For one execution of a statement; NULL is the whole program. Formulas also name the counters of
 * the loops around it. */
es_bounds_list es_bounds_of(es_accesses *accesses, const es_ir_stmt *statement);
/* The same for one iteration of a loop, whose own counter is named too. Any other statement is
 * ES_BAD_INPUT. */
es_bounds_list es_bounds_of_iteration(es_accesses *accesses, const es_ir_stmt *loop);

/* Hazards */

/* What the second access does, after what the first has done. */
typedef enum { ES_READ_AFTER_WRITE, ES_WRITE_AFTER_READ, ES_WRITE_AFTER_WRITE } es_hazard_kind;

/* How many iterations of one loop later the second access is. */
typedef struct {
  bool may_be_earlier, may_be_same, may_be_later;
  bool is_constant;
  int64_t iterations;
} es_distance;

/* Two accesses, at least one of them a store, that may touch one element. */
typedef struct {
  es_hazard_kind kind;
  const char *name; /* Of the buffer or scalar. */
  es_span from, to;
  const es_ir_stmt *carrier; /* The outermost loop in whose iterations they differ, or NULL. */
  uint32_t carrier_line;
  const es_distance *distances; /* For each loop around both, from the outermost. */
  size_t distance_count;
  bool is_reduction; /* Both belong to updates of one element by one associative operator. */

  bool has_witness; /* If not, it is only not ruled out. */
  es_named_values witness, from_counters, to_counters;
  const char *element; /* The one that they meet on there, or NULL. */
} es_hazard;

/* A list of hazards. */
typedef struct {
  const es_hazard *at;
  size_t count;
} es_hazards;

/* Every hazard, on buffers and scalars, from an access of `a` to one of `b`, were `a` to run first
 * in the same iteration of the loops around both. If there are doubts, there is also one of each
 * kind, named "". */
es_hazards es_hazards_between(es_accesses *accesses, const es_ir_stmt *a, const es_ir_stmt *b);
/* Whether, in some buffer, the box of `a` may meet that of `b` without lying inside it. True on
 * failure. */
bool es_may_overlap_partly(es_accesses *accesses, const es_ir_stmt *a, const es_ir_stmt *b);

/* A list of the names of variables. */
typedef struct {
  const char *const *at;
  size_t count;
} es_name_list;

/* Whether one loop is parallel. */
typedef struct {
  const es_ir_stmt *loop;
  es_span span;
  const char *counter; /* NULL if it has none. */
  /* ES_PROVED if its iterations may run at once, each with its own `privates`. */
  es_verdict is_parallel;
  const char *reason; /* Why not, or why that is not known; else NULL. */
  es_name_list privates, reductions;
  bool only_reduces; /* Nothing but the reductions keeps it from being parallel. */
} es_loop_report;

/* The hazards of a program, and a report for each of its loops. */
typedef struct {
  es_hazards hazards; /* On buffers, within an iteration and across iterations. */
  const es_loop_report *loops;
  size_t loop_count;
} es_dependences;

/* For the whole program. */
es_dependences es_dependences_of(es_accesses *accesses);

/* Reports */

/* What `bounds` or `deps` has found in one program. */
typedef struct {
  const char *file, *name;
  es_doubts doubts;
  const es_bounds_list *bounds; /* One of these two is NULL. */
  const es_dependences *dependences;
} es_region_report;

/* As text, JSON or, for dependences only, a graph for Graphviz. */
const char *es_report_regions(es_ctx *cx, const es_region_report *reports, size_t count,
                              es_format_kind format);

ES_END_API
#endif
