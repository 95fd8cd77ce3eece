/* How a variable is held: in a scalar, in parts, or in memory. */
#include <string.h>

#include "base/text.h"
#include "cfront/lower.h"

enum { MAX_POINTERS_APART = 64, MAX_SIZES_APART = 8, MAX_PARTS = 1 << 14 };

static bool is_static(const es_lowering *l, CXCursor declaration) {
  return declaration.kind == CXCursor_VarDecl &&
         l->clang->Cursor_hasVarDeclGlobalStorage(declaration) == 1;
}

es_c_variable *es_lower_variable(es_lowering *l, CXCursor declaration) {
  const es_clang *clang = l->clang;
  if (is_static(l, declaration)) declaration = clang->getCanonicalCursor(declaration);
  es_map *map = is_static(l, declaration) ? &l->whole->statics : &l->variables;
  bool is_external =
      is_static(l, declaration) && clang->getCursorLinkage(declaration) == CXLinkage_External;
  uint64_t hash = clang->hashCursor(declaration);
  const es_word *found = es_map_find(map, hash);
  es_c_variable *first = found ? found->pointer : NULL;
  for (es_c_variable *v = first; v; v = v->next)
    if (clang->equalCursors(v->declaration, declaration)) return v;
  const char *name = es_unit_name(l->unit, declaration);
  found = is_external ? es_names_find(&l->whole->externals, name, strlen(name)) : NULL;
  if (found) return found->pointer;
  es_c_variable *v = ES_NEW(&l->unit->arena, es_c_variable, 1);
  if (!v) return NULL;
  *v = (es_c_variable){declaration, first, name, es_lower_type(l, declaration)};
  es_map_put(map, hash, (es_word){.pointer = v});
  if (is_external) es_names_put(&l->whole->externals, name, (es_word){.pointer = v});
  return v;
}

static uint64_t lesson_key(const es_lowering *l, const es_c_variable *v, bool is_about_copy) {
  return es_hash_mix(es_hash_bytes(v->name, strlen(v->name)) + is_about_copy,
                     l->clang->hashCursor(v->declaration)) >>
         1;
}

bool es_lower_has_learnt(const es_lowering *l, const es_c_variable *v, bool is_about_copy) {
  return es_map_find(l->whole->lessons, lesson_key(l, v, is_about_copy)) != NULL;
}

void es_lower_learn(es_lowering *l, const es_c_variable *v, bool is_about_copy) {
  l->whole->must_retry |= !es_lower_has_learnt(l, v, is_about_copy);
  es_map_put(l->whole->lessons, lesson_key(l, v, is_about_copy), (es_word){0});
}

/* No fewer than a value of the type would be split into, unless that is above MAX_PARTS. */
static long long count_parts(es_unit *unit, CXType type) {
  type = unit->clang->getCanonicalType(type);
  long long length = type.kind == CXType_ConstantArray ? unit->clang->getArraySize(type) : 0;
  if (length && length <= MAX_POINTERS_APART) {
    long long each = count_parts(unit, es_c_pointee(unit, type));
    return each > MAX_PARTS ? each : length * each;
  }
  es_cursors fields = es_c_is_record(unit, type) ? es_c_fields(unit, type) : (es_cursors){0};
  long long count = 1;
  for (size_t i = 0; i < fields.count && count <= MAX_PARTS; i++)
    count += count_parts(unit, unit->clang->getCursorType(fields.at[i]));
  return count;
}

bool es_lower_split(es_lowering *l, es_c_variable *v) {
  if (es_lower_has_learnt(l, v, false) || l->clang->isVolatileQualifiedType(v->type) ||
      (!v->is_input && count_parts(l->unit, v->type) > MAX_PARTS))
    return false;
  if (es_c_is_record(l->unit, v->type) && !es_c_is_union(l->unit, v->type)) {
    v->fields = es_c_fields(l->unit, v->type);
    v->part_count = v->fields.count;
  } else if (v->type.kind == CXType_ConstantArray) {
    long long count = l->clang->getArraySize(v->type);
    CXType element = es_c_pointee(l->unit, v->type);
    bool is_flat = !es_c_is_array(l->unit, element) && !es_c_is_vector(l->unit, element) &&
                   !es_c_is_union(l->unit, element);
    bool holds_sizes = (v->is_input || v->is_preset) && is_flat &&
                       es_is_integer(es_c_storage_of(l->unit, element).element);
    if (count <= (es_c_holds_pointer(l->unit, v->type) ? MAX_POINTERS_APART
                  : holds_sizes                        ? MAX_SIZES_APART
                                                       : 0))
      v->part_count = (size_t)count;
  }
  if (v->part_count) v->parts = ES_NEW(&l->unit->arena, es_c_variable *, v->part_count);
  if (!v->parts) v->part_count = 0;
  return v->parts != NULL;
}

