/* Declarations of variables, and the shapes of arrays. */
#include "base/limits.h"
#include "cfront/lower.h"

/* libclang lists the extents that a declaration spells out from the last to the first, and then
 * its initialiser. */
static es_cursors spelled_extents(es_lowering *l, CXCursor declaration) {
  if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_ParmDecl)
    return (es_cursors){0};
  es_cursors spelled = es_unit_operands(l->unit, declaration);
  if (spelled.count &&
      !l->clang->Cursor_isNull(l->clang->Cursor_getVarDeclInitializer(declaration)))
    spelled.count--;
  return spelled;
}

es_c_shape es_lower_shape(es_lowering *l, CXCursor declaration, CXType type, bool is_argument) {
  es_cursors spelled = spelled_extents(l, declaration);
  es_c_shape shape = {0};
  bool is_volatile = l->clang->isVolatileQualifiedType(type);
  do {
    es_ir_expr *extent = NULL;
    bool has_extent = type.kind == CXType_ConstantArray || type.kind == CXType_VariableArray;
    const CXCursor *size = has_extent && spelled.count ? &spelled.at[--spelled.count] : NULL;
    if (type.kind == CXType_ConstantArray)
      extent = es_ir_int(l->program, ES_INT64, l->clang->getArraySize(type));
    else if (size && es_is_integer(es_c_type_of(l->unit, *size)))
      extent = es_lower_expr(l, *size);
    ES_PUSH(&l->cx->keep, shape.extents, extent);
    type = l->clang->getCanonicalType(es_c_pointee(l->unit, type));
    is_volatile |= l->clang->isVolatileQualifiedType(type);
  } while (es_c_is_array(l->unit, type));
  if (is_argument && type.kind == CXType_Pointer) {
    type = l->clang->getCanonicalType(es_c_pointee(l->unit, type));
    shape.is_table = true;
    is_volatile |= shape.extents.count > 1 || es_c_scalar(l->unit, type) == ES_POINTER;
    ES_PUSH(&l->cx->keep, shape.extents, NULL);
  }
  if (!is_volatile && shape.extents.count <= ES_MAX_RANK)
    shape.storage = es_c_storage_of(l->unit, type);
  return shape;
}

es_ir_var *es_lower_buffer(es_lowering *l, const char *name, es_c_shape shape) {
  es_program *p = l->program;
  es_ir_var *buffer =
      shape.storage.element != ES_NO_TYPE
          ? es_ir_buffer(p, name, shape.storage.element, shape.extents.at, shape.extents.count)
          : NULL;
  if (!buffer) return NULL;
  es_c_describe_records(l->unit, buffer, shape.storage);
  buffer->is_table = shape.is_table;
  es_ir_expr **last = &buffer->extents[buffer->rank - 1];
  if (buffer->record && *last)
    *last = (*last)->kind == ES_IR_INT
                ? es_ir_wide(p, ES_INT64, (*last)->integer * buffer->record)
                : es_ir_binary(p, ES_OP_MUL, es_lower_convert(l, *last, ES_INT64),
                               es_ir_int(p, ES_INT64, buffer->record));
  return buffer;
}

bool es_lower_is_read_only(const es_lowering *l, CXType type) {
  return l->clang->isConstQualifiedType(type) ||
         (es_c_is_array(l->unit, type) && es_lower_is_read_only(l, es_c_pointee(l->unit, type)));
}

/* Appends the numbers in a list whose braces hold either lists alone or constants alone. */
static bool read_literals(es_lowering *l, CXCursor braces, CXType type, es_scalar element,
                          es_ir_exprs *literals) {
  es_cursors items = es_unit_operands(l->unit, braces);
  CXType inner = l->clang->getCanonicalType(es_c_pointee(l->unit, type));
  bool has_lists =
      items.count && items.at[0].kind == CXCursor_InitListExpr && es_c_is_array(l->unit, inner);
  size_t start = literals->count,
         room = (size_t)l->clang->Type_getSizeOf(type) / (size_t)es_bytes_of(element);
  size_t stride =
      has_lists ? (size_t)l->clang->Type_getSizeOf(inner) / (size_t)es_bytes_of(element) : 1;
  for (size_t i = 0; i < items.count && i * stride < room && !es_failed(l->cx); i++) {
    if ((items.at[i].kind == CXCursor_InitListExpr) != has_lists) return false;
    while (literals->count < start + i * stride && !es_failed(l->cx))
      ES_PUSH(&l->unit->arena, *literals, es_lower_zero(l, element));
    if (has_lists && !read_literals(l, items.at[i], inner, element, literals)) return false;
    if (has_lists) continue;
    es_ir_expr *e = es_lower_folded(l, items.at[i]);
    if (!e || (e->kind == ES_IR_FLOAT && !es_is_floating(element))) return false;
    ES_PUSH(&l->unit->arena, *literals,
            e->kind == ES_IR_FLOAT ? es_ir_float(l->program, element, e->real)
            : es_is_floating(element) || element == ES_BOOL
                ? es_lower_convert(l, e, element)
                : es_ir_wide(l->program, element, es_wrap_to(element, e->integer)));
  }
  return true;
}

