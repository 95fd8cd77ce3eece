/* Scalar expressions. Integer parameters and counters are all 64 bits wide. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "emit/writer.h"

const char *es_c_wrapped(es_c_writer *w, const char *text, es_binding_power own,
                         es_binding_power context) {
  return own < context ? es_format(w->cx, "(%s)", text) : text;
}

static const char *real_literal(es_c_writer *w, const es_ir_expr *e) {
  const char *f = e->type.scalar == ES_FLOAT ? "f" : "", *sign = signbit(e->real) ? "-" : "";
  if (isnan(e->real)) return es_format(w->cx, "%s__builtin_nan%s(\"\")", sign, f);
  if (isinf(e->real)) return es_format(w->cx, "%s__builtin_inf%s()", sign, f);
  if (e->real == trunc(e->real) && fabs(e->real) < 1e15)
    return es_format(w->cx, "%.0f.0%s", e->real, f);
  const char *digits = "";
  for (int precision = 1; precision <= 17; precision++) {
    digits = es_format(w->cx, "%.*g", precision, e->real);
    if ((*f ? (double)strtof(digits, NULL) : strtod(digits, NULL)) == e->real) break;
  }
  char *point = strchr(digits, ','); /* Some locales write that. */
  if (point) *point = '.';
  return es_format(w->cx, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", f);
}

static const char *integer_literal(es_c_writer *w, const es_ir_expr *e) {
  es_scalar type = e->type.scalar;
  if (e->integer > UINT64_MAX || e->integer < INT64_MIN)
    w->obstacle = "a constant does not fit 64 bits";
  if (e->integer == INT64_MIN) return "(-9223372036854775807 - 1)";
  if (e->integer == INT32_MIN && type == ES_INT32) return "(-2147483647 - 1)";
  return es_format(w->cx, "%s%s", es_wide_text(w->cx, e->integer),
                   type == ES_UINT32                             ? "u"
                   : type == ES_UINT64 || e->integer > INT64_MAX ? "ull"
                                                                 : "");
}

static bool is_test(const es_ir_expr *e) {
  if (e->kind == ES_IR_COMPARE_SELECT)
    return es_ir_is_literal(e->operands[2], 1) && es_ir_is_literal(e->operands[3], 0) &&
           e->type.scalar == ES_INT32;
  return e->kind == ES_IR_IF_THEN_ELSE &&
         ((is_test(e->operands[1]) && es_ir_is_literal(e->operands[2], 0)) ||
          (es_ir_is_literal(e->operands[1], 1) && is_test(e->operands[2])));
}

/* For a place at which C would take a literal of 64 bits for an `int`. */
static const char *typed(es_c_writer *w, const es_ir_expr *e, es_binding_power context) {
  const char *text = es_c_expr(w, e, context);
  return e->kind == ES_IR_INT && e->type.scalar == ES_INT64 ? es_format(w->cx, "(es_long)%s", text)
                                                            : text;
}

static const char *call_of(es_c_writer *w, const char *helper, es_scalar type,
                           const es_ir_expr *e) {
  return es_format(w->cx, "%s(%s)", es_c_helper(w->out, helper, (es_type){type, 1}),
                   es_c_arguments(w, e));
}

const char *es_c_arguments(es_c_writer *w, const es_ir_expr *e) {
  es_text text = {.arena = &w->cx->keep};
  for (size_t i = 0; i < e->count; i++)
    es_text_printf(&text, "%s%s", i ? ", " : "", es_c_whole_expr(w, e->operands[i]));
  return es_text_string(&text);
}

static const char *function_of(es_c_writer *w, const char *name, const es_ir_expr *e) {
  es_scalar type = e->operands[0]->type.scalar;
  if (e->intrinsic && e->intrinsic->is_test)
    return es_format(w->cx, "(__builtin_%s(%s) != 0)", name, es_c_arguments(w, e));
  if (!es_is_floating(type) || !strcmp(name, "rsqrt") || !strcmp(name, "sigmoid") ||
      !strcmp(name, "frac"))
    return call_of(w, name, type, e);
  return es_format(w->cx, "__builtin_%s%s(%s)", strcmp(name, "abs") == 0 ? "fabs" : name,
                   type == ES_FLOAT ? "f" : "", es_c_arguments(w, e));
}

