/* Turning one C function into IR.
 *
 * The IR's expressions have no effects, so those of C become statements, which are emitted before
 * the statement that holds them. What cannot be expressed becomes an `unsupported` statement in the
 * same way, and a placeholder stands for its value. */
#ifndef ES_CFRONT_LOWER_H
#define ES_CFRONT_LOWER_H

#include "base/map.h"
#include "cfront/unit.h"

/* What a declaration stands for, or a part of that, or what a struct parameter points to.
 *
 * The values of scalars are followed and those in memory are not. So a struct is held as a scalar
 * for each field, and a pointer to it is resolved here, for as long as no address is needed. */
typedef struct es_c_variable {
  CXCursor declaration;
  struct es_c_variable *next; /* With the same hash. */
  const char *name;           /* As C would write it: `t->dims[1]`. */
  CXType type;
  bool is_assigned; /* Somewhere in the function; or its address is taken. */
  bool is_input;    /* The caller provides it. Its parts become parameters when they are named. */
  bool is_member;
  bool is_preset;      /* All of it has a value from the start. */
  bool is_jumped_over; /* A jump may have passed the initialiser that it is known by. */
  bool is_tried;       /* Of a static variable: it has been declared, or cannot be. */
  int64_t offset;      /* Of a part: the bytes from the start of the whole. */

  es_ir_var *scalar;
  es_ir_var *buffer; /* That it lies in, if it `is_stored`; else the one that it points to. */
  bool is_stored;
  size_t depth;        /* The subscripts that lead to an element of the buffer; 0 if none do. */
  es_ir_exprs leading; /* Of a pointer to a row: the indices that pick the row. */
  es_ir_exprs rows;    /* Of an array of arrays, or a pointer into one: the inner extents. */
  struct es_c_variable *pointee; /* What it always points to; or the struct that it is a copy of. */
  struct es_c_variable **parts;  /* Its fields or elements, if they are held apart. */
  size_t part_count;
  es_cursors fields;
} es_c_variable;

/* Where an lvalue is. With nothing but its type, it has been refused. */
typedef struct {
  CXType type;
  es_c_variable *variable;
  es_ir_expr *address;
  es_ir_expr *element; /* A load. */
  /* Or it lies at `offset` in the element of `array`, which is held in parts, that `index` picks.
   */
  es_c_variable *array;
  es_ir_expr *index;
  int64_t offset;
} es_c_place;

/* What a jump goes to. In the IR the jump sets a flag, and what lies between is passed over. */
typedef struct es_c_target {
  struct es_c_target *outer;
  enum { ES_TO_LOOP, ES_TO_SWITCH_END, ES_TO_LABEL, ES_TO_CALLER, ES_TO_NOWHERE } kind;
  CXSourceRange label; /* Its name may be that of another, by `__label__`. */
  es_ir_stmt *home;    /* The block that declares the flag. */
  es_ir_var *flag;
  size_t loop_depth;
  size_t last_jump; /* On the count of jumps; 0 if there is none. */
  bool is_passed;
} es_c_target;

typedef struct {
  es_ir_stmt *loop;
  es_ir_vars last; /* As in es_omp_threads. */
  bool keeps_counter;
} es_c_threaded_loop;

/* An OpenMP directive. */
typedef struct {
  es_c_location location;
  const char *text;
} es_c_pragma;

/* What the lowering of a function shares with those of the calls in it. */
typedef struct {
  es_map statics;     /* Variables, by the hash of the declaration. */
  es_names externals; /* Those of them that other files may name. */
  es_map *lessons;    /* What earlier attempts have found cannot be held as it first is. */
  bool must_retry;
  size_t effects; /* Counts those that may write memory in the middle of an expression. */
  ES_VECTOR(es_c_variable *) global_sizes; /* Integers that count as parameters. */
  bool calls_unseen_code;                  /* Which may change those. */
  ES_VECTOR(es_c_threaded_loop) threaded;
  es_c_function *origin;
} es_c_whole;

