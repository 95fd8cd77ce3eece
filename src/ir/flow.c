#include "ir/flow.h"

#include "base/map.h"
#include "base/stack.h"

bool es_ir_mentions(const es_ir_expr *e, const es_ir_var *var) {
  for (size_t i = 0; e && i < e->count; i++)
    if (es_ir_mentions(e->operands[i], var)) return true;
  return e && e->var == var;
}

static const es_ir_expr *without_widening(const es_ir_expr *e) {
  while (e->kind == ES_IR_CAST && es_is_integer(e->type.scalar) &&
         es_is_integer(e->operands[0]->type.scalar) &&
         es_bytes_of(e->type.scalar) > es_bytes_of(e->operands[0]->type.scalar))
    e = e->operands[0];
  return e;
}

bool es_ir_are_alike(const es_ir_expr *a, const es_ir_expr *b) {
  if (!a || !b) return false;
  a = without_widening(a);
  b = without_widening(b);
  bool is_typed = a->kind == ES_IR_CAST || a->kind == ES_IR_BIT_CAST || a->kind == ES_IR_DEREF;
  bool alike = a->kind == b->kind && a->count == b->count && a->var == b->var && a->op == b->op &&
               a->relation == b->relation && a->integer == b->integer && a->real == b->real &&
               a->amount == b->amount && a->intrinsic == b->intrinsic &&
               (!is_typed || es_same_type(a->type, b->type));
  for (size_t i = 0; alike && i < a->count; i++)
    alike = es_ir_are_alike(a->operands[i], b->operands[i]);
  return alike;
}

bool es_ir_has(const es_ir_stmt *s, es_ir_stmt_kind kind) {
  for (size_t i = 0; s && i < es_ir_child_count(s); i++)
    if (es_ir_has(es_ir_child(s, i), kind)) return true;
  return s && s->kind == kind;
}

bool es_ir_assigns(const es_ir_stmt *s, const es_ir_var *var) {
  for (size_t i = 0; s && i < es_ir_child_count(s); i++)
    if (es_ir_assigns(es_ir_child(s, i), var)) return true;
  return s && es_ir_assigned_scalar(s) == var;
}

static bool extents_mention(const es_ir_var *buffer, const es_ir_var *var) {
  for (size_t i = 0; buffer && buffer->extents && i < buffer->rank; i++)
    if (es_ir_mentions(buffer->extents[i], var)) return true;
  return false;
}

static bool reads_directly(const es_ir_stmt *s, const es_ir_var *var) {
  bool only_assigns = s->kind == ES_IR_STORE && s->target->kind == ES_IR_USE;
  for (size_t i = 0; i < s->call.scalar_count; i++)
    if (es_ir_mentions(s->call.scalars[i], var)) return true;
  for (size_t i = 0; i < s->call.result_count; i++)
    if (extents_mention(s->call.results[i], var)) return true;
  return (!only_assigns && es_ir_mentions(s->exprs[0], var)) || es_ir_mentions(s->exprs[1], var) ||
         es_ir_mentions(s->when, var) || extents_mention(s->var, var);
}

bool es_ir_reads(const es_ir_stmt *s, const es_ir_var *var) {
  for (size_t i = 0; s && i < es_ir_child_count(s); i++)
    if (es_ir_reads(es_ir_child(s, i), var)) return true;
  return s && reads_directly(s, var);
}

/* Whether `s` may leave the iteration of the loop around it. */
static bool may_jump(const es_ir_stmt *s) {
  if (!s || es_ir_is_loop(s)) return false;
  for (size_t i = 0; i < es_ir_child_count(s); i++)
    if (may_jump(es_ir_child(s, i))) return true;
  return s->kind == ES_IR_BREAK || s->kind == ES_IR_CONTINUE;
}

static es_first_touch first_touch(const es_ir_stmt *s, const es_ir_var *var);

/* Of the children of a block or a loop, from `first` on. */
static es_first_touch first_touch_from(const es_ir_stmt *s, size_t first, const es_ir_var *var) {
  for (size_t i = first; i < es_ir_child_count(s); i++) {
    es_first_touch touch = first_touch(es_ir_child(s, i), var);
    for (size_t j = first; touch == ES_OVERWRITTEN && j < i; j++)
      if (may_jump(es_ir_child(s, j))) return ES_UNTOUCHED;
    if (touch != ES_UNTOUCHED) return touch;
  }
  return ES_UNTOUCHED;
}

