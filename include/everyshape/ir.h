/* Loop IR: building, verifying, printing and reading programs. docs/ir.md describes the language.
 *
 * Builders check no types and no scopes, and accept NULL for a missing part: es_ir_verify reports
 * what is wrong. They return NULL, or do nothing, if the program is NULL or its context has failed.
 * Variables, expressions and statements belong to the program that made them. An expression may be
 * used any number of times. */
#ifndef EVERYSHAPE_IR_H
#define EVERYSHAPE_IR_H

#include "everyshape/expr.h"
#include "everyshape/findings.h"

ES_BEGIN_API

/* The type of one number, or of a pointer. */
typedef enum {
  ES_NO_TYPE,
  ES_BOOL,
  ES_INT8,
  ES_UINT8,
  ES_INT16,
  ES_UINT16,
  ES_INT32,
  ES_UINT32,
  ES_INT64,
  ES_UINT64,
  ES_HALF,
  ES_BFLOAT16,
  ES_FLOAT,
  ES_DOUBLE,
  ES_QINT8,
  ES_QUINT8,
  ES_POINTER, /* A buffer and a byte offset into it, or null. */
} es_scalar;

/* A scalar, or a vector of them. */
typedef struct {
  es_scalar scalar;
  int32_t lanes; /* 1 unless it is a vector. */
} es_type;

/* The operators of es_ir_binary. */
typedef enum {
  ES_OP_ADD,
  ES_OP_SUB,
  ES_OP_MUL,
  ES_OP_DIV, /* On integers, this and ES_OP_MOD round towards zero. */
  ES_OP_MOD,
  ES_OP_MIN, /* A NaN operand is the result. */
  ES_OP_MAX,
  ES_OP_MIN_NUMBER, /* A NaN operand is passed over. */
  ES_OP_MAX_NUMBER,
  ES_OP_AND,
  ES_OP_OR,
  ES_OP_XOR,
  ES_OP_SHIFT_LEFT,
  ES_OP_SHIFT_RIGHT,
} es_op;

/* How the iterations of a loop run. In all but the first, they may run at once, and so may race. */
typedef enum {
  ES_SERIAL,
  ES_PARALLEL,
  ES_BLOCK_X,
  ES_BLOCK_Y,
  ES_BLOCK_Z,
  ES_THREAD_X,
  ES_THREAD_Y,
  ES_THREAD_Z,
} es_loop_mode;

/* A function: parameters, a contract and a body. Its failures are those of its context. */
typedef struct es_program es_program;
/* A scalar or a buffer. */
typedef struct es_ir_var es_ir_var;
/* A value that a program computes, in its own types; unlike an es_expr, it can overflow. */
typedef struct es_ir_expr es_ir_expr;
/* A statement. */
typedef struct es_ir_stmt es_ir_stmt;

/* Programs and their variables */

/* One with no parameters and no body. NULL on failure. */
es_program *es_program_new(es_ctx *cx, const char *name);
/* "" for NULL. */
const char *es_program_name(const es_program *program);
/* The name of the source that it was read from, or "". */
const char *es_program_file(const es_program *program);
/* The place that is given to whatever is built from now on. Its source is not copied. */
void es_program_set_place(es_program *p, es_span place);
/* Gives the program its statement, in place of any other. */
void es_program_set_body(es_program *p, es_ir_stmt *body);
/* Makes a variable the next parameter. */
void es_program_add_parameter(es_program *p, es_ir_var *parameter);
/* A precondition. Like the extents of a parameter, it names only integer parameters and is
 * evaluated on unbounded integers. */
void es_program_assume(es_program *p, es_ir_expr *condition);
/* Demands that every run stores to every element of a buffer parameter. */
void es_program_require_written(es_program *p, es_ir_var *buffer);
/* A precondition on what the elements of an integer buffer parameter hold, both ends included. */
void es_program_bound_values(es_program *p, es_ir_var *buffer, es_ir_expr *lowest,
                             es_ir_expr *highest);

