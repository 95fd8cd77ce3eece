/* An effect is emitted before the rest of its expression. C allows other orders, so that is right
 * only if the order does not matter. */
#include "cfront/lower.h"
#include "ir/flow.h"

static size_t emitted(const es_lowering *l) { return l->block ? l->block->statements.count : 0; }

es_c_operands es_lower_operands(es_lowering *l) {
  es_c_operands operands = {.effects = l->whole->effects};
  ES_PUSH(&l->unit->arena, operands.ends, emitted(l));
  return operands;
}

es_ir_expr *es_lower_add_operand(es_lowering *l, es_c_operands *operands, es_ir_expr *value) {
  ES_PUSH(&l->unit->arena, operands->values, value);
  ES_PUSH(&l->unit->arena, operands->ends, emitted(l));
  return value;
}

static bool is_used_by(const es_lowering *l, const es_c_operands *operands, size_t i,
                       const es_ir_var *var) {
  for (size_t k = operands->ends.at[i]; k < operands->ends.at[i + 1]; k++)
    if (es_ir_reads(l->block->statements.at[k], var) ||
        es_ir_assigns(l->block->statements.at[k], var))
      return true;
  return es_ir_mentions(operands->values.at[i], var);
}

/* NULL if there is none. */
static const es_ir_var *contested(es_lowering *l, const es_c_operands *operands, size_t i) {
  for (size_t k = operands->ends.at[i]; k < operands->ends.at[i + 1]; k++) {
    es_ir_vars assigned = es_assigned_in(&l->unit->arena, l->block->statements.at[k]);
    for (size_t v = 0; v < assigned.count; v++)
      for (size_t j = 0; j < operands->values.count; j++)
        if (j != i && is_used_by(l, operands, j, assigned.at[v])) return assigned.at[v];
  }
  return NULL;
}

/* What an operand does to memory. */
typedef struct {
  es_arena *arena;
  es_ir_vars buffers, declared;
  bool reads, writes;
  bool follows_pointer; /* One from outside, which may lead to any buffer. */
} traffic;

static void note_expr(traffic *t, const es_ir_expr *e, bool is_written) {
  if (!e) return;
  for (size_t i = 0; i < e->count; i++) note_expr(t, e->operands[i], false);
  if (e->var && es_ir_vars_hold(t->declared, e->var)) return;
  if (e->kind == ES_IR_LOAD || e->kind == ES_IR_DEREF)
    *(is_written ? &t->writes : &t->reads) = true;
  if (e->var && e->var->is_buffer) ES_PUSH(t->arena, t->buffers, e->var);
  t->follows_pointer |= e->kind == ES_IR_USE && e->type.scalar == ES_POINTER && !is_written;
}

static void note_stmt(traffic *t, const es_ir_stmt *s) {
  if (!s) return;
  if (s->kind == ES_IR_LET) ES_PUSH(t->arena, t->declared, s->var);
  for (size_t i = 0; i < ES_COUNT(s->exprs); i++)
    note_expr(t, s->exprs[i], !i && (s->kind == ES_IR_STORE || s->kind == ES_IR_BYTES));
  for (size_t i = 0; i < es_ir_child_count(s); i++) note_stmt(t, es_ir_child(s, i));
}

static traffic traffic_of(es_lowering *l, const es_c_operands *operands, size_t i) {
  traffic t = {&l->unit->arena};
  for (size_t k = operands->ends.at[i]; k < operands->ends.at[i + 1]; k++)
    note_stmt(&t, l->block->statements.at[k]);
  bool writes = t.writes;
  note_expr(&t, operands->values.at[i], !i && operands->is_first_assigned);
  t.writes = writes;
  return t;
}

/* Whether another operand may read memory that this one writes. */
static bool contests_memory(es_lowering *l, const es_c_operands *operands, size_t i) {
  traffic own = traffic_of(l, operands, i);
  for (size_t j = 0; own.writes && j < operands->values.count; j++) {
    traffic other = traffic_of(l, operands, j);
    bool may_meet = own.follows_pointer || other.follows_pointer;
    for (size_t k = 0; k < own.buffers.count; k++)
      may_meet |= es_ir_vars_hold(other.buffers, own.buffers.at[k]);
    if (j != i && other.reads && may_meet) return true;
  }
  return false;
}

void es_lower_expect_no_order(es_lowering *l, CXCursor cursor, const es_c_operands *operands) {
  for (size_t i = 0; i < operands->values.count && !es_failed(l->cx); i++) {
    const es_ir_var *var = contested(l, operands, i);
    if (var)
      es_lower_refuse(l, cursor, "C does not define whether `%s` changes before its other use here",
                      var->name);
    else if (operands->effects != l->whole->effects && contests_memory(l, operands, i))
      es_lower_refuse(l, cursor,
                      "C does not define whether memory is written before it is read here");
    else
      continue;
    return;
  }
}
