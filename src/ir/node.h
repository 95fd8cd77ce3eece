/* The representation of loop IR. */
#ifndef ES_IR_NODE_H
#define ES_IR_NODE_H

#include "base/context.h"
#include "ir/types.h"

struct es_ir_var {
  const es_program *program;
  uint32_t id; /* Its place in the program's list of variables. */
  const char *name;
  es_span span;
  es_type type; /* Of a buffer: that of one element. */
  bool is_buffer, is_parameter;
  bool is_temporary; /* Made by a front end, so its name means nothing to the user. */

  size_t rank;
  es_ir_expr **extents;       /* NULL if they are not known. */
  es_ir_expr **inner_extents; /* Of C's `a[][n]`: those that are known, and NULL for the first. */
  bool is_declared;           /* The extents are part of the contract, though it is no parameter. */
  bool is_inferred;           /* The extents are only what the program was seen to need. */
  bool must_be_written, is_scratch;
  es_ir_expr *lowest, *highest; /* What its elements hold at first, or NULL. */

  enum { ES_SCOPED, ES_ON_HEAP, ES_ON_STACK } life;
  bool is_table;    /* Of pointers to its rows. */
  bool is_constant; /* Then it holds `contents`, and zeros after them. */
  es_ir_expr **contents;
  size_t content_count;
  int32_t record;       /* Unless 0, C counts its last dimension in records of so many elements. */
  const bool *is_field; /* Unless NULL, which bytes of a record are no padding. */
  bool is_member;       /* Of a C struct, so that no sanitizer sees a pointer leave it. */
  bool is_global;       /* Code that is not seen may change it at any time. */
};

typedef enum {
  ES_IR_INT,
  ES_IR_FLOAT,
  ES_IR_USE,
  ES_IR_BINARY,
  ES_IR_COMPARE_SELECT, /* Left, right, then, otherwise. */
  ES_IR_IF_THEN_ELSE,
  ES_IR_CAST,
  ES_IR_BIT_CAST,
  ES_IR_RAMP,
  ES_IR_BROADCAST,
  ES_IR_INTRINSIC,
  ES_IR_REDUCE,
  ES_IR_LOAD, /* Its operands are the indices. */
  ES_IR_ADDRESS,
  ES_IR_OFFSET,
  ES_IR_DISTANCE,
  ES_IR_DEREF, /* The pointer, and perhaps a mask. */
  ES_IR_OPAQUE,
  ES_IR_EXACT,
  ES_IR_WITHIN, /* Its name, unless NULL, is the array's. */
} es_ir_expr_kind;

struct es_ir_expr {
  const es_program *program;
  es_ir_expr_kind kind;
  uint32_t id, depth;
  uint64_t size; /* Of its tree, in which a shared operand counts each time. */
  es_span span;
  es_type type;
  es_ir_expr **operands;
  size_t count;

  es_wide integer;
  double real;
  es_ir_var *var;
  es_op op;
  es_relation relation;
  int32_t amount; /* The lanes of a ramp or a broadcast; the bytes of an offset's step. */
  const char *name;
  const struct es_intrinsic *intrinsic; /* NULL if there is none of that name. */
  es_ir_var **over;
  size_t over_count;
  bool takes_any_type; /* A literal that a parser made up, and that fits wherever it stands. */
};

typedef enum {
  ES_IR_BLOCK,
  ES_IR_LET,
  ES_IR_STORE,
  ES_IR_ATOMIC_ADD,
  ES_IR_IF,
  ES_IR_FOR,
  ES_IR_WHILE,
  ES_IR_BREAK,
  ES_IR_CONTINUE,
  ES_IR_RETURN,
  ES_IR_ASSERT,
  ES_IR_REQUIRE,
  ES_IR_ALLOCATE,
  ES_IR_FREE,
  ES_IR_ALIAS,
  ES_IR_SYNC_THREADS,
  ES_IR_CRITICAL,
  ES_IR_EXTERNAL_CALL,
  ES_IR_FREE_EXTERNAL, /* Its buffers are those of `call`. */
  ES_IR_UNSUPPORTED,
  ES_IR_HALT,
  ES_IR_HEAP,
  ES_IR_RELEASE, /* Of `value`. */
  ES_IR_BYTES,   /* Its target, and the value of a copy, dereference the first byte. */
} es_ir_stmt_kind;

