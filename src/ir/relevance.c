#include "ir/relevance.h"

#include "ir/operators.h"

typedef struct {
  es_relevance tables;
  bool changed;
  /* Sets of buffers, in which several may share a bit. */
  uint64_t *targets; /* By variable id: what a pointer may point into. */
  uint64_t stored_through_pointers;
} marking;

static const es_role nothing = {ES_REACHES_NOTHING};
static const es_role guard = {ES_REACHES_GUARD};
static const es_role subscript = {ES_REACHES_INDEX};
static const es_role loop_test = {ES_REACHES_INDEX, true};

static void raise_flag(marking *m, bool *flag, bool value) {
  m->changed |= value && !*flag;
  *flag |= value;
}

static void raise_reach(marking *m, es_role *role, es_reach reach) {
  if (reach <= role->reach) return;
  role->reach = reach;
  m->changed = true;
}

static uint64_t bit_of(const es_ir_var *buffer) { return (uint64_t)1 << (buffer->id % 64); }

static uint64_t targets_of(const marking *m, const es_ir_expr *e) {
  if (e->type.scalar != ES_POINTER) return 0;
  uint64_t targets = !e->var ? 0 : e->kind == ES_IR_USE ? m->targets[e->var->id] : bit_of(e->var);
  for (size_t i = 0; i < e->count; i++) targets |= targets_of(m, e->operands[i]);
  return targets;
}

static void add_targets(marking *m, uint64_t *set, const es_ir_expr *pointer) {
  uint64_t more = targets_of(m, pointer) & ~*set;
  m->changed |= more != 0;
  *set |= more;
}

static bool is_followed(const es_ir_expr *e) {
  return es_is_integer(e->type.scalar) || e->type.scalar == ES_POINTER;
}

static es_role role_of_operand(const es_ir_expr *e, es_role whole, size_t i) {
  if (e->kind == ES_IR_DEREF && i == 1) return guard;
  if (e->kind == ES_IR_LOAD || e->kind == ES_IR_DEREF || e->kind == ES_IR_WITHIN) return subscript;
  if (e->kind == ES_IR_OPAQUE) return nothing;
  bool decides =
      (e->kind == ES_IR_COMPARE_SELECT && i < 2) || (e->kind == ES_IR_IF_THEN_ELSE && i == 0);
  if (decides && whole.is_loop_test) return loop_test;
  if (decides) return whole.reach || e->kind == ES_IR_IF_THEN_ELSE ? guard : nothing;
  bool is_divisor = e->kind == ES_IR_BINARY && es_op_divides(e->op) && i == 1;
  return is_divisor && !whole.reach ? guard : whole;
}

/* Passes what is wanted of `e` down to its operands, and returns whether it is data. */
static bool mark(marking *m, const es_ir_expr *e, es_role wanted) {
  es_role *role = &m->tables.of_expr[e->id];
  if (is_followed(e)) {
    raise_reach(m, role, wanted.reach);
    raise_flag(m, &role->is_loop_test, wanted.is_loop_test);
    raise_flag(m, &role->is_compared, wanted.is_compared && e->type.scalar == ES_POINTER);
  }
  bool is_data = e->kind == ES_IR_OPAQUE || e->kind == ES_IR_LOAD || e->kind == ES_IR_DEREF ||
                 !is_followed(e) || (e->kind == ES_IR_ADDRESS && !e->var);
  for (size_t i = 0; i < e->count; i++) {
    es_role part = role_of_operand(e, *role, i);
    part.is_compared |= e->kind == ES_IR_DISTANCE || (e->kind == ES_IR_COMPARE_SELECT && i < 2);
    is_data |= mark(m, e->operands[i], part);
  }
  m->tables.has_wide_wrapping |=
      role->reach && (e->type.scalar == ES_UINT64 || e->type.scalar == ES_POINTER);
  if (e->kind == ES_IR_USE) {
    raise_reach(m, &m->tables.of_var[e->var->id], role->reach);
    raise_flag(m, &m->tables.of_var[e->var->id].is_compared, role->is_compared);
    is_data |= m->tables.of_var[e->var->id].is_data;
  }
  if (e->kind == ES_IR_ADDRESS && e->var)
    raise_flag(m, &m->tables.is_stored[e->var->id], m->stored_through_pointers & bit_of(e->var));
  raise_flag(m, &role->is_data, is_data);
  return role->is_data;
}