/* What `t` points to is named `*t`, and its fields `t->x`. */
static const char *name_of_field(es_lowering *l, const char *whole, const char *field) {
  if (!*field || strchr(field, ' ')) return whole; /* It has no name. */
  return *whole == '*' ? es_format(l->cx, "%s->%s", whole + 1, field)
                       : es_format(l->cx, "%s.%s", whole, field);
}

es_c_variable *es_lower_part(es_lowering *l, es_c_variable *whole, size_t index) {
  if (whole->parts[index]) return whole->parts[index];
  es_c_variable *part = whole->parts[index] = ES_NEW(&l->unit->arena, es_c_variable, 1);
  if (!part) return NULL;
  *part = (es_c_variable){whole->declaration, .is_assigned = true, .is_input = whole->is_input,
                          .is_member = true, .is_preset = whole->is_preset};
  if (whole->fields.count) {
    CXCursor field = whole->fields.at[index];
    part->name = name_of_field(l, whole->name, es_unit_name(l->unit, field));
    if (!l->clang->Cursor_isBitField(field)) part->type = es_lower_type(l, field);
    part->offset = l->clang->Cursor_getOffsetOfField(field) / 8;
  } else {
    part->name = es_format(l->cx, "%s[%zu]", whole->name, index);
    part->type = es_c_pointee(l->unit, whole->type);
    part->offset = (int64_t)index * l->clang->Type_getSizeOf(part->type);
  }
  if (part->is_input) es_lower_input(l, part);
  return part;
}

void es_lower_store(es_lowering *l, es_c_variable *v) {
  es_span place = l->program->place;
  es_c_shape shape = {es_c_storage_of(l->unit, v->type)};
  if (es_c_is_array(l->unit, v->type))
    shape = es_lower_shape(l, v->declaration, v->type, false);
  else
    ES_PUSH(&l->unit->arena, shape.extents, es_ir_int(l->program, ES_INT64, 1));
  es_program_set_place(l->program, place);
  for (size_t i = 0; i < shape.extents.count; i++) {
    if (!shape.extents.at[i]) return;
    /* Threads may copy the array, and a pointer to its rows needs their length. */
    if (i || l->pragmas.count) shape.extents.at[i] = es_lower_keep(l, shape.extents.at[i]);
    if (i) ES_PUSH(&l->unit->arena, v->rows, shape.extents.at[i]);
  }
  v->buffer = es_lower_buffer(l, v->name, shape);
  v->is_stored = v->buffer != NULL;
  if (v->buffer) v->buffer->is_member = v->is_member;
  if (v->buffer && es_c_is_array(l->unit, v->type) && !shape.storage.record)
    v->depth = shape.extents.count;
}

void es_lower_declare(es_lowering *l, es_c_variable *v, es_ir_expr *value) {
  if (!v) return;
  es_type type = es_c_value_type(l->unit, v->type);
  bool is_array = es_c_is_array(l->unit, v->type) && v->declaration.kind != CXCursor_ParmDecl;
  is_array |= es_c_is_array(l->unit, v->type) && v->is_member;
  if (type.scalar != ES_NO_TYPE && !is_array && !es_lower_has_learnt(l, v, false)) {
    /* A vector that never changes keeps the lanes in which its value was computed. */
    if (value && type.lanes > 1 && value->type.lanes > 1 && !v->is_assigned) type = value->type;
    v->scalar = es_ir_scalar(l->program, v->name, type);
    es_lower_emit(l, es_ir_let(l->program, v->scalar, es_lower_fit(l, value, type)));
  } else if (es_lower_split(l, v)) {
    for (size_t i = 0; i < v->part_count; i++) es_lower_declare(l, es_lower_part(l, v, i), NULL);
  } else if (v->type.kind != CXType_Invalid && (is_array || !es_c_is_array(l->unit, v->type))) {
    es_lower_store(l, v);
    if (v->buffer) es_lower_emit(l, es_ir_let(l->program, v->buffer, NULL));
    if (value) es_lower_assign(l, es_lower_target(l, v->declaration, es_place_of(v)), value);
  }
}

