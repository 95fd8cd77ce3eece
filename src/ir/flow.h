/* What statements do to scalars, read off their form. */
#ifndef ES_IR_FLOW_H
#define ES_IR_FLOW_H

#include "ir/node.h"

typedef enum {
  ES_UNTOUCHED,
  ES_READ_FIRST,  /* It may be read before it is assigned. */
  ES_OVERWRITTEN, /* It is assigned on every way through, and before any read. */
} es_first_touch;

bool es_ir_mentions(const es_ir_expr *e, const es_ir_var *var);
/* Whether they are spelled alike, but for the types of literals and casts that widen an integer.
 * NULL, which a syntax error leaves, is like nothing. */
bool es_ir_are_alike(const es_ir_expr *a, const es_ir_expr *b);
/* Within one iteration of `loop`, its test included. */
es_first_touch es_first_touch_in_loop(const es_ir_stmt *loop, const es_ir_var *var);
/* Whether the value that `var` has when `s` ends may be read. */
bool es_is_read_after(const es_ir_stmt *s, const es_ir_var *var);
/* The scalars that `s` assigns but does not declare, in order of appearance. */
es_ir_vars es_assigned_in(es_arena *arena, const es_ir_stmt *s);
bool es_ir_reads(const es_ir_stmt *s, const es_ir_var *var);
bool es_ir_assigns(const es_ir_stmt *s, const es_ir_var *var);
/* Whether a statement of that kind lies within `s`. */
bool es_ir_has(const es_ir_stmt *s, es_ir_stmt_kind kind);
/* The variable by which a user would name an iteration of `loop`, or NULL. */
const es_ir_var *es_loop_counter(es_arena *arena, const es_ir_stmt *loop);

#endif
