/* Choosing how a call is lowered. */
#include "cfront/calls.h"

static CXCursor callee_of(es_lowering *l, CXCursor call) {
  es_cursors operands = es_unit_operands(l->unit, call);
  CXCursor name = operands.count ? es_unit_bare(l->unit, operands.at[0]) : call;
  return name.kind == CXCursor_DeclRefExpr ? l->clang->getCursorReferenced(name) : name;
}

bool es_is_assertion(es_lowering *l, CXCursor cursor, CXCursor *condition) {
  if (cursor.kind != CXCursor_CallExpr ||
      strcmp(es_unit_name(l->unit, callee_of(l, cursor)), "__everyshape_assert") != 0)
    return false;
  *condition = l->clang->Cursor_getArgument(cursor, 0);
  return true;
}

es_ir_expr *es_lower_asserted(es_lowering *l, CXCursor condition) {
  if (es_lower_has_effect(l, condition))
    es_lower_omits(l, condition, "%s would take away what this assertion does", "NDEBUG");
  return es_lower_condition(l, condition);
}

/* Text that the callee can only read, and the standard streams, are no memory of the program's. */
static bool is_harmless(const es_c_call *c, CXCursor argument) {
  es_lowering *l = c->l;
  /* These read as many bytes as they are told, and not up to the end of the text. */
  if (ES_IS_AMONG(c->name, "fwrite", "fwrite_unlocked", "write", "pwrite", "send", "sendto",
                  "memchr", "memrchr", "memmem", "bcmp"))
    return false;
  argument = es_unit_bare(l->unit, argument);
  if (argument.kind == CXCursor_StringLiteral) return true;
  es_cursors inner = argument.kind == CXCursor_UnexposedExpr ? es_unit_operands(l->unit, argument)
                                                             : (es_cursors){0};
  if (inner.count == 1 && inner.at[0].kind == CXCursor_StringLiteral) return true; /* `__func__` */
  return argument.kind == CXCursor_DeclRefExpr &&
         ES_IS_AMONG(es_unit_name(l->unit, argument), "stdout", "stderr") &&
         l->clang->Location_isInSystemHeader(
             l->clang->getCursorLocation(l->clang->getCursorReferenced(argument)));
}

static es_ir_exprs lower_arguments(es_c_call *c, bool skips_harmless) {
  es_lowering *l = c->l;
  es_c_operands operands = es_lower_operands(l);
  for (size_t i = 0; i < c->count; i++) {
    CXCursor argument = es_call_argument(c, i);
    bool is_struct = es_lower_type(l, argument).kind == CXType_Record;
    if (is_struct) es_lower_discard(l, argument);
    es_lower_add_operand(l, &operands,
                         is_struct || (skips_harmless && is_harmless(c, argument))
                             ? es_lower_zero(l, ES_INT32)
                             : es_lower_expr(l, argument));
  }
  es_lower_expect_no_order(l, c->cursor, &operands);
  es_lower_at(l, c->cursor);
  return operands.values;
}

es_ir_exprs es_lower_arguments(es_c_call *c) { return lower_arguments(c, false); }

static void make_opaque(es_lowering *l, es_c_variable *v) {
  es_program *p = l->program;
  for (size_t i = 0; v && i < v->part_count; i++) make_opaque(l, v->parts[i]);
  if (v && v->scalar)
    es_lower_assign(l, es_ir_use(p, v->scalar), es_ir_opaque(p, v->scalar->type, NULL, 0));
  if (v && v->is_stored)
    es_lower_emit(l, es_ir_bytes(p, ES_BYTES_FILL, es_ir_address(p, v->buffer),
                                 es_ir_opaque(p, (es_type){ES_UINT8, 1}, NULL, 0),
                                 es_lower_size(l, l->clang->Type_getSizeOf(v->type))));
}

void es_lower_opaque_result(es_c_call *c, es_ir_exprs arguments) {
  es_lowering *l = c->l;
  CXType whole = es_lower_type(l, c->cursor);
  es_type type = es_c_value_type(l->unit, whole);
  bool is_number = type.scalar != ES_NO_TYPE && type.scalar != ES_POINTER;
  es_lower_at(l, c->cursor);
  es_ir_expr *value = es_ir_opaque(l->program, is_number ? type : (es_type){ES_INT32, 1},
                                   arguments.at, arguments.count);
  if (is_number) {
    c->value = type.lanes > 1 ? value : es_lower_keep(l, value);
    return;
  }
  if (arguments.count) es_lower_keep(l, value);
  if (!c->is_used || whole.kind == CXType_Void) return;
  if (whole.kind == CXType_Record && !es_c_holds_pointer(l->unit, whole))
    make_opaque(l, c->result = es_lower_unnamed(l, c->cursor, whole));
  else
    c->value = es_lower_refuse(l, c->cursor,
                               "`%s` has no body here, so what it returns is not known", c->name);
}

