/* C's operators, with its conversions spelled out. */
#include "cfront/lower.h"
#include "ir/operators.h"

static const struct {
  enum CXBinaryOperatorKind plain, assigning;
  es_op op;
} arithmetic[] = {
    {CXBinaryOperator_Add, CXBinaryOperator_AddAssign, ES_OP_ADD},
    {CXBinaryOperator_Sub, CXBinaryOperator_SubAssign, ES_OP_SUB},
    {CXBinaryOperator_Mul, CXBinaryOperator_MulAssign, ES_OP_MUL},
    {CXBinaryOperator_Div, CXBinaryOperator_DivAssign, ES_OP_DIV},
    {CXBinaryOperator_Rem, CXBinaryOperator_RemAssign, ES_OP_MOD},
    {CXBinaryOperator_And, CXBinaryOperator_AndAssign, ES_OP_AND},
    {CXBinaryOperator_Or, CXBinaryOperator_OrAssign, ES_OP_OR},
    {CXBinaryOperator_Xor, CXBinaryOperator_XorAssign, ES_OP_XOR},
    {CXBinaryOperator_Shl, CXBinaryOperator_ShlAssign, ES_OP_SHIFT_LEFT},
    {CXBinaryOperator_Shr, CXBinaryOperator_ShrAssign, ES_OP_SHIFT_RIGHT},
};

static const enum CXBinaryOperatorKind relations[ES_RELATION_COUNT] = {
    [ES_EQ] = CXBinaryOperator_EQ, [ES_NE] = CXBinaryOperator_NE, [ES_LT] = CXBinaryOperator_LT,
    [ES_LE] = CXBinaryOperator_LE, [ES_GT] = CXBinaryOperator_GT, [ES_GE] = CXBinaryOperator_GE};

static es_scalar type_of(const es_ir_expr *e) { return es_ir_type_of(e).scalar; }

static es_ir_expr *subtract_pointers(es_lowering *l, CXCursor cursor, CXCursor typed, es_ir_expr *a,
                                     es_ir_expr *b) {
  int32_t stride = es_lower_stride(l, typed);
  es_lower_at(l, cursor);
  es_ir_expr *bytes = es_ir_distance(l->program, a, b);
  if (stride > 1)
    bytes = es_ir_binary(l->program, ES_OP_DIV, bytes, es_ir_int(l->program, ES_INT64, stride));
  return es_lower_convert(l, bytes, es_c_type_of(l->unit, cursor));
}

/* `operands` give the types of `a` and `b`. */
static es_ir_expr *calculate(es_lowering *l, CXCursor cursor, const CXCursor *operands, es_op op,
                             es_ir_expr *a, es_ir_expr *b) {
  es_lower_at(l, cursor);
  if (es_ir_type_of(a).lanes > 1 || es_ir_type_of(b).lanes > 1)
    return es_lower_vector_op(l, cursor, op, a, b);
  if (type_of(a) == ES_POINTER && type_of(b) == ES_POINTER)
    return subtract_pointers(l, cursor, operands[0], a, b);
  if (type_of(a) == ES_POINTER)
    return es_lower_move(l, operands[0], a, b, op == ES_OP_SUB ? -1 : 1);
  if (type_of(b) == ES_POINTER) return es_lower_move(l, operands[1], b, a, 1);
  es_scalar type =
      es_op_shifts(op) ? es_c_promoted(type_of(a)) : es_c_common_type(type_of(a), type_of(b));
  a = es_lower_convert(l, a, type);
  return es_ir_binary(l->program, op, a, es_lower_convert(l, b, type));
}

static es_ir_expr *store(es_lowering *l, CXCursor cursor, es_ir_expr *target, es_ir_expr *value,
                         bool is_used) {
  if (!target) return NULL;
  es_lower_at(l, cursor);
  value = es_lower_fit(l, value, target->type);
  if (is_used) value = es_lower_keep(l, value);
  l->whole->effects += is_used && target->kind != ES_IR_USE && es_is_integer(type_of(target));
  es_lower_assign(l, target, value);
  return is_used ? value : NULL;
}

static es_ir_expr *lower_target(es_lowering *l, CXCursor cursor) {
  return es_lower_target(l, es_unit_bare(l->unit, cursor), es_lower_locate(l, cursor, true));
}

static es_ir_expr *lower_increment(es_lowering *l, CXCursor cursor, CXCursor operand,
                                   bool is_used) {
  enum CXUnaryOperatorKind kind = l->clang->getCursorUnaryOperatorKind(cursor);
  bool is_postfix = kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec;
  es_op op =
      kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PreInc ? ES_OP_ADD : ES_OP_SUB;
  es_ir_expr *target = lower_target(l, operand);
  if (!target) return NULL;
  es_ir_expr *old = is_postfix && is_used ? es_lower_keep(l, target) : target;
  es_ir_expr *next = calculate(l, cursor, (CXCursor[]){operand, operand}, op, old,
                               es_ir_int(l->program, ES_INT32, 1));
  next = store(l, cursor, target, next, is_used && !is_postfix);
  return is_postfix && is_used ? old : next;
}