/* Of the function that is checked, or of one call. */
typedef struct es_lowering {
  es_ctx *cx;
  es_unit *unit;
  const es_clang *clang;
  es_program *program;
  es_c_whole *whole;
  const struct es_lowering *caller;
  CXCursor definition;
  const es_call *call;
  es_source *called_source; /* The copy of a source that places in this call name. */
  es_map variables;         /* By the hash of the declaration. */
  es_ir_stmt *block;        /* Receives what is emitted. */
  es_ir_stmt *around_arms;  /* In an arm of a choice: the block of its statement. */
  es_ir_stmt *prologue;     /* Stands first; holds what the whole body may name. */
  size_t depth;
  bool is_in_signature;
  const char *assigned_name; /* For memory that the expression at hand allocates, */
  CXType wanted_pointee;     /* and what that is to hold. */

  es_c_target *target; /* The innermost. */
  size_t loop_depth, jump_count;
  es_c_variable *result; /* Of a call, unless it has none. */
  bool returns_from_loop;
  es_ir_vars stack_memory;            /* Pointers to what `alloca` has made in a call. */
  es_ir_stmt *frame;                  /* The block that declares those. */
  ES_VECTOR(es_c_variable *) visible; /* In order of declaration. */

  ES_VECTOR(es_c_pragma) pragmas;
  size_t next_pragma;
  struct es_omp_threads *threads; /* For the loop that is lowered next. */
  struct es_omp_threads
      *region;        /* Of the `parallel` region that the next statement is directly in. */
  bool ends_region;   /* That statement is its last. */
  bool is_shared_out; /* It has turned out to be an `omp for`. */
} es_lowering;

/* lower.c */
es_span es_lower_span(es_lowering *l, CXCursor cursor);
void es_lower_at(es_lowering *l, CXCursor cursor);
void es_lower_emit(es_lowering *l, es_ir_stmt *s);
/* Records the function's omission, unless it has one. `format` has one %s. */
void es_lower_omits(es_lowering *l, CXCursor cursor, const char *format, const char *name);
/* Declares a scalar at the start of a block that has been begun. */
es_ir_var *es_lower_declare_first(es_lowering *l, es_ir_stmt *block, es_ir_expr *value);
/* Makes a new block receive what is emitted, and returns the one that did. */
es_ir_stmt *es_lower_open_block(es_lowering *l);
/* Returns the block that was open, and goes back to `outer`. */
es_ir_stmt *es_lower_close_block(es_lowering *l, es_ir_stmt *outer);
/* Emits `unsupported`, and returns a placeholder with the type of `cursor`. */
es_ir_expr *es_lower_refuse(es_lowering *l, CXCursor cursor, const char *format, ...) ES_PRINTF(3);
es_ir_expr *es_lower_refuse_type(es_lowering *l, CXCursor cursor, CXType type);
es_ir_expr *es_lower_zero(es_lowering *l, es_scalar type);
/* A value of the type that is not a literal, as the verifier might object to that. */
es_ir_expr *es_lower_placeholder(es_lowering *l, es_type type);
es_ir_var *es_lower_temporary(es_lowering *l, es_type type, es_ir_expr *value);
/* The value that `e` has now, whatever is emitted later. */
es_ir_expr *es_lower_keep(es_lowering *l, es_ir_expr *e);
/* Between numbers, or from a pointer to `bool`. */
es_ir_expr *es_lower_convert(es_lowering *l, es_ir_expr *e, es_scalar type);
/* The same; but a vector keeps its bits, in lanes of that type. */
es_ir_expr *es_lower_fit(es_lowering *l, es_ir_expr *e, es_type type);
es_ir_expr *es_lower_compare(es_lowering *l, es_relation relation, es_ir_expr *a, es_ir_expr *b);
/* Counts a level of nesting, which the caller takes off `depth`; false if there are too many. */
bool es_lower_descend(es_lowering *l, CXCursor cursor);
static inline CXType es_lower_type(const es_lowering *l, CXCursor cursor) {
  return l->clang->getCanonicalType(l->clang->getCursorType(cursor));
}
static inline es_type es_lower_value_type(const es_lowering *l, CXCursor cursor) {
  return es_c_value_type(l->unit, l->clang->getCursorType(cursor));
}
static inline es_ir_expr *es_lower_size(es_lowering *l, int64_t bytes) {
  return es_ir_int(l->program, ES_UINT64, bytes);
}

