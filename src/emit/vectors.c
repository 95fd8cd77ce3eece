/* Vector expressions, in the extensions that GCC and Clang share. */
#include "emit/writer.h"

static bool is_splat_of(const es_ir_expr *e, int value) {
  return e->kind == ES_IR_BROADCAST && es_ir_is_literal(e->operands[0], value);
}

static bool is_lane_number(const es_ir_expr *e) {
  return e->kind == ES_IR_RAMP && es_ir_is_literal(e->operands[0], 0) &&
         es_ir_is_literal(e->operands[1], 1);
}

/* The count, if the comparison is `lane < count` or its opposite; else NULL. */
static const es_ir_expr *count_in(const es_ir_expr *e) {
  bool is_bound = e->kind == ES_IR_COMPARE_SELECT &&
                  (e->relation == ES_LT || e->relation == ES_GE) &&
                  is_lane_number(e->operands[0]) && e->operands[1]->kind == ES_IR_BROADCAST &&
                  e->operands[0]->type.scalar == ES_INT64;
  return is_bound ? e->operands[1]->operands[0] : NULL;
}

static bool is_plain_test(const es_ir_expr *e) {
  return e->kind == ES_IR_COMPARE_SELECT && is_splat_of(e->operands[2], 1) &&
         is_splat_of(e->operands[3], 0);
}

static const char *converted(es_c_writer *w, const char *mask, es_type from, es_type to) {
  mask = es_format(w->cx, "(%s)(%s)", es_c_type(w->out, es_mask_type(from)), mask);
  if (es_bytes_of(from.scalar) == es_bytes_of(to.scalar)) return mask;
  return es_format(w->cx, "__builtin_convertvector(%s, %s)", mask, es_c_type(w->out, to));
}

static const char *mask_of(es_c_writer *w, const es_ir_expr *e, es_type type);

/* All bits are set in the lanes in which the comparison of `e` holds. */
static const char *comparison(es_c_writer *w, const es_ir_expr *e, es_type type) {
  const es_ir_expr *count = count_in(e), *left = e->operands[0];
  if (count)
    return es_format(w->cx, "%s%s(%s)", e->relation == ES_GE ? "~" : "",
                     es_c_helper(w->out, "first", type), es_c_whole_expr(w, count));
  if (e->relation == ES_NE && is_splat_of(e->operands[1], 0) && left->kind == ES_IR_COMPARE_SELECT)
    return mask_of(w, left, type);
  const char *a = es_c_expr(w, left, ES_BINDS_SUM), *b = es_c_expr(w, e->operands[1], ES_BINDS_SUM);
  return converted(w, es_format(w->cx, "%s %s %s", a, es_relation_texts[e->relation], b),
                   left->type, type);
}

/* The same for the lanes that are not 0. */
static const char *mask_of(es_c_writer *w, const es_ir_expr *e, es_type type) {
  if (is_plain_test(e)) return comparison(w, e, type);
  if (e->kind == ES_IR_COMPARE_SELECT && is_splat_of(e->operands[3], 0)) {
    const char *first = comparison(w, e, type);
    return es_format(w->cx, "(%s & %s)", first, mask_of(w, e->operands[2], type));
  }
  return converted(w, es_format(w->cx, "%s != 0", es_c_expr(w, e, ES_BINDS_SUM)), e->type, type);
}

/* `value` is NULL for a load. */
static const char *access(es_c_writer *w, const es_ir_expr *e, const char *value) {
  es_ctx *cx = w->cx;
  const char *last = value ? es_format(cx, ", %s", value) : "";
  if (e->kind == ES_IR_LOAD) {
    const es_ir_expr *offsets = e->operands[0];
    const char *helper = es_c_helper(w->out, value ? "scatter" : "gather", e->type),
               *start = es_c_expr(w, offsets->operands[0], ES_BINDS_PRODUCT);
    return es_format(cx, "%s(%s + %s, %s%s)", helper, w->names[e->var->id], start,
                     es_c_whole_expr(w, offsets->operands[1]), last);
  }
  const char *pointer = es_c_pointer(w, e->operands[0]);
  if (e->count == 1)
    return es_format(cx, "%s(%s%s)", es_c_helper(w->out, value ? "store" : "load", e->type),
                     pointer, last);
  const es_ir_expr *mask = e->operands[1];
  bool is_first = is_plain_test(mask) && count_in(mask) && mask->relation == ES_LT;
  const char *which =
      is_first ? es_c_whole_expr(w, count_in(mask)) : mask_of(w, mask, es_mask_type(e->type));
  const char *name = is_first ? (value ? "store_first" : "load_first")
                     : value  ? "store_masked"
                              : "load_masked";
  return es_format(cx, "%s(%s, %s%s)", es_c_helper(w->out, name, e->type), pointer, which, last);
}

const char *es_c_vector_store(es_c_writer *w, const es_ir_expr *target, const char *value) {
  return target->kind == ES_IR_USE ? es_format(w->cx, "%s = %s", w->names[target->var->id], value)
                                   : access(w, target, value);
}

static const char *call_of(es_c_writer *w, const char *helper, const es_ir_expr *e) {
  const char *arguments = es_c_arguments(w, e);
  return es_format(w->cx, "%s(%s)", es_c_helper(w->out, helper, e->type), arguments);
}

/* Of two zeros, C lets fmax give either. GCC and Clang give one that is a constant, or else nearly
 * always the first. The helper gives its second. */
