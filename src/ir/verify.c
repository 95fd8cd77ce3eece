/* The verifier's rules for scopes, statements and whole programs. */
#include <string.h>

#include "base/limits.h"
#include "base/map.h"
#include "base/stack.h"
#include "base/text.h"
#include "ir/contract.h"
#include "ir/operators.h"
#include "ir/verifier.h"

bool es_reject(es_verifier *v, es_span span, const char *format, ...) {
  if (v->errors.count > ES_MAX_ERRORS) return false;
  va_list args;
  va_start(args, format);
  const char *message = es_vformat(v->cx, format, args);
  va_end(args);
  ES_PUSH(&v->cx->keep, v->errors,
          (es_finding){.kind = ES_KIND_MALFORMED, .span = span, .message = message});
  return false;
}

static bool is_ours(es_verifier *v, es_span span, const es_ir_var *var) {
  if (!var) return es_reject(v, span, "a variable is missing");
  return var->program == v->program ||
         es_reject(v, span, "`%s` belongs to another program", var->name);
}

static bool has_role(es_verifier *v, es_span span, const es_ir_var *var, bool as_buffer) {
  return var->is_buffer == as_buffer ||
         es_reject(v, span, "`%s` is a %s of %s, where a %s is needed", var->name,
                   as_buffer ? "scalar" : "buffer", es_type_text(v->cx, var->type),
                   as_buffer ? "buffer" : "scalar");
}

bool es_verify_use(es_verifier *v, es_span span, const es_ir_var *var, bool as_buffer) {
  if (!is_ours(v, span, var)) return false;
  const es_var_standing *standing = &v->standing[var->id];
  if (standing->state == ES_UNBOUND)
    return es_reject(v, span, "`%s` is not declared here", var->name);
  if (v->standing[standing->owner->id].state == ES_FREED)
    return es_reject(v, span, "`%s` is used after `%s` is freed", var->name, standing->owner->name);
  return has_role(v, span, var, as_buffer);
}

static void check_extents(es_verifier *v, const es_ir_var *buffer, es_span span) {
  if (buffer->rank > ES_MAX_RANK)
    es_reject(v, span, "`%s` has more than %d dimensions", buffer->name, ES_MAX_RANK);
  if (!buffer->extents && !buffer->is_parameter)
    es_reject(v, span, "`%s` is no parameter, so it needs extents", buffer->name);
  const char *role = "an extent";
  bool in_contract = buffer->is_parameter || buffer->is_declared;
  for (size_t i = 0; buffer->extents && i < buffer->rank; i++) {
    const es_ir_expr *extent = buffer->extents[i];
    es_wide value = 0;
    if ((in_contract ? es_verify_contract : es_verify_integer)(v, extent, span, role) &&
        es_ir_constant(v->cx, extent, &value) && value < 0)
      es_reject(v, extent->span, "an extent of `%s` is negative: %s", buffer->name,
                es_wide_text(v->cx, value));
  }
}

static void check_var_type(es_verifier *v, const es_ir_var *var, es_span span) {
  bool may_point = !var->is_buffer && !var->is_parameter && var->type.lanes == 1;
  bool known = es_scalar_info_of(var->type.scalar)->class != ES_OTHER_CLASS ||
               (var->type.scalar == ES_POINTER && may_point);
  if (!known || var->type.lanes < 1 || var->type.lanes > (var->is_parameter ? 1 : ES_MAX_LANES))
    es_reject(v, span, "`%s` cannot have the type %s", var->name, es_type_text(v->cx, var->type));
}

/* Brings a variable into scope. `binder` is NULL for a parameter. */
static bool declare(es_verifier *v, const es_ir_stmt *binder, es_ir_var *var, bool as_buffer) {
  es_span span = binder ? binder->span : var ? var->span : v->program->span;
  if (!is_ours(v, span, var) || !has_role(v, span, var, as_buffer)) return false;
  if (v->standing[var->id].state == ES_IN_SCOPE)
    return es_reject(v, span, "`%s` is already in scope", var->name);
  check_var_type(v, var, span);
  if (as_buffer && binder) check_extents(v, var, span);
  es_verify_storage(v, binder, var, span);
  v->standing[var->id] = (es_var_standing){ES_IN_SCOPE, binder, var, v->loop_depth};
  ES_PUSH(&v->cx->scratch, v->bound, var);
  return true;
}

