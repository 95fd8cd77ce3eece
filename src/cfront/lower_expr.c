/* Expressions, by kind. */
#include "cfront/calls.h"

static es_ir_expr *lower(es_lowering *l, CXCursor cursor, bool is_used);

es_ir_expr *es_lower_expr(es_lowering *l, CXCursor cursor) {
  es_ir_expr *e = lower(l, cursor, true);
  es_type type = e ? e->type : es_lower_value_type(l, cursor);
  return e ? e : type.lanes > 1 ? es_lower_placeholder(l, type) : es_lower_zero(l, type.scalar);
}

void es_lower_discard(es_lowering *l, CXCursor cursor) {
  es_ir_expr *e = lower(l, cursor, false);
  if (e && e->count) es_lower_keep(l, e);
}

/* The address of a variable is not null, and to say so does not need the address. Whether a struct
 * that the caller provides is there is left open. */
es_ir_expr *es_lower_tested(es_lowering *l, CXCursor cursor) {
  es_c_variable *pointee = es_lower_named_pointee(l, es_unit_bare(l->unit, cursor));
  if (!pointee) return es_lower_expr(l, cursor);
  if (pointee->is_input && !pointee->is_member && *pointee->name == '*')
    return es_lower_presence(l, pointee);
  return es_ir_offset(l->program, es_lower_zero(l, ES_POINTER), es_ir_int(l->program, ES_INT64, 1),
                      1);
}

es_ir_expr *es_lower_condition(es_lowering *l, CXCursor cursor) {
  if (es_unit_bare(l->unit, cursor).kind == CXCursor_StringLiteral)
    return es_ir_int(l->program, ES_INT32, 1);
  es_ir_expr *e = es_lower_tested(l, cursor);
  if (e && e->kind == ES_IR_CAST && e->type.scalar == ES_BOOL) e = e->operands[0];
  es_scalar type = es_ir_type_of(e).scalar;
  return es_is_integer(type) ? e : es_lower_compare(l, ES_NE, e, es_lower_zero(l, type));
}

static bool is_void(const es_lowering *l, CXCursor cursor) {
  return l->clang->getCanonicalType(l->clang->getCursorType(cursor)).kind == CXType_Void;
}

void es_lower_lengths_in_type(es_lowering *l, CXCursor cursor) {
  es_cursors operands = es_c_has_variable_length(l->unit, es_lower_type(l, cursor))
                            ? es_unit_operands(l->unit, cursor)
                            : (es_cursors){0};
  for (size_t i = 0; i + 1 < operands.count; i++) {
    if (es_lower_has_effect(l, operands.at[i]))
      es_lower_refuse_type(l, cursor, l->clang->getCursorType(cursor));
    else if (es_is_integer(es_c_type_of(l->unit, operands.at[i])))
      es_lower_discard(l, operands.at[i]);
  }
}

static es_ir_expr *lower_cast(es_lowering *l, CXCursor cursor, CXCursor operand) {
  es_lower_lengths_in_type(l, cursor);
  if (is_void(l, cursor)) {
    enum CXCursorKind kind = es_unit_bare(l->unit, operand).kind;
    if (es_lower_type(l, operand).kind == CXType_Record && kind != CXCursor_CallExpr)
      es_lower_keep(l, es_lower_locate(l, operand, true).address); /* No compiler reads it. */
    else if (kind != CXCursor_DeclRefExpr)
      es_lower_discard(l, operand);
    return NULL;
  }
  es_scalar to = es_c_type_of(l->unit, cursor);
  if (to == ES_POINTER && es_lower_is_address(l, operand)) return es_lower_as_pointer(l, operand);
  if (to == ES_POINTER && es_c_pointee(l->unit, es_lower_type(l, cursor)).kind != CXType_Void)
    l->wanted_pointee = es_c_pointee(l->unit, es_lower_type(l, cursor));
  es_ir_expr *e = (to == ES_BOOL ? es_lower_tested : es_lower_expr)(l, operand);
  l->wanted_pointee.kind = CXType_Invalid;
  es_type from = es_ir_type_of(e);
  if (to == ES_POINTER && from.scalar != ES_POINTER && !es_ir_is_literal(e, 0))
    return es_lower_refuse(l, cursor,
                           "an integer that is kept and then made a pointer is not supported");
  es_lower_at(l, cursor);
  bool is_unknown =
      from.lanes > 1 || (from.scalar == ES_POINTER && to != ES_POINTER && to != ES_BOOL);
  return is_unknown ? es_ir_opaque(l->program, (es_type){to, 1}, &e, 1)
                    : es_lower_convert(l, e, to);
}

