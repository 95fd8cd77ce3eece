/* C's types, as the IR sees them. */
#include <string.h>

#include "base/limits.h"
#include "base/stack.h"
#include "cfront/unit.h"

es_scalar es_c_integer_of_size(long long bytes, bool is_signed) {
  static const es_scalar types[][2] = {
      {ES_UINT8, ES_INT8}, {ES_UINT16, ES_INT16}, {ES_UINT32, ES_INT32}, {ES_UINT64, ES_INT64}};
  for (size_t i = 0; i < ES_COUNT(types); i++)
    if (bytes == es_bytes_of(types[i][0])) return types[i][is_signed];
  return ES_NO_TYPE;
}

bool es_c_is_array(const es_unit *unit, CXType type) {
  enum CXTypeKind kind = unit->clang->getCanonicalType(type).kind;
  return kind == CXType_ConstantArray || kind == CXType_VariableArray ||
         kind == CXType_IncompleteArray;
}

CXType es_c_pointee(const es_unit *unit, CXType type) {
  type = unit->clang->getCanonicalType(type);
  return (es_c_is_array(unit, type) ? unit->clang->getArrayElementType
                                    : unit->clang->getPointeeType)(type);
}

es_scalar es_c_scalar(const es_unit *unit, CXType type) {
  static const struct {
    enum CXTypeKind kind;
    es_scalar scalar;
  } fixed[] = {{CXType_Bool, ES_BOOL},      {CXType_Float, ES_FLOAT},
               {CXType_Double, ES_DOUBLE},  {CXType_Float16, ES_HALF},
               {CXType_Half, ES_HALF},      {CXType_BFloat16, ES_BFLOAT16},
               {CXType_Pointer, ES_POINTER}};
  const es_clang *clang = unit->clang;
  type = clang->getCanonicalType(type);
  if (clang->isVolatileQualifiedType(type)) return ES_NO_TYPE;
  if (es_c_is_array(unit, type)) return ES_POINTER;
  if (type.kind == CXType_Enum)
    return es_c_scalar(unit, clang->getEnumDeclIntegerType(clang->getTypeDeclaration(type)));
  for (size_t i = 0; i < ES_COUNT(fixed); i++)
    if (type.kind == fixed[i].kind) return fixed[i].scalar;
  if (type.kind < CXType_Char_U || type.kind > CXType_LongLong) return ES_NO_TYPE;
  return es_c_integer_of_size(clang->Type_getSizeOf(type), type.kind >= CXType_Char_S);
}

es_scalar es_c_type_of(const es_unit *unit, CXCursor cursor) {
  return es_c_scalar(unit, unit->clang->getCursorType(cursor));
}

bool es_c_has_variable_length(const es_unit *unit, CXType type) {
  for (; type.kind != CXType_Invalid; type = es_c_pointee(unit, type))
    if (unit->clang->getCanonicalType(type).kind == CXType_VariableArray) return true;
  return false;
}

bool es_c_is_vector(const es_unit *unit, CXType type) {
  enum CXTypeKind kind = unit->clang->getCanonicalType(type).kind;
  return kind == CXType_Vector || kind == CXType_ExtVector;
}

bool es_c_is_record(const es_unit *unit, CXType type) {
  return unit->clang->getCanonicalType(type).kind == CXType_Record;
}

bool es_c_is_union(const es_unit *unit, CXType type) {
  return unit->clang->getTypeDeclaration(unit->clang->getCanonicalType(type)).kind ==
         CXCursor_UnionDecl;
}

es_type es_c_value_type(const es_unit *unit, CXType type) {
  const es_clang *clang = unit->clang;
  type = clang->getCanonicalType(type);
  if (!es_c_is_vector(unit, type) || clang->isVolatileQualifiedType(type))
    return (es_type){es_c_scalar(unit, type), 1};
  es_scalar lane = es_c_scalar(unit, clang->getElementType(type));
  long long lanes = clang->getNumElements(type);
  if (lane == ES_NO_TYPE || lanes > ES_MAX_LANES / 2 ||
      lanes * es_bytes_of(lane) != clang->Type_getSizeOf(type))
    return (es_type){ES_NO_TYPE, 1};
  bool is_halved = es_is_integer(lane) && es_bytes_of(lane) == 8;
  return (es_type){is_halved ? ES_INT32 : lane, (int32_t)lanes << is_halved};
}

