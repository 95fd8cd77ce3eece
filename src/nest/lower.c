/* The parameters, the contract and the statements of a nest as IR. */
#include "nest/lower.h"

#include "nest/lowerer.h"

es_ir_stmt *es_lowerer_open(es_lowerer *l) {
  es_ir_stmt *outer = l->block;
  l->block = es_ir_block(l->p, NULL, 0);
  return outer;
}

es_ir_stmt *es_lowerer_close(es_lowerer *l, es_ir_stmt *outer) {
  es_ir_stmt *inner = l->block;
  l->block = outer;
  return inner;
}

es_ir_var *es_lowerer_bind(es_lowerer *l, const char *name, es_expr symbol) {
  es_ir_var *var = es_ir_scalar(l->p, name, (es_type){ES_INT64, 1});
  es_map_put(&l->symbols, symbol->id, (es_word){.pointer = var});
  return var;
}

void es_lowerer_declare(es_lowerer *l, const es_array *local) {
  es_ir_expr *extents[ES_MAX_NEST_RANK];
  for (size_t i = 0; i < local->rank; i++) extents[i] = es_term_as_ir(l, local->extents[i]);
  es_ir_var *var = local->rank ? es_ir_buffer(l->p, local->name, local->type, extents, local->rank)
                               : es_ir_scalar(l->p, local->name, (es_type){local->type, 1});
  es_map_put(&l->arrays, (uintptr_t)local, (es_word){.pointer = var});
  es_lowerer_add(l, es_ir_let(l->p, var, NULL));
}

/* Copies of a tile that fills the registers would make the C compiler spill. */
static bool stays_rolled(es_schedule *s, const es_nest *loop) {
  bool has_tile = false;
  for (size_t i = 0; i < loop->body->parts.count; i++)
    has_tile |= loop->body->parts.at[i]->mode == ES_UNROLLED;
  return has_tile && loop->mode == ES_IN_TURN && es_constant_length(s, loop) > 1;
}

es_ir_stmt *es_lowerer_scope(es_lowerer *l, const es_nest *n,
                             void (*lower_body)(es_lowerer *, const es_nest *, void *),
                             void *data) {
  bool is_loop = es_is_loop(n);
  es_ir_expr *start = is_loop ? es_term_as_ir(l, n->start) : es_calc_as_ir(l, n->value),
             *stop = is_loop ? es_term_as_ir(l, n->stop) : NULL;
  es_ir_var *var = es_lowerer_bind(l, n->stem, n->symbol);
  const es_path *outside = l->at;
  l->at = es_inside(l->s, outside, n);
  es_ir_stmt *outer = es_lowerer_open(l);
  if (!is_loop && es_ir_type_of(start).scalar != ES_INT64)
    start = es_ir_cast(l->p, ES_INT64, start);
  if (!is_loop) es_lowerer_add(l, es_ir_let(l->p, var, start));
  lower_body(l, n->body, data);
  es_ir_stmt *stmt = es_lowerer_close(l, outer);
  es_program_set_place(l->p, n->span);
  if (is_loop) stmt = es_ir_for(l->p, var, start, stop, ES_SERIAL, stmt);
  for (size_t i = 0; stmt && i < n->prefetches.count; i++)
    ES_PUSH(l->s->arena, stmt->hints.prefetches, es_address_as_ir(l, n->prefetches.at[i]));
  l->at = outside;
  if (stmt) stmt->hints.is_unrolled = n->mode == ES_UNROLLED;
  if (stmt) stmt->hints.is_rolled = is_loop && stays_rolled(l->s, n);
  if (stmt) stmt->hints.is_uneven = n->is_uneven;
  if (stmt) stmt->hints.fetches_far = n->fetches_far;
  es_lowerer_add(l, stmt);
  return stmt;
}

static void lower(es_lowerer *l, const es_nest *n, void *unused);

static void lower_if(es_lowerer *l, const es_nest *n) {
  es_ir_expr *test = es_calc_as_ir(l, n->value);
  es_ir_stmt *branches[2] = {0};
  const es_path *outside = l->at;
  for (size_t i = 0; i < 2; i++) {
    if (es_nest_is_empty(es_nest_child(n, i))) continue;
    l->at = es_in_child(l->s, outside, n, i);
    es_ir_stmt *outer = es_lowerer_open(l);
    lower(l, es_nest_child(n, i), NULL);
    branches[i] = es_lowerer_close(l, outer);
  }
  l->at = outside;
  es_lowerer_add(l, es_ir_if(l->p, test, branches[0], branches[1]));
}

static void lower_loop(es_lowerer *l, const es_nest *n) {
  if (n->mode == ES_IN_LANES) {
    es_lanes_as_ir(l, n);
    return;
  }
  es_ir_stmt *loop = es_lowerer_scope(l, n, lower, NULL);
  if (n->mode == ES_ON_THREADS)
    es_ir_set_threads(l->p, loop, ES_PARALLEL, n->value ? es_calc_as_ir(l, n->value) : NULL, NULL,
                      0);
}

