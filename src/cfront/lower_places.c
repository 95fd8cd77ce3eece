/* Lvalues: where they are, and reading and assigning them. */
#include "base/stack.h"
#include "base/text.h"
#include "cfront/lower.h"

static es_c_place refuse(es_lowering *l, CXCursor cursor, const char *reason) {
  es_lower_refuse(l, cursor, "%s", reason);
  return (es_c_place){es_lower_type(l, cursor)};
}

static const char *spelling_of(const es_lowering *l, CXType type) {
  return es_unit_text(l->unit, l->clang->getTypeSpelling(type));
}

int32_t es_lower_stride(es_lowering *l, CXCursor typed) {
  CXType pointee = es_c_pointee(l->unit, es_lower_type(l, typed));
  long long bytes = pointee.kind == CXType_Void ? 1
                    : es_c_has_variable_length(l->unit, pointee) && es_c_is_array(l->unit, pointee)
                        ? 0
                        : l->clang->Type_getSizeOf(pointee);
  if (bytes > 0 && bytes <= INT32_MAX) return (int32_t)bytes;
  es_lower_refuse_type(l, typed, l->clang->getCursorType(typed));
  return 0;
}

/* The extents of the arrays that the value of `typed` points to, if its variable tells them. */
static es_ir_exprs rows_of(es_lowering *l, CXCursor typed) {
  typed = es_unit_bare(l->unit, typed);
  es_c_subscript s;
  if (es_lower_is_subscript(l, typed, &s)) {
    es_ir_exprs outer = es_c_is_array(l->unit, es_c_pointee(l->unit, es_lower_type(l, s.base)))
                            ? rows_of(l, s.base)
                            : (es_ir_exprs){0};
    return outer.count ? (es_ir_exprs){outer.at + 1, outer.count - 1} : outer;
  }
  bool moves = (typed.kind == CXCursor_UnaryOperator &&
                l->clang->getCursorUnaryOperatorKind(typed) <= CXUnaryOperator_PreDec) ||
               (typed.kind == CXCursor_BinaryOperator &&
                (l->clang->getCursorBinaryOperatorKind(typed) == CXBinaryOperator_Add ||
                 l->clang->getCursorBinaryOperatorKind(typed) == CXBinaryOperator_Sub));
  es_cursors operands = moves ? es_unit_operands(l->unit, typed) : (es_cursors){0};
  if (operands.count) return rows_of(l, operands.at[0]);
  const es_c_variable *v = es_lower_named(l, typed);
  return v && !v->leading.count ? v->rows : (es_ir_exprs){0};
}

static es_ir_expr *times(es_lowering *l, es_ir_expr *a, es_ir_expr *b) {
  return es_ir_binary(l->program, ES_OP_MUL, es_lower_convert(l, a, ES_INT64),
                      es_lower_convert(l, b, ES_INT64));
}

es_ir_expr *es_lower_move(es_lowering *l, CXCursor typed, es_ir_expr *pointer, es_ir_expr *count,
                          int direction) {
  CXType pointee = es_c_pointee(l->unit, es_lower_type(l, typed));
  es_ir_exprs rows =
      es_c_has_variable_length(l->unit, pointee) ? rows_of(l, typed) : (es_ir_exprs){0};
  for (size_t i = 0; i < rows.count; i++) {
    count = times(l, count, rows.at[i]);
    pointee = es_c_pointee(l->unit, pointee);
  }
  int32_t stride =
      rows.count ? (int32_t)l->clang->Type_getSizeOf(pointee) : es_lower_stride(l, typed);
  return es_ir_offset(l->program, pointer, es_lower_convert(l, count, ES_INT64),
                      direction * stride);
}

/* The start of its buffer, or of the row of that which it names. */
static es_ir_expr *start_of(es_lowering *l, const es_c_variable *v) {
  es_ir_expr *start = es_ir_address(l->program, v->buffer), *rows = NULL;
  for (size_t i = 0; i < v->leading.count && i < v->rows.count; i++)
    rows = times(
        l, rows ? es_ir_binary(l->program, ES_OP_ADD, rows, v->leading.at[i]) : v->leading.at[i],
        v->rows.at[i]);
  return rows ? es_ir_offset(l->program, start, rows, es_bytes_of(v->buffer->type.scalar)) : start;
}

