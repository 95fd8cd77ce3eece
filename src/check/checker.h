/* The state of one check, and what its parts share. */
#ifndef ES_CHECK_CHECKER_H
#define ES_CHECK_CHECKER_H

#include "analysis/analysis.h"
#include "check/inference.h"
#include "everyshape/check.h"

/* A run, and the fault that it meets. */
typedef struct {
  es_fault fault;
  es_counter_values counters;
  int64_t *arguments;
  ES_VECTOR(es_cell) cells;
  es_fill fill;
  es_wide size; /* The sum of the absolute values of the arguments. */
  bool smallest, replayed;
  bool is_searched;            /* It was found by running small sizes, not from a claim. */
  uint64_t failing_allocation; /* As in es_run_options. */
} es_witness;

typedef struct {
  const void *site; /* NULL unless a fault there would settle it. */
  es_doubt doubt;
  const es_ir_var *lacks_extent; /* Unless NULL, an extent for this buffer would settle it. */
} es_open_question;

typedef struct {
  es_ctx *cx;
  es_arena arena;
  es_check_options options;
  es_prepared prepared;
  es_analysis analysis;
  es_map proved_on;    /* From a claim's id to a path on which it was proved. */
  es_map tried_bounds; /* By all but the constant of a bound: the last such that was tried. */

  ES_VECTOR(es_witness) errors, warnings;
  ES_VECTOR(es_open_question) doubts;
  size_t proved_count;
  es_inference *inference;
  bool is_first_look; /* Without the extents that can be inferred. Only errors count. */
  bool guesses_again; /* The check was broken off, for better extents. */
  bool may_overflow;  /* Overflow that is looked for was neither ruled out nor shown. */

  ES_VECTOR(const es_obligation *) unproved; /* Without those that are silenced. */
  ES_VECTOR(es_finding) silenced;            /* It grows in the arena that the context keeps. */
  ES_VECTOR(const char *) scripts;           /* So does this. */
} es_checker;

static inline bool es_checker_wants(const es_checker *c, es_kind kind) {
  return c->options.kinds & ES_KIND_BIT(kind);
}

/* settle.c */
/* Looks for a point that breaks the claim. For ES_POSSIBLE, the query and the model hold one. */
es_satisfiable es_refute(es_checker *c, const es_obligation *o, es_effort effort, es_query *query,
                         es_model *model);
/* Makes the model's parameters as small as they can be; true if that is proved. */
bool es_minimise(es_checker *c, es_query *query, es_effort effort, es_model *model);
/* Proves the obligation, or adds an error or a doubt. */
void es_settle(es_checker *c, const es_obligation *o);
void es_add_error(es_checker *c, es_witness witness);
void es_add_doubt(es_checker *c, const void *site, es_span span, const char *reason);

/* replay.c */
/* Whether a run bears the model out; then `*witness` is filled in. Else `*why_not` says why. */
bool es_confirm(es_checker *c, const es_obligation *o, es_query *query, es_model *model,
                es_witness *witness, const char **why_not);
es_wide es_size_of_arguments(const es_checker *c, const int64_t *arguments);
/* The data that runs are tried with. The first is zeros. */
extern const es_fill es_fills[];
extern const size_t es_fill_count;

/* overflow.c */
/* Warns of the overflow that begins at the smallest sizes. */
void es_look_for_overflow(es_checker *c);

/* scripts.c */
/* Adds its script, if the options ask for those. `answer` is that of es_refute. */
void es_record_obligation(es_checker *c, const es_obligation *o, es_satisfiable answer);

/* search.c */
/* Runs the program at small sizes, in case a fault settles what is in doubt. */
void es_search_small_runs(es_checker *c);

/* silence.c */
/* es_settle, but what an `ignore` comment names becomes neither an error nor a doubt. */
void es_settle_unless_silenced(es_checker *c, const es_obligation *o);
/* Moves the errors and warnings that a comment names to the silenced findings. */
void es_silence_witnesses(es_checker *c);
/* Whether a comment names a place that may overflow, so that a warning can change the verdict. */
bool es_may_silence_overflow(es_checker *c);
/* What a verdict takes for granted by leaving the finding out. */
const char *es_silenced_assumption(es_ctx *cx, const es_finding *f);

/* findings.c */
es_finding es_finding_of(const es_checker *c, const es_witness *witness, bool is_warning);
/* The value of each integer parameter. */
es_named_values es_named_arguments(const es_checker *c, const int64_t *arguments);
/* The same, for its symbol, in the scratch arena. */
es_model es_model_of_arguments(const es_checker *c, const int64_t *arguments);

es_wide es_contract_value_at(const es_checker *c, const es_ir_expr *e, const int64_t *arguments);

/* reproducer.c */
const char *es_reproducer(const es_checker *c, const es_witness *witness);

#endif
