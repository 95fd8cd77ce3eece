/* One symbolic pass over a program, which stands for its runs at every size. */
#ifndef ES_ANALYSIS_ANALYSIS_H
#define ES_ANALYSIS_ANALYSIS_H

#include "analysis/path.h"
#include "ir/run.h"

/* The locks that are held, from the last one taken. NULL is none. */
typedef struct es_locks {
  const char *name;
  const struct es_locks *outer;
} es_locks;

/* One iteration of a loop, whichever it is. */
typedef struct es_loop {
  const struct es_loop *outer;
  const es_ir_stmt *stmt;
  size_t depth; /* From 1. */
  /* The iteration's number is direction * (symbol - first). */
  es_expr symbol, first;
  int direction;
  uint32_t first_id; /* Symbols from this id on may differ between iterations. */
  bool is_exact;     /* Each iteration that its facts admit is run. */
  const es_ir_var *counter;
  es_expr counter_value; /* NULL if there is no counter, or it is not followed. */

  const es_path *entry, *head; /* Before the loop, and before the test of the iteration. */
  /* Where the iteration starts, given that the loop is run to its end; NULL if that is not known.
   */
  es_expr is_started;
  es_expr is_parallel;
  const es_locks *locks; /* Those around it, which keep none of its iterations apart. */
  es_ir_vars inductions; /* The scalars that have a closed form. */
  size_t first_access, end_access;
} es_loop;

static inline size_t es_loop_depth(const es_loop *loop) { return loop ? loop->depth : 0; }
static inline es_expr es_iteration_number(es_ctx *cx, const es_loop *loop) {
  return es_scale(cx, ES_SMALL(loop->direction), es_sub(cx, loop->symbol, loop->first));
}

/* A read or a write, in any iteration of the loops around it. */
typedef struct {
  const void *site;
  const es_ir_stmt *stmt;
  es_span span;
  const es_path *path;
  const es_loop *loop;
  const es_locks *locks;
  bool is_write;

  const es_ir_var *var;    /* A scalar, or the buffer that owns the memory. */
  const es_loop *home;     /* The innermost loop around the declaration of `var`. */
  const es_region *region; /* That of `var`; NULL for a scalar. */
  es_expr element;         /* A flat offset; NULL if it has indices, or is not known. */
  const es_expr *indices;  /* One for each dimension, or NULL if it has only a flat offset. */
  bool is_partial;         /* It may cover only a part of the element. */
  bool is_claim;           /* It only needs the element to be there. */
  es_exprs lanes;          /* Symbols of its own: it touches the element at each of their values. */
  es_expr lane_range;      /* Which those are. */
} es_access;

/* A place at which the function returns. */
typedef struct {
  const es_path *path;
  const es_loop *loop;
  size_t access_count; /* Of those that stand before it. */
} es_exit;

/* A claim that must hold wherever the path does. */
typedef struct {
  const es_path *path;
  es_expr claim;
  const es_loop *loop;
  es_fault fault;       /* What happens where it does not. */
  es_expr value, limit; /* Those of the fault, or NULL. */
  const char *doubt; /* Unless NULL, no fault is known: this is why the path cannot be followed. */
} es_obligation;

typedef struct {
  const es_prepared *prepared;
  es_symbols symbols;
  const es_path *admitted; /* The contract, with the preconditions. */
  ES_VECTOR(es_obligation) obligations;
  ES_VECTOR(es_access) accesses; /* In the order of the program. */
  ES_VECTOR(const es_loop *) loops;
  ES_VECTOR(es_exit) exits;
  bool lists_only;           /* No fault is looked for, so little but the accesses is needed. */
  const es_region **regions; /* By variable id: those of the parameters. */
} es_analysis;

/* Only overflow and the faults of `kinds` become obligations. Accesses to scalars are listed inside
 * parallel loops, or `with_scalars` everywhere. The result lives in `arena`. */
es_analysis es_analyse(const es_prepared *prepared, es_kinds kinds, bool with_scalars,
                       es_arena *arena);

#endif