es_ir_expr *es_lower_address_of(es_lowering *l, CXCursor cursor, es_c_place place) {
  const es_c_variable *v = place.variable;
  es_lower_at(l, cursor);
  if (place.address) return place.address;
  if (v && v->is_stored) return es_ir_address(l->program, v->buffer);
  if (v || place.array) es_lower_learn(l, v ? v : place.array, false);
  if (es_place_is_known(place)) es_lower_refuse(l, cursor, "this address is not supported");
  return es_lower_placeholder(l, (es_type){ES_POINTER, 1});
}

static es_ir_expr *refuse_variable(es_lowering *l, CXCursor cursor, const es_c_variable *v) {
  if (v->type.kind == CXType_Invalid)
    return es_lower_refuse(l, cursor, "`%s` is a bit-field, which is not supported", v->name);
  return es_lower_refuse(l, cursor, "`%s` has the type `%s`, which is not supported here", v->name,
                         spelling_of(l, v->type));
}

/* A choice between the scalars that the place may be; NULL if some are none. */
static es_ir_expr *pick_element(es_lowering *l, CXCursor cursor, es_c_place place) {
  es_program *p = l->program;
  es_ir_expr *element = NULL;
  for (size_t i = place.array->part_count; i-- > 0;) {
    es_c_place part = es_place_of(es_lower_part(l, place.array, i));
    if (part.variable && part.variable->parts)
      part = es_lower_field(l, cursor, part, place.offset, place.type);
    if (!part.variable || !part.variable->scalar) return NULL;
    es_ir_expr *own = es_ir_use(p, part.variable->scalar);
    element = element ? es_ir_if_then_else(p,
                                           es_lower_compare(l, ES_EQ, place.index,
                                                            es_ir_int(p, ES_INT64, (int64_t)i)),
                                           own, element)
                      : own;
  }
  return element;
}

/* Whether an lvalue lies in a struct that is only a value, and so ends with the expression. */
static bool lies_in_value(es_lowering *l, CXCursor cursor) {
  cursor = es_unit_bare(l->unit, cursor);
  es_c_subscript s;
  if (es_lower_is_subscript(l, cursor, &s))
    return es_c_is_array(l->unit, es_lower_type(l, es_unit_bare(l->unit, s.base))) &&
           lies_in_value(l, s.base);
  es_cursors operands =
      cursor.kind == CXCursor_MemberRefExpr ? es_unit_operands(l->unit, cursor) : (es_cursors){0};
  if (operands.count == 1)
    return es_lower_type(l, operands.at[0]).kind == CXType_Record &&
           lies_in_value(l, operands.at[0]);
  return es_lower_type(l, cursor).kind == CXType_Record && cursor.kind != CXCursor_DeclRefExpr &&
         cursor.kind != CXCursor_CompoundLiteralExpr;
}

es_ir_expr *es_lower_read(es_lowering *l, CXCursor cursor, es_c_place place) {
  es_c_variable *v = place.variable;
  es_type type = es_c_value_type(l->unit, place.type);
  if (place.element) return place.element;
  es_lower_at(l, cursor);
  if (!es_place_is_known(place)) return es_lower_placeholder(l, type);
  es_ir_expr *picked = place.array ? pick_element(l, cursor, place) : NULL;
  if (picked) return picked;
  if (v && v->scalar) return es_ir_use(l->program, v->scalar);
  if (v && v->pointee) return es_lower_address_of(l, cursor, es_place_of(v->pointee));
  if (v && v->buffer && !v->is_stored && !v->parts) return start_of(l, v);
  if (v && !v->is_stored && !v->parts) return refuse_variable(l, cursor, v);
  if (es_c_is_array(l->unit, place.type))
    return lies_in_value(l, cursor)
               ? es_lower_refuse(l, cursor,
                                 "a pointer into a struct that has no name is not supported")
               : es_lower_address_of(l, cursor, place);
  if (type.scalar == ES_NO_TYPE)
    return es_lower_refuse(l, cursor, "memory that holds `%s` is not supported",
                           spelling_of(l, place.type));
  return es_ir_deref(l->program, type, es_lower_address_of(l, cursor, place));
}

es_ir_expr *es_lower_target(es_lowering *l, CXCursor cursor, es_c_place place) {
  es_ir_expr *target = es_place_is_known(place) ? es_lower_read(l, cursor, place) : NULL;
  if (!target || target->kind == ES_IR_USE || target->kind == ES_IR_LOAD ||
      target->kind == ES_IR_IF_THEN_ELSE)
    return target;
  if (target->kind == ES_IR_DEREF && target->type.scalar != ES_POINTER) return target;
  es_lower_refuse(l, cursor, "to store a pointer in memory is not supported");
  return NULL;
}