/* It cannot reach the caller's memory, so only its result is unknown. */
static bool lower_on_numbers(es_c_call *c) {
  for (size_t i = 0; i < c->count; i++) {
    CXCursor argument = es_call_argument(c, i);
    CXType type = es_lower_type(c->l, argument);
    if ((es_c_holds_pointer(c->l->unit, type) || es_c_is_array(c->l->unit, type) ||
         es_lower_is_address(c->l, argument)) &&
        !is_harmless(c, argument))
      return false;
  }
  es_lower_opaque_result(c, lower_arguments(c, true));
  return true;
}

static bool lower_hint(es_c_call *c) {
  es_lowering *l = c->l;
  if (ES_IS_AMONG(c->name, "constant_p", "classify_type")) /* They evaluate nothing. */
    return (c->value = es_lower_keep(
                l, es_ir_opaque(l->program, (es_type){ES_INT32, 1}, NULL, 0))) != NULL;
  if (strcmp(c->name, "unreachable") == 0 || (strcmp(c->name, "assume") == 0 && c->count == 1)) {
    if (c->count && es_lower_has_effect(l, es_call_argument(c, 0)))
      es_lower_refuse(l, c->cursor, "an assumption that has an effect is not supported");
    es_ir_expr *condition =
        c->count ? es_lower_condition(l, es_call_argument(c, 0)) : es_lower_zero(l, ES_INT32);
    es_lower_at(l, c->cursor);
    es_lower_emit(l, es_ir_assert(l->program, condition));
    return true;
  }
  if (!c->count || !ES_IS_AMONG(c->name, "expect", "expect_with_probability", "unpredictable",
                                "assume_aligned", "prefetch"))
    return false;
  for (size_t i = 1; i < c->count; i++) es_lower_discard(l, es_call_argument(c, i));
  c->value = es_lower_expr(l, es_call_argument(c, 0));
  return true;
}

/* NEON puts several vectors in an array, as the one field of a struct. */
static bool is_vectors(es_lowering *l, CXCursor cursor) {
  CXType type = es_lower_type(l, cursor);
  es_cursors fields = type.kind == CXType_Record ? es_c_fields(l->unit, type) : (es_cursors){0};
  if (fields.count == 1) type = es_c_pointee(l->unit, es_lower_type(l, fields.at[0]));
  return es_c_is_vector(l->unit, type);
}

static bool has_vector(const es_c_call *c) {
  for (size_t i = 0; i < c->count; i++)
    if (is_vectors(c->l, es_call_argument(c, i))) return true;
  return is_vectors(c->l, c->cursor);
}

static bool lower_named(es_c_call *c) {
  const es_clang *clang = c->l->clang;
  CXCursor definition = clang->getCursorDefinition(c->callee);
  c->is_built_in = strncmp(c->name, "__builtin_", 10) == 0;
  bool has_body = !clang->Cursor_isNull(definition);
  bool is_from_system =
      clang->Location_isInSystemHeader(clang->getCursorLocation(has_body ? definition : c->callee));
  bool is_intrinsic =
      c->is_built_in || (has_body && is_from_system && (*c->name == '_' || has_vector(c)));
  if (c->is_built_in) c->name += 10;
  if (c->is_built_in && lower_hint(c)) return true;
  /* C reserves the names of its library, but not those of NEON. */
  bool may_be_library = is_from_system || !has_body,
       may_be_simd =
           may_be_library && (is_from_system || c->is_built_in || *c->name == '_' || has_vector(c));
  if (may_be_library && (es_lower_math(c) || es_lower_library(c))) return true;
  if (!has_body || is_intrinsic)
    es_lower_omits(c->l, c->cursor, "it calls `%s`, whose body it does not have", c->name);
  if (may_be_simd && (es_lower_simd_access(c) || es_lower_simd_value(c))) return true;
  if (!is_intrinsic && es_lower_inline(c)) return true;
  c->l->whole->calls_unseen_code |=
      !is_intrinsic && !clang->Location_isInSystemHeader(clang->getCursorLocation(c->callee));
  return lower_on_numbers(c);
}

es_c_call es_lower_call(es_lowering *l, CXCursor cursor, bool is_used) {
  int count = l->clang->Cursor_getNumArguments(cursor);
  es_c_call c = {l, cursor, callee_of(l, cursor), .count = count > 0 ? (size_t)count : 0, is_used};
  c.name = es_unit_name(l->unit, c.callee);
  CXCursor condition;
  if (es_is_assertion(l, cursor, &condition)) {
    es_ir_expr *e = es_lower_asserted(l, condition);
    es_lower_at(l, cursor);
    es_lower_emit(l, es_ir_assert(l->program, e));
  } else if (c.callee.kind != CXCursor_FunctionDecl) {
    c.value = es_lower_refuse(l, cursor, "a call through a pointer is not supported");
  } else if (!lower_named(&c)) {
    c.value = es_lower_refuse(
        l, cursor, "`%s` is passed a pointer, but has no body here and no contract", c.name);
  } else if (es_unit_never_returns(l->unit, c.callee)) {
    es_lower_emit(l, es_ir_halt(l->program));
  }
  return c;
}