static void initialise(es_lowering *l, es_c_variable *v, CXCursor initialiser) {
  es_ir_exprs literals = {0};
  bool is_table = v->depth && initialiser.kind == CXCursor_InitListExpr &&
                  es_lower_is_read_only(l, v->type) && !es_c_holds_pointer(l->unit, v->type);
  if (is_table && read_literals(l, initialiser, v->type, v->buffer->type.scalar, &literals))
    es_ir_set_contents(l->program, v->buffer, literals.at, literals.count);
  else if (v->scalar || v->parts || v->is_stored)
    es_lower_initialise(l, es_place_of(v), initialiser);
  else
    es_lower_refuse_type(l, v->declaration, v->type);
}

static bool is_never_assigned(es_lowering *l, es_c_variable *v) {
  if (l->clang->getCursorLinkage(v->declaration) == CXLinkage_External) return false;
  return !es_lower_is_assigned_anywhere(l, v->declaration);
}

static bool is_named_by_caller(const es_lowering *l, const es_c_variable *v) {
  return l->unit->source == l->whole->origin->source &&
         l->clang->getCursorLinkage(v->declaration) != CXLinkage_NoLinkage;
}

/* An integer at file scope counts as a parameter. What else is not constant, or is defined
 * elsewhere, holds values that are not known. */
void es_lower_static(es_lowering *l, es_c_variable *v) {
  if (v->is_tried || l->clang->getCursorTLSKind(v->declaration) != CXTLS_None) return;
  v->is_tried = true;
  CXCursor definition = l->clang->getCursorDefinition(v->declaration);
  if (l->clang->Cursor_isNull(definition)) definition = v->declaration;
  if (es_unit_is_replaceable(l->unit, definition)) return;
  /* The library may change its own variables in any call, as `lgamma` does `signgam`. */
  if (l->clang->Location_isInSystemHeader(l->clang->getCursorLocation(v->declaration)) &&
      !es_lower_is_read_only(l, v->type))
    es_lower_learn(l, v, false);
  v->type = es_lower_type(l, definition);
  CXCursor initialiser = l->clang->Cursor_getVarDeclInitializer(definition);
  es_span place = l->program->place;
  es_ir_stmt *outer = l->block, *around_arms = l->around_arms;
  l->block = l->prologue;
  l->around_arms = NULL;
  es_lower_at(l, v->declaration);
  bool is_initialised = !l->clang->Cursor_isNull(initialiser),
       is_size = es_is_integer(es_c_scalar(l->unit, v->type));
  bool is_fixed =
      es_lower_is_read_only(l, v->type) || (is_size && is_initialised && is_never_assigned(l, v));
  if (!is_fixed || !is_initialised)
    es_lower_omits(l, v->declaration, "`%s` lives outside the call", v->name);
  if (is_size && !is_fixed && is_named_by_caller(l, v) && !es_lower_has_learnt(l, v, false)) {
    v->is_input = true;
    es_lower_input(l, v);
    ES_PUSH(&l->unit->arena, l->whole->global_sizes, v);
  } else if (is_fixed && is_initialised && !es_c_holds_pointer(l->unit, v->type)) {
    es_lower_declare(l, v, NULL);
    initialise(l, v, initialiser);
  } else if (l->clang->Type_getSizeOf(v->type) > 0) {
    es_lower_store(l, v);
    if (v->buffer) {
      v->buffer->is_global = !es_lower_is_read_only(l, v->type);
      es_lower_emit(l, es_ir_let(l->program, v->buffer, NULL));
      es_lower_emit(l, es_ir_bytes(l->program, ES_BYTES_FILL, es_ir_address(l->program, v->buffer),
                                   es_ir_opaque(l->program, (es_type){ES_UINT8, 1}, NULL, 0),
                                   es_lower_size(l, l->clang->Type_getSizeOf(v->type))));
    }
  }
  l->block = outer;
  l->around_arms = around_arms;
  es_program_set_place(l->program, place);
}