es_ir_stmt *es_lower_open_arm(es_lowering *l) {
  if (!l->around_arms) l->around_arms = l->block;
  return es_lower_open_block(l);
}

es_ir_stmt *es_lower_close_arm(es_lowering *l, es_ir_stmt *outer) {
  if (l->around_arms == outer) l->around_arms = NULL;
  return es_lower_close_block(l, outer);
}

static bool is_empty(const es_ir_stmt *block) { return !block || !block->statements.count; }

es_ir_expr *es_lower_choice(es_lowering *l, es_ir_expr *condition, es_ir_stmt *const arms[2],
                            es_ir_expr *const values[2]) {
  bool is_used = values[0] && values[1];
  if (is_used && is_empty(arms[0]) && is_empty(arms[1]))
    return es_ir_if_then_else(l->program, condition, values[0], values[1]);
  es_ir_var *result = is_used ? es_lower_temporary(l, values[0]->type, NULL) : NULL;
  for (size_t i = 0; is_used && i < 2; i++)
    es_ir_append(l->program, arms[i],
                 es_ir_store(l->program, es_ir_use(l->program, result), values[i]));
  es_lower_emit(l, es_ir_if(l->program, condition, arms[0], arms[1]));
  return is_used ? es_ir_use(l->program, result) : NULL;
}

static es_ir_expr *lower_conditional(es_lowering *l, CXCursor cursor, const CXCursor *operands,
                                     bool is_used) {
  es_ir_expr *condition = es_lower_condition(l, operands[0]), *values[2] = {0};
  es_ir_stmt *arms[2];
  for (size_t i = 0; i < 2; i++) {
    es_ir_stmt *outer = es_lower_open_arm(l);
    if (is_used)
      values[i] =
          es_lower_fit(l, es_lower_expr(l, operands[1 + i]), es_lower_value_type(l, cursor));
    else
      es_lower_discard(l, operands[1 + i]);
    arms[i] = es_lower_close_arm(l, outer);
  }
  es_lower_at(l, cursor);
  return es_lower_choice(l, condition, arms, values);
}

static es_ir_expr *refuse_kind(es_lowering *l, CXCursor cursor) {
  static const struct {
    enum CXCursorKind kind;
    const char *subject;
  } subjects[] = {{CXCursor_StringLiteral, "a string"},

                  {CXCursor_GenericSelectionExpr, "`_Generic`"},
                  {CXCursor_UnaryExpr, "`sizeof` of an array of variable length"}};
  for (size_t i = 0; i < ES_COUNT(subjects); i++)
    if (cursor.kind == subjects[i].kind)
      return es_lower_refuse(l, cursor, "%s is not supported", subjects[i].subject);
  return es_lower_refuse(l, cursor, "this kind of expression is not supported");
}

static es_ir_expr *lower_name(es_lowering *l, CXCursor cursor) {
  CXCursor declaration = l->clang->getCursorReferenced(cursor);
  bool is_constant = declaration.kind == CXCursor_EnumConstantDecl ||
                     (declaration.kind == CXCursor_VarDecl &&
                      l->clang->Cursor_hasVarDeclGlobalStorage(declaration) == 1 &&
                      l->clang->isConstQualifiedType(es_lower_type(l, declaration)));
  es_ir_expr *constant = is_constant ? es_lower_constant(l, cursor) : NULL;
  return constant ? constant : es_lower_read(l, cursor, es_lower_locate(l, cursor, true));
}