/* A new variable, for es_program_add_parameter, es_ir_let or es_ir_for. Names need not differ. */
es_ir_var *es_ir_scalar(es_program *p, const char *name, es_type type);
/* A new row-major array, with `rank` extents. With NULL `extents` and a rank above 0, its size is
 * not known. */
es_ir_var *es_ir_buffer(es_program *p, const char *name, es_scalar element,
                        es_ir_expr *const *extents, size_t rank);

/* Makes a local buffer read-only. It holds these literals, and zeros after them. */
void es_ir_set_contents(es_program *p, es_ir_var *buffer, es_ir_expr *const *values, size_t count);
/* Makes a parameter of rank 2 a table of pointers, one to each row. Its address is the table's. */
void es_ir_make_table(es_ir_var *buffer);

/* Expressions. They have no effects. Operands are never converted: use es_ir_cast. */

/* An integer literal. For ES_UINT64, `value` is taken modulo 2^64. */
es_ir_expr *es_ir_int(es_program *p, es_scalar type, int64_t value);
/* A floating-point literal: `value` rounded to the type. */
es_ir_expr *es_ir_float(es_program *p, es_scalar type, double value);
/* The value of a scalar variable. */
es_ir_expr *es_ir_use(es_program *p, es_ir_var *scalar);
/* `a op b`, lane by lane. Both have one type. */
es_ir_expr *es_ir_binary(es_program *p, es_op op, es_ir_expr *a, es_ir_expr *b);
/* (a relation b) ? then : otherwise, lane by lane. Both arms are evaluated. */
es_ir_expr *es_ir_compare_select(es_program *p, es_relation relation, es_ir_expr *a, es_ir_expr *b,
                                 es_ir_expr *then, es_ir_expr *otherwise);
/* Evaluates only the arm that it takes. */
es_ir_expr *es_ir_if_then_else(es_program *p, es_ir_expr *condition, es_ir_expr *then,
                               es_ir_expr *otherwise);
/* `value` converted as in C, lane by lane. */
es_ir_expr *es_ir_cast(es_program *p, es_scalar type, es_ir_expr *value);
/* The bits of `value`, as a type of the same width. */
es_ir_expr *es_ir_bit_cast(es_program *p, es_scalar type, es_ir_expr *value);
/* The vector whose lane k is base + k * stride. */
es_ir_expr *es_ir_ramp(es_program *p, es_ir_expr *base, es_ir_expr *stride, int32_t lanes);
/* The vector that has `value` in each lane. */
es_ir_expr *es_ir_broadcast(es_program *p, es_ir_expr *value, int32_t lanes);
/* A call of a function of docs/ir.md, such as "exp". */
es_ir_expr *es_ir_intrinsic(es_program *p, const char *name, es_ir_expr *const *args, size_t count);
/* Has the value of `body`, and records that it accumulates over those loop variables. */
es_ir_expr *es_ir_reduce(es_program *p, es_ir_expr *body, es_ir_var *const *over, size_t count);
/* An element of a buffer, by one index for each dimension or by a single flat offset. */
es_ir_expr *es_ir_load(es_program *p, es_ir_var *buffer, es_ir_expr *const *indices, size_t count);
/* A pointer to the start of `buffer`; for NULL, the null pointer. */
es_ir_expr *es_ir_address(es_program *p, es_ir_var *buffer);
/* `pointer` moved by count * bytes. */
es_ir_expr *es_ir_offset(es_program *p, es_ir_expr *pointer, es_ir_expr *count, int32_t bytes);
/* The bytes from `to` back to `from`, as an ES_INT64. */
es_ir_expr *es_ir_distance(es_program *p, es_ir_expr *to, es_ir_expr *from);
/* The value of that type at `pointer`. */
es_ir_expr *es_ir_deref(es_program *p, es_type type, es_ir_expr *pointer);
/* Touches only the lanes that `mask` has on; the others read as 0. A vector of integers has those
 * on that are not 0, and one integer has lane k on if its bit k is set. */
