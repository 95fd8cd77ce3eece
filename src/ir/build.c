/* The builders of the public API. */
#include <string.h>

#include "base/limits.h"
#include "base/stack.h"
#include "ir/node.h"
#include "ir/operators.h"

static bool is_usable(const es_program *p) { return p && !es_failed(p->cx); }

static bool has_room(const es_program *p) {
  if (p && p->variables.count + p->expr_count + p->stmt_count >= ES_MAX_PROGRAM_NODES)
    es_fail_at(p->cx, ES_TOO_LARGE, p->place,
               "`%s` has more than %d variables, operations and statements", p->name,
               ES_MAX_PROGRAM_NODES);
  return is_usable(p);
}

static const char *copy_name(es_ctx *cx, const char *name) {
  return name ? es_copy_text(&cx->keep, name, strlen(name)) : "";
}

/* A copy of an array of pointers. A NULL array reads as that many NULLs. */
static void *copy_list(es_program *p, const void *list, size_t count) {
  return list ? es_copy(&p->cx->keep, list, count, sizeof(void *))
              : es_alloc(&p->cx->keep, count, sizeof(void *));
}

es_program *es_program_new(es_ctx *cx, const char *name) {
  es_program *p = es_failed(cx) ? NULL : ES_NEW(&cx->keep, es_program, 1);
  if (p) *p = (es_program){.cx = cx, .name = copy_name(cx, name)};
  return p;
}

const char *es_program_name(const es_program *program) { return program ? program->name : ""; }

const char *es_program_file(const es_program *program) {
  return program && program->span.source ? program->span.source->name : "";
}

void es_program_set_place(es_program *p, es_span place) {
  if (p) p->place = place;
}

void es_program_set_body(es_program *p, es_ir_stmt *body) {
  if (p) p->body = body;
}

void es_program_add_parameter(es_program *p, es_ir_var *parameter) {
  if (!is_usable(p)) return;
  if (parameter) parameter->is_parameter = true;
  ES_PUSH(&p->cx->keep, p->parameters, parameter);
}

void es_program_assume(es_program *p, es_ir_expr *condition) {
  if (is_usable(p)) ES_PUSH(&p->cx->keep, p->assumptions, condition);
}

void es_program_require_written(es_program *p, es_ir_var *buffer) {
  if (is_usable(p) && buffer) buffer->must_be_written = true;
}

void es_program_bound_values(es_program *p, es_ir_var *buffer, es_ir_expr *lowest,
                             es_ir_expr *highest) {
  if (!is_usable(p) || !buffer) return;
  buffer->lowest = lowest;
  buffer->highest = highest;
}

es_ir_var *es_ir_scalar(es_program *p, const char *name, es_type type) {
  es_ir_var *v = has_room(p) ? ES_NEW(&p->cx->keep, es_ir_var, 1) : NULL;
  if (!v) return NULL;
  *v = (es_ir_var){.program = p,
                   .id = (uint32_t)p->variables.count,
                   .name = copy_name(p->cx, name),
                   .span = p->place,
                   .type = type};
  ES_PUSH(&p->cx->keep, p->variables, v);
  return is_usable(p) ? v : NULL;
}

es_ir_var *es_ir_buffer(es_program *p, const char *name, es_scalar element,
                        es_ir_expr *const *extents, size_t rank) {
  es_ir_var *v = es_ir_scalar(p, name, (es_type){element, 1});
  if (!v) return NULL;
  v->is_buffer = true;
  v->rank = rank;
  if (extents || !rank) v->extents = (es_ir_expr **)copy_list(p, (const void *)extents, rank);
  return is_usable(p) ? v : NULL;
}

void es_ir_set_contents(es_program *p, es_ir_var *buffer, es_ir_expr *const *values, size_t count) {
  if (!is_usable(p) || !buffer) return;
  buffer->is_constant = true;
  buffer->contents = (es_ir_expr **)copy_list(p, (const void *)values, count);
  buffer->content_count = count;
}

void es_ir_make_table(es_ir_var *buffer) {
  if (buffer) buffer->is_table = true;
}

es_type es_ir_type_of(const es_ir_expr *e) { return e ? e->type : (es_type){ES_NO_TYPE, 1}; }

