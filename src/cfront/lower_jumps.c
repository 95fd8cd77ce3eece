/* Forward jumps. One sets the flag of its target, and what lies between is run only if no flag is
 * set. On its way out of a loop it is a `break`. */
#include "cfront/openmp.h"

void es_lower_enter(es_lowering *l, es_c_target *target) {
  target->outer = l->target;
  target->home = l->block;
  target->loop_depth = l->loop_depth;
  l->target = target;
}

static es_ir_expr *either(es_lowering *l, es_ir_expr *a, es_ir_expr *b) {
  return a && b ? es_ir_binary(l->program, ES_OP_OR, a, b) : a ? a : b;
}

/* That one of the jumps after the count `since` is under way; NULL if none can be. Those that are
 * `outwards` have yet to leave a loop. */
static es_ir_expr *jumps_since(es_lowering *l, size_t since, bool outwards) {
  es_ir_expr *any = NULL;
  for (const es_c_target *t = l->target; t; t = t->outer)
    if (t->last_jump > since && !t->is_passed && (t->loop_depth < l->loop_depth) == outwards)
      any = either(l, any, es_ir_use(l->program, t->flag));
  return any;
}

void es_lower_pass_jumps_on(es_lowering *l, size_t since) {
  es_ir_expr *is_leaving = jumps_since(l, since, true);
  if (is_leaving) es_lower_emit(l, es_ir_if(l->program, is_leaving, es_ir_break(l->program), NULL));
}

static void jump_to(es_lowering *l, es_c_target *target) {
  es_program *p = l->program;
  if (!target->flag)
    target->flag = es_lower_declare_first(l, target->home, es_lower_zero(l, ES_INT32));
  target->last_jump = ++l->jump_count;
  es_lower_emit(l, es_ir_store(p, es_ir_use(p, target->flag), es_ir_int(p, ES_INT32, 1)));
  if (target->loop_depth < l->loop_depth) es_lower_emit(l, es_ir_break(p));
}

static bool is_target_of(const es_lowering *l, const es_c_target *target, CXCursor jump) {
  if (target->kind == ES_TO_LABEL)
    return jump.kind == CXCursor_GotoStmt &&
           l->clang->equalRanges(target->label,
                                 l->clang->getCursorExtent(l->clang->getCursorReferenced(jump)));
  if (target->kind == ES_TO_LOOP)
    return jump.kind == CXCursor_BreakStmt || jump.kind == CXCursor_ContinueStmt;
  return target->kind == ES_TO_NOWHERE ||
         jump.kind == (target->kind == ES_TO_CALLER ? CXCursor_ReturnStmt : CXCursor_BreakStmt);
}

static void give_result(es_lowering *l, CXCursor value) {
  es_ir_var *scalar = l->result ? l->result->scalar : NULL;
  l->returns_from_loop |= l->loop_depth > 0;
  if (!l->result) {
    es_lower_discard(l, value);
  } else if (scalar && scalar->type.lanes > 1 &&
             !l->result->is_tried) { /* The first return picks the lanes. */
    es_ir_expr *e = es_lower_expr(l, value);
    if (e && e->type.lanes > 1) scalar->type = e->type;
    es_lower_assign(l, es_ir_use(l->program, scalar), e);
    l->result->is_tried = true;
  } else {
    es_lower_initialise(l, es_place_of(l->result), value);
  }
}

static void lower_own_return(es_lowering *l, CXCursor cursor, es_cursors children) {
  es_ir_expr *value = NULL;
  if (children.count && es_lower_value_type(l, children.at[0]).scalar == ES_NO_TYPE)
    es_lower_discard(l, children.at[0]);
  else if (children.count)
    value = es_lower_tested(l, children.at[0]);
  es_lower_at(l, cursor);
  es_lower_emit(l, es_ir_return(l->program, value));
}

void es_lower_jump(es_lowering *l, CXCursor cursor) {
  es_cursors children = es_unit_children(l->unit, cursor);
  if (cursor.kind == CXCursor_ReturnStmt && !l->caller) {
    lower_own_return(l, cursor, children);
    return;
  }
  es_c_target *target = l->target;
  while (target && !is_target_of(l, target, cursor)) target = target->outer;
  if (cursor.kind == CXCursor_ReturnStmt && children.count) give_result(l, children.at[0]);
  es_lower_at(l, cursor);
  if (!target || target->is_passed)
    es_lower_refuse(l, cursor, "a `goto` that goes back, or into a block, is not supported");
  else if (target->kind == ES_TO_NOWHERE)
    es_lower_refuse(l, cursor, "a jump out of an expression is not supported");
  else if (target->kind == ES_TO_LOOP)
    es_lower_emit(l,
                  (cursor.kind == CXCursor_BreakStmt ? es_ir_break : es_ir_continue)(l->program));
  else
    jump_to(l, target);
}