static void leave_scope(es_verifier *v, size_t bound_before) {
  while (v->bound.count > bound_before)
    v->standing[v->bound.at[--v->bound.count]->id].state = ES_UNBOUND;
}

static void check_stmt(es_verifier *v, const es_ir_stmt *s);

static void check_child(es_verifier *v, const es_ir_stmt *parent, const es_ir_stmt *child) {
  es_span span = parent ? parent->span : v->program->span;
  if (child->program != v->program) {
    es_reject(v, span, "a statement belongs to another program");
    return;
  }
  if (child->parent != parent)
    es_reject(v, child->span,
              "a statement's link to its parent is broken: it is also part of another");
  if (v->visited[child->id]) {
    if (child->parent == parent) es_reject(v, child->span, "a statement stands in two places");
    return;
  }
  v->visited[child->id] = true;
  if (es_is_too_deep(v->cx, ++v->depth)) es_fail_too_deep(v->cx, span, "statements nest");
  if (!es_failed(v->cx)) check_stmt(v, child);
  v->depth--;
}

static void check_scope(es_verifier *v, const es_ir_stmt *parent, const es_ir_stmt *child) {
  size_t bound_before = v->bound.count;
  if (child) check_child(v, parent, child);
  leave_scope(v, bound_before);
}

static void check_block(es_verifier *v, const es_ir_stmt *s) {
  size_t bound_before = v->bound.count;
  for (size_t i = 0; i < s->statements.count; i++) {
    if (s->statements.at[i])
      check_child(v, s, s->statements.at[i]);
    else
      es_reject(v, s->span, "a statement of a block is missing");
  }
  leave_scope(v, bound_before);
}

static void check_let(es_verifier *v, const es_ir_stmt *s) {
  bool has_value = s->value && es_verify_expr(v, s->value, s->span, "the value");
  if (!declare(v, s, s->var, s->var && s->var->is_buffer && !s->value)) return;
  if (has_value && !es_same_type(s->var->type, s->value->type))
    es_reject(v, s->span, "`%s` is %s, but its value is %s", s->var->name,
              es_type_text(v->cx, s->var->type), es_type_text(v->cx, s->value->type));
}

static void check_store(es_verifier *v, const es_ir_stmt *s) {
  const es_ir_expr *target = s->target;
  bool sound = es_verify_expr(v, target, s->span, "the target of a store");
  if (!es_verify_expr(v, s->value, s->span, "the value of a store") || !sound) return;
  const es_ir_stmt *binder = target->kind == ES_IR_USE ? v->standing[target->var->id].binder : NULL;
  if (target->kind != ES_IR_USE && target->kind != ES_IR_LOAD && target->kind != ES_IR_DEREF)
    es_reject(v, s->span, "only a scalar or an element can be stored to");
  else if (binder && binder->kind == ES_IR_FOR)
    es_reject(v, s->span, "`%s` counts a loop, so it cannot be stored to", target->var->name);
  else if (target->kind == ES_IR_DEREF && target->type.scalar == ES_POINTER)
    es_reject(v, s->span, "a pointer cannot be stored in memory");
  else if (!es_same_type(target->type, s->value->type))
    es_reject(v, s->span, "the target of a store takes %s, but the value is %s",
              es_type_text(v->cx, target->type), es_type_text(v->cx, s->value->type));
  else if (s->kind == ES_IR_ATOMIC_ADD && !es_is_integer(target->type.scalar) &&
           !es_is_floating(target->type.scalar))
    es_reject(v, s->span, "atomicAdd cannot add %s", es_type_text(v->cx, target->type));
}

static void mark_freed(es_verifier *v, size_t first, size_t end, bool freed) {
  for (size_t i = first; i < end; i++) {
    es_var_standing *standing = &v->standing[v->freed.at[i]->id];
    if (standing->state != ES_UNBOUND) standing->state = freed ? ES_FREED : ES_IN_SCOPE;
  }
}

/* What either branch frees counts as freed afterwards. */
static void check_if(es_verifier *v, const es_ir_stmt *s) {
  es_verify_integer(v, s->condition, s->span, "the condition of `if`");
  size_t first = v->freed.count;
  check_scope(v, s, s->then);
  size_t end = v->freed.count;
  mark_freed(v, first, end, false);
  check_scope(v, s, s->otherwise);
  mark_freed(v, first, end, true);
}