es_ir_expr *es_ir_masked_deref(es_program *p, es_type type, es_ir_expr *pointer, es_ir_expr *mask);
/* Evaluates `args`, and has any value of the type. A run ends, unfinished, if that steers it. */
es_ir_expr *es_ir_opaque(es_program *p, es_type type, es_ir_expr *const *args, size_t count);
/* `value` on unbounded integers, as in a contract, held to the range of ES_INT64. */
es_ir_expr *es_ir_exact(es_program *p, es_ir_expr *value);
/* `index`, which is out of bounds unless it is from 0 to `extent` - 1. Both are ES_INT64. */
es_ir_expr *es_ir_within(es_program *p, es_ir_expr *index, es_ir_expr *extent);
/* The type of an expression; ES_NO_TYPE for NULL. */
es_type es_ir_type_of(const es_ir_expr *e);

/* Statements. Each has one parent: the statement that it was last made a part of. */

/* The statements in order, as one scope. */
es_ir_stmt *es_ir_block(es_program *p, es_ir_stmt *const *statements, size_t count);
/* Adds a statement at the end of a block. To anything else it is ES_BAD_INPUT. */
void es_ir_append(es_program *p, es_ir_stmt *block, es_ir_stmt *statement);
/* Brings a scalar, with a value or without, or a buffer into scope until the block ends. */
es_ir_stmt *es_ir_let(es_program *p, es_ir_var *variable, es_ir_expr *value);
/* Assigns `value` to `target`, which is made by es_ir_use, es_ir_load or es_ir_deref. */
es_ir_stmt *es_ir_store(es_program *p, es_ir_expr *target, es_ir_expr *value);
/* Adds `value` to such a target, in one step that does not race with others of its kind. */
es_ir_stmt *es_ir_atomic_add(es_program *p, es_ir_expr *target, es_ir_expr *value);
/* Runs `then` if the condition is not 0, else `otherwise`. Either may be NULL. */
es_ir_stmt *es_ir_if(es_program *p, es_ir_expr *condition, es_ir_stmt *then, es_ir_stmt *otherwise);
/* Counts from `start` up to `stop`, which is left out. Both are evaluated once. */
es_ir_stmt *es_ir_for(es_program *p, es_ir_var *counter, es_ir_expr *start, es_ir_expr *stop,
                      es_loop_mode mode, es_ir_stmt *body);
/* Runs `body` while the condition is not 0. `step`, unless NULL, runs after the body and after a
 * `continue`. */
es_ir_stmt *es_ir_while(es_program *p, es_ir_expr *condition, es_ir_stmt *body, es_ir_stmt *step);
/* Lets the iterations of a loop run at once, wherever `when` holds; NULL is everywhere. Each thread
 * has its own copy of `privates`, so they do not race. Any other statement is ES_BAD_INPUT. */
void es_ir_set_threads(es_program *p, es_ir_stmt *loop, es_loop_mode mode, es_ir_expr *when,
                       es_ir_var *const *privates, size_t count);
/* Accesses under locks of one name do not race. es_ir_atomic_add takes the lock "atomic". */
es_ir_stmt *es_ir_critical(es_program *p, const char *lock, es_ir_stmt *body);
/* Leaves the innermost loop. */
es_ir_stmt *es_ir_break(es_program *p);
/* Goes on to the next iteration of the innermost loop. */
es_ir_stmt *es_ir_continue(es_program *p);
/* Ends the program. `value` may be NULL. */
es_ir_stmt *es_ir_return(es_program *p, es_ir_expr *value);
/* A claim: a run in which it is 0 has a fault of ES_KIND_ASSERT. */
es_ir_stmt *es_ir_assert(es_program *p, es_ir_expr *condition);
/* A precondition in the program's own arithmetic: runs in which it is false are not admitted. It
 * may stand only among the first statements of the body. */
