/* The state of the symbolic pass, and what its parts share. */
#ifndef ES_ANALYSIS_WALKER_H
#define ES_ANALYSIS_WALKER_H

#include "analysis/analysis.h"

/* An integer or a pointer; of a vector, the lane that the lane symbol picks.
 *
 * Wrapping around is put off for as long as it can be. While `range` reaches outside the type, the
 * term is only congruent to the value; es_resolve makes it equal. */
typedef struct {
  es_expr term; /* An integer, or a condition for 1 and 0; NULL if it is not followed. */
  es_range range;
  es_expr
      has_wrapped; /* Where unbounded integers might have given another value; NULL is nowhere. */
  const es_region
      *region; /* Of a pointer, whose term is a byte offset. NULL is the null pointer. */
} es_value;

typedef struct {
  es_value value; /* Of a buffer, only the region, which is NULL once it is dead. */
  es_expr is_set; /* NULL while a scalar is out of scope. Of heap memory: that it is alive. */
} es_slot;

typedef struct es_change {
  const struct es_change *earlier;
  uint32_t length;
  const es_ir_var *var;
  es_slot before, after;
} es_change;

/* Cheap to copy: both lists are shared. */
typedef struct {
  bool is_reached;
  const es_path *path;
  const es_change *changes;
  uint32_t epoch; /* Changes whenever memory may have. */
} es_state;

/* The states that have jumped out of the body of a loop, joined. */
typedef struct {
  es_state breaks, continues;
} es_jumps;

typedef struct {
  es_ctx *cx;
  es_arena *arena;   /* For what the analysis keeps. */
  es_arena *working; /* For what only the pass needs. */
  es_analysis *analysis;
  const es_relevance *relevance;
  es_kinds kinds;

  es_state state;
  es_slot *slots; /* By variable id, as of `state`. */
  const es_loop *loop;
  es_jumps *jumps;
  const es_ir_stmt *stmt;
  const es_locks *locks;
  bool in_precondition, lists_scalars;
  const es_loop **homes;     /* By variable id: the innermost loop around its declaration. */
  bool has_wrapping_counter; /* Of 64 bits. */
  uint32_t epochs;
  es_map resolved; /* By term and type: what es_resolve last made of a value, and on which path. */
  es_map decided;  /* By condition: a path on which it was last asked about, and the answer. */
  es_map power_counts;   /* From the symbol for a power of two to its exponent. */
  size_t unrolled;       /* The product of the trip counts of the loops that are being unrolled. */
  es_map shared_symbols; /* Those that stand for one value wherever they are met. */

  /* A probe is a pass over a loop's body that only learns how its scalars change. */
  int probe_depth;
  uint32_t *probed; /* By variable id: how many probes ask about it. */
} es_walker;

/* A probe records no obligation, so it may not count on faults of memory being reported. */
static inline bool es_walker_checks(const es_walker *w, es_kind kind) {
  return (w->kinds & ES_KIND_BIT(kind)) && !w->probe_depth;
}

/* For a list of accesses alone, 64 bits are as good as no bound, unless something wraps around. */
static inline bool es_walker_minds_overflow(const es_walker *w, es_scalar type) {
  return !w->analysis->lists_only || type != ES_INT64 || w->relevance->has_wide_wrapping;
}

/* state.c */
void es_walker_set(es_walker *w, const es_ir_var *var, es_slot slot);
void es_walker_enter(es_walker *w, es_state state);
/* Goes on from either the current state or `other`. */
void es_walker_join(es_walker *w, es_state other);
/* Ends the scope of the variables that have been declared since `base`. */
void es_walker_drop_locals(es_walker *w, const es_change *base);
void es_walker_learn(es_walker *w, es_fact_role role, es_expr fact);
bool es_walker_proves(const es_walker *w, es_expr claim);
/* Records the obligation if its kind is wanted, and goes on with the runs that meet it. */
void es_walker_demand(es_walker *w, es_obligation obligation);
/* `buffer` is NULL, unless all that is lacking is its extent. */
void es_walker_doubt(es_walker *w, es_span span, const char *reason, const es_ir_var *buffer);

/* decide.c */
/* True or false if the path is seen to settle the condition; else the condition. */
es_expr es_walker_decide(es_walker *w, es_expr condition);
/* The term without the choices that the path settles. Unless NULL, `used` receives how it does. */
es_expr es_walker_refine(es_walker *w, es_expr term, es_exprs *used);
/* `condition ? a : b`, as a sum if it can be: then what a branch adds to a value stands apart. */
es_expr es_walker_blend(es_walker *w, es_expr condition, es_expr a, es_expr b);

/* With the factor of both arms outside, so that a pointer is seen to be aligned. */
es_expr es_scaled_select(es_ctx *cx, es_expr condition, es_expr a, es_expr b);

/* pointers.c */
typedef ES_VECTOR(const es_region *) es_regions;
bool es_same_region(const es_region *a, const es_region *b);
const es_region *es_region_choose(es_walker *w, es_expr condition, const es_region *a,
                                  const es_region *b);
const es_region *es_region_replace(es_walker *w, const es_region *region, es_expr from, es_expr to);
/* Adds the regions that it may be, and that the list lacks. NULL may be among them. */
void es_region_list(es_arena *arena, es_regions *list, const es_region *region);
/* The size of an element of one of the buffers that it may be. */
int es_region_unit(const es_region *region);
/* A pointer as it is where its choice takes that arm. */
es_value es_pointer_arm(es_walker *w, es_value pointer, size_t arm);
/* Without the choices of its region that the path settles. */
es_value es_narrow_pointer(es_walker *w, es_value pointer);
es_expr es_compare_pointers(es_walker *w, es_relation relation, es_value a, es_value b);
es_value es_pointer_distance(es_walker *w, es_value to, es_value from);