static void check_loop(es_verifier *v, const es_ir_stmt *s) {
  size_t bound_before = v->bound.count;
  if (s->when) es_verify_integer(v, s->when, s->span, "the condition for threads");
  if (s->kind == ES_IR_WHILE) {
    es_verify_integer(v, s->condition, s->span, "the condition of `while`");
  } else {
    es_verify_integer(v, s->start, s->span, "the start of a loop");
    es_verify_integer(v, s->stop, s->span, "the stop of a loop");
    if (!s->var)
      es_reject(v, s->span, "the variable of a loop is missing");
    else if (declare(v, s, s->var, false) &&
             (!es_ir_is_integer_scalar(s->var) || s->var->type.lanes != 1))
      es_reject(v, s->span, "the loop variable `%s` must be one integer, not %s", s->var->name,
                es_type_text(v->cx, s->var->type));
  }
  if ((size_t)s->mode >= ES_LOOP_MODE_COUNT)
    es_reject(v, s->span, "there is no loop mode %d", s->mode);

  for (size_t i = 0; i < s->privates.count; i++)
    es_verify_use(v, s->span, s->privates.at[i], s->privates.at[i] && s->privates.at[i]->is_buffer);
  if (!s->body) es_reject(v, s->span, "the body of a loop is missing");
  v->loop_depth++;
  check_scope(v, s, s->body);
  check_scope(v, s, s->step);
  v->loop_depth--;
  leave_scope(v, bound_before);
}

static void check_jump(es_verifier *v, const es_ir_stmt *s) {
  const char *word = s->kind == ES_IR_BREAK ? "break" : "continue";
  const es_ir_stmt *inner = s;
  for (size_t steps = v->depth; steps && inner->parent && !es_ir_is_loop(inner->parent); steps--)
    inner = inner->parent;
  if (!v->loop_depth || !inner->parent)
    es_reject(v, s->span, "`%s` stands outside any loop", word);
  else if (s->kind == ES_IR_CONTINUE && inner->parent->step == inner)
    es_reject(v, s->span, "`continue` stands in the step of its loop");
}

static void check_free(es_verifier *v, const es_ir_stmt *s, es_ir_var *buffer,
                       es_ir_stmt_kind maker) {
  if (!is_ours(v, s->span, buffer)) return;
  es_var_standing *standing = &v->standing[buffer->id];
  if (standing->state == ES_FREED) {
    es_reject(v, s->span, "`%s` is freed twice", buffer->name);
    return;
  }
  if (!es_verify_use(v, s->span, buffer, true)) return;
  if (!standing->binder) {
    es_reject(v, s->span, "`%s` is an argument, so it cannot be freed", buffer->name);
  } else if (standing->binder->kind != maker) {
    es_reject(v, s->span, "`%s` was not made by %s, so this cannot free it", buffer->name,
              maker == ES_IR_ALLOCATE ? "Allocate" : "an external call");
  } else {
    if (standing->loop_depth != v->loop_depth)
      es_reject(v, s->span, "`%s` is allocated once, but freed in every iteration", buffer->name);
    standing->state = ES_FREED;
    ES_PUSH(&v->cx->scratch, v->freed, buffer);
  }
}

static bool constant_bytes(es_ctx *cx, const es_ir_var *buffer, es_wide *bytes) {
  *bytes = es_bytes_of(buffer->type.scalar);
  for (size_t i = 0; i < buffer->rank; i++) {
    es_wide extent = 0;
    if (!buffer->extents || !es_ir_constant(cx, buffer->extents[i], &extent)) return false;
    *bytes = es_saturating_mul(*bytes, extent);
  }
  return true;
}