static es_type operand_type(const es_ir_expr *e, size_t i) {
  return es_ir_type_of(i < e->count ? e->operands[i] : NULL);
}

void es_ir_retype(es_ir_expr *e) {
  es_type first = operand_type(e, 0);
  switch (e->kind) {
  case ES_IR_INT:
  case ES_IR_FLOAT:
  case ES_IR_ADDRESS:
  case ES_IR_OFFSET:
  case ES_IR_DISTANCE:
  case ES_IR_DEREF:
  case ES_IR_OPAQUE:
  case ES_IR_EXACT:
  case ES_IR_WITHIN: break;
  case ES_IR_USE: e->type = e->var ? e->var->type : first; break;
  case ES_IR_BINARY:
  case ES_IR_REDUCE: e->type = first; break;
  case ES_IR_COMPARE_SELECT: e->type = operand_type(e, 2); break;
  case ES_IR_IF_THEN_ELSE: e->type = operand_type(e, 1); break;
  case ES_IR_CAST:
  case ES_IR_BIT_CAST: e->type.lanes = first.lanes; break;
  case ES_IR_RAMP:
  case ES_IR_BROADCAST: e->type = (es_type){first.scalar, e->amount}; break;
  case ES_IR_INTRINSIC:
    if (e->count) e->type = first;
    if (e->intrinsic && e->intrinsic->is_test) e->type.scalar = ES_INT32;
    break;
  case ES_IR_LOAD:
    e->type = (es_type){e->var ? e->var->type.scalar : ES_NO_TYPE, first.lanes};
    break;
  }
}

static es_ir_expr *make_expr(es_program *p, es_ir_expr shape, es_ir_expr *const *operands,
                             size_t count) {
  es_ir_expr *e = has_room(p) ? ES_NEW(&p->cx->keep, es_ir_expr, 1) : NULL;
  if (!e) return NULL;
  *e = shape;
  e->program = p;
  e->id = p->expr_count++;
  e->span = p->place;
  e->operands = (es_ir_expr **)copy_list(p, (const void *)operands, count);
  e->count = count;
  e->size = e->depth = 1;
  for (size_t i = 0; operands && i < count; i++) {
    if (!operands[i]) continue;
    e->size += operands[i]->size;
    if (operands[i]->depth >= e->depth) e->depth = operands[i]->depth + 1;
  }
  if (es_is_too_deep(p->cx, e->depth)) es_fail_too_deep(p->cx, p->place, "an expression nests");
  if (e->size > ES_MAX_EXPRESSION_NODES)
    es_fail_at(p->cx, ES_TOO_LARGE, p->place, "an expression has more than %d parts",
               ES_MAX_EXPRESSION_NODES);
  if (!is_usable(p)) return NULL;
  es_ir_retype(e);
  return e;
}

#define EXPR(...) ((es_ir_expr){__VA_ARGS__})

es_ir_expr *es_ir_wide(es_program *p, es_scalar type, es_wide value) {
  return make_expr(p, EXPR(.kind = ES_IR_INT, .type = {type, 1}, .integer = value), NULL, 0);
}

es_ir_expr *es_ir_int(es_program *p, es_scalar type, int64_t value) {
  return es_ir_wide(p, type, type == ES_UINT64 ? es_wrap_to(type, value) : value);
}

es_ir_expr *es_ir_float(es_program *p, es_scalar type, double value) {
  double real = es_is_floating(type) ? es_round_to(type, value) : value;
  return make_expr(p, EXPR(.kind = ES_IR_FLOAT, .type = {type, 1}, .real = real), NULL, 0);
}

es_ir_expr *es_ir_use(es_program *p, es_ir_var *scalar) {
  return make_expr(p, EXPR(.kind = ES_IR_USE, .var = scalar), NULL, 0);
}

es_ir_expr *es_ir_binary(es_program *p, es_op op, es_ir_expr *a, es_ir_expr *b) {
  return make_expr(p, EXPR(.kind = ES_IR_BINARY, .op = op), (es_ir_expr *[]){a, b}, 2);
}

es_ir_expr *es_ir_compare_select(es_program *p, es_relation relation, es_ir_expr *a, es_ir_expr *b,
                                 es_ir_expr *then, es_ir_expr *otherwise) {
  return make_expr(p, EXPR(.kind = ES_IR_COMPARE_SELECT, .relation = relation),
                   (es_ir_expr *[]){a, b, then, otherwise}, 4);
}