static const char *real_extreme(es_c_writer *w, const es_ir_expr *e) {
  const es_ir_expr *last = e->operands[1];
  while (last->kind == ES_IR_BROADCAST || last->kind == ES_IR_CAST) last = last->operands[0];
  bool swaps = last->kind != ES_IR_FLOAT;
  const char *a = es_c_whole_expr(w, e->operands[swaps]),
             *b = es_c_whole_expr(w, e->operands[!swaps]);
  return es_format(w->cx, "%s(%s, %s)",
                   es_c_helper(w->out, es_op_is_min(e->op) ? "fmin" : "fmax", e->type), a, b);
}

/* Signed lanes wrap around: those that are off, and partial sums, may hold anything. */
static const char *binary(es_c_writer *w, const es_ir_expr *e, es_binding_power context) {
  const char *negation = es_c_negation(w, e);
  if (negation) return negation;
  bool is_real = es_is_floating(e->type.scalar), is_min = es_op_is_min(e->op);
  if (e->op == ES_OP_MIN || e->op == ES_OP_MAX)
    return call_of(w, is_real ? (is_min ? "nan_min" : "nan_max") : is_min ? "min" : "max", e);
  if (e->op == ES_OP_MIN_NUMBER || e->op == ES_OP_MAX_NUMBER)
    return is_real ? real_extreme(w, e) : call_of(w, is_min ? "min" : "max", e);
  if (e->op == ES_OP_MOD && is_real) return call_of(w, "fmod", e);
  es_binding_power own = es_ops[e->op].binds;
  bool wraps = es_is_signed(e->type.scalar) && (e->op <= ES_OP_MUL || e->op == ES_OP_SHIFT_LEFT),
       is_tight = wraps || own < ES_BINDS_SUM;
  const char *left = es_c_expr(w, e->operands[0], is_tight ? ES_BINDS_CALL : own),
             *right = es_c_expr(w, e->operands[1], is_tight ? ES_BINDS_CALL : own + 1);
  if (!wraps)
    return es_c_wrapped(w, es_format(w->cx, "%s %s %s", left, es_ops[e->op].text, right), own,
                        context);
  const char *bits = es_c_type(w->out, es_unsigned_type(e->type));
  return es_format(w->cx, "(%s)((%s)%s %s (%s)%s)", es_c_type(w->out, e->type), bits, left,
                   es_ops[e->op].text, bits, right);
}

static const char *choice(es_c_writer *w, const es_ir_expr *e, es_binding_power context) {
  bool is_lanewise = e->kind == ES_IR_COMPARE_SELECT;
  const char *test = is_lanewise ? comparison(w, e, es_mask_type(e->type))
                                 : es_c_expr(w, e->operands[0], ES_BINDS_LOGICAL_OR);
  const char *then = es_c_whole_expr(w, e->operands[e->count - 2]),
             *otherwise = es_c_whole_expr(w, e->operands[e->count - 1]);
  if (!is_lanewise)
    return es_c_wrapped(w, es_format(w->cx, "%s ? %s : %s", test, then, otherwise), ES_BINDS_CHOICE,
                        context);
  return es_format(w->cx, "%s(%s, %s, %s)", es_c_helper(w->out, "select", e->type), test, then,
                   otherwise);
}

const char *es_c_vector(es_c_writer *w, const es_ir_expr *e, es_binding_power context) {
  const char *type = es_c_type(w->out, e->type);
  switch (e->kind) {
  case ES_IR_USE: return w->names[e->var->id];
  case ES_IR_BINARY: return binary(w, e, context);
  case ES_IR_COMPARE_SELECT:
  case ES_IR_IF_THEN_ELSE: return choice(w, e, context);
  case ES_IR_CAST:
    return es_format(w->cx, "__builtin_convertvector(%s, %s)", es_c_arguments(w, e), type);
  case ES_IR_BIT_CAST:
    return es_format(w->cx, "(%s)%s", type, es_c_expr(w, e->operands[0], ES_BINDS_CALL));
  case ES_IR_RAMP: return call_of(w, "ramp", e);
  case ES_IR_BROADCAST: return call_of(w, "splat", e);
  case ES_IR_INTRINSIC: return call_of(w, e->name, e);
  case ES_IR_LOAD:
  case ES_IR_DEREF: return access(w, e, NULL);
  default: w->obstacle = "a vector expression has no form in C";
  }
  return "";
}

static bool is_use_of(const es_ir_expr *e, const es_ir_var *var) {
  return e->kind == ES_IR_USE && e->var == var;
}

/* for (c = 0; c < L; c++) row c of `to` = column c of `from`, both with L columns. */
const char *es_c_transposition(es_c_writer *w, const es_ir_stmt *loop) {
  const es_ir_stmt *store = loop->body->statements.count == 1 ? loop->body->statements.at[0] : NULL;
  if (!store || store->kind != ES_IR_STORE) return NULL;
  const es_ir_expr *row = store->target, *column = store->value;
  int32_t lanes = row->type.lanes;
  if (lanes == 1 || row->kind != ES_IR_DEREF || row->count != 1 || column->kind != ES_IR_LOAD)
    return NULL;
  const es_ir_expr *start = row->operands[0]->operands[1], *offsets = column->operands[0];
  const es_ir_var *to = row->operands[0]->operands[0]->var;
  if (!es_ir_is_literal(loop->start, 0) || !es_ir_is_literal(loop->stop, lanes) ||
      to == column->var || !is_use_of(offsets->operands[0], loop->var) ||
      !es_ir_is_literal(offsets->operands[1], lanes) || start->kind != ES_IR_BINARY ||
      start->op != ES_OP_MUL || !es_ir_is_literal(start->operands[0], lanes) ||
      !is_use_of(start->operands[1], loop->var))
    return NULL;
  w->out->has_unrolling = true;
  return es_format(w->cx, "%s(%s, %s)", es_c_helper(w->out, "transpose", row->type),
                   w->names[to->id], w->names[column->var->id]);
}
