/* Counted loops whose bounds, tests and indices are terms: the form in which loops are transformed.
 *
 * Nests are immutable, so a step that gives up has changed nothing. Every counter and every local
 * is bound in one place. No constructor returns NULL, even once memory has run out. */
#ifndef ES_NEST_NEST_H
#define ES_NEST_NEST_H

#include "analysis/path.h"
#include "base/limits.h"
#include "base/text.h"
#include "everyshape/schedule.h"
#include "ir/contract.h"
#include "sym/logic.h"

/* A scalar is an array of rank 0. */
typedef struct {
  const char *name;
  const es_ir_var *parameter; /* NULL for a local. */
  size_t rank;
  es_expr extents[ES_MAX_NEST_RANK];
  es_scalar type;
  bool is_dead_after;   /* Nothing reads it after the kernel. */
  bool is_all_there;    /* Its extents were declared, so any element within them may be read. */
  bool is_always_whole; /* A local that is set in whole vectors, so it needs no mask. */
} es_array;

typedef enum { ES_CALC_LITERAL, ES_CALC_TERM, ES_CALC_ELEMENT, ES_CALC_OPERATION } es_calc_kind;

/* An expression on data. */
typedef struct es_calc {
  es_calc_kind kind;
  es_scalar type;
  es_span span;
  es_wide integer;
  double real;
  es_expr term; /* An integer, or a condition that stands for 1 or 0. */
  const es_array *array;
  es_expr indices[ES_MAX_NEST_RANK];
  es_ir_expr_kind operation; /* With the three fields after it, as in the IR. */
  es_op op;
  es_relation relation;
  const char *name;
  const struct es_calc *operands[4];
  size_t count;
} es_calc;

typedef enum {
  ES_NEST_BLOCK,
  ES_NEST_LOOP,
  ES_NEST_IF,
  ES_NEST_BIND, /* Gives `symbol` an integer `value` from the data, for use in terms. */
  ES_NEST_STORE,
} es_nest_kind;

typedef enum { ES_IN_TURN, ES_ON_THREADS, ES_UNROLLED, ES_IN_LANES } es_nest_mode;

typedef struct es_nest es_nest;
typedef ES_VECTOR(const es_nest *) es_nests;
typedef ES_VECTOR(const es_array *) es_arrays;
typedef ES_VECTOR(const es_calc *) es_calcs;

struct es_nest {
  es_nest_kind kind;
  es_nest_mode mode;
  es_span span;
  es_nests parts; /* Of a block. None of them is a block. */
  es_arrays locals;
  const es_nest *body, *otherwise; /* Blocks. */
  const char *name, *stem;         /* Of a symbol. The first is unique. */
  es_expr symbol, start, stop;
  /* A store's value; the test of an `if`; where a loop uses its threads, unless NULL. */
  const es_calc *target, *value;
  es_calcs prefetches; /* Elements that each iteration asks the cache for. They need not exist. */
  bool fetches_far;    /* Those go no nearer than the second cache. */
  bool is_tile;        /* A strip that has been sunk. */
  bool stops_sinking;
  bool is_uneven; /* Its threads take iterations as they become free. */
};

struct es_schedule {
  es_ctx *cx;
  es_arena *arena;
  es_program *program;
  es_schedule_options options;
  es_contract contract;
  es_symbols symbols;
  es_names names;
  es_arrays parameters;
  const es_array *result; /* The value that is returned, or NULL. */
  es_exprs guards;        /* What the nest needs of the sizes, beyond the contract. */
  const es_path *facts;   /* Both. */
  const es_nest *body, *original;
  es_step refusal;
};

/* nest.c */
const es_array *es_new_array(es_schedule *s, es_array shape);
/* A local that a step makes for its own use. */
const es_array *es_new_temporary(es_schedule *s, es_array shape);
bool es_arrays_hold(es_arrays arrays, const es_array *array);
const es_calc *es_new_calc(es_schedule *s, es_calc shape);
const es_calc *es_calc_number(es_schedule *s, es_scalar type, double value);
const es_calc *es_calc_term(es_schedule *s, es_scalar type, es_expr term);
const es_calc *es_calc_element(es_schedule *s, const es_array *array, const es_expr *indices);
const es_calc *es_calc_binary(es_schedule *s, es_op op, const es_calc *a, const es_calc *b);
const es_calc *es_calc_cast(es_schedule *s, es_scalar type, const es_calc *value);
const es_calc *es_calc_less(es_schedule *s, const es_calc *a, const es_calc *b);
/* Evaluates only the arm that it takes. */
const es_calc *es_calc_choice(es_schedule *s, const es_calc *test, const es_calc *then,
                              const es_calc *otherwise);
bool es_calcs_are_equal(const es_calc *a, const es_calc *b);
static inline bool es_is_choice(const es_calc *c) {
  return c->kind == ES_CALC_OPERATION && c->operation == ES_IR_IF_THEN_ELSE;
}
static inline bool es_is_operation(const es_calc *c, es_ir_expr_kind operation) {
  return c->kind == ES_CALC_OPERATION && c->operation == operation;
}

extern const es_nest es_empty_nest;
static inline bool es_nest_is_empty(const es_nest *n) {
  return n->kind == ES_NEST_BLOCK && !n->parts.count;
}
/* Makes blocks of its bodies, and folds what is constant or empty. */
const es_nest *es_new_nest(es_schedule *s, es_nest shape);
/* Blocks among the parts are spliced in, with their locals. */
const es_nest *es_nest_block(es_schedule *s, es_arrays locals, const es_nest *const *parts,
                             size_t count);