es_ir_stmt *es_ir_require(es_program *p, es_ir_expr *condition);
/* Brings a buffer into scope, with unset elements, until es_ir_free. */
es_ir_stmt *es_ir_allocate(es_program *p, es_ir_var *buffer);
/* Ends a buffer of es_ir_allocate. */
es_ir_stmt *es_ir_free(es_program *p, es_ir_var *buffer);
/* Makes `view` another name for the start of the memory of `target`. */
es_ir_stmt *es_ir_alias(es_program *p, es_ir_var *view, es_ir_var *target);
/* A barrier for the threads of a block. */
es_ir_stmt *es_ir_sync_threads(es_program *p);
/* Ends the program, as `exit` does: what must be written need not be. */
es_ir_stmt *es_ir_halt(es_program *p);

/* Brings a buffer into scope whose memory outlives the scope, until es_ir_release. Only its address
 * can be used, which is null if the allocation has failed. One `on_stack` never fails. */
es_ir_stmt *es_ir_heap(es_program *p, es_ir_var *buffer, bool on_stack);
/* `pointer` must be null, or the start of live memory that was made with the same `on_stack`. */
es_ir_stmt *es_ir_release(es_program *p, es_ir_expr *pointer, bool on_stack);

/* What es_ir_bytes does. */
typedef enum {
  ES_BYTES_COPY,   /* From the pointer `value`. The two ranges may overlap. */
  ES_BYTES_FILL,   /* With the ES_UINT8 `value`. */
  ES_BYTES_EXPECT, /* They must be there, but are not touched. */
  ES_BYTES_READ,
  ES_BYTES_SPOIL, /* Any of them may be written. */
} es_bytes_action;
/* Acts on `count` bytes at `pointer`; `count` is an ES_UINT64. With 0, the pointers do not matter.
 * Only the first two actions use `value`. */
es_ir_stmt *es_ir_bytes(es_program *p, es_bytes_action action, es_ir_expr *pointer,
                        es_ir_expr *value, es_ir_expr *count);

/* A call that reads its buffer arguments and writes all of its results, within their bounds. */
typedef struct {
  const char *function;
  es_ir_var *const *results, *const *buffers;
  es_ir_expr *const *scalars;
  size_t result_count, buffer_count, scalar_count;
  bool allocates; /* The callee makes the results, and es_ir_free_external ends them. */
} es_external_call;
/* The statement that makes such a call. */
es_ir_stmt *es_ir_external_call(es_program *p, const es_external_call *call);
/* Ends the results of calls that allocate. */
es_ir_stmt *es_ir_free_external(es_program *p, es_ir_var *const *buffers, size_t count);
/* Stands for code that the IR cannot express. Nothing is proved of a program that reaches it. */
es_ir_stmt *es_ir_unsupported(es_program *p, const char *reason);

/* Whole programs */

/* A list of findings. */
typedef struct {
  const es_finding *at;
  size_t count;
} es_findings;

/* NULL if the program is NULL or has no body. */
es_ir_stmt *es_program_body(const es_program *program);
/* The outermost statement, other than a block, that starts on that line, a loop before any
 * other; or NULL. */
es_ir_stmt *es_program_statement_at(const es_program *program, uint32_t line);
/* Every error in the program, as findings of the kind ES_KIND_MALFORMED. They do not fail the
 * context. There are none, too, if it has failed or the program is NULL. */
es_findings es_ir_verify(es_program *program);
/* Text that es_ir_parse reads back; "" on failure. A program that es_ir_verify rejects is
 * ES_BAD_INPUT. */
const char *es_ir_print(es_program *program);
/* Reads a .te file. Its syntax errors are among those that es_ir_verify reports. NULL on failure,
 * or if `source` is NULL. */
es_program *es_ir_parse(es_ctx *cx, const es_source *source);

ES_END_API
#endif