static const char *extreme(es_c_writer *w, const es_ir_expr *e) {
  bool is_min = es_op_is_min(e->op);
  if (w->is_exact) {
    const char *a = es_c_expr(w, e->operands[0], ES_BINDS_SUM),
               *b = es_c_expr(w, e->operands[1], ES_BINDS_SUM);
    return es_format(w->cx, "(%s %s %s ? %s : %s)", a, is_min ? "<" : ">", b, a, b);
  }
  if (!es_is_floating(e->type.scalar)) return call_of(w, is_min ? "min" : "max", e->type.scalar, e);
  if (e->op == ES_OP_MIN || e->op == ES_OP_MAX)
    return call_of(w, is_min ? "nan_min" : "nan_max", e->type.scalar, e);
  return function_of(w, is_min ? "fmin" : "fmax", e);
}

const char *es_c_negation(es_c_writer *w, const es_ir_expr *e) {
  const es_ir_expr *zero = e->operands[0];
  if (zero->kind == ES_IR_BROADCAST) zero = zero->operands[0];
  if (e->op != ES_OP_SUB || zero->kind != ES_IR_FLOAT || zero->real != 0 || !signbit(zero->real))
    return NULL;
  const char *operand = es_c_expr(w, e->operands[1], ES_BINDS_CALL);
  return es_format(w->cx, *operand == '-' ? "-(%s)" : "-%s", operand);
}

static const char *binary(es_c_writer *w, const es_ir_expr *e, es_binding_power context) {
  es_scalar type = e->type.scalar;
  const char *negation = es_c_negation(w, e);
  if (negation) return negation;
  if (e->op >= ES_OP_MIN && e->op <= ES_OP_MAX_NUMBER) return extreme(w, e);
  if (e->op == ES_OP_MOD && es_is_floating(type)) return function_of(w, "fmod", e);
  if (w->is_exact && es_op_divides(e->op))
    return call_of(w, e->op == ES_OP_DIV ? "quotient" : "rest", ES_INT64, e);
  es_binding_power own = es_ops[e->op].binds;
  bool is_bitwise = own < ES_BINDS_SUM,
       needs_type = es_op_shifts(e->op) || e->operands[1]->kind == ES_IR_INT;
  const char *left =
      (needs_type ? typed : es_c_expr)(w, e->operands[0], is_bitwise ? ES_BINDS_PRODUCT : own);
  const char *right = es_c_expr(w, e->operands[1], is_bitwise ? ES_BINDS_PRODUCT : own + 1);
  const char *text =
      es_format(w->cx, "%s%s %s %s", w->is_exact && e->op == ES_OP_MUL ? "(es_exact)" : "", left,
                es_ops[e->op].text, right);
  if (es_bytes_of(type) < 4 && !w->is_exact)
    return es_format(w->cx, "(%s)(%s)", es_c_type_name(type), text);
  return es_c_wrapped(w, text, own, context);
}

static const char *choice(es_c_writer *w, const es_ir_expr *e, es_binding_power context) {
  es_ctx *cx = w->cx;
  es_ir_expr *const *operands = e->operands;
  if (e->kind == ES_IR_IF_THEN_ELSE && is_test(e)) {
    bool is_and = is_test(operands[1]);
    return es_c_wrapped(
        w,
        es_format(cx, "%s %s %s",
                  es_c_expr(w, operands[0], is_and ? ES_BINDS_LOGICAL_AND : ES_BINDS_OR),
                  is_and ? "&&" : "||", es_c_expr(w, operands[is_and ? 1 : 2], ES_BINDS_OR)),
        is_and ? ES_BINDS_LOGICAL_AND : ES_BINDS_LOGICAL_OR, context);
  }
  bool is_bare = e->count == 3 && operands[0]->kind != ES_IR_BINARY;
  const char *test = es_c_expr(w, operands[0],
                               is_bare         ? ES_BINDS_LOGICAL_OR
                               : e->count == 4 ? ES_BINDS_SUM
                                               : ES_BINDS_CALL);
  if (e->count == 4)
    test = es_format(cx, "%s %s %s", test, es_relation_texts[e->relation],
                     es_c_expr(w, operands[1], ES_BINDS_SUM));
  if (is_test(e)) return es_c_wrapped(w, test, ES_BINDS_EQUALITY, context);
  const char *then = typed(w, operands[e->count - 2], ES_BINDS_LOGICAL_OR);
  return es_c_wrapped(
      w, es_format(cx, "%s ? %s : %s", test, then, es_c_whole_expr(w, operands[e->count - 1])),
      ES_BINDS_CHOICE, context);
}