#define ES_SEQUENCE(s, ...)                                          \
  es_nest_block(s, (es_arrays){0}, (const es_nest *[]){__VA_ARGS__}, \
                sizeof((const es_nest *[]){__VA_ARGS__}) / sizeof(const es_nest *))
/* The parts of a block from `first` up to `end`, without its locals. */
const es_nest *es_nest_slice(es_schedule *s, const es_nest *block, size_t first, size_t end);
const es_nest *es_with_local(es_schedule *s, const es_array *local, const es_nest *body);
const es_nest *es_nest_store(es_schedule *s, const es_calc *target, const es_calc *value);
const es_nest *es_nest_if(es_schedule *s, es_expr condition, const es_nest *then,
                          const es_nest *otherwise);
/* The head of a loop with a new counter, which is named by `stem` and `ending`. */
es_nest es_loop_head(es_schedule *s, const char *stem, const char *ending, es_expr start,
                     es_expr stop);
const es_nest *es_with_body(es_schedule *s, const es_nest *head, const es_nest *body);

/* The one statement of a block without locals, or NULL. Any other nest is its own. */
static inline const es_nest *es_sole_part(const es_nest *n) {
  if (n->kind != ES_NEST_BLOCK) return n;
  return n->parts.count == 1 && !n->locals.count ? n->parts.at[0] : NULL;
}
static inline bool es_is_loop(const es_nest *n) { return n && n->kind == ES_NEST_LOOP; }
/* The loop that is all of the body of `n`; NULL if there is none, or if `n` is no loop. */
static inline const es_nest *es_loop_inside(const es_nest *n) {
  const es_nest *inner = es_is_loop(n) ? es_sole_part(n->body) : NULL;
  return es_is_loop(inner) ? inner : NULL;
}
/* The condition of an `if`; NULL if it looks at data. */
static inline es_expr es_test_of(const es_nest *n) {
  return n->value->kind == ES_CALC_TERM ? n->value->term : NULL;
}
static inline size_t es_nest_child_count(const es_nest *n) {
  if (n->kind == ES_NEST_BLOCK) return n->parts.count;
  return n->kind == ES_NEST_STORE ? 0 : 1 + (n->kind == ES_NEST_IF);
}
static inline const es_nest *es_nest_child(const es_nest *n, size_t i) {
  return n->kind == ES_NEST_BLOCK ? n->parts.at[i] : i ? n->otherwise : n->body;
}
/* Gives a shape its children, in their order. A block must start with no parts. */
void es_put_child(es_schedule *s, es_nest *shape, size_t position, const es_nest *child);
/* How deep its loops nest. */
size_t es_nest_depth(const es_nest *n);
static inline es_expr es_length_of(es_schedule *s, const es_nest *loop) {
  return es_sub(s->cx, loop->stop, loop->start);
}
/* -1 unless it is constant. */
int64_t es_constant_length(es_schedule *s, const es_nest *loop);

/* facts.c */
/* What holds in a child of `n` and not outside; NULL where data decides. */
es_expr es_fact_of_child(es_schedule *s, const es_nest *n, size_t child);
const es_path *es_knowing(es_schedule *s, const es_path *at, es_expr fact);
static inline const es_path *es_in_child(es_schedule *s, const es_path *at, const es_nest *n,
                                         size_t child) {
  return es_knowing(s, at, es_fact_of_child(s, n, child));
}
static inline const es_path *es_inside(es_schedule *s, const es_path *at, const es_nest *n) {
  return es_in_child(s, at, n, 0);
}
bool es_is_proved(es_schedule *s, const es_path *at, es_expr claim);
/* Without the tests, minima and maxima that the facts decide. */
es_expr es_decided(es_schedule *s, const es_path *at, es_expr term);
/* The length of a loop, held to 0 or more. */
es_expr es_trips_of(es_schedule *s, const es_path *at, const es_nest *loop);
/* What `term` gains with each step of `symbol`; NULL if that is not the same for all. */
es_expr es_gain_of(es_schedule *s, es_expr term, es_expr symbol);
typedef struct {
  es_expr at; /* NULL unless the margin gains a constant other than 0 with each step. */
  bool rises;
} es_crossing;
/* The first value of `symbol` at which `margin >= 0` holds if it rises, and fails if it falls. */
es_crossing es_crossing_of(es_schedule *s, es_expr margin, es_expr symbol);
/* The highest or lowest value of `term` as the loop runs; NULL unless it is proved monotone. */
es_expr es_swept(es_schedule *s, const es_path *at, es_expr term, const es_nest *loop,
                 bool wants_highest);
/* An extent that holds the iterations of the loop: a constant, if one bounds their number. */
es_expr es_room_for(es_schedule *s, const es_path *at, const es_nest *loop);
es_expr es_offset_of(es_schedule *s, const es_calc *element);
/* The gain of the offset. */
es_expr es_stride_of(es_schedule *s, const es_calc *element, es_expr symbol);
/* Whether the element may be read there, though the kernel might not have. */
bool es_is_safe_to_read(es_schedule *s, const es_path *at, const es_calc *element);

#endif