es_c_variable *es_lower_unnamed(es_lowering *l, CXCursor cursor, CXType type) {
  es_c_variable *v = ES_NEW(&l->unit->arena, es_c_variable, 1);
  if (!v) return NULL;
  *v = (es_c_variable){cursor, .name = "value", l->clang->getCanonicalType(type), true};
  es_lower_at(l, cursor);
  es_lower_declare(l, v, NULL);
  if (v->scalar) v->scalar->is_temporary = true;
  return v;
}

/* The declaration whose variable the expression assigns or takes the address of; else `cursor`. */
static CXCursor assigned_by(es_lowering *l, CXCursor cursor) {
  bool assigns = cursor.kind == CXCursor_CompoundAssignOperator ||
                 (cursor.kind == CXCursor_BinaryOperator &&
                  l->clang->getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign) ||
                 (cursor.kind == CXCursor_UnaryOperator &&
                  l->clang->getCursorUnaryOperatorKind(cursor) <= CXUnaryOperator_AddrOf);
  es_cursors operands = assigns ? es_unit_operands(l->unit, cursor) : (es_cursors){0};
  CXCursor target = operands.count ? es_unit_bare(l->unit, operands.at[0]) : cursor;
  return assigns && target.kind == CXCursor_DeclRefExpr ? l->clang->getCursorReferenced(target)
                                                        : cursor;
}

typedef struct {
  es_lowering *l;
  CXCursor declaration;
  bool skips_reads;
} wanted;

static bool is_name_of(const wanted *w, CXCursor cursor) {
  const es_clang *clang = w->l->clang;
  return cursor.kind == CXCursor_DeclRefExpr &&
         clang->equalCursors(clang->getCanonicalCursor(clang->getCursorReferenced(cursor)),
                             w->declaration);
}

static enum CXChildVisitResult look_for_name(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  const wanted *w = data;
  es_unit *unit = w->l->unit;
  if (is_name_of(w, cursor)) return CXChildVisit_Break;
  if (!w->skips_reads)
    return cursor.kind == CXCursor_UnaryExpr ? CXChildVisit_Continue : CXChildVisit_Recurse;
  if (cursor.kind == CXCursor_VarDecl && es_unit_is_alias(unit, cursor)) return CXChildVisit_Break;
  return es_unit_is_implicit_cast(unit, cursor) && is_name_of(w, es_unit_bare(unit, cursor))
             ? CXChildVisit_Continue
             : CXChildVisit_Recurse;
}

bool es_lower_is_assigned_anywhere(es_lowering *l, CXCursor declaration) {
  return l->clang->visitChildren(l->clang->getTranslationUnitCursor(l->unit->tree), look_for_name,
                                 &(wanted){l, declaration, true});
}

bool es_lower_is_named_in(es_lowering *l, CXCursor declaration, CXCursor braces) {
  return l->clang->visitChildren(braces, look_for_name, &(wanted){l, declaration, false});
}

static enum CXChildVisitResult note_assignment(CXCursor cursor, CXCursor parent,
                                               CXClientData data) {
  (void)parent;
  es_lowering *l = data;
  CXCursor target = assigned_by(l, cursor);
  es_c_variable *v = l->clang->isExpression(cursor.kind) && !l->clang->isExpression(target.kind)
                         ? es_lower_variable(l, target)
                         : NULL;
  if (v) v->is_assigned = true;
  if (v && l->is_in_signature)
    es_lower_refuse(l, cursor, "an extent that has an effect is not supported");
  return CXChildVisit_Recurse;
}

void es_lower_find_assignments(es_lowering *l) {
  es_cursors children = es_unit_children(l->unit, l->definition);
  for (size_t i = 0; i < children.count; i++) {
    l->is_in_signature = children.at[i].kind != CXCursor_CompoundStmt;
    l->clang->visitChildren(children.at[i], note_assignment, l);
  }
}