es_ir_expr *es_ir_if_then_else(es_program *p, es_ir_expr *condition, es_ir_expr *then,
                               es_ir_expr *otherwise) {
  return make_expr(p, EXPR(.kind = ES_IR_IF_THEN_ELSE),
                   (es_ir_expr *[]){condition, then, otherwise}, 3);
}

es_ir_expr *es_ir_cast(es_program *p, es_scalar type, es_ir_expr *value) {
  return make_expr(p, EXPR(.kind = ES_IR_CAST, .type.scalar = type), &value, 1);
}

es_ir_expr *es_ir_bit_cast(es_program *p, es_scalar type, es_ir_expr *value) {
  return make_expr(p, EXPR(.kind = ES_IR_BIT_CAST, .type.scalar = type), &value, 1);
}

es_ir_expr *es_ir_ramp(es_program *p, es_ir_expr *base, es_ir_expr *stride, int32_t lanes) {
  return make_expr(p, EXPR(.kind = ES_IR_RAMP, .amount = lanes), (es_ir_expr *[]){base, stride}, 2);
}

es_ir_expr *es_ir_broadcast(es_program *p, es_ir_expr *value, int32_t lanes) {
  return make_expr(p, EXPR(.kind = ES_IR_BROADCAST, .amount = lanes), &value, 1);
}

es_ir_expr *es_ir_intrinsic(es_program *p, const char *name, es_ir_expr *const *args,
                            size_t count) {
  if (!is_usable(p)) return NULL;
  name = copy_name(p->cx, name);
  return make_expr(p,
                   EXPR(.kind = ES_IR_INTRINSIC, .type = {ES_FLOAT, 1}, .name = name,
                        .intrinsic = es_intrinsic_named(name, strlen(name))),
                   args, count);
}

es_ir_expr *es_ir_reduce(es_program *p, es_ir_expr *body, es_ir_var *const *over, size_t count) {
  if (!is_usable(p)) return NULL;
  es_ir_var **copy = (es_ir_var **)copy_list(p, (const void *)over, count);
  return make_expr(p, EXPR(.kind = ES_IR_REDUCE, .over = copy, .over_count = count), &body, 1);
}

es_ir_expr *es_ir_load(es_program *p, es_ir_var *buffer, es_ir_expr *const *indices, size_t count) {
  return make_expr(p, EXPR(.kind = ES_IR_LOAD, .var = buffer), indices, count);
}

es_ir_expr *es_ir_address(es_program *p, es_ir_var *buffer) {
  return make_expr(p, EXPR(.kind = ES_IR_ADDRESS, .type = {ES_POINTER, 1}, .var = buffer), NULL, 0);
}

es_ir_expr *es_ir_offset(es_program *p, es_ir_expr *pointer, es_ir_expr *count, int32_t bytes) {
  return make_expr(p, EXPR(.kind = ES_IR_OFFSET, .type = {ES_POINTER, 1}, .amount = bytes),
                   (es_ir_expr *[]){pointer, count}, 2);
}

es_ir_expr *es_ir_distance(es_program *p, es_ir_expr *to, es_ir_expr *from) {
  return make_expr(p, EXPR(.kind = ES_IR_DISTANCE, .type = {ES_INT64, 1}),
                   (es_ir_expr *[]){to, from}, 2);
}

es_ir_expr *es_ir_deref(es_program *p, es_type type, es_ir_expr *pointer) {
  return make_expr(p, EXPR(.kind = ES_IR_DEREF, .type = type), &pointer, 1);
}

es_ir_expr *es_ir_masked_deref(es_program *p, es_type type, es_ir_expr *pointer, es_ir_expr *mask) {
  return make_expr(p, EXPR(.kind = ES_IR_DEREF, .type = type), (es_ir_expr *[]){pointer, mask}, 2);
}

es_ir_expr *es_ir_opaque(es_program *p, es_type type, es_ir_expr *const *args, size_t count) {
  return make_expr(p, EXPR(.kind = ES_IR_OPAQUE, .type = type), args, count);
}

