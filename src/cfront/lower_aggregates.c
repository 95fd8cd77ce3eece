/* Structs and arrays as values: copies, lists in braces, and results that have no name. */
#include "cfront/calls.h"

static bool is_aggregate(const es_lowering *l, CXType type) {
  return es_c_is_record(l->unit, type) || es_c_is_array(l->unit, type);
}
static bool is_apart(es_c_place place) { return place.variable && place.variable->parts; }

/* Of a union, one. */
static size_t count_members(es_lowering *l, CXType type) {
  if (es_c_is_record(l->unit, type))
    return es_c_is_union(l->unit, type) ? 1 : es_c_fields(l->unit, type).count;
  return type.kind == CXType_ConstantArray ? (size_t)l->clang->getArraySize(type) : 0;
}

static es_c_place member_at(es_lowering *l, CXCursor cursor, es_c_place whole, size_t index) {
  if (is_apart(whole)) return es_place_of(es_lower_part(l, whole.variable, index));
  es_cursors fields =
      es_c_is_record(l->unit, whole.type) ? es_c_fields(l->unit, whole.type) : (es_cursors){0};
  CXType type =
      index < fields.count ? es_lower_type(l, fields.at[index]) : es_c_pointee(l->unit, whole.type);
  if (index < fields.count && l->clang->Cursor_isBitField(fields.at[index])) {
    es_lower_refuse(l, cursor, "a bit-field is not supported");
    return (es_c_place){type};
  }
  int64_t offset = index < fields.count ? l->clang->Cursor_getOffsetOfField(fields.at[index]) / 8
                                        : (int64_t)index * l->clang->Type_getSizeOf(type);
  return es_lower_field(l, cursor, whole, offset, type);
}

static void act_on_bytes(es_lowering *l, CXCursor cursor, es_bytes_action action, es_c_place place,
                         es_ir_expr *value) {
  es_ir_expr *start = es_lower_address_of(l, cursor, place);
  long long bytes = l->clang->Type_getSizeOf(place.type);
  if (bytes <= 0) return;
  es_ir_stmt *s = es_ir_bytes(l->program, action, start, value, es_lower_size(l, bytes));
  if (s && action != ES_BYTES_FILL) s->is_field = es_c_field_bytes(l->unit, place.type);
  es_lower_emit(l, s);
}

static es_c_place kept(es_lowering *l, es_c_place place) {
  place.address = es_lower_keep(l, place.address);
  return place;
}

void es_lower_copy(es_lowering *l, CXCursor cursor, es_c_place to, es_c_place from) {
  if (!es_place_is_known(to) || !es_place_is_known(from) || es_failed(l->cx)) return;
  if (!is_aggregate(l, to.type)) {
    es_ir_expr *value = es_lower_read(l, cursor, from);
    es_lower_assign(l, es_lower_target(l, cursor, to), value);
  } else if (is_apart(to) || is_apart(from) || to.array || from.array) {
    to = kept(l, to);
    from = kept(l, from);
    for (size_t i = 0, count = count_members(l, to.type); i < count; i++) {
      es_c_place part = member_at(l, cursor, from, i);
      es_lower_copy(l, cursor, member_at(l, cursor, to, i), part);
    }
  } else {
    act_on_bytes(l, cursor, ES_BYTES_COPY, to, es_lower_address_of(l, cursor, from));
  }
}

void es_lower_read_whole(es_lowering *l, CXCursor cursor, es_c_place place) {
  const es_c_variable *v = place.variable;
  if (v && v->is_input) return;
  es_lower_at(l, cursor);
  if (place.array)
    es_lower_copy(l, cursor, es_place_of(es_lower_unnamed(l, cursor, place.type)), place);
  if (v && v->scalar) es_lower_keep(l, es_ir_use(l->program, v->scalar));
  for (size_t i = 0; v && i < v->part_count; i++)
    es_lower_read_whole(l, cursor, es_place_of(v->parts[i]));
  if (v ? v->is_stored : place.address != NULL) act_on_bytes(l, cursor, ES_BYTES_READ, place, NULL);
}