static void mark_assignment(marking *m, const es_ir_var *var, const es_ir_expr *value) {
  es_role *role = &m->tables.of_var[var->id];
  m->tables.is_stored[var->id] = true;
  add_targets(m, &m->targets[var->id], value);
  raise_flag(m, &role->is_data,
             mark(m, value, (es_role){.reach = role->reach, .is_compared = role->is_compared}));
}

static void mark_store(marking *m, const es_ir_stmt *s) {
  const es_ir_expr *target = s->target;
  if (target->kind == ES_IR_USE) {
    mark_assignment(m, target->var, s->value);
    if (s->kind == ES_IR_ATOMIC_ADD) mark_assignment(m, target->var, target);
    return;
  }
  if (target->var)
    raise_flag(m, &m->tables.is_stored[target->var->id], true);
  else
    add_targets(m, &m->stored_through_pointers, target->operands[0]);
  mark(m, target, nothing);
  mark(m, s->value, nothing);
}

static void mark_extents(marking *m, const es_ir_var *var) {
  for (size_t i = 0; var->is_buffer && !var->is_declared && i < var->rank; i++)
    mark(m, var->extents[i], subscript);
}

static void mark_call(marking *m, const es_external_call *call) {
  for (size_t i = 0; i < call->scalar_count; i++) mark(m, call->scalars[i], nothing);
  for (size_t i = 0; i < call->result_count; i++) {
    raise_flag(m, &m->tables.is_stored[call->results[i]->id], true);
    if (call->allocates) mark_extents(m, call->results[i]);
  }
}

static void mark_own_parts(marking *m, const es_ir_stmt *s) {
  bool *is_stored = m->tables.is_stored;
  if (s->var && s->kind != ES_IR_FREE) mark_extents(m, s->var);
  mark_call(m, &s->call);
  /* A thread's copy of a buffer need not start with what the buffer holds. */
  for (size_t i = 0; i < s->privates.count; i++)
    if (s->privates.at[i]->is_buffer) raise_flag(m, &is_stored[s->privates.at[i]->id], true);
  if (s->kind == ES_IR_ALIAS) {
    raise_flag(m, &is_stored[s->aliased->id], is_stored[s->var->id]);
    raise_flag(m, &is_stored[s->var->id], is_stored[s->aliased->id]);
  } else if (s->kind == ES_IR_STORE || s->kind == ES_IR_ATOMIC_ADD) {
    mark_store(m, s);
  } else if (s->kind == ES_IR_BYTES) {
    if (es_ir_writes_bytes(s)) add_targets(m, &m->stored_through_pointers, s->target->operands[0]);
    mark(m, s->target, nothing);
    if (s->value) mark(m, s->value, nothing);
    mark(m, s->byte_count, subscript);
  } else if (s->kind == ES_IR_RELEASE) {
    mark(m, s->value, subscript);
  } else if (s->kind == ES_IR_LET && s->value) {
    mark_assignment(m, s->var, s->value);
  } else {
    es_role wanted = es_ir_is_loop(s) ? loop_test : s->kind == ES_IR_RETURN ? nothing : guard;
    for (size_t i = 0; i < ES_COUNT(s->exprs); i++)
      if (s->exprs[i]) mark(m, s->exprs[i], s->exprs[i] == s->when ? guard : wanted);
  }

  if (s->kind == ES_IR_FOR) raise_reach(m, &m->tables.of_var[s->var->id], ES_REACHES_INDEX);
}

/* Wants travel backwards and data forwards, so the passes go both ways in turn. */
static void mark_stmt(marking *m, const es_ir_stmt *s, bool backwards) {
  if (!s) return;
  size_t count = es_ir_child_count(s);
  mark_own_parts(m, s);
  for (size_t i = 0; i < count; i++)
    mark_stmt(m, es_ir_child(s, backwards ? count - 1 - i : i), backwards);
}

es_relevance es_relevance_of(const es_program *program, es_arena *arena) {
  marking m = {.changed = true};
  m.targets = ES_NEW(arena, uint64_t, program->variables.count);
  m.tables.of_expr = ES_NEW(arena, es_role, program->expr_count);
  m.tables.of_var = ES_NEW(arena, es_role, program->variables.count);
  m.tables.is_stored = ES_NEW(arena, bool, program->variables.count);
  for (bool backwards = true; m.changed && !es_failed(program->cx); backwards = !backwards) {
    m.changed = false;
    mark_stmt(&m, program->body, backwards);
  }
  return m.tables;
}