static es_ir_expr *lower_statement_expr(es_lowering *l, CXCursor cursor, bool is_used) {
  es_c_place result = es_place_of(is_used && !is_void(l, cursor)
                                      ? es_lower_unnamed(l, cursor, es_lower_type(l, cursor))
                                      : NULL);
  es_lower_statement_expr(l, cursor, result);
  return result.variable ? es_lower_read(l, cursor, result) : NULL;
}

static es_ir_expr *lower_by_kind(es_lowering *l, CXCursor cursor, bool is_used) {
  enum CXCursorKind kind = cursor.kind;
  if (kind == CXCursor_CallExpr) return es_lower_call(l, cursor, is_used).value;
  if (es_lower_type(l, cursor).kind == CXType_Record && !is_used) {
    es_c_place place = es_lower_locate(l, cursor, true);
    CXCursor bare = es_unit_bare(l->unit, cursor);
    if (bare.kind != CXCursor_BinaryOperator ||
        l->clang->getCursorBinaryOperatorKind(bare) != CXBinaryOperator_Assign)
      es_lower_read_whole(l, cursor, place);
    return NULL;
  }
  es_type type = es_lower_value_type(l, cursor);
  if (type.scalar == ES_NO_TYPE && !is_void(l, cursor))
    return es_lower_refuse_type(l, cursor, l->clang->getCursorType(cursor));
  if (kind == CXCursor_DeclRefExpr) return lower_name(l, cursor);
  if (kind == CXCursor_ArraySubscriptExpr || kind == CXCursor_MemberRefExpr ||
      kind == CXCursor_CompoundLiteralExpr)
    return es_lower_read(
        l, cursor, es_lower_locate(l, cursor, !es_c_is_array(l->unit, es_lower_type(l, cursor))));
  if (kind == CXCursor_StmtExpr) return lower_statement_expr(l, cursor, is_used);
  if (es_c_is_vector(l->unit, es_lower_type(l, cursor)) &&
      (kind == CXCursor_CStyleCastExpr || kind == CXCursor_UnexposedExpr ||
       kind == CXCursor_InitListExpr))
    return es_lower_vector(l, cursor);
  if (kind == CXCursor_IntegerLiteral || kind == CXCursor_FloatingLiteral ||
      kind == CXCursor_CharacterLiteral || kind == CXCursor_UnaryExpr ||
      kind == CXCursor_CXXBoolLiteralExpr) {
    es_ir_expr *constant = es_lower_constant(l, cursor);
    return constant ? constant : refuse_kind(l, cursor);
  }
  es_cursors operands = es_unit_operands(l->unit, cursor);
  if ((kind == CXCursor_ParenExpr || kind == CXCursor_InitListExpr) && operands.count == 1)
    return lower(l, operands.at[0], is_used);
  if (operands.count &&
      (kind == CXCursor_CStyleCastExpr || es_unit_is_implicit_cast(l->unit, cursor)))
    return lower_cast(l, cursor, operands.at[operands.count - 1]);
  if (kind == CXCursor_UnaryOperator && operands.count == 1)
    return es_lower_unary(l, cursor, operands.at[0], is_used);
  if ((kind == CXCursor_BinaryOperator || kind == CXCursor_CompoundAssignOperator) &&
      operands.count == 2)
    return es_lower_binary(l, cursor, operands.at, is_used);
  if (kind == CXCursor_ConditionalOperator && operands.count == 3)
    return lower_conditional(l, cursor, operands.at, is_used);
  es_ir_expr *constant = es_lower_folded(l, cursor);
  return constant ? constant : refuse_kind(l, cursor);
}

static es_ir_expr *lower(es_lowering *l, CXCursor cursor, bool is_used) {
  es_ir_expr *e = es_lower_descend(l, cursor) ? lower_by_kind(l, cursor, is_used) : NULL;
  l->depth--;
  return e;
}