void es_lower_clear(es_lowering *l, CXCursor cursor, es_c_place place) {
  const es_c_variable *v = place.variable;
  if (!es_place_is_known(place)) return;
  if (v && v->scalar) {
    es_ir_expr *zero = es_lower_zero(l, v->scalar->type.scalar);
    es_lower_assign(l, es_ir_use(l->program, v->scalar),
                    v->scalar->type.lanes > 1
                        ? es_ir_broadcast(l->program, zero, v->scalar->type.lanes)
                        : zero);
  } else if (is_apart(place)) {
    for (size_t i = 0; i < v->part_count; i++)
      es_lower_clear(l, cursor, member_at(l, cursor, place, i));
  } else if (!v || v->is_stored) {
    act_on_bytes(l, cursor, ES_BYTES_FILL, place, es_lower_zero(l, ES_UINT8));
  } else if (v->pointee) {
    es_lower_target(l, cursor, place); /* It learns that the pointer changes. */
  }
}

typedef struct {
  es_cursors items;
  size_t next;
  es_c_operands operands;
} list;

/* libclang shows `.x = 1` and `[2] = 1` as an expression of no type, with the value last. */
static bool is_designated(const es_lowering *l, CXCursor item) {
  return item.kind == CXCursor_UnexposedExpr && es_lower_type(l, item).kind == CXType_Void;
}

/* The member that a designator picks; SIZE_MAX if that is not known. */
static size_t designated_by(es_lowering *l, CXType type, CXCursor designator) {
  es_cursors fields = es_c_is_record(l->unit, type) ? es_c_fields(l->unit, type) : (es_cursors){0};
  for (size_t i = 0; designator.kind == CXCursor_MemberRef && i < fields.count; i++)
    if (l->clang->equalCursors(fields.at[i], l->clang->getCursorReferenced(designator))) return i;
  es_wide index = -1;
  if (!fields.count && l->clang->isExpression(designator.kind))
    es_lower_is_constant(l, designator, &index);
  return index >= 0 && index < (es_wide)count_members(l, type) ? (size_t)index : SIZE_MAX;
}

static void fill_in(es_lowering *l, es_c_place place, CXCursor braces);
static void take_members(es_lowering *l, es_c_place place, list *from, bool is_braced);

static bool stands_for_whole(es_lowering *l, CXType type, CXCursor item) {
  return item.kind == CXCursor_InitListExpr || item.kind == CXCursor_StringLiteral ||
         !is_aggregate(l, type) || es_c_are_alike(l->unit, type, es_lower_type(l, item));
}

static void take_item(es_lowering *l, es_c_place place, list *from, CXCursor item) {
  if (item.kind == CXCursor_InitListExpr && is_aggregate(l, place.type))
    fill_in(l, place, item);
  else
    es_lower_initialise(l, place, item);
  es_lower_add_operand(l, &from->operands, NULL);
  from->next++;
}

/* Braces may be left out, so a member takes as many items as it needs. */
static void take_members(es_lowering *l, es_c_place place, list *from, bool is_braced) {
  size_t count = count_members(l, place.type);
  es_map with_effect = {.arena = &l->unit->arena}; /* A compiler skips what is overridden. */
  for (size_t index = 0; from->next < from->items.count && !es_failed(l->cx); index++) {
    CXCursor item = from->items.at[from->next];
    if (is_designated(l, item) && !is_braced) return;
    es_cursors parts = is_designated(l, item) ? es_unit_children(l->unit, item) : (es_cursors){0};
    if (parts.count)
      index = parts.count == 2 ? designated_by(l, place.type, parts.at[0]) : SIZE_MAX;
    if (!parts.count && index >= count) return;
    es_c_place member = index == SIZE_MAX ? (es_c_place){0} : member_at(l, item, place, index);
    if (parts.count) item = parts.at[parts.count - 1];
    size_t first = from->next, key = count > 1 && index != SIZE_MAX ? index : 0;
    if (!es_place_is_known(member) || es_map_find(&with_effect, key) ||
        (parts.count && !stands_for_whole(l, member.type, item))) {
      es_lower_refuse(l, item, "this form of initialiser is not supported");
      from->next = from->items.count;
    } else if (stands_for_whole(l, member.type, item)) {
      if (parts.count && item.kind == CXCursor_InitListExpr) es_lower_clear(l, item, member);
      take_item(l, member, from, item);
    } else {
      take_members(l, member, from, false);
    }
    for (; first < from->next; first++)
      if (es_lower_has_effect(l, from->items.at[first]))
        es_map_put(&with_effect, key, (es_word){0});
  }
}