/* Sizes that are not constants are compared by `check`. */
static void check_alias(es_verifier *v, const es_ir_stmt *s) {
  bool has_target =
      es_verify_use(v, s->span, s->aliased, true) && es_verify_plain(v, s->span, s->aliased);
  if (!declare(v, s, s->var, true) || !has_target) return;
  v->standing[s->var->id].owner = v->standing[s->aliased->id].owner;
  es_wide view = 0, target = 0;
  if (constant_bytes(v->cx, s->var, &view) && constant_bytes(v->cx, s->aliased, &target) &&
      view > target)
    es_reject(v, s->span, "the alias `%s` has %s bytes of %s, but `%s` has only %s of %s",
              s->var->name, es_wide_text(v->cx, view), es_scalar_name(s->var->type.scalar),
              s->aliased->name, es_wide_text(v->cx, target),
              es_scalar_name(s->aliased->type.scalar));
}

static void check_call(es_verifier *v, const es_ir_stmt *s) {
  const es_external_call *call = &s->call;
  if (!*call->function) es_reject(v, s->span, "the name of an external function is missing");
  for (size_t i = 0; i < call->buffer_count; i++)
    if (es_verify_use(v, s->span, call->buffers[i], true))
      es_verify_plain(v, s->span, call->buffers[i]);
  for (size_t i = 0; i < call->scalar_count; i++) {
    const es_ir_expr *argument = call->scalars[i];
    if (es_verify_expr(v, argument, s->span, "an argument") && argument->type.scalar == ES_POINTER)
      es_reject(v, argument->span, "an external call takes buffers, not pointers");
  }
  if (!call->result_count) es_reject(v, s->span, "an external call needs a result");
  for (size_t i = 0; i < call->result_count; i++) {
    if (call->allocates)
      declare(v, s, call->results[i], true);
    else if (es_verify_use(v, s->span, call->results[i], true))
      es_verify_plain(v, s->span, call->results[i]);
  }
}

static void check_require(es_verifier *v, const es_ir_stmt *s) {
  es_verify_integer(v, s->condition, s->span, "a precondition");
  bool is_conditional = false;
  for (const es_ir_stmt *at = s->parent; at && !is_conditional && !v->errors.count; at = at->parent)
    is_conditional = at->kind != ES_IR_BLOCK;
  if (v->past_preconditions || is_conditional)
    es_reject(v, s->span, "`require` may stand only among the first statements of a program");
}

static void check_stmt(es_verifier *v, const es_ir_stmt *s) {
  bool stores_to_buffer = (s->kind == ES_IR_STORE || s->kind == ES_IR_ATOMIC_ADD) && s->target &&
                          s->target->kind == ES_IR_LOAD && s->target->var &&
                          s->target->var->is_parameter;
  v->past_preconditions |= es_ir_is_loop(s) || stores_to_buffer || s->kind == ES_IR_RETURN ||
                           s->kind == ES_IR_EXTERNAL_CALL || s->kind == ES_IR_ASSERT ||
                           s->kind == ES_IR_HALT;
  switch (s->kind) {
  case ES_IR_BLOCK: check_block(v, s); break;
  case ES_IR_LET: check_let(v, s); break;
  case ES_IR_STORE:
  case ES_IR_ATOMIC_ADD: check_store(v, s); break;
  case ES_IR_IF: check_if(v, s); break;
  case ES_IR_FOR:
  case ES_IR_WHILE: check_loop(v, s); break;
  case ES_IR_BREAK:
  case ES_IR_CONTINUE: check_jump(v, s); break;
  case ES_IR_RETURN:
    if (s->value) es_verify_expr(v, s->value, s->span, "the value");
    break;
  case ES_IR_ASSERT: es_verify_integer(v, s->condition, s->span, "an assertion"); break;
  case ES_IR_REQUIRE: check_require(v, s); break;
  case ES_IR_HEAP:
  case ES_IR_ALLOCATE: declare(v, s, s->var, true); break;
  case ES_IR_RELEASE: es_verify_release(v, s); break;
  case ES_IR_BYTES: es_verify_bytes(v, s); break;
  case ES_IR_FREE: check_free(v, s, s->var, ES_IR_ALLOCATE); break;
  case ES_IR_ALIAS: check_alias(v, s); break;
  case ES_IR_EXTERNAL_CALL: check_call(v, s); break;
  case ES_IR_FREE_EXTERNAL:
    for (size_t i = 0; i < s->call.buffer_count; i++)
      check_free(v, s, s->call.buffers[i], ES_IR_EXTERNAL_CALL);
    break;
  case ES_IR_CRITICAL: check_scope(v, s, s->body); break;
  case ES_IR_HALT:
  case ES_IR_SYNC_THREADS:
  case ES_IR_UNSUPPORTED: break;
  }
}