/* lower_order.c */
/* Operands whose order C leaves open. Starts with es_lower_operands. */
typedef struct {
  es_ir_exprs values;
  ES_VECTOR(size_t) ends; /* Of the statements of each, and before them the start of the first. */
  size_t effects;
  bool is_first_assigned; /* It is only written, after the others are evaluated. */
} es_c_operands;
es_c_operands es_lower_operands(es_lowering *l);
/* For the operand that has just been lowered. Returns `value`, which may be NULL. */
es_ir_expr *es_lower_add_operand(es_lowering *l, es_c_operands *operands, es_ir_expr *value);
/* Refuses them if one writes what another uses. */
void es_lower_expect_no_order(es_lowering *l, CXCursor cursor, const es_c_operands *operands);

/* variables.c */
/* Never NULL unless the context has failed. */
es_c_variable *es_lower_variable(es_lowering *l, CXCursor declaration);
/* Emits its declaration. A scalar starts with `value`, unless that is NULL. */
void es_lower_declare(es_lowering *l, es_c_variable *v, es_ir_expr *value);
/* A declared variable for a value of `cursor` that has no name. */
es_c_variable *es_lower_unnamed(es_lowering *l, CXCursor cursor, CXType type);
es_c_variable *es_lower_part(es_lowering *l, es_c_variable *whole, size_t index);
/* Readies `v` to be held in parts; false if it cannot be. */
bool es_lower_split(es_lowering *l, es_c_variable *v);
/* Makes the buffer that it lies in, unless it cannot. */
void es_lower_store(es_lowering *l, es_c_variable *v);
/* A lesson says that a variable must lie in memory or, for a struct that is passed, be copied. */
bool es_lower_has_learnt(const es_lowering *l, const es_c_variable *v, bool is_about_copy);
void es_lower_learn(es_lowering *l, const es_c_variable *v, bool is_about_copy);
/* Of an integer, in the whole file. Whatever names it other than to read it counts. */
bool es_lower_is_assigned_anywhere(es_lowering *l, CXCursor declaration);
/* `sizeof` does not count. */
bool es_lower_is_named_in(es_lowering *l, CXCursor declaration, CXCursor braces);
/* Marks the variables that the function assigns. */
void es_lower_find_assignments(es_lowering *l);

/* inputs.c */
/* Makes the parameter that stands for a part of an argument. */
void es_lower_input(es_lowering *l, es_c_variable *v);
/* The buffer that a pointer of `type` points into, with no extents yet; NULL if there can be none.
 */
es_ir_var *es_lower_pointed_buffer(es_lowering *l, const char *name, CXType type);
/* A pointer that is null just if the input `pointee` is missing. */
es_ir_expr *es_lower_presence(es_lowering *l, es_c_variable *pointee);
/* Lists the parameters of the program, in the order of the arguments and of their fields. */
void es_lower_list_inputs(es_lowering *l, es_c_variable *const *arguments, es_ir_var *const *own,
                          size_t count);