void es_lower_keep_rows(es_lowering *l, es_c_variable *v) {
  if (!es_c_is_array(l->unit, es_c_pointee(l->unit, v->type)) ||
      !es_c_has_variable_length(l->unit, v->type))
    return;
  es_c_shape shape = es_lower_shape(l, v->declaration, v->type, false);
  v->rows = (es_ir_exprs){0};
  for (size_t i = 1; i < shape.extents.count; i++)
    if (!shape.extents.at[i]) return;
  for (size_t i = 1; i < shape.extents.count; i++)
    ES_PUSH(&l->unit->arena, v->rows, es_lower_keep(l, shape.extents.at[i]));
}

/* Whether an extent that is no constant lies behind a second pointer. */
static bool hides_extents(const es_lowering *l, CXType type) {
  do type = es_c_pointee(l->unit, type);
  while (es_c_is_array(l->unit, type));
  return es_c_has_variable_length(l->unit, type);
}

/* `typeof` evaluates an operand whose type has a variable length. */
static bool type_has_effect(es_lowering *l, const es_c_variable *v) {
  es_cursors spelled = es_c_has_variable_length(l->unit, v->type)
                           ? spelled_extents(l, v->declaration)
                           : (es_cursors){0};
  for (size_t i = 0; i < spelled.count; i++)
    if (!es_is_integer(es_c_type_of(l->unit, spelled.at[i])) &&
        es_lower_has_effect(l, spelled.at[i]))
      return true;
  return false;
}

static bool is_table_of_literals(es_lowering *l, const es_c_variable *v, CXCursor initialiser) {
  es_scalar element = es_c_is_array(l->unit, v->type)
                          ? es_c_scalar(l->unit, es_c_pointee(l->unit, v->type))
                          : ES_NO_TYPE;
  return initialiser.kind == CXCursor_StringLiteral ||
         (es_is_integer(element) && es_lower_is_read_only(l, v->type) &&
          initialiser.kind == CXCursor_InitListExpr &&
          read_literals(l, initialiser, v->type, element, &(es_ir_exprs){0}));
}

static void declare_scalar(es_lowering *l, es_c_variable *v, const CXCursor *initialiser) {
  if (initialiser && v->type.kind == CXType_Pointer && !v->is_assigned) {
    v->pointee = es_lower_named_pointee(l, *initialiser);
    if (v->pointee || es_lower_row(l, *initialiser, v)) return;
  }
  es_lower_keep_rows(l, v);
  l->assigned_name = v->name;
  es_ir_expr *value = initialiser ? es_lower_expr(l, *initialiser) : NULL;
  l->assigned_name = NULL;
  es_lower_at(l, v->declaration);
  es_lower_declare(l, v, value);
}

void es_lower_declaration(es_lowering *l, CXCursor declaration) {
  es_c_variable *v = es_lower_variable(l, declaration);
  CXCursor initialiser = l->clang->Cursor_getVarDeclInitializer(declaration);
  bool is_initialised = !l->clang->Cursor_isNull(initialiser);
  if (!v) return;
  if (es_unit_has_attribute(l->unit, declaration, "cleanup(")) {
    es_lower_refuse(l, declaration, "the attribute `cleanup` is not supported");
  } else if (hides_extents(l, v->type) || type_has_effect(l, v)) {
    es_lower_refuse_type(l, declaration, v->type);
  } else if (es_c_value_type(l->unit, v->type).scalar != ES_NO_TYPE &&
             !es_c_is_array(l->unit, v->type)) {
    declare_scalar(l, v, is_initialised ? &initialiser : NULL);
  } else {
    es_lower_at(l, declaration);
    v->is_preset = is_initialised && !l->pragmas.count && !is_table_of_literals(l, v, initialiser);
    es_lower_declare(l, v, NULL);
    if (is_initialised && es_lower_is_named_in(l, declaration, initialiser))
      es_lower_refuse(l, initialiser, "an initialiser that uses its own variable is not supported");
    else if (is_initialised)
      initialise(l, v, initialiser);
    else if (!v->buffer && es_c_has_variable_length(l->unit, v->type))
      es_lower_refuse_type(l, declaration, v->type);
  }
  ES_PUSH(&l->unit->arena, l->visible, v);
}