typedef struct {
  es_arena *arena;
  es_cursors found;
} field_list;

static enum CXVisitorResult add_field(CXCursor field, CXClientData data) {
  field_list *list = data;
  ES_PUSH(list->arena, list->found, field);
  return CXVisit_Continue;
}

es_cursors es_c_fields(es_unit *unit, CXType record) {
  field_list list = {&unit->arena};
  if (es_expect_stack(unit->cx))
    unit->clang->Type_visitFields(unit->clang->getCanonicalType(record), add_field, &list);
  return list.found;
}

bool es_c_holds_pointer(es_unit *unit, CXType type) {
  if (es_c_is_array(unit, type)) return es_c_holds_pointer(unit, es_c_pointee(unit, type));
  es_cursors fields = es_c_is_record(unit, type) ? es_c_fields(unit, type) : (es_cursors){0};
  for (size_t i = 0; i < fields.count; i++)
    if (es_c_holds_pointer(unit, unit->clang->getCursorType(fields.at[i]))) return true;
  return es_c_scalar(unit, type) == ES_POINTER;
}

/* Each file has its own declaration of a struct, and one file may have two with the same tag. */
static bool have_alike_fields(es_unit *unit, CXType a, CXType b) {
  const es_clang *clang = unit->clang;
  es_cursors x = es_c_fields(unit, a), y = es_c_fields(unit, b);
  for (size_t i = 0; i < x.count && x.count == y.count; i++) {
    const char *name = es_unit_name(unit, x.at[i]);
    if ((!strchr(name, ' ') && strcmp(name, es_unit_name(unit, y.at[i])) != 0) ||
        clang->Cursor_getOffsetOfField(x.at[i]) != clang->Cursor_getOffsetOfField(y.at[i]) ||
        !es_c_are_alike(unit, clang->getCursorType(x.at[i]), clang->getCursorType(y.at[i])))
      return false;
  }
  return x.count == y.count;
}

bool es_c_are_alike(es_unit *unit, CXType a, CXType b) {
  const es_clang *clang = unit->clang;
  a = clang->getCanonicalType(a);
  b = clang->getCanonicalType(b);
  if (a.kind != b.kind || clang->Type_getSizeOf(a) != clang->Type_getSizeOf(b)) return false;
  if (es_c_is_array(unit, a))
    return es_c_are_alike(unit, es_c_pointee(unit, a), es_c_pointee(unit, b));
  if (a.kind != CXType_Record)
    return es_same_type(es_c_value_type(unit, a), es_c_value_type(unit, b));
  return clang->equalCursors(clang->getTypeDeclaration(a), clang->getTypeDeclaration(b)) ||
         have_alike_fields(unit, a, b);
}

/* An integer if there is one, so that a witness can give the integers in it. */
static es_scalar main_number(es_unit *unit, CXType type) {
  type = unit->clang->getCanonicalType(type);
  if (es_c_is_array(unit, type) || es_c_is_vector(unit, type))
    return main_number(unit, unit->clang->getElementType(type));
  if (type.kind != CXType_Record)
    return type.kind == CXType_Pointer ? ES_NO_TYPE : es_c_scalar(unit, type);
  es_cursors fields = es_c_fields(unit, type);
  es_scalar best = ES_NO_TYPE;
  for (size_t i = 0; i < fields.count; i++) {
    es_scalar own = main_number(unit, unit->clang->getCursorType(fields.at[i]));
    bool is_better =
        es_is_integer(own) && (!es_is_integer(best) || es_bytes_of(own) > es_bytes_of(best));
    if (best == ES_NO_TYPE || is_better) best = own;
  }
  return best;
}