static es_ir_stmt *assignment(es_lowering *l, es_ir_expr *target, es_ir_expr *value) {
  if (target->kind != ES_IR_IF_THEN_ELSE) return es_ir_store(l->program, target, value);
  es_ir_stmt *then = assignment(l, target->operands[1], value);
  return es_ir_if(l->program, target->operands[0], then, assignment(l, target->operands[2], value));
}

void es_lower_assign(es_lowering *l, es_ir_expr *target, es_ir_expr *value) {
  if (!target) return;
  value = es_lower_fit(l, value, target->type);
  if (target->kind == ES_IR_IF_THEN_ELSE) value = es_lower_keep(l, value);
  es_lower_emit(l, assignment(l, target, value));
}

es_c_place es_lower_field(es_lowering *l, CXCursor cursor, es_c_place whole, int64_t offset,
                          CXType type) {
  es_c_variable *v = whole.variable;
  type = l->clang->getCanonicalType(type);
  if (!es_place_is_known(whole)) return (es_c_place){type};
  if (whole.array)
    return (es_c_place){type, .array = whole.array, whole.index, whole.offset + offset};
  for (size_t i = v ? v->part_count : 0; i-- > 0;) {
    int64_t start = v->fields.count
                        ? l->clang->Cursor_getOffsetOfField(v->fields.at[i]) / 8
                        : (int64_t)i * l->clang->Type_getSizeOf(es_c_pointee(l->unit, v->type));
    es_c_variable *part = start <= offset ? es_lower_part(l, v, i) : NULL;
    if (!part) continue;
    bool is_it = start == offset && es_c_are_alike(l->unit, part->type, type);
    return is_it ? es_place_of(part)
                 : es_lower_field(l, cursor, es_place_of(part), offset - start, type);
  }
  es_ir_expr *start = es_lower_address_of(l, cursor, whole);
  return (es_c_place){
      type, .address =
                offset ? es_ir_offset(l->program, start, es_ir_int(l->program, ES_INT64, offset), 1)
                       : start};
}

static es_c_place locate_member(es_lowering *l, CXCursor cursor, CXCursor base, bool is_accessed) {
  CXType holder = es_lower_type(l, base);
  es_c_place whole;
  if (holder.kind == CXType_Record) {
    whole = es_lower_locate(l, base, is_accessed);
  } else {
    whole = (es_c_place){holder = l->clang->getCanonicalType(es_c_pointee(l->unit, holder)),
                         es_lower_named_pointee(l, base)};
    if (!whole.variable) whole.address = es_lower_expr(l, base);
  }
  long long bits = l->clang->Type_getOffsetOf(holder, es_unit_name(l->unit, cursor));
  if (bits < 0 || l->clang->Cursor_isBitField(l->clang->getCursorReferenced(cursor)))
    return refuse(l, cursor,
                  bits < 0 ? "this field is not supported" : "a bit-field is not supported");
  return es_lower_field(l, cursor, whole, bits / 8, es_lower_type(l, cursor));
}

static es_ir_expr *within(es_lowering *l, es_ir_expr *index, es_ir_expr *extent, const char *name) {
  es_ir_expr *checked = es_ir_within(l->program, index, es_lower_convert(l, extent, ES_INT64));
  if (checked) checked->name = name;
  return checked;
}

/* Whether no field starts after the member, in its struct or in those around that. */
static bool is_last_field(es_lowering *l, CXCursor member) {
  es_cursors operands = es_unit_operands(l->unit, member);
  if (operands.count != 1) return true;
  CXType base = es_lower_type(l, operands.at[0]);
  CXType holder =
      base.kind == CXType_Record ? base : l->clang->getCanonicalType(es_c_pointee(l->unit, base));
  es_cursors all = es_c_fields(l->unit, holder);
  if (all.count && l->clang->Cursor_getOffsetOfField(all.at[all.count - 1]) >
                       l->clang->Type_getOffsetOf(holder, es_unit_name(l->unit, member)))
    return false;
  CXCursor outer = es_unit_bare(l->unit, operands.at[0]);
  return base.kind != CXType_Record || outer.kind != CXCursor_MemberRefExpr ||
         !es_expect_stack(l->cx) || is_last_field(l, outer);
}

/* Of an array that lies inside something larger. NULL for any other, and for a last field that
 * stands for what follows the struct. */