/* The place has been cleared. */
static void fill_in(es_lowering *l, es_c_place place, CXCursor braces) {
  list from = {es_unit_operands(l->unit, braces), 0, es_lower_operands(l)};
  if (es_lower_descend(l, braces)) take_members(l, place, &from, true);
  l->depth--;
  es_lower_expect_no_order(l, braces, &from.operands);
}

void es_lower_initialise(es_lowering *l, es_c_place place, CXCursor value) {
  if (!is_aggregate(l, place.type)) {
    es_ir_expr *e = es_lower_expr(l, value);
    es_lower_assign(l, es_lower_target(l, value, place), e);
  } else if (value.kind == CXCursor_InitListExpr) {
    es_lower_at(l, value);
    es_lower_clear(l, value, place);
    fill_in(l, place, value);
  } else if (es_c_is_record(l->unit, place.type)) {
    es_lower_copy(l, value, place, es_lower_locate(l, value, true));
  } else { /* A string. */
    act_on_bytes(l, value, ES_BYTES_FILL, place,
                 es_ir_opaque(l->program, (es_type){ES_UINT8, 1}, NULL, 0));
  }
}

static void choose_into(es_lowering *l, es_c_place place, const CXCursor *operands) {
  es_ir_expr *condition = es_lower_condition(l, operands[0]);
  es_ir_stmt *arms[2];
  for (size_t i = 0; i < 2; i++) {
    es_ir_stmt *outer = es_lower_open_arm(l);
    es_lower_initialise(l, place, operands[1 + i]);
    arms[i] = es_lower_close_arm(l, outer);
  }
  es_lower_emit(l, es_ir_if(l->program, condition, arms[0], arms[1]));
}

static es_c_place assign_struct(es_lowering *l, CXCursor cursor, const CXCursor *sides) {
  es_c_operands operands = es_lower_operands(l);
  es_c_place from = kept(l, es_lower_locate(l, sides[1], true));
  es_lower_add_operand(l, &operands, NULL);
  es_c_place to = kept(l, es_lower_locate(l, sides[0], true));
  es_lower_add_operand(l, &operands, NULL);
  es_lower_expect_no_order(l, cursor, &operands);
  es_lower_copy(l, cursor, to, from);
  return to;
}

/* It lives as long as the block around it, and an arm of a choice is no block in C. */
static es_c_place lower_literal(es_lowering *l, CXCursor cursor, CXCursor braces) {
  es_lower_lengths_in_type(l, cursor);
  es_ir_stmt *block = l->block;
  if (l->around_arms) l->block = l->around_arms;
  es_c_place place = es_place_of(es_lower_unnamed(l, cursor, es_lower_type(l, cursor)));
  l->block = block;
  es_lower_initialise(l, place, braces);
  return place;
}

es_c_place es_lower_aggregate(es_lowering *l, CXCursor cursor) {
  CXType type = es_lower_type(l, cursor);
  es_cursors operands = es_unit_operands(l->unit, cursor);
  bool is_struct = type.kind == CXType_Record;
  if (is_struct && cursor.kind == CXCursor_CallExpr) {
    es_c_variable *result = es_lower_call(l, cursor, true).result;
    return result ? es_place_of(result) : (es_c_place){type};
  }
  if (is_struct && cursor.kind == CXCursor_BinaryOperator && operands.count == 2) {
    if (l->clang->getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign)
      return assign_struct(l, cursor, operands.at);
    es_lower_discard(l, operands.at[0]);
    return es_lower_locate(l, operands.at[1], true);
  }
  if (is_struct && cursor.kind == CXCursor_UnaryOperator && operands.count == 1)
    return es_lower_locate(l, operands.at[0], true);
  if (cursor.kind == CXCursor_CompoundLiteralExpr && operands.count)
    return lower_literal(l, cursor, operands.at[operands.count - 1]);
  es_c_place place = es_place_of(es_lower_unnamed(l, cursor, type));
  if (!is_struct)
    es_lower_initialise(l, place, cursor);
  else if (cursor.kind == CXCursor_ConditionalOperator && operands.count == 3)
    choose_into(l, place, operands.at);
  else if (cursor.kind == CXCursor_StmtExpr)
    es_lower_statement_expr(l, cursor, place);
  else
    es_lower_refuse(l, cursor, "this kind of expression is not supported");
  return place;
}