/* lower_expr.c and lower_operators.c */
es_ir_expr *es_lower_expr(es_lowering *l, CXCursor cursor);
/* An integer that is 0 where the condition is false. */
es_ir_expr *es_lower_condition(es_lowering *l, CXCursor cursor);
/* A value that is only compared with null. */
es_ir_expr *es_lower_tested(es_lowering *l, CXCursor cursor);
void es_lower_discard(es_lowering *l, CXCursor cursor);
/* Evaluates those of the arrays in the type of a cast or of a compound literal. */
void es_lower_lengths_in_type(es_lowering *l, CXCursor cursor);
/* es_lower_open_block, for an operand that may be skipped. */
es_ir_stmt *es_lower_open_arm(es_lowering *l);
es_ir_stmt *es_lower_close_arm(es_lowering *l, es_ir_stmt *outer);
/* Unless the value `is_used`, these may return NULL. */
es_ir_expr *es_lower_unary(es_lowering *l, CXCursor cursor, CXCursor operand, bool is_used);
es_ir_expr *es_lower_binary(es_lowering *l, CXCursor cursor, const CXCursor *operands,
                            bool is_used);
/* `arms` are the blocks that compute the values, which are NULL if they are not used. */
es_ir_expr *es_lower_choice(es_lowering *l, es_ir_expr *condition, es_ir_stmt *const arms[2],
                            es_ir_expr *const values[2]);

/* lower_constants.c */
/* The value that clang can compute, or NULL. It overlooks effects and faults. */
es_ir_expr *es_lower_constant(es_lowering *l, CXCursor cursor);
/* The same, if `cursor` is seen to have neither. */
es_ir_expr *es_lower_folded(es_lowering *l, CXCursor cursor);
/* Likewise, for an integer. */
bool es_lower_is_constant(es_lowering *l, CXCursor cursor, es_wide *value);
bool es_lower_has_effect(es_lowering *l, CXCursor cursor);

/* lower_addresses.c */
/* Whether an integer is a pointer that has been cast, and perhaps moved. */
bool es_lower_is_address(es_lowering *l, CXCursor cursor);
/* That pointer. */
es_ir_expr *es_lower_as_pointer(es_lowering *l, CXCursor cursor);

/* lower_names.c */
/* The variable that an lvalue always is, or NULL. Nothing but a refusal is emitted. */
es_c_variable *es_lower_named(es_lowering *l, CXCursor cursor);
/* The same for what a pointer points to, if that lies in no buffer. */
es_c_variable *es_lower_named_pointee(es_lowering *l, CXCursor cursor);
/* The place that a name in a directive has, such as `t->dims[1]`, from `rest` of it on. */
es_c_place es_lower_path(es_lowering *l, es_c_variable *root, const char *rest);
/* If `cursor` names a row of an array, makes `variable` another name for that row. */
bool es_lower_row(es_lowering *l, CXCursor cursor, es_c_variable *variable);
/* A load from a buffer that is named, with all of its subscripts; else NULL, with nothing emitted.
 */
es_ir_expr *es_lower_named_element(es_lowering *l, CXCursor cursor);
/* `base[index]`, or `*base`. */
typedef struct {
  CXCursor base, index;
  bool has_index;
} es_c_subscript;
bool es_lower_is_subscript(es_lowering *l, CXCursor cursor, es_c_subscript *s);

/* lower_places.c */
/* A place that `is_accessed` must keep to each array on the way to it. */
es_c_place es_lower_locate(es_lowering *l, CXCursor cursor, bool is_accessed);
static inline es_c_place es_place_of(es_c_variable *v) {
  return v ? (es_c_place){v->type, v} : (es_c_place){0};
}
static inline bool es_place_is_known(es_c_place place) {
  return place.variable || place.address || place.element || place.array;
}
/* `cursor` is blamed for what these refuse. */
es_c_place es_lower_field(es_lowering *l, CXCursor cursor, es_c_place whole, int64_t offset,
                          CXType type);
es_ir_expr *es_lower_address_of(es_lowering *l, CXCursor cursor, es_c_place place);
/* The value there; of an array, its address. */
es_ir_expr *es_lower_read(es_lowering *l, CXCursor cursor, es_c_place place);
/* What es_lower_assign takes; NULL after a refusal. */
es_ir_expr *es_lower_target(es_lowering *l, CXCursor cursor, es_c_place place);
void es_lower_assign(es_lowering *l, es_ir_expr *target, es_ir_expr *value);
/* `pointer`, which is the value of `typed`, moved by `count` elements in `direction`. */
es_ir_expr *es_lower_move(es_lowering *l, CXCursor typed, es_ir_expr *pointer, es_ir_expr *count,
                          int direction);