static es_ir_expr *negate(es_lowering *l, es_ir_expr *e) {
  es_scalar type = type_of(e);
  if (e && e->kind == ES_IR_FLOAT) return es_ir_float(l->program, type, -e->real);
  if (e && e->kind == ES_IR_INT && es_is_signed(type))
    return es_ir_wide(l->program, type, es_wrap_to(type, -e->integer));
  es_ir_expr *zero =
      es_is_floating(type) ? es_ir_float(l->program, type, -0.0) : es_lower_zero(l, type);
  return es_ir_binary(l->program, ES_OP_SUB, zero, e);
}

es_ir_expr *es_lower_unary(es_lowering *l, CXCursor cursor, CXCursor operand, bool is_used) {
  enum CXUnaryOperatorKind kind = l->clang->getCursorUnaryOperatorKind(cursor);
  if (kind >= CXUnaryOperator_PostInc && kind <= CXUnaryOperator_PreDec)
    return lower_increment(l, cursor, operand, is_used);
  if (kind == CXUnaryOperator_Deref)
    return es_lower_read(
        l, cursor, es_lower_locate(l, cursor, !es_c_is_array(l->unit, es_lower_type(l, cursor))));
  if (kind == CXUnaryOperator_AddrOf)
    return es_lower_address_of(l, cursor, es_lower_locate(l, operand, false));
  if (kind == CXUnaryOperator_Extension && !is_used) {
    es_lower_discard(l, operand);
    return NULL;
  }
  if (kind == CXUnaryOperator_Real || kind == CXUnaryOperator_Imag)
    return es_lower_refuse(l, cursor, "complex numbers are not supported");
  es_ir_expr *e = (kind == CXUnaryOperator_LNot ? es_lower_condition : es_lower_expr)(l, operand);
  es_scalar type = type_of(e);
  es_lower_at(l, cursor);
  if (es_ir_type_of(e).lanes > 1 && kind != CXUnaryOperator_Extension)
    return es_ir_opaque(l->program, es_lower_value_type(l, cursor), &e, 1);
  if (kind == CXUnaryOperator_LNot) return es_lower_compare(l, ES_EQ, e, es_lower_zero(l, type));
  if (kind == CXUnaryOperator_Minus) return negate(l, e);
  if (kind != CXUnaryOperator_Not || !e) return e;
  if (e->kind == ES_IR_INT) return es_ir_wide(l->program, type, es_wrap_to(type, ~e->integer));
  return es_ir_binary(l->program, ES_OP_XOR, e, es_ir_wide(l->program, type, es_wrap_to(type, -1)));
}

static bool is_truth_value(const es_ir_expr *e) {
  return e && e->kind == ES_IR_COMPARE_SELECT && es_ir_is_literal(e->operands[2], 1) &&
         es_ir_is_literal(e->operands[3], 0);
}

static es_ir_expr *lower_logic(es_lowering *l, CXCursor cursor, const CXCursor *operands,
                               bool is_and) {
  es_ir_expr *first = es_lower_condition(l, operands[0]), *values[2];
  es_ir_stmt *outer = es_lower_open_arm(l), *arms[2];
  es_ir_expr *second = es_lower_condition(l, operands[1]);
  es_lower_at(l, cursor);
  values[!is_and] = is_truth_value(second)
                        ? second
                        : es_lower_compare(l, ES_NE, second, es_lower_zero(l, type_of(second)));
  arms[!is_and] = es_lower_close_arm(l, outer);
  values[is_and] = es_ir_int(l->program, ES_INT32, !is_and);
  arms[is_and] = es_ir_block(l->program, NULL, 0);
  return es_lower_choice(l, first, arms, values);
}

static bool is_null(es_lowering *l, CXCursor cursor) {
  cursor = es_unit_bare(l->unit, cursor);
  es_cursors inner =
      cursor.kind == CXCursor_CStyleCastExpr ? es_unit_operands(l->unit, cursor) : (es_cursors){0};
  es_wide value = 1;
  return inner.count ? is_null(l, inner.at[inner.count - 1])
                     : cursor.kind == CXCursor_IntegerLiteral &&
                           es_lower_is_constant(l, cursor, &value) && !value;
}

