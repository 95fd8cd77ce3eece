/* OpenMP directives.
 *
 * With OpenMP on, libclang hides the statements under a directive; with it off, the directives. So
 * the tree comes from a parse in which they are misspelt, and so draw a warning at each place; and
 * their text from clang's own print of a parse with OpenMP on. */
#ifndef ES_CFRONT_OPENMP_H
#define ES_CFRONT_OPENMP_H

#include "cfront/lower.h"

typedef enum {
  ES_OMP_UNREAD,
  ES_OMP_PARALLEL,
  ES_OMP_FOR,
  ES_OMP_THREADED_LOOP, /* `parallel for` or `simd`: it needs no region around it. */
  ES_OMP_CRITICAL,
  ES_OMP_ATOMIC,
  ES_OMP_BARRIER,
} es_omp_construct;

typedef enum {
  ES_OMP_FRESH,  /* private */
  ES_OMP_COPIED, /* firstprivate */
  ES_OMP_LAST,   /* lastprivate */
  ES_OMP_MERGED, /* reduction */
} es_omp_sharing;

typedef struct {
  es_c_variable *variable;
  es_omp_sharing sharing;
} es_omp_private;

typedef struct {
  es_omp_construct construct;
  const char *objection; /* Why it is ES_OMP_UNREAD. */
  const char *lock;
  ES_VECTOR(es_omp_private) privates;
  es_ir_expr *when;
  int collapse;
  bool nowait, is_simd;
} es_omp_directive;

/* What the loops under a directive get. */
typedef struct es_omp_threads {
  es_ir_vars privates;
  es_ir_expr *when;
  ES_VECTOR(es_c_variable *)
  fresh;           /* Those that no iteration may count on an earlier one to set. */
  es_ir_vars last; /* Those of `lastprivate`. */
  es_ir_vars reduced;
  es_ir_vars varying;     /* Those whose values may differ between threads. */
  const es_ir_stmt *head; /* The first part of the loop, which each thread runs. */
  int loops_left;
  bool keeps_counter; /* The value of the counter after the loop is the one that it has in order. */
} es_omp_threads;

/* openmp_source.c */
/* The text with each directive misspelt; NULL if it has none. */
const char *es_omp_misspell(es_arena *arena, const char *text);
bool es_omp_is_in(const char *text);
bool es_omp_is_misspelt(es_unit *unit, CXSourceLocation pragma_name);
/* Finds the directives in the body of the function that is being lowered. */
void es_omp_find(es_lowering *l, CXCursor definition);

/* openmp_clauses.c */
es_omp_directive es_omp_parse(es_lowering *l, const char *text, es_span span);

/* openmp_lower.c */
void es_omp_doubt(es_lowering *l, es_span span, const char *objection);
bool es_omp_stands_before(es_lowering *l, CXCursor statement);
/* Lowers the statement, if a directive stands before it. */
bool es_omp_lower(es_lowering *l, CXCursor statement);

/* openmp_privates.c */
/* Gives the variable its own copy, for as long as the directive lasts. Returns why not, or NULL. */
const char *es_omp_make_private(es_lowering *l, es_omp_threads *threads, es_omp_private private);
/* Takes in what a region declares: a variable without an initialiser, and any statement. */
void es_omp_note_unset(es_lowering *l, es_omp_threads *threads, es_c_variable *v);
void es_omp_note_declaration(es_lowering *l, es_omp_threads *threads, const es_ir_stmt *s);
/* A loop that is shared out has the copies of its region. */
void es_omp_inherit(es_lowering *l, es_omp_threads *threads, const es_omp_threads *region);
/* The copies are merged with the original, which `block` may seem to set without a read. */
void es_omp_read_reduced(es_lowering *l, es_ir_vars reduced, CXCursor statement,
                         const es_ir_stmt *block);
/* Lowers the body of the innermost threaded loop, in a block of its own. */
es_ir_stmt *es_omp_lower_body(es_lowering *l, es_omp_threads *threads, CXCursor body);
/* Takes the variables that `head`, the first part of a threaded loop, assigns as its counters. */
void es_omp_note_counters(es_omp_threads *threads, const es_ir_stmt *head);
/* Once the whole function is lowered: refuses what would mean something else with threads. */
void es_omp_finish(es_lowering *l);
/* Gives threads to a loop that has been lowered. */
void es_omp_thread(es_lowering *l, es_omp_threads *threads, es_ir_stmt *loop);

#endif