static bool is_case(CXCursor cursor) {
  return cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt;
}
static bool is_label(CXCursor cursor) {
  return is_case(cursor) || cursor.kind == CXCursor_LabelStmt;
}

/* Makes each label a statement of its own, before the one that it stands at. */
static es_cursors with_labels_apart(es_lowering *l, es_cursors statements) {
  es_cursors flat = {0};
  for (size_t i = 0; i < statements.count; i++) {
    CXCursor at = statements.at[i];
    for (es_cursors inner; is_label(at) && (inner = es_unit_children(l->unit, at)).count;
         at = inner.at[inner.count - 1])
      ES_PUSH(&l->unit->arena, flat, at);
    ES_PUSH(&l->unit->arena, flat, at);
  }
  return flat;
}

/* What a statement declares is in scope at a later label too. */
static void hoist_declarations(es_lowering *l, es_ir_stmt *block) {
  es_ir_stmts old = block->statements;
  block->statements = (es_ir_stmts){0};
  for (size_t i = 0; i < old.count; i++) {
    es_ir_stmt *s = old.at[i];
    bool can_move = s->kind == ES_IR_LET;
    for (size_t j = 0; can_move && j < s->var->rank; j++)
      can_move = s->var->extents[j]->kind == ES_IR_INT;
    es_program_set_place(l->program, s->span);
    if (can_move) es_lower_emit(l, es_ir_let(l->program, s->var, NULL));
    if (!can_move || s->value)
      es_ir_append(l->program, block,
                   can_move ? es_ir_store(l->program, es_ir_use(l->program, s->var), s->value) : s);
  }
}

/* Those that are visible from `first` on, and whose values are in no statement. */
static void mark_jumped_over(es_lowering *l, size_t first) {
  for (size_t i = first; i < l->visible.count; i++) {
    es_c_variable *v = l->visible.at[i];
    v->is_jumped_over = v->pointee || v->leading.count || (v->buffer && v->buffer->is_constant);
  }
}

/* Statements without labels, unless `is_skipped`, which may be NULL. */
static void lower_run(es_lowering *l, es_cursors run, es_ir_expr *is_skipped,
                      bool has_later_label) {
  es_ir_stmt *outer = is_skipped ? es_lower_open_block(l) : NULL;
  es_ir_expr *has_jumped = NULL;
  size_t visible = l->visible.count;
  for (size_t since = l->jump_count; run.count && !has_jumped; run.at++, run.count--) {
    es_lower_stmt(l, run.at[0]);
    has_jumped = jumps_since(l, since, false);
  }
  if (run.count) {
    if (es_lower_descend(l, run.at[0])) lower_run(l, run, has_jumped, has_later_label);
    l->depth--;
  }
  if (!is_skipped) return;
  es_ir_stmt *block = es_lower_close_block(l, outer);
  if (has_later_label && !es_failed(l->cx)) {
    hoist_declarations(l, block);
    mark_jumped_over(l, visible);
  }
  es_lower_emit(l, es_ir_if(l->program, is_skipped, NULL, block));
}

/* NULL for `default`. */
static es_ir_expr *matches(es_lowering *l, CXCursor label, es_ir_expr *value) {
  es_cursors parts =
      label.kind == CXCursor_CaseStmt ? es_unit_children(l->unit, label) : (es_cursors){0};
  es_ir_expr *ends[2] = {0};
  for (size_t i = 0; i < 2 && i + 1 < parts.count; i++) {
    ends[i] = es_lower_constant(l, parts.at[i]);
    ends[i] = es_lower_convert(l, ends[i] ? ends[i] : es_lower_expr(l, parts.at[i]),
                               es_ir_type_of(value).scalar);
  }
  if (!ends[1]) return ends[0] ? es_lower_compare(l, ES_EQ, value, ends[0]) : NULL;
  return es_ir_binary(l->program, ES_OP_AND, es_lower_compare(l, ES_GE, value, ends[0]),
                      es_lower_compare(l, ES_LE, value, ends[1]));
}

