/* What the parts of the emitter share. */
#ifndef ES_EMIT_WRITER_H
#define ES_EMIT_WRITER_H

#include "emit/emit.h"
#include "ir/operators.h"

typedef struct {
  es_ctx *cx;
  es_c_output *out;
  const es_program *program;
  es_text text;
  int indent;
  const char **names; /* By variable id. */
  ES_VECTOR(const char *) in_scope;
  es_ir_vars scratch; /* The temporaries that are too large for the stack. */
  bool is_exact;      /* Products and quotients are written so that they cannot go wrong. */
  bool is_in_team, has_own_share; /* The second, of the scratch memory. */
  const char *name;
  es_text parts; /* The functions that its parallel loops call. */
  size_t part_count;
  const char *obstacle;
} es_c_writer;

/* helpers.c. These return the name, and see that the prelude defines it. */
const char *es_c_type(es_c_output *out, es_type type);
const char *es_c_helper(es_c_output *out, const char *name, es_type type);
/* The signed integers of the same width. */
es_type es_mask_type(es_type type);
es_type es_unsigned_type(es_type type);

/* expressions.c */
/* In parentheses if it binds more loosely than `context`. */
const char *es_c_expr(es_c_writer *w, const es_ir_expr *e, es_binding_power context);
static inline const char *es_c_whole_expr(es_c_writer *w, const es_ir_expr *e) {
  return es_c_expr(w, e, ES_BINDS_CHOICE);
}
/* `-x` for the IR's `-0.0 - x`; NULL for any other binary operation. */
const char *es_c_negation(es_c_writer *w, const es_ir_expr *e);
const char *es_c_pointer(es_c_writer *w, const es_ir_expr *pointer);
const char *es_c_arguments(es_c_writer *w, const es_ir_expr *e);
const char *es_c_wrapped(es_c_writer *w, const char *text, es_binding_power own,
                         es_binding_power context);

/* vectors.c */
const char *es_c_vector(es_c_writer *w, const es_ir_expr *e, es_binding_power context);
const char *es_c_vector_store(es_c_writer *w, const es_ir_expr *target, const char *value);
/* The call that does what the loop does, if that turns a square; else NULL. */
const char *es_c_transposition(es_c_writer *w, const es_ir_stmt *loop);

/* statements.c */
void es_c_line(es_c_writer *w, const char *format, ...) ES_PRINTF(2);
/* Gives it a name that hides no other. */
const char *es_c_declare(es_c_writer *w, const es_ir_var *var);
/* Its statements, indented, and without braces. */
void es_c_block(es_c_writer *w, const es_ir_stmt *body);
/* For a loop whose counter has its name. */
void es_c_loop_head(es_c_writer *w, const es_ir_stmt *loop);
/* The size of a buffer, in the arithmetic of a number with that suffix. */
const char *es_c_bytes(es_c_writer *w, const es_ir_var *buffer, const char *suffix);

/* teams.c */
void es_c_team(es_c_writer *w, const es_ir_stmt *loop);

#endif