static es_first_touch first_touch(const es_ir_stmt *s, const es_ir_var *var) {
  if (!s) return ES_UNTOUCHED;
  if (reads_directly(s, var)) return ES_READ_FIRST;
  if (es_ir_assigned_scalar(s) == var) return ES_OVERWRITTEN;
  if (s->kind == ES_IR_IF) {
    es_first_touch a = first_touch(s->then, var), b = first_touch(s->otherwise, var);
    return a == b ? a : a == ES_READ_FIRST || b == ES_READ_FIRST ? ES_READ_FIRST : ES_UNTOUCHED;
  }
  es_first_touch touch = first_touch_from(s, 0, var);
  return touch == ES_OVERWRITTEN && es_ir_is_loop(s) ? ES_UNTOUCHED : touch;
}

es_first_touch es_first_touch_in_loop(const es_ir_stmt *loop, const es_ir_var *var) {
  if (loop->kind == ES_IR_WHILE && es_ir_mentions(loop->condition, var)) return ES_READ_FIRST;
  return first_touch_from(loop, 0, var);
}

static bool declares(const es_ir_stmt *block, size_t before, const es_ir_var *var) {
  for (size_t i = before; i-- > 0;)
    if (block->statements.at[i]->var == var) return true;
  return false;
}

bool es_is_read_after(const es_ir_stmt *s, const es_ir_var *var) {
  bool may_have_jumped = false; /* Then an assignment later in the iteration may be passed over. */
  for (; s->parent; s = s->parent) {
    const es_ir_stmt *parent = s->parent;
    if (parent->kind == ES_IR_IF) continue;
    es_first_touch touch = first_touch_from(parent, s->position + 1, var);
    if (touch == ES_READ_FIRST || (touch == ES_OVERWRITTEN && !may_have_jumped))
      return touch == ES_READ_FIRST;
    if (parent->kind == ES_IR_BLOCK && declares(parent, s->position, var)) return false;
    if (es_ir_is_loop(parent) && es_first_touch_in_loop(parent, var) == ES_READ_FIRST) return true;
    for (size_t i = s->position + 1; i < es_ir_child_count(parent); i++)
      may_have_jumped |= may_jump(es_ir_child(parent, i));
    may_have_jumped &= !es_ir_is_loop(parent);
  }
  return false;
}

static void collect_assigned(const es_ir_stmt *s, es_map *seen, es_ir_vars *found) {
  if (!s) return;
  es_ir_var *var = s->kind == ES_IR_LET ? s->var : es_ir_assigned_scalar(s);
  if (var && !es_map_find(seen, var->id)) {
    es_map_put(seen, var->id, (es_word){0});
    if (s->kind != ES_IR_LET) ES_PUSH(seen->arena, *found, var);
  }
  for (size_t i = 0; i < es_ir_child_count(s); i++)
    collect_assigned(es_ir_child(s, i), seen, found);
}

es_ir_vars es_assigned_in(es_arena *arena, const es_ir_stmt *s) {
  es_ir_vars found = {0};
  collect_assigned(s, &(es_map){.arena = arena}, &found);
  return found;
}

const es_ir_var *es_loop_counter(es_arena *arena, const es_ir_stmt *loop) {
  if (loop->kind == ES_IR_FOR) return loop->var;
  es_ir_vars assigned = es_assigned_in(arena, loop->step ? loop->step : loop);
  const es_ir_var *first = NULL;
  for (size_t i = 0; i < assigned.count; i++) {
    const es_ir_var *var = assigned.at[i];
    if (!es_ir_is_integer_scalar(var) || var->is_temporary) continue;
    if (es_ir_mentions(loop->condition, var)) return var;
    if (!first) first = var;
  }
  return first;
}

es_ir_stmt *es_program_body(const es_program *program) { return program ? program->body : NULL; }

static es_ir_stmt *statement_at(es_ir_stmt *s, uint32_t line, size_t depth) {
  if (!s || es_is_too_deep(s->program->cx, depth)) return NULL;
  if (s->kind != ES_IR_BLOCK && s->span.line == line) return s;
  es_ir_stmt *found = NULL;
  for (size_t i = 0; i < es_ir_child_count(s); i++) {
    es_ir_stmt *child = es_ir_child(s, i);
    es_ir_stmt *inner = child && child->parent == s ? statement_at(child, line, depth + 1) : NULL;
    if (inner && (!found || (es_ir_is_loop(inner) && !es_ir_is_loop(found)))) found = inner;
  }
  return found;
}

es_ir_stmt *es_program_statement_at(const es_program *program, uint32_t line) {
  return statement_at(es_program_body(program), line, 0);
}
