/* What all parts of the lowering use: blocks, temporaries, conversions and refusals. */
#include "cfront/lower.h"

#include "base/limits.h"
#include "base/stack.h"
#include "base/text.h"

es_span es_lower_span(es_lowering *l, CXCursor cursor) {
  es_span span = es_unit_span(l->unit, cursor);
  if (!l->call || !span.source) return span;
  if (!l->called_source || l->called_source->text != span.source->text)
    l->called_source = es_copy(&l->cx->keep, span.source, 1, sizeof *span.source);
  if (l->called_source) l->called_source->call = l->call;
  span.source = l->called_source;
  return span;
}

void es_lower_at(es_lowering *l, CXCursor cursor) {
  es_program_set_place(l->program, es_lower_span(l, cursor));
}

void es_lower_omits(es_lowering *l, CXCursor cursor, const char *format, const char *name) {
  es_doubt *omission = &l->whole->origin->omission;
  if (!omission->reason)
    *omission = (es_doubt){es_lower_span(l, cursor), es_format(l->cx, format, name)};
}

void es_lower_emit(es_lowering *l, es_ir_stmt *s) { es_ir_append(l->program, l->block, s); }

es_ir_var *es_lower_declare_first(es_lowering *l, es_ir_stmt *block, es_ir_expr *value) {
  es_ir_stmt *outer = l->block;
  l->block = block;
  es_ir_var *var = es_lower_temporary(l, es_ir_type_of(value), value);
  l->block = outer;
  if (es_failed(l->cx)) return NULL;
  es_ir_stmt **at = block->statements.at, *let = at[block->statements.count - 1];
  for (size_t i = block->statements.count; i-- > 0;) {
    at[i] = i ? at[i - 1] : let;
    at[i]->position = i;
  }
  return var;
}

es_ir_stmt *es_lower_open_block(es_lowering *l) {
  es_ir_stmt *outer = l->block;
  l->block = es_ir_block(l->program, NULL, 0);
  return outer;
}

es_ir_stmt *es_lower_close_block(es_lowering *l, es_ir_stmt *outer) {
  es_ir_stmt *block = l->block;
  l->block = outer;
  return block;
}

es_ir_expr *es_lower_zero(es_lowering *l, es_scalar type) {
  if (type == ES_POINTER) return es_ir_address(l->program, NULL);
  if (es_is_floating(type)) return es_ir_float(l->program, type, 0);
  return es_ir_int(l->program, es_is_integer(type) ? type : ES_INT32, 0);
}

es_ir_expr *es_lower_refuse(es_lowering *l, CXCursor cursor, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *reason = es_vformat(l->cx, format, args);
  va_end(args);
  es_lower_at(l, cursor);
  es_lower_emit(l, es_ir_unsupported(l->program, reason));
  return es_lower_placeholder(l, es_lower_value_type(l, cursor));
}

es_ir_expr *es_lower_placeholder(es_lowering *l, es_type type) {
  return es_ir_use(
      l->program,
      es_lower_temporary(l, type.scalar == ES_NO_TYPE ? (es_type){ES_INT32, 1} : type, NULL));
}

es_ir_expr *es_lower_refuse_type(es_lowering *l, CXCursor cursor, CXType type) {
  return es_lower_refuse(l, cursor, "the type `%s` is not supported",
                         es_unit_text(l->unit, l->clang->getTypeSpelling(type)));
}

es_ir_var *es_lower_temporary(es_lowering *l, es_type type, es_ir_expr *value) {
  es_ir_var *var = es_ir_scalar(l->program, "tmp", type);
  if (var) var->is_temporary = true;
  es_lower_emit(l, es_ir_let(l->program, var, value));
  return var;
}

es_ir_expr *es_lower_keep(es_lowering *l, es_ir_expr *e) {
  if (!e || e->kind == ES_IR_INT || e->kind == ES_IR_FLOAT) return e;
  return es_ir_use(l->program, es_lower_temporary(l, e->type, e));
}

es_ir_expr *es_lower_compare(es_lowering *l, es_relation relation, es_ir_expr *a, es_ir_expr *b) {
  es_ir_expr *one = es_ir_int(l->program, ES_INT32, 1);
  return es_ir_compare_select(l->program, relation, a, b, one, es_ir_int(l->program, ES_INT32, 0));
}

/* Other conversions of pointers are asked for only of placeholders. */
es_ir_expr *es_lower_convert(es_lowering *l, es_ir_expr *e, es_scalar type) {
  if (!e || e->type.scalar == type) return e;
  if (e->type.scalar == ES_POINTER && type == ES_BOOL)
    e = es_lower_compare(l, ES_NE, e, es_lower_zero(l, ES_POINTER));
  else if (e->type.scalar == ES_POINTER || type == ES_POINTER || type == ES_NO_TYPE)
    return es_lower_zero(l, type);
  bool wraps =
      e && e->kind == ES_IR_INT && e->integer < 0 && es_is_integer(type) && !es_is_signed(type);
  if (!e || e->kind != ES_IR_INT || wraps) return es_ir_cast(l->program, type, e);
  if (es_is_floating(type))
    return es_ir_float(l->program, type, type == ES_FLOAT ? (float)e->integer : (double)e->integer);
  return es_ir_wide(l->program, type,
                    type == ES_BOOL ? e->integer != 0 : es_wrap_to(type, e->integer));
}

es_ir_expr *es_lower_fit(es_lowering *l, es_ir_expr *e, es_type type) {
  if (!e || (e->type.lanes == 1 && type.lanes == 1)) return es_lower_convert(l, e, type.scalar);
  if (es_same_type(e->type, type)) return e;
  if (e->kind == ES_IR_BROADCAST && es_ir_is_literal(e->operands[0], 0))
    return es_ir_broadcast(l->program, es_lower_zero(l, type.scalar), type.lanes);
  bool keeps_lanes =
      e->type.lanes == type.lanes && es_bytes_of(e->type.scalar) == es_bytes_of(type.scalar);
  return keeps_lanes ? es_ir_bit_cast(l->program, type.scalar, e)
                     : es_ir_opaque(l->program, type, &e, 1);
}

/* One level of C can make several of the IR. */
bool es_lower_descend(es_lowering *l, CXCursor cursor) {
  if (++l->depth <= ES_MAX_C_NESTING) return es_expect_stack(l->cx);
  es_lower_refuse(l, cursor, "code that nests more than %d deep is not supported",
                  ES_MAX_C_NESTING);
  return false;
}