/* What is done through a pointer. */
typedef struct es_reach_for {
  es_fault fault;
  es_expr when; /* Elsewhere nothing is touched. */
  bool may_be_null;
  /* Is called for each region, which is no choice, on the path on which the pointer is in it. */
  es_value (*visit)(es_walker *w, const struct es_reach_for *reach, es_value pointer);
  es_expr bytes;
} es_reach_for;
es_value es_follow_pointer(es_walker *w, const es_reach_for *reach, es_value pointer);

/* masks.c */
/* Where the lane symbol picks a lane of the dereference that is on. */
es_expr es_walk_mask(es_walker *w, const es_ir_expr *deref);

/* contents.c */
/* What a load of an integer gives, at an offset in bytes. */
es_value es_read_integer(es_walker *w, es_scalar type, const es_region *region, es_expr offset);

/* walk_bytes.c */
void es_walk_heap(es_walker *w, const es_ir_stmt *s);
void es_walk_release(es_walker *w, const es_ir_stmt *s);
void es_walk_bytes(es_walker *w, const es_ir_stmt *s);
/* Whether the state has, since `base`, freed memory that was made outside the loop. */
bool es_has_released(es_state state, const es_change *base, const es_loop *loop);

/* value.c */
es_value es_value_of(es_ctx *cx, es_expr term, es_range range);
es_value es_value_guess(es_walker *w, const char *hint, es_range range);
es_expr es_guess_condition(es_walker *w);
/* The symbol that is kept under the key, made with `about` and `range` if there is none yet. */
es_expr es_shared_symbol(es_walker *w, const uint64_t key[3], es_symbol about, es_range range);
es_expr es_either(es_ctx *cx, es_expr a, es_expr b); /* Of conditions, of which NULL is false. */
es_value es_value_choose(es_walker *w, es_expr condition, es_value a, es_value b);
/* The same value, with a term that equals it. */
es_value es_resolve(es_walker *w, es_value value, es_scalar type);
/* The same if the path has resolved it already, so that a test of it speaks of later uses too. */
es_value es_as_resolved_before(const es_walker *w, es_value value, es_scalar type);
/* Pointers wrap around like 64-bit integers. */
static inline es_scalar es_arithmetic_type(es_scalar type) {
  return type == ES_POINTER ? ES_INT64 : type;
}

/* A pointer that is never compared need not wrap around: an access is checked on its offset as it
 * is. */
static inline bool es_is_unbounded(const es_walker *w, const es_ir_var *var) {
  return var->type.scalar == ES_POINTER && !w->relevance->of_var[var->id].is_compared;
}
static inline es_range es_range_of_var(const es_walker *w, const es_ir_var *var) {
  return es_is_unbounded(w, var) ? ES_ANY_VALUE
                                 : es_range_of_type(es_arithmetic_type(var->type.scalar));
}

/* arithmetic.c */
es_value es_value_binary(es_walker *w, const es_ir_expr *e, es_op op, es_value a, es_value b);
es_value es_value_cast(es_walker *w, const es_ir_expr *e, es_value a);
/* The result of `e`, whose value on unbounded integers is `exact`. */
es_value es_value_fit(es_walker *w, const es_ir_expr *e, es_value exact);

/* walk_expr.c. Integers that reach anything come back with a term. */
es_value es_walk_expr(es_walker *w, const es_ir_expr *e);
es_value es_walk_resolved(es_walker *w, const es_ir_expr *e);
es_expr es_walk_condition(es_walker *w, const es_ir_expr *e);
es_expr es_compare_integers(es_walker *w, es_relation relation, es_value a, es_value b,
                            es_scalar type);
es_expr es_lane_symbol(es_walker *w, int32_t lanes);

/* walk_memory.c */
es_value es_walk_access(es_walker *w, const es_ir_expr *e, bool is_write);
/* Demands that `bytes` bytes at the offset lie in the region, which is no choice. */
void es_demand_range(es_walker *w, const es_reach_for *reach, const es_region *region,
                     es_expr offset, es_expr bytes);
/* Brings a buffer into scope. `target` is NULL unless it is an alias. */
void es_walk_allocation(es_walker *w, const es_ir_stmt *s, const es_ir_var *buffer,
                        const es_region *target);

/* accesses.c */
void es_list_scalar(es_walker *w, const es_ir_expr *e, bool is_write);
/* `offset` is in bytes, and NULL if it is not known. `indices` are NULL unless `e` has several. */
void es_list_element(es_walker *w, const es_ir_expr *e, bool is_write, const es_region *region,
                     es_expr offset, const es_expr *indices);
/* For the bytes that are reached through a pointer; `lanes` is 0 unless they are one value's. */
void es_list_range(es_walker *w, const es_reach_for *reach, es_value pointer, int32_t lanes);
void es_list_whole_buffer(es_walker *w, const es_ir_var *buffer, bool is_write);
void es_list_declaration(es_walker *w, const es_ir_stmt *s);
void es_list_exit(es_walker *w);
/* The locks that are held, and that one. */
const es_locks *es_with_lock(es_walker *w, const char *name);

/* walk.c and walk_loop.c */
void es_walk_scope(es_walker *w, const es_ir_stmt *s);
void es_walk_loop(es_walker *w, const es_ir_stmt *s);

#endif
