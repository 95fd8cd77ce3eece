/* Expressions that clang can compute. */
#include "cfront/lower.h"

es_ir_expr *es_lower_constant(es_lowering *l, CXCursor cursor) {
  es_scalar type = es_c_type_of(l->unit, cursor);
  CXEvalResult result = l->clang->Cursor_Evaluate(cursor);
  if (!result) return NULL;
  CXEvalResultKind kind = l->clang->EvalResult_getKind(result);
  es_ir_expr *e = NULL;
  es_lower_at(l, cursor);
  if (kind == CXEval_Int && es_is_integer(type))
    e = es_ir_wide(l->program, type, es_wrap_to(type, l->clang->EvalResult_getAsLongLong(result)));
  else if (kind == CXEval_Float && es_is_floating(type))
    e = es_ir_float(l->program, type, l->clang->EvalResult_getAsDouble(result));
  l->clang->EvalResult_dispose(result);
  return e;
}

static enum CXChildVisitResult look_for_effect(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
  (void)parent;
  const es_lowering *l = data;
  bool has_effect = cursor.kind == CXCursor_CallExpr || cursor.kind == CXCursor_StmtExpr ||
                    cursor.kind == CXCursor_CompoundAssignOperator ||
                    (cursor.kind == CXCursor_UnaryOperator &&
                     l->clang->getCursorUnaryOperatorKind(cursor) <= CXUnaryOperator_PreDec) ||
                    (cursor.kind == CXCursor_BinaryOperator &&
                     l->clang->getCursorBinaryOperatorKind(cursor) >= CXBinaryOperator_Assign);
  return has_effect ? CXChildVisit_Break : CXChildVisit_Recurse;
}

bool es_lower_has_effect(es_lowering *l, CXCursor cursor) {
  return look_for_effect(cursor, cursor, l) == CXChildVisit_Break ||
         l->clang->visitChildren(cursor, look_for_effect, l);
}

/* clang takes `1 / d || 1` for 1, though it has no value for the first operand. */
static enum CXChildVisitResult look_for_skipped_operand(CXCursor cursor, CXCursor parent,
                                                        CXClientData data) {
  (void)parent;
  es_lowering *l = data;
  enum CXBinaryOperatorKind kind = cursor.kind == CXCursor_BinaryOperator
                                       ? l->clang->getCursorBinaryOperatorKind(cursor)
                                       : CXBinaryOperator_Invalid;
  es_cursors operands = kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr
                            ? es_unit_operands(l->unit, cursor)
                            : (es_cursors){0};
  return operands.count && !es_lower_constant(l, operands.at[0]) ? CXChildVisit_Break
                                                                 : CXChildVisit_Recurse;
}

es_ir_expr *es_lower_folded(es_lowering *l, CXCursor cursor) {
  bool hides_work = es_lower_has_effect(l, cursor) ||
                    look_for_skipped_operand(cursor, cursor, l) == CXChildVisit_Break ||
                    l->clang->visitChildren(cursor, look_for_skipped_operand, l);
  return hides_work ? NULL : es_lower_constant(l, cursor);
}

bool es_lower_is_constant(es_lowering *l, CXCursor cursor, es_wide *value) {
  es_span place = l->program->place;
  const es_ir_expr *e = es_lower_folded(l, cursor);
  es_program_set_place(l->program, place);
  if (e && e->kind == ES_IR_INT) *value = e->integer;
  return e && e->kind == ES_IR_INT;
}