typedef ES_VECTOR(es_ir_stmt *) es_ir_stmts;
typedef ES_VECTOR(es_ir_expr *) es_ir_exprs;
typedef ES_VECTOR(es_ir_var *) es_ir_vars;

struct es_ir_stmt {
  const es_program *program;
  es_ir_stmt_kind kind;
  uint32_t id;
  es_span span;
  es_ir_stmt *parent;
  size_t position; /* Among the children of its parent. */

  es_ir_var *var, *aliased;
  union {
    es_ir_expr *exprs[3];
    es_ir_expr *condition;
    struct {
      es_ir_expr *target, *value, *byte_count;
    };
    struct {
      es_ir_expr *start, *stop, *when;
    };
  };
  union {
    es_ir_stmt *parts[2];
    struct {
      es_ir_stmt *then, *otherwise;
    };
    struct {
      es_ir_stmt *body, *step;
    };
  };
  es_ir_stmts statements;
  es_loop_mode mode;
  es_ir_vars privates;
  const char *lock;
  es_external_call call;
  const char *reason; /* Also, unless NULL, the words for a call that breaks its contract. */
  es_bytes_action action;
  const bool *is_field; /* As in es_ir_var, if the bytes are one struct. */
  bool on_stack;
  /* For the C that is emitted of a `for`. They do not change what it means, and are not printed. */
  struct {
    es_ir_exprs prefetches; /* Pointers, to which each iteration applies. */
    bool fetches_far, is_unrolled, is_rolled, is_uneven;
  } hints;
};

#define ES_ATOMIC_LOCK "atomic"

struct es_program {
  es_ctx *cx;
  const char *name;
  es_span span;  /* Of its name or its start. */
  es_span place; /* Of what is built next. */
  es_ir_vars variables, parameters;
  es_ir_exprs assumptions;
  es_ir_stmt *body;
  uint32_t expr_count, stmt_count;
  ES_VECTOR(es_finding) syntax_errors;
  es_doubt unread_directive; /* An OpenMP directive whose threads it lacks, if it has a reason. */
  es_doubt standing_doubt;   /* If it has a reason: why the IR may not mean what its source does. */
  const struct es_c_function *origin; /* What a reproducer needs, if it was read from C. */
};

/* False, with ES_BAD_INPUT, if the verifier finds an error. */
bool es_ir_expect_verified(es_program *program);
/* Sets the type of `e` from those of its operands and its variable. */
void es_ir_retype(es_ir_expr *e);
/* An integer literal of any magnitude. */
es_ir_expr *es_ir_wide(es_program *p, es_scalar type, es_wide value);

/* The statements directly inside `s`; some may be NULL. */
static inline size_t es_ir_child_count(const es_ir_stmt *s) {
  return s->kind == ES_IR_BLOCK ? s->statements.count : ES_COUNT(s->parts);
}
static inline es_ir_stmt *es_ir_child(const es_ir_stmt *s, size_t i) {
  return s->kind == ES_IR_BLOCK ? s->statements.at[i] : s->parts[i];
}

static inline bool es_ir_is_loop(const es_ir_stmt *s) {
  return s->kind == ES_IR_FOR || s->kind == ES_IR_WHILE;
}
static inline bool es_ir_vars_hold(es_ir_vars vars, const es_ir_var *var) {
  for (size_t i = 0; i < vars.count; i++)
    if (vars.at[i] == var) return true;
  return false;
}

static inline bool es_ir_is_private(const es_ir_stmt *loop, const es_ir_var *var) {
  return es_ir_vars_hold(loop->privates, var);
}
static inline bool es_ir_is_integer_scalar(const es_ir_var *v) {
  return !v->is_buffer && es_is_integer(v->type.scalar);
}
static inline bool es_ir_writes_bytes(const es_ir_stmt *s) {
  return s->kind == ES_IR_BYTES && s->action != ES_BYTES_EXPECT && s->action != ES_BYTES_READ;
}
static inline bool es_ir_is_literal(const es_ir_expr *e, int value) {
  return e && e->kind == ES_IR_INT && e->integer == value;
}
/* The scalar that a store or an atomic addition changes, or NULL. */
static inline es_ir_var *es_ir_assigned_scalar(const es_ir_stmt *s) {
  bool stores = s->kind == ES_IR_STORE || s->kind == ES_IR_ATOMIC_ADD;
  return stores && s->target && s->target->kind == ES_IR_USE ? s->target->var : NULL;
}

#endif