/* To add a huge unsigned number may or may not wrap an address around. */
static es_ir_expr *unless_wrapped(es_lowering *l, const es_ir_expr *address, es_ir_expr *result) {
  es_ir_expr *bytes = address && address->kind == ES_IR_OFFSET ? address->operands[1] : NULL;
  if (!bytes || bytes->kind != ES_IR_CAST || type_of(bytes->operands[0]) != ES_UINT64)
    return result;
  return es_ir_if_then_else(l->program,
                            es_lower_compare(l, ES_LT, bytes, es_lower_zero(l, ES_INT64)),
                            es_ir_opaque(l->program, es_ir_type_of(result), NULL, 0), result);
}

static es_ir_expr *lower_comparison(es_lowering *l, CXCursor cursor, const CXCursor *operands,
                                    es_relation relation) {
  bool are_addresses = es_lower_is_address(l, operands[0]) && es_lower_is_address(l, operands[1]);
  es_c_operands sides = es_lower_operands(l);
  es_ir_expr *values[2];
  for (size_t i = 0; i < 2; i++)
    values[i] = es_lower_add_operand(
        l, &sides,
        (are_addresses ? es_lower_as_pointer
         : (relation == ES_EQ || relation == ES_NE) && is_null(l, operands[1 - i])
             ? es_lower_tested
             : es_lower_expr)(l, operands[i]));
  es_lower_expect_no_order(l, cursor, &sides);
  es_ir_expr *a = values[0], *b = values[1];
  if (es_ir_type_of(a).lanes > 1) {
    es_type own = es_lower_value_type(l, operands[0]), result = es_lower_value_type(l, cursor);
    bool is_exact = own.lanes == l->clang->getNumElements(es_lower_type(l, operands[0]));
    return is_exact ? es_lower_compare_lanes(l, relation, es_lower_fit(l, a, own),
                                             es_lower_fit(l, b, own))
                    : es_ir_opaque(l->program, result, values, 2);
  }
  bool has_pointer = type_of(a) == ES_POINTER || type_of(b) == ES_POINTER;
  es_scalar type = has_pointer ? ES_POINTER : es_c_common_type(type_of(a), type_of(b));
  es_lower_at(l, cursor);
  a = es_lower_convert(l, a, type);
  es_ir_expr *result = es_lower_compare(l, relation, a, es_lower_convert(l, b, type));
  return are_addresses && relation != ES_EQ && relation != ES_NE
             ? unless_wrapped(l, a, unless_wrapped(l, b, result))
             : result;
}

es_ir_expr *es_lower_binary(es_lowering *l, CXCursor cursor, const CXCursor *operands,
                            bool is_used) {
  enum CXBinaryOperatorKind kind = l->clang->getCursorBinaryOperatorKind(cursor);
  if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)
    return lower_logic(l, cursor, operands, kind == CXBinaryOperator_LAnd);
  if (kind == CXBinaryOperator_Comma) {
    es_lower_discard(l, operands[0]);
    if (!is_used) es_lower_discard(l, operands[1]);
    return is_used ? es_lower_expr(l, operands[1]) : NULL;
  }
  for (size_t i = 0; i < ES_COUNT(relations); i++)
    if (kind == relations[i]) return lower_comparison(l, cursor, operands, (es_relation)i);
  bool assigns = kind == CXBinaryOperator_Assign || cursor.kind == CXCursor_CompoundAssignOperator;
  bool is_distance = kind == CXBinaryOperator_Sub && es_lower_is_address(l, operands[0]) &&
                     es_lower_is_address(l, operands[1]);
  es_c_operands sides = es_lower_operands(l);
  es_ir_expr *a = (assigns       ? lower_target
                   : is_distance ? es_lower_as_pointer
                                 : es_lower_expr)(l, operands[0]);
  bool only_names = kind == CXBinaryOperator_Assign && a && a->kind == ES_IR_USE;
  sides.is_first_assigned = kind == CXBinaryOperator_Assign;
  es_lower_add_operand(l, &sides, only_names ? NULL : a);
  l->assigned_name = only_names ? a->var->name : NULL;
  es_ir_expr *b = es_lower_add_operand(
      l, &sides, (is_distance ? es_lower_as_pointer : es_lower_expr)(l, operands[1]));
  l->assigned_name = NULL;
  es_lower_expect_no_order(l, cursor, &sides);
  if (is_distance)
    return es_lower_convert(l, es_ir_distance(l->program, a, b), es_c_type_of(l->unit, cursor));
  if (!a) return NULL;
  for (size_t i = 0; i < ES_COUNT(arithmetic); i++)
    if (kind == arithmetic[i].plain || kind == arithmetic[i].assigning)
      b = calculate(l, cursor, operands, arithmetic[i].op, a, b);
  return assigns ? store(l, cursor, a, b, is_used) : b;
}