static es_ir_expr *negation(es_lowering *l, es_ir_expr *condition) {
  return condition ? es_lower_compare(l, ES_EQ, condition, es_lower_zero(l, ES_INT32))
                   : es_ir_int(l->program, ES_INT32, 1);
}

/* That the run enters at this label. */
static es_ir_expr *enters_at(es_lowering *l, es_cursors all, CXCursor label, es_ir_expr *value) {
  if (label.kind == CXCursor_CaseStmt) return matches(l, label, value);
  if (label.kind == CXCursor_DefaultStmt) {
    es_ir_expr *any = NULL;
    for (size_t i = 0; i < all.count; i++) any = either(l, any, matches(l, all.at[i], value));
    return negation(l, any);
  }
  es_c_target *target = l->target;
  while (target->kind != ES_TO_LABEL || target->is_passed) target = target->outer;
  target->is_passed = true;
  return target->flag ? es_ir_use(l->program, target->flag) : NULL;
}

static void enter_labels(es_lowering *l, es_cursors all) {
  for (size_t i = all.count; i-- > 0;) {
    es_c_target *target =
        all.at[i].kind == CXCursor_LabelStmt ? ES_NEW(&l->unit->arena, es_c_target, 1) : NULL;
    if (!target) continue;
    *target = (es_c_target){.kind = ES_TO_LABEL, .label = l->clang->getCursorExtent(all.at[i])};
    es_lower_enter(l, target);
  }
}

/* `value` is NULL unless they are the body of a `switch`. */
static void lower_labelled(es_lowering *l, es_cursors statements, es_ir_expr *value) {
  es_cursors all = with_labels_apart(l, statements);
  es_c_target *outer = l->target;
  size_t since = l->jump_count;
  es_ir_expr *is_entered = NULL; /* Of a `switch`: at a label that leads here. */
  enter_labels(l, all);
  for (size_t start = 0, end = 0; start < all.count && !es_failed(l->cx); start = end) {
    for (; start < all.count && is_label(all.at[start]) && (value || !is_case(all.at[start]));
         start++)
      is_entered = either(l, is_entered, enters_at(l, all, all.at[start], value));
    for (end = start + 1; end < all.count && !is_label(all.at[end]);) end++;
    if (start == all.count) break;
    bool ends_case = value && all.at[end - 1].kind == CXCursor_BreakStmt;
    es_ir_expr *is_skipped =
        either(l, value ? negation(l, is_entered) : NULL, jumps_since(l, since, false));
    lower_run(l, (es_cursors){all.at + start, end - start - ends_case}, is_skipped,
              end < all.count);
    if (ends_case) is_entered = NULL;
  }
  l->target = outer;
}

void es_lower_sequence(es_lowering *l, es_cursors statements) {
  lower_labelled(l, statements, NULL);
}

static enum CXChildVisitResult look_for_case(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  (void)data;
  return is_case(cursor)                      ? CXChildVisit_Break
         : cursor.kind == CXCursor_SwitchStmt ? CXChildVisit_Continue
                                              : CXChildVisit_Recurse;
}

void es_lower_switch(es_lowering *l, CXCursor value, CXCursor body) {
  es_ir_stmt *outer = es_lower_open_block(l);
  es_cursors statements = body.kind == CXCursor_CompoundStmt ? es_unit_children(l->unit, body)
                                                             : (es_cursors){&body, 1, 1};
  es_cursors all = with_labels_apart(l, statements);
  for (size_t i = 0; i < all.count; i++)
    if (!is_label(all.at[i]) && all.at[i].kind != CXCursor_SwitchStmt &&
        l->clang->visitChildren(all.at[i], look_for_case, NULL))
      es_lower_refuse(l, all.at[i], "a `case` inside another statement is not supported");
  size_t visible = l->visible.count;
  es_ir_expr *chosen = es_lower_keep(l, es_lower_expr(l, value));
  es_c_target end = {.kind = ES_TO_SWITCH_END};
  es_lower_enter(l, &end);
  if (chosen) lower_labelled(l, statements, chosen);
  l->target = end.outer;
  l->visible.count = visible;
  es_ir_stmt *block = es_lower_close_block(l, outer);
  es_lower_emit(l, block);
}