static es_ir_expr *own_extent(es_lowering *l, CXCursor array) {
  CXType type = es_lower_type(l, array);
  es_c_subscript s;
  bool is_row = es_lower_is_subscript(l, array, &s);
  if (type.kind == CXType_Vector || type.kind == CXType_ExtVector)
    return es_ir_int(l->program, ES_INT64, l->clang->getNumElements(type));
  long long length = type.kind == CXType_ConstantArray ? l->clang->getArraySize(type) : -1;
  bool is_fixed_field = array.kind == CXCursor_MemberRefExpr &&
                        (length > 1 || (length == 1 && !is_last_field(l, array)));
  if ((is_row && length >= 0) || is_fixed_field) return es_ir_int(l->program, ES_INT64, length);
  es_ir_exprs rows =
      is_row && type.kind == CXType_VariableArray ? rows_of(l, s.base) : (es_ir_exprs){0};
  return rows.count ? rows.at[0] : NULL;
}

static es_c_place locate_element(es_lowering *l, CXCursor cursor, es_c_subscript s,
                                 bool is_accessed) {
  es_c_place place = {es_lower_type(l, cursor)};
  es_c_variable *array = is_accessed && s.has_index ? es_lower_named_pointee(l, s.base) : NULL;
  if (array && array->parts && !array->fields.count &&
      !es_c_are_alike(l->unit, array->type, place.type)) {
    es_ir_expr *index = es_lower_convert(l, es_lower_expr(l, s.index), ES_INT64);
    es_lower_at(l, cursor);
    index =
        within(l, index, es_ir_int(l->program, ES_INT64, (int64_t)array->part_count), array->name);
    return (es_c_place){place.type, .array = array, es_lower_keep(l, index)};
  }
  if (is_accessed) place.element = es_lower_named_element(l, cursor);
  if (place.element) return place;

  CXCursor base = es_unit_bare(l->unit, s.base);
  bool is_vector = es_c_is_vector(l->unit, es_lower_type(l, base));
  es_ir_expr *extent = is_accessed || is_vector ? own_extent(l, base) : NULL;
  es_c_operands operands = es_lower_operands(l);
  es_ir_expr *start = extent ? es_lower_address_of(l, base, es_lower_locate(l, base, is_accessed))
                             : es_lower_convert(l, es_lower_expr(l, s.base), ES_POINTER);
  place.address = es_lower_add_operand(l, &operands, start);
  if (!s.has_index) return place;
  es_ir_expr *index =
      es_lower_add_operand(l, &operands, es_lower_convert(l, es_lower_expr(l, s.index), ES_INT64));
  es_lower_expect_no_order(l, cursor, &operands);
  es_lower_at(l, cursor);
  bool is_plainly_inside = extent && index && extent->kind == ES_IR_INT &&
                           index->kind == ES_IR_INT && index->integer >= 0 &&
                           index->integer < extent->integer;
  if (extent && !is_plainly_inside) {
    index = within(l, index, extent, es_text_at(l->cx, es_unit_span(l->unit, base)));
  }
  place.address = is_vector ? es_ir_offset(l->program, start, index,
                                           (int32_t)l->clang->Type_getSizeOf(place.type))
                            : es_lower_move(l, s.base, start, index, 1);
  return place;
}

static es_c_place locate(es_lowering *l, CXCursor cursor, bool is_accessed) {
  es_c_variable *v = es_lower_named(l, cursor);
  if (v) return es_place_of(v);
  es_c_subscript s;
  if (es_lower_is_subscript(l, cursor, &s)) return locate_element(l, cursor, s, is_accessed);
  es_cursors operands =
      cursor.kind == CXCursor_MemberRefExpr ? es_unit_operands(l->unit, cursor) : (es_cursors){0};
  if (operands.count == 1) return locate_member(l, cursor, operands.at[0], is_accessed);
  CXType type = es_lower_type(l, cursor);
  if (cursor.kind == CXCursor_CompoundLiteralExpr || type.kind == CXType_Record ||
      es_c_is_vector(l->unit, type))
    return es_lower_aggregate(l, cursor);
  return refuse(l, cursor,
                cursor.kind == CXCursor_DeclRefExpr ? "a pointer to a function is not supported"
                                                    : "this kind of lvalue is not supported");
}

es_c_place es_lower_locate(es_lowering *l, CXCursor cursor, bool is_accessed) {
  cursor = es_unit_bare(l->unit, cursor);
  es_c_place place = es_lower_descend(l, cursor) ? locate(l, cursor, is_accessed)
                                                 : (es_c_place){es_lower_type(l, cursor)};
  l->depth--;
  return place;
}
