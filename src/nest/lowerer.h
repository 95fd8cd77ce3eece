/* What the parts of es_lower_nest share. */
#ifndef ES_NEST_LOWERER_H
#define ES_NEST_LOWERER_H

#include "nest/touches.h"

typedef struct {
  es_schedule *s;
  es_program *p;
  es_map symbols, arrays; /* To variables: by the term's id, and by the array's address. */
  const es_path *at;
  es_ir_stmt *block; /* Receives the statements. */
  bool is_in_contract;
} es_lowerer;

static inline es_ir_var *es_var_of_array(const es_lowerer *l, const es_array *array) {
  const es_word *found = es_map_find(&l->arrays, (uintptr_t)array);
  return found ? found->pointer : NULL;
}
static inline void es_lowerer_add(es_lowerer *l, es_ir_stmt *stmt) {
  es_ir_append(l->p, l->block, stmt);
}
/* Opens a new block, and returns the one to give to es_lowerer_close, which returns the new one. */
es_ir_stmt *es_lowerer_open(es_lowerer *l);
es_ir_stmt *es_lowerer_close(es_lowerer *l, es_ir_stmt *outer);
es_ir_var *es_lowerer_bind(es_lowerer *l, const char *name, es_expr symbol);
void es_lowerer_declare(es_lowerer *l, const es_array *local);
/* Adds a serial loop, or a binding, whose body `lower_body` adds. */
es_ir_stmt *es_lowerer_scope(es_lowerer *l, const es_nest *n,
                             void (*lower_body)(es_lowerer *, const es_nest *, void *), void *data);

/* lower_term.c. A term is an ES_INT64, and a test an ES_INT32 that is 1 or 0. */
es_ir_expr *es_term_as_ir(es_lowerer *l, es_expr term);
es_ir_expr *es_test_as_ir(es_lowerer *l, es_expr condition);
es_ir_expr *es_calc_as_ir(es_lowerer *l, const es_calc *c);
/* The operation of `c`, on these operands. */
es_ir_expr *es_operation_as_ir(es_lowerer *l, const es_calc *c, es_ir_expr *const *operands);
es_ir_expr *es_address_as_ir(es_lowerer *l, const es_calc *element);

/* lower_lanes.c */
void es_lanes_as_ir(es_lowerer *l, const es_nest *loop);

#endif