static const char *element(es_c_writer *w, const es_ir_expr *e) {
  const char *offset =
      e->count ? es_c_expr(w, e->operands[0], e->count > 1 ? ES_BINDS_PRODUCT : ES_BINDS_CHOICE)
               : "0";
  bool is_sum = false;
  for (size_t i = 1; i < e->count; i++) {
    const es_ir_expr *extent = e->var->extents[i];
    bool is_first = i == 1 && e->operands[0]->kind == ES_IR_INT;
    offset = es_format(w->cx, is_sum ? "(%s) * %s" : "%s * %s", offset,
                       (is_first ? typed : es_c_expr)(w, extent, ES_BINDS_CALL));
    is_sum = !es_ir_is_literal(e->operands[i], 0);
    if (is_sum)
      offset = es_format(w->cx, "%s + %s", offset, es_c_expr(w, e->operands[i], ES_BINDS_PRODUCT));
  }
  return es_format(w->cx, "%s[%s]", w->names[e->var->id], offset);
}

const char *es_c_pointer(es_c_writer *w, const es_ir_expr *pointer) {
  const char *name = w->names[pointer->operands[0]->var->id];
  if (es_ir_is_literal(pointer->operands[1], 0)) return name;
  return es_format(w->cx, "%s + %s", name, es_c_expr(w, pointer->operands[1], ES_BINDS_PRODUCT));
}

/* The parameter that `e` only widens and then narrows to its own type again; else `e`. */
static const es_ir_expr *without_round_trip(const es_ir_expr *e) {
  const es_ir_expr *wide = e->kind == ES_IR_CAST ? e->operands[0] : e;
  const es_ir_expr *use =
      wide->kind == ES_IR_CAST && wide->type.scalar == ES_INT64 ? wide->operands[0] : e;
  return use->kind == ES_IR_USE && use->var->is_parameter && es_is_integer(use->type.scalar) &&
                 use->type.scalar == e->type.scalar
             ? use
             : e;
}

static const char *cast(es_c_writer *w, const es_ir_expr *e, es_binding_power context) {
  const es_ir_expr *operand = without_round_trip(e->operands[0]);
  bool is_wide_already = operand->kind == ES_IR_USE && operand->var->is_parameter &&
                         es_is_integer(operand->type.scalar);
  if (e->type.scalar == ES_INT64 && is_wide_already) return es_c_expr(w, operand, context);
  return es_format(w->cx, "(%s)%s", es_c_type_name(e->type.scalar),
                   es_c_expr(w, operand, ES_BINDS_CALL));
}

const char *es_c_expr(es_c_writer *w, const es_ir_expr *e, es_binding_power context) {
  if (es_failed(w->cx)) return "";
  if (e->type.lanes > 1) return es_c_vector(w, e, context);
  switch (e->kind) {
  case ES_IR_INT: return integer_literal(w, e);
  case ES_IR_FLOAT: return real_literal(w, e);
  case ES_IR_USE: return w->names[e->var->id];
  case ES_IR_BINARY: return binary(w, e, context);
  case ES_IR_COMPARE_SELECT:
  case ES_IR_IF_THEN_ELSE: return choice(w, e, context);
  case ES_IR_CAST: return cast(w, e, context);
  case ES_IR_BIT_CAST:
    return es_format(w->cx, "%s(&(%s){%s})", es_c_helper(w->out, "of_bits", e->type),
                     es_c_type_name(e->operands[0]->type.scalar), es_c_arguments(w, e));
  case ES_IR_INTRINSIC: return function_of(w, e->name, e);
  case ES_IR_LOAD: return element(w, e);
  default: w->obstacle = "an expression has no form in C";
  }
  return "";
}