es_ir_expr *es_ir_exact(es_program *p, es_ir_expr *value) {
  return make_expr(p, EXPR(.kind = ES_IR_EXACT, .type = {ES_INT64, 1}), &value, 1);
}

es_ir_expr *es_ir_within(es_program *p, es_ir_expr *index, es_ir_expr *extent) {
  return make_expr(p, EXPR(.kind = ES_IR_WITHIN, .type = {ES_INT64, 1}),
                   (es_ir_expr *[]){index, extent}, 2);
}

static void adopt(es_ir_stmt *parent, es_ir_stmt *child, size_t position) {
  if (!child) return;
  child->parent = parent;
  child->position = position;
}

static es_ir_stmt *make_stmt(es_program *p, es_ir_stmt shape) {
  es_ir_stmt *s = has_room(p) ? ES_NEW(&p->cx->keep, es_ir_stmt, 1) : NULL;
  if (!s) return NULL;
  *s = shape;
  s->program = p;
  s->id = p->stmt_count++;
  s->span = p->place;
  for (size_t i = 0; i < ES_COUNT(s->parts); i++) adopt(s, s->parts[i], i);
  return s;
}

#define STMT(p, ...) make_stmt(p, (es_ir_stmt){__VA_ARGS__})

void es_ir_append(es_program *p, es_ir_stmt *block, es_ir_stmt *statement) {
  if (!is_usable(p)) return;
  if (!block || block->kind != ES_IR_BLOCK) {
    es_fail_at(p->cx, ES_BAD_INPUT, p->place, "a statement can be appended only to a block");
    return;
  }
  adopt(block, statement, block->statements.count);
  ES_PUSH(&p->cx->keep, block->statements, statement);
}

es_ir_stmt *es_ir_block(es_program *p, es_ir_stmt *const *statements, size_t count) {
  es_ir_stmt *block = STMT(p, .kind = ES_IR_BLOCK);
  for (size_t i = 0; i < count; i++) es_ir_append(p, block, statements ? statements[i] : NULL);
  return is_usable(p) ? block : NULL;
}

es_ir_stmt *es_ir_let(es_program *p, es_ir_var *variable, es_ir_expr *value) {
  return STMT(p, .kind = ES_IR_LET, .var = variable, .exprs = {NULL, value});
}

es_ir_stmt *es_ir_store(es_program *p, es_ir_expr *target, es_ir_expr *value) {
  return STMT(p, .kind = ES_IR_STORE, .exprs = {target, value});
}

es_ir_stmt *es_ir_atomic_add(es_program *p, es_ir_expr *target, es_ir_expr *value) {
  return STMT(p, .kind = ES_IR_ATOMIC_ADD, .exprs = {target, value});
}

es_ir_stmt *es_ir_if(es_program *p, es_ir_expr *condition, es_ir_stmt *then,
                     es_ir_stmt *otherwise) {
  return STMT(p, .kind = ES_IR_IF, .exprs = {condition}, .parts = {then, otherwise});
}

es_ir_stmt *es_ir_for(es_program *p, es_ir_var *counter, es_ir_expr *start, es_ir_expr *stop,
                      es_loop_mode mode, es_ir_stmt *body) {
  return STMT(p, .kind = ES_IR_FOR, .var = counter, .exprs = {start, stop}, .mode = mode,
              .parts = {body});
}

es_ir_stmt *es_ir_while(es_program *p, es_ir_expr *condition, es_ir_stmt *body, es_ir_stmt *step) {
  return STMT(p, .kind = ES_IR_WHILE, .exprs = {condition}, .parts = {body, step});
}

void es_ir_set_threads(es_program *p, es_ir_stmt *loop, es_loop_mode mode, es_ir_expr *when,
                       es_ir_var *const *privates, size_t count) {
  if (!is_usable(p)) return;
  if (!loop || !es_ir_is_loop(loop)) {
    es_fail_at(p->cx, ES_BAD_INPUT, p->place, "only a loop can have threads");
    return;
  }
  loop->mode = mode;
  loop->when = when;
  loop->privates =
      (es_ir_vars){(es_ir_var **)copy_list(p, (const void *)privates, count), count, count};
}