es_c_storage es_c_storage_of(es_unit *unit, CXType type) {
  type = unit->clang->getCanonicalType(type);
  if (type.kind == CXType_Void) return (es_c_storage){ES_UINT8};
  if (type.kind == CXType_Pointer) return (es_c_storage){ES_UINT64};
  if (type.kind != CXType_Record && !es_c_is_vector(unit, type))
    return (es_c_storage){es_c_scalar(unit, type)};
  long long bytes = unit->clang->Type_getSizeOf(type);
  if (bytes <= 0 || bytes > INT32_MAX || unit->clang->isVolatileQualifiedType(type))
    return (es_c_storage){ES_NO_TYPE};
  es_scalar element = main_number(unit, type);
  if (element == ES_NO_TYPE || element == ES_BOOL || bytes % es_bytes_of(element))
    element = ES_UINT8;
  return (es_c_storage){element, (int32_t)(bytes / es_bytes_of(element)), type};
}

static void mark_fields(es_unit *unit, CXType type, bool *is_field) {
  const es_clang *clang = unit->clang;
  type = clang->getCanonicalType(type);
  long long bytes = clang->Type_getSizeOf(type);
  if (bytes <= 0) return;
  if (es_c_is_array(unit, type)) {
    size_t each = (size_t)clang->Type_getSizeOf(es_c_pointee(unit, type));
    mark_fields(unit, es_c_pointee(unit, type), is_field);
    for (size_t i = each; i < (size_t)bytes; i++) is_field[i] = is_field[i - each];
  } else if (es_c_is_union(unit, type)) {
    es_cursors fields = es_c_fields(unit, type);
    bool *of_member = ES_NEW(&unit->arena, bool, (size_t)bytes);
    memset(is_field, true, (size_t)bytes);
    for (size_t i = 0; of_member && i < fields.count; i++) {
      memset(of_member, false, (size_t)bytes);
      if (!clang->Cursor_isBitField(fields.at[i]))
        mark_fields(unit, clang->getCursorType(fields.at[i]), of_member);
      for (size_t j = 0; j < (size_t)bytes; j++) is_field[j] &= of_member[j];
    }
  } else if (es_c_is_record(unit, type)) {
    es_cursors fields = es_c_fields(unit, type);
    for (size_t i = 0; i < fields.count; i++) {
      long long offset = clang->Cursor_getOffsetOfField(fields.at[i]) / 8;
      if (offset >= 0 && !clang->Cursor_isBitField(fields.at[i]))
        mark_fields(unit, clang->getCursorType(fields.at[i]), is_field + offset);
    }
  } else {
    memset(is_field, true, (size_t)bytes);
  }
}

const bool *es_c_field_bytes(es_unit *unit, CXType type) {
  enum { MAX_BYTES = 1 << 16 };
  long long bytes = unit->clang->Type_getSizeOf(type);
  if (bytes <= 0 || bytes > MAX_BYTES) return NULL;
  bool *is_field = ES_NEW(&unit->cx->keep, bool, (size_t)bytes);
  if (is_field) mark_fields(unit, type, is_field);
  return is_field && memchr(is_field, false, (size_t)bytes) ? is_field : NULL;
}

void es_c_describe_records(es_unit *unit, es_ir_var *buffer, es_c_storage storage) {
  buffer->record = storage.record;
  if (storage.record) buffer->is_field = es_c_field_bytes(unit, storage.type);
}

es_scalar es_c_promoted(es_scalar type) {
  return es_is_integer(type) && es_bytes_of(type) < 4 ? ES_INT32 : type;
}

es_scalar es_c_common_type(es_scalar a, es_scalar b) {
  a = es_c_promoted(a);
  b = es_c_promoted(b);
  if (es_is_floating(a) != es_is_floating(b)) return es_is_floating(a) ? a : b;
  if (es_bytes_of(a) != es_bytes_of(b)) return es_bytes_of(a) > es_bytes_of(b) ? a : b;
  return es_is_signed(a) ? b : a;
}