/* The bytes of what `typed` points to; 0 after a refusal. */
int32_t es_lower_stride(es_lowering *l, CXCursor typed);

/* lower_aggregates.c */
/* Gives a struct, an array or a scalar the value of an expression or of a list in braces. */
void es_lower_initialise(es_lowering *l, es_c_place place, CXCursor value);
/* For a struct whose value goes nowhere that is seen. */
void es_lower_read_whole(es_lowering *l, CXCursor cursor, es_c_place place);
void es_lower_clear(es_lowering *l, CXCursor cursor, es_c_place place);
void es_lower_copy(es_lowering *l, CXCursor cursor, es_c_place to, es_c_place from);
/* A place that holds the value of a struct that is no lvalue, or of a compound literal. */
es_c_place es_lower_aggregate(es_lowering *l, CXCursor cursor);

/* lower_declaration.c */
void es_lower_declaration(es_lowering *l, CXCursor declaration);
bool es_lower_is_read_only(const es_lowering *l, CXType type);
/* Declares a variable with static storage, in the prologue. */
void es_lower_static(es_lowering *l, es_c_variable *v);
/* Declares a pointer to arrays, with the inner extents that its type has now. */
void es_lower_keep_rows(es_lowering *l, es_c_variable *v);
/* The dimensions of an array, or of a pointer and the arrays that it points to. */
typedef struct {
  es_c_storage storage;
  es_ir_exprs extents; /* NULL for one that is not given. */
  bool is_table;       /* Of pointers; then the last extent is that of its rows. */
} es_c_shape;
/* `declaration` spells the extents of `type` that are not constants. */
es_c_shape es_lower_shape(es_lowering *l, CXCursor declaration, CXType type, bool is_argument);
es_ir_var *es_lower_buffer(es_lowering *l, const char *name, es_c_shape shape);

/* lower_stmt.c */
void es_lower_stmt(es_lowering *l, CXCursor cursor);
/* Its value goes to `result`, if that is known. */
void es_lower_statement_expr(es_lowering *l, CXCursor cursor, es_c_place result);

/* lower_jumps.c */
/* Statements that follow each other, and may have labels. */
void es_lower_sequence(es_lowering *l, es_cursors statements);
void es_lower_switch(es_lowering *l, CXCursor value, CXCursor body);
/* `break`, `continue`, `goto` or `return`. */
void es_lower_jump(es_lowering *l, CXCursor cursor);
/* Makes `target` the innermost. To end it, set `l->target` to its outer one. */
void es_lower_enter(es_lowering *l, es_c_target *target);
/* After a loop: goes on with the jumps out of it, which are those after the count `since`. */
void es_lower_pass_jumps_on(es_lowering *l, size_t since);

/* lower_vectors.c */
/* For a cast, a list, or an expression that libclang does not expose. */
es_ir_expr *es_lower_vector(es_lowering *l, CXCursor cursor);
es_ir_expr *es_lower_vector_op(es_lowering *l, CXCursor cursor, es_op op, es_ir_expr *a,
                               es_ir_expr *b);
/* -1 in the lanes in which it holds, and else 0. */
es_ir_expr *es_lower_compare_lanes(es_lowering *l, es_relation relation, es_ir_expr *a,
                                   es_ir_expr *b);
es_ir_expr *es_lower_lanes(es_lowering *l, es_type type, es_ir_exprs values);

/* function.c */
/* NULL if the function is checked only where it is called, and `is_chosen` is false. */
es_program *es_lower_function(es_unit *unit, CXCursor definition, bool is_chosen,
                              es_option_clauses *clauses);
/* Readies the lowering of the body of `l->definition`, and returns its statements. */
es_cursors es_lower_begin_body(es_lowering *l);

#endif