es_ir_stmt *es_ir_critical(es_program *p, const char *lock, es_ir_stmt *body) {
  if (!is_usable(p)) return NULL;
  return STMT(p, .kind = ES_IR_CRITICAL, .lock = copy_name(p->cx, lock), .parts = {body});
}

es_ir_stmt *es_ir_break(es_program *p) { return STMT(p, .kind = ES_IR_BREAK); }
es_ir_stmt *es_ir_continue(es_program *p) { return STMT(p, .kind = ES_IR_CONTINUE); }
es_ir_stmt *es_ir_sync_threads(es_program *p) { return STMT(p, .kind = ES_IR_SYNC_THREADS); }

es_ir_stmt *es_ir_return(es_program *p, es_ir_expr *value) {
  return STMT(p, .kind = ES_IR_RETURN, .exprs = {NULL, value});
}

es_ir_stmt *es_ir_assert(es_program *p, es_ir_expr *condition) {
  return STMT(p, .kind = ES_IR_ASSERT, .exprs = {condition});
}

es_ir_stmt *es_ir_require(es_program *p, es_ir_expr *condition) {
  return STMT(p, .kind = ES_IR_REQUIRE, .exprs = {condition});
}

es_ir_stmt *es_ir_allocate(es_program *p, es_ir_var *buffer) {
  return STMT(p, .kind = ES_IR_ALLOCATE, .var = buffer);
}

es_ir_stmt *es_ir_free(es_program *p, es_ir_var *buffer) {
  return STMT(p, .kind = ES_IR_FREE, .var = buffer);
}

es_ir_stmt *es_ir_alias(es_program *p, es_ir_var *view, es_ir_var *target) {
  return STMT(p, .kind = ES_IR_ALIAS, .var = view, .aliased = target);
}

es_ir_stmt *es_ir_halt(es_program *p) { return STMT(p, .kind = ES_IR_HALT); }

es_ir_stmt *es_ir_heap(es_program *p, es_ir_var *buffer, bool on_stack) {
  if (buffer) buffer->life = on_stack ? ES_ON_STACK : ES_ON_HEAP;
  return STMT(p, .kind = ES_IR_HEAP, .var = buffer, .on_stack = on_stack);
}

es_ir_stmt *es_ir_release(es_program *p, es_ir_expr *pointer, bool on_stack) {
  return STMT(p, .kind = ES_IR_RELEASE, .exprs = {NULL, pointer}, .on_stack = on_stack);
}

es_ir_stmt *es_ir_bytes(es_program *p, es_bytes_action action, es_ir_expr *pointer,
                        es_ir_expr *value, es_ir_expr *count) {
  const es_type byte = {ES_UINT8, 1};
  if (action == ES_BYTES_COPY) value = es_ir_deref(p, byte, value);
  if (action > ES_BYTES_FILL) value = NULL;
  es_ir_expr *target = es_ir_deref(p, byte, pointer);
  return STMT(p, .kind = ES_IR_BYTES, .exprs = {target, value, count}, .action = action);
}

static es_external_call copy_call(es_program *p, es_external_call call) {
  call.function = copy_name(p->cx, call.function);
  call.results = (es_ir_var **)copy_list(p, (const void *)call.results, call.result_count);
  call.buffers = (es_ir_var **)copy_list(p, (const void *)call.buffers, call.buffer_count);
  call.scalars = (es_ir_expr **)copy_list(p, (const void *)call.scalars, call.scalar_count);
  return call;
}

es_ir_stmt *es_ir_external_call(es_program *p, const es_external_call *call) {
  if (!is_usable(p)) return NULL;
  return STMT(p, .kind = ES_IR_EXTERNAL_CALL,
              .call = copy_call(p, call ? *call : (es_external_call){0}));
}

es_ir_stmt *es_ir_free_external(es_program *p, es_ir_var *const *buffers, size_t count) {
  if (!is_usable(p)) return NULL;
  return STMT(p, .kind = ES_IR_FREE_EXTERNAL,
              .call = copy_call(p, (es_external_call){.buffers = buffers, .buffer_count = count}));
}

es_ir_stmt *es_ir_unsupported(es_program *p, const char *reason) {
  return is_usable(p) ? STMT(p, .kind = ES_IR_UNSUPPORTED, .reason = copy_name(p->cx, reason))
                      : NULL;
}