static void check_demands(es_verifier *v, const es_ir_var *var) {
  bool has_values = var->lowest || var->highest;
  if ((has_values || var->must_be_written) && !(var->is_buffer && var->is_parameter))
    es_reject(v, var->span,
              "the contract speaks of the elements of `%s`, which is no buffer parameter",
              var->name);
  if (!has_values) return;
  if (!es_is_integer(var->type.scalar))
    es_reject(v, var->span, "only integers have a range of values, but `%s` holds %s", var->name,
              es_scalar_name(var->type.scalar));
  es_verify_contract(v, var->lowest, var->span, "the lowest value");
  es_verify_contract(v, var->highest, var->span, "the highest value");
}

static void check_contract(es_verifier *v) {
  const es_program *p = v->program;
  es_names names = {.map.arena = &v->cx->scratch};
  for (size_t i = 0; i < p->parameters.count; i++) {
    es_ir_var *parameter = p->parameters.at[i];
    if (!declare(v, NULL, parameter, parameter && parameter->is_buffer)) continue;
    if (es_names_find(&names, parameter->name, strlen(parameter->name)))
      es_reject(v, parameter->span, "two parameters are named `%s`", parameter->name);
    es_names_put(&names, parameter->name, (es_word){.number = 1});
  }
  for (size_t i = 0; i < p->variables.count; i++) {
    const es_ir_var *var = p->variables.at[i];
    if (var->is_buffer && var->is_parameter) check_extents(v, var, var->span);
    check_demands(v, var);
  }
  for (size_t i = 0; i < p->assumptions.count; i++)
    es_verify_contract(v, p->assumptions.at[i], p->span, "an assumption");
}

static bool comes_before(es_span a, es_span b) {
  return a.line < b.line || (a.line == b.line && a.column < b.column);
}

/* Merges the parser's errors, which are in order of place, with the verifier's. A syntax error
 * leaves holes in its line, so the verifier's errors there are left out. */
static es_findings with_syntax_errors(const es_verifier *v) {
  const es_finding *syntax = v->program->syntax_errors.at;
  size_t syntax_count = v->program->syntax_errors.count, next = 0;
  ES_VECTOR(es_finding) all = {0};
  for (size_t i = 0; i < v->errors.count; i++) {
    es_span span = v->errors.at[i].span;
    span.column = UINT32_MAX;
    while (next < syntax_count && comes_before(syntax[next].span, span))
      ES_PUSH(&v->cx->keep, all, syntax[next++]);
    if (!next || syntax[next - 1].span.line != span.line)
      ES_PUSH(&v->cx->keep, all, v->errors.at[i]);
  }
  while (next < syntax_count) ES_PUSH(&v->cx->keep, all, syntax[next++]);
  if (all.count <= ES_MAX_ERRORS) return (es_findings){all.at, all.count};
  all.at[ES_MAX_ERRORS].message =
      es_format(v->cx, "there are more than %d errors; the rest are left out", ES_MAX_ERRORS);
  return (es_findings){all.at, ES_MAX_ERRORS + 1};
}

es_findings es_ir_verify(es_program *program) {
  if (!program || es_failed(program->cx)) return (es_findings){0};
  es_ctx *cx = program->cx;
  es_arena_mark mark = es_arena_save(&cx->scratch);
  es_verifier v = {.cx = cx, .program = program};
  v.standing = ES_NEW(&cx->scratch, es_var_standing, program->variables.count);
  v.visited = ES_NEW(&cx->scratch, bool, program->stmt_count);
  if (!es_failed(cx)) {
    check_contract(&v);
    if (program->body)
      check_child(&v, NULL, program->body);
    else if (!program->syntax_errors.count)
      es_reject(&v, program->span, "the program has no statement");
  }
  es_arena_restore(&cx->scratch, mark);
  return with_syntax_errors(&v);
}

bool es_ir_expect_verified(es_program *program) {
  es_findings errors = es_ir_verify(program);
  if (errors.count)
    es_fail_at(program->cx, ES_BAD_INPUT, errors.at[0].span, "%s", errors.at[0].message);
  return program && !es_failed(program->cx);
}