static void lower(es_lowerer *l, const es_nest *n, void *unused) {
  if (es_failed(l->s->cx)) return;
  if (n->span.line) es_program_set_place(l->p, n->span);
  for (size_t i = 0; i < n->locals.count; i++) es_lowerer_declare(l, n->locals.at[i]);
  for (size_t i = 0; i < n->parts.count; i++) lower(l, n->parts.at[i], unused);
  if (n->kind == ES_NEST_IF) lower_if(l, n);
  if (es_is_loop(n)) lower_loop(l, n);
  if (n->kind == ES_NEST_BIND) es_lowerer_scope(l, n, lower, NULL);
  if (n->kind != ES_NEST_STORE) return;
  es_ir_expr *value = es_calc_as_ir(l, n->value);
  es_lowerer_add(l, es_ir_store(l->p, es_calc_as_ir(l, n->target), value));
}

static es_ir_expr *twin_of(es_lowerer *l, const es_ir_expr *e) {
  return e ? es_term_as_ir(l, es_contract_term(l->s->cx, &l->s->contract, e)) : NULL;
}

static void lower_parameters(es_lowerer *l, es_ir_var **twins) {
  const es_program *old = l->s->program;
  for (size_t i = 0; i < old->parameters.count; i++) {
    const es_ir_var *var = old->parameters.at[i];
    es_expr symbol = l->s->contract.symbol_of[var->id];
    if (!var->is_buffer) twins[var->id] = es_ir_scalar(l->p, var->name, var->type);
    if (symbol) es_map_put(&l->symbols, symbol->id, (es_word){.pointer = twins[var->id]});
  }
  for (size_t i = 0; i < l->s->parameters.count; i++) {
    const es_ir_var *var = l->s->parameters.at[i]->parameter;
    es_ir_expr *extents[ES_MAX_NEST_RANK];
    for (size_t j = 0; j < var->rank; j++) extents[j] = twin_of(l, var->extents[j]);
    if (var->is_buffer)
      twins[var->id] = es_ir_buffer(l->p, var->name, var->type.scalar, extents, var->rank);
    if (!twins[var->id]) return;
    twins[var->id]->is_scratch = var->is_scratch;
    es_program_bound_values(l->p, twins[var->id], twin_of(l, var->lowest),
                            twin_of(l, var->highest));
    es_map_put(&l->arrays, (uintptr_t)l->s->parameters.at[i], (es_word){.pointer = twins[var->id]});
  }
  for (size_t i = 0; i < old->parameters.count; i++)
    es_program_add_parameter(l->p, twins[old->parameters.at[i]->id]);
}

/* The assumptions are spelled out in full, since the emitted code tests them. */
static void lower_contract(es_lowerer *l) {
  es_schedule *s = l->s;
  es_exprs all = {0};
  for (size_t i = 0; i < s->guards.count; i++) es_add_conjuncts(s->arena, &all, s->guards.at[i]);
  for (size_t i = 0; i < s->contract.facts.count; i++)
    es_add_conjuncts(s->arena, &all, s->contract.facts.at[i]);
  for (size_t i = 0; i < all.count; i++) {
    bool is_implied = false;
    for (size_t j = 0; all.at[i]->kind == ES_TERM_GE && j < all.count; j++)
      is_implied |=
          all.at[j]->kind == ES_TERM_GE &&
          es_same_parts(all.at[i]->args[0], 1, all.at[j]->args[0]) &&
          es_int_compare(s->cx, all.at[j]->args[0]->constant, all.at[i]->args[0]->constant) < 0;
    if (!is_implied) es_program_assume(l->p, es_test_as_ir(l, all.at[i]));
  }
}

es_program *es_lower_nest(es_schedule *s, const es_nest *body) {
  es_lowerer l = {s, es_program_new(s->cx, s->program->name), {s->arena}, {s->arena}, s->facts};
  es_ir_var **twins = ES_NEW(s->arena, es_ir_var *, s->program->variables.count);
  if (es_failed(s->cx)) return NULL;
  l.p->span = l.p->place = s->program->span;
  l.is_in_contract = true;
  lower_parameters(&l, twins);
  lower_contract(&l);
  l.is_in_contract = false;
  es_lowerer_open(&l);
  if (s->result) es_lowerer_declare(&l, s->result);
  lower(&l, body, NULL);
  if (s->result)
    es_lowerer_add(&l, es_ir_return(l.p, es_ir_use(l.p, es_var_of_array(&l, s->result))));
  es_program_set_body(l.p, l.block);
  return es_failed(s->cx) ? NULL : l.p;
}
