/* Expressions. An integer is a term only where C's arithmetic is proved to agree with it. */
#include <string.h>

#include "ir/terms.h"
#include "nest/lifter.h"

static es_expr resolved(es_lifter *l, es_meaning value, es_scalar type) {
  if (!value.term || !value.may_wrap) return value.term;
  es_range range = es_range_of_type(type);
  es_expr term = es_as_integer(l->cx, value.term);
  if (es_is_const(term)) return es_wrap(l->cx, term, range);
  l->fit_count++;
  es_expr is_high_enough = es_ge(l->cx, term, es_const_wide(l->cx, range.lo)),
          is_low_enough = es_le(l->cx, term, es_const_wide(l->cx, range.hi));
  if (!es_path_implies(&l->s->symbols, l->at, is_high_enough, ES_THOROUGH)) return NULL;
  if (es_path_implies(&l->s->symbols, l->at, is_low_enough, ES_THOROUGH)) return term;
  if (!l->wants_small_buffers) l->wants_small_buffers = l->must_retry = true;
  return NULL;
}

es_expr es_lift_term(es_lifter *l, const es_ir_expr *e) {
  return resolved(l, es_lift_congruent(l, e), e->type.scalar);
}

static es_expr lift_integer(es_lifter *l, const es_ir_expr *e) {
  es_expr term = es_lift_term(l, e);
  return term ? es_as_integer(l->cx, term) : NULL;
}

static es_meaning lift_binary(es_lifter *l, const es_ir_expr *e) {
  es_ctx *cx = l->cx;
  bool wraps = !es_can_overflow(e->type.scalar);
  if (wraps && (e->op == ES_OP_ADD || e->op == ES_OP_SUB || e->op == ES_OP_MUL)) {
    es_expr a = es_lift_congruent(l, e->operands[0]).term,
            b = a ? es_lift_congruent(l, e->operands[1]).term : NULL;
    return (es_meaning){b ? es_apply_op(cx, e->op, es_as_integer(cx, a), es_as_integer(cx, b))
                          : NULL,
                        .may_wrap = true};
  }
  es_expr a = lift_integer(l, e->operands[0]), b = a ? lift_integer(l, e->operands[1]) : NULL;
  if (!b) return (es_meaning){0};
  if (es_op_divides(e->op) && es_is_proved(l->s, l->at, es_and(cx, es_ge0(cx, a), es_ge0(cx, b))))
    return (es_meaning){(e->op == ES_OP_DIV ? es_div : es_mod)(cx, a, b)};
  /* GCC and Clang let a signed shift to the left wrap around. */
  return (es_meaning){es_apply_op(cx, e->op, a, b),
                      .may_wrap = e->op == ES_OP_SHIFT_LEFT || (wraps && e->op == ES_OP_DIV)};
}

static es_meaning lift_cast(es_lifter *l, const es_ir_expr *e) {
  es_scalar from = e->operands[0]->type.scalar, to = e->type.scalar;
  if (to == ES_BOOL) {
    es_expr term = es_lift_term(l, e->operands[0]);
    return (es_meaning){term ? es_as_condition(l->cx, term) : NULL};
  }
  es_meaning value = es_lift_congruent(l, e->operands[0]);
  if (es_bytes_of(to) > es_bytes_of(from)) value = (es_meaning){resolved(l, value, from)};
  value.may_wrap |= !es_range_is_within(es_range_of_type(from), es_range_of_type(to));
  return value;
}

static es_expr lift_arm(es_lifter *l, es_expr fact, const es_ir_expr *e) {
  const es_path *outside = l->at;
  l->at = es_knowing(l->s, outside, fact);
  es_expr term = es_lift_term(l, e);
  l->at = outside;
  return term;
}

static es_expr compare_pointers(es_lifter *l, const es_ir_expr *e) {
  size_t bindings = l->bindings.count;
  bool has_null = es_ir_is_null(e->operands[1]) && l->s->program->origin;
  es_meaning left = es_lift_pointer(l, e->operands[0]);
  if (has_null && (e->relation == ES_EQ || e->relation == ES_NE))
    return es_bool(l->cx, e->relation == ES_NE);
  es_meaning right = es_lift_pointer(l, e->operands[1]);
  if (left.array != right.array || l->bindings.count > bindings)
    es_lift_refuse(l, e->span, "the sizes do not decide this comparison of pointers");
  return es_compare(l->cx, left.term, e->relation, right.term);
}

static es_expr lift_comparison(es_lifter *l, const es_ir_expr *e) {
  if (e->operands[0]->type.scalar == ES_POINTER) return compare_pointers(l, e);
  es_expr left = es_lift_term(l, e->operands[0]),
          right = left ? es_lift_term(l, e->operands[1]) : NULL;
  return right ? es_apply_relation(l->cx, e->relation, left, right) : NULL;
}

static es_expr lift_choice(es_lifter *l, const es_ir_expr *e) {
  es_ctx *cx = l->cx;
  es_expr test =
      e->kind == ES_IR_COMPARE_SELECT ? lift_comparison(l, e) : es_lift_term(l, e->operands[0]);
  if (!test) return NULL;
  test = es_as_condition(cx, test);
  es_expr then = lift_arm(l, test, e->operands[e->count - 2]),
          otherwise = then ? lift_arm(l, es_not(cx, test), e->operands[e->count - 1]) : NULL;
  return otherwise ? es_choose(cx, test, then, otherwise) : NULL;
}

/* Such a test is that the size of a `calloc` fits. Outside loops it can be made a guard. */
static es_expr lift_exact(es_lifter *l, const es_ir_expr *e) {
  es_expr term = es_lift_term(l, e->operands[0]);
  if (!term || !es_expr_is_condition(term)) return term;
  if (es_is_proved(l->s, l->at, term)) return es_bool(l->cx, true);
  if (l->loop_depth) return term;
  es_add_conjuncts(l->s->arena, &l->s->guards, term);
  return es_bool(l->cx, true);
}

static es_meaning lift_variable(es_lifter *l, const es_ir_var *var) {
  es_meaning meaning = l->meanings[var->id];
  if (!meaning.term && !l->is_data[var->id]) l->is_data[var->id] = l->must_retry = true;
  return meaning;
}

es_meaning es_lift_congruent(es_lifter *l, const es_ir_expr *e) {
  if (!es_is_integer(e->type.scalar) || e->type.lanes > 1 || es_lift_is_stuck(l))
    return (es_meaning){0};
  if (e->kind == ES_IR_INT && e->integer > INT64_MAX)
    return (es_meaning){es_const_wide(l->cx, es_wrap_to(ES_INT64, e->integer)), .may_wrap = true};
  if (e->kind == ES_IR_INT) return (es_meaning){es_const_wide(l->cx, e->integer)};
  if (e->kind == ES_IR_USE) return lift_variable(l, e->var);
  if (e->kind == ES_IR_BINARY) return lift_binary(l, e);
  if (e->kind == ES_IR_CAST) return lift_cast(l, e);
  if (e->kind == ES_IR_WITHIN || e->kind == ES_IR_REDUCE)
    return es_lift_congruent(l, e->operands[0]);
  if (e->kind == ES_IR_COMPARE_SELECT || e->kind == ES_IR_IF_THEN_ELSE)
    return (es_meaning){lift_choice(l, e)};
  if (e->kind == ES_IR_EXACT) return (es_meaning){lift_exact(l, e)};
  bool is_abs = e->kind == ES_IR_INTRINSIC && strcmp(e->name, "abs") == 0;
  es_expr operand = is_abs ? lift_integer(l, e->operands[0]) : NULL;
  return (es_meaning){operand ? es_abs(l->cx, operand) : NULL};
}

static es_expr bind(es_lifter *l, const es_ir_expr *e) {
  const es_calc *value = es_lift_calc(l, e);
  bool is_scalar = value->array && !value->array->rank; /* It can be read before the choice. */
  if (l->arm_depth && !is_scalar)
    es_lift_refuse(l, e->span, "an index is read from data in one arm of a choice");
  if (value->type == ES_UINT64) value = es_calc_cast(l->s, ES_INT64, value);
  for (size_t i = l->first_binding; i < l->bindings.count; i++)
    if (es_calcs_are_equal(l->bindings.at[i]->value, value)) return l->bindings.at[i]->symbol;
  es_nest head = es_loop_head(l->s, "index", "", NULL, NULL);
  head.kind = ES_NEST_BIND;
  head.span = e->span;
  head.value = value;
  es_symbol_record(&l->s->symbols, head.symbol, (es_symbol){ES_GUESS});
  const es_nest *kept = es_copy(l->s->arena, &head, 1, sizeof head);
  if (kept) ES_PUSH(l->s->arena, l->bindings, kept);
  return head.symbol;
}

/* Signed sums and products are taken apart, so that counters keep their strides beside data. */
es_expr es_lift_index(es_lifter *l, const es_ir_expr *e) {
  es_expr term = lift_integer(l, e);
  if (term) return term;
  if (e->kind == ES_IR_WITHIN || (e->kind == ES_IR_CAST && e->type.scalar == ES_INT64 &&
                                  e->operands[0]->type.scalar == ES_INT32))
    return es_lift_index(l, e->operands[0]);
  if (e->kind != ES_IR_BINARY || !es_can_overflow(e->type.scalar) || e->op > ES_OP_MUL)
    return bind(l, e);
  es_expr left = es_lift_index(l, e->operands[0]);
  return es_apply_op(l->cx, e->op, left, es_lift_index(l, e->operands[1]));
}

es_meaning es_lift_pointer(es_lifter *l, const es_ir_expr *e) {
  es_meaning pointer = {0};
  if ((e->kind == ES_IR_USE || e->kind == ES_IR_ADDRESS) && e->var)
    pointer = l->meanings[e->var->id];
  if (e->kind == ES_IR_ADDRESS) pointer.term = es_const(l->cx, 0);
  if (e->kind == ES_IR_OFFSET) {
    pointer = es_lift_pointer(l, e->operands[0]);
    int bytes = es_bytes_of(pointer.array->type);
    es_expr count = es_lift_index(l, e->operands[1]);
    pointer.term = e->amount % bytes
                       ? NULL
                       : es_add_scaled(l->cx, pointer.term, ES_SMALL(e->amount / bytes), count);
  }
  if (pointer.array && pointer.term) return pointer;
  es_lift_refuse(l, e->span, "this pointer is no formula of the loop counters");
  return (es_meaning){es_const(l->cx, 0), es_new_array(l->s, (es_array){"", .type = ES_INT32})};
}

const es_calc *es_lift_element(es_lifter *l, es_meaning pointer, es_span span) {
  es_calc shape = {ES_CALC_ELEMENT, pointer.array->type, span, .array = pointer.array};
  for (size_t i = 0; i < pointer.array->rank; i++) shape.indices[i] = pointer.term;
  if (pointer.array->rank > 1) l->is_flat[pointer.buffer->id] = l->must_retry = true;
  return es_new_calc(l->s, shape);
}

static const es_calc *lift_load(es_lifter *l, const es_ir_expr *e) {
  es_ctx *cx = l->cx;
  es_meaning buffer = l->meanings[e->var->id];
  if (!buffer.array) {
    es_lift_refuse(l, e->span, "`%s` has no memory of its own", e->var->name);
    return es_calc_number(l->s, e->type.scalar, 0);
  }
  es_calc shape = {ES_CALC_ELEMENT, e->type.scalar, e->span, .array = buffer.array};
  for (size_t i = 0; i < e->count && i < ES_MAX_NEST_RANK; i++)
    shape.indices[i] = es_lift_index(l, e->operands[i]);
  if (e->count == buffer.array->rank) return es_new_calc(l->s, shape);
  buffer.term = shape.indices[0];
  for (size_t i = 1; i < e->count && i < ES_MAX_NEST_RANK; i++) {
    es_expr extent =
        e->var->is_parameter ? es_contract_term(cx, &l->s->contract, e->var->extents[i]) : NULL;
    if (!extent) es_lift_refuse(l, e->span, "`%s` is used both flat and by rows", e->var->name);
    if (extent) buffer.term = es_add(cx, es_mul(cx, buffer.term, extent), shape.indices[i]);
    shape.indices[i] = NULL;
  }
  return es_lift_element(l, buffer, e->span);
}

static const es_calc *lift_deref(es_lifter *l, const es_ir_expr *e) {
  const es_calc *element = es_lift_element(l, es_lift_pointer(l, e->operands[0]), e->span);
  if (element->type != e->type.scalar || e->count > 1)
    es_lift_refuse(l, e->span, "memory is accessed as another type");
  return element;
}

const es_calc *es_lift_test(es_lifter *l, const es_ir_expr *e) {
  es_expr term = es_lift_term(l, e);
  return term ? es_calc_term(l->s, ES_INT32, es_as_condition(l->cx, term)) : es_lift_calc(l, e);
}

static const es_calc *lift_operation(es_lifter *l, const es_ir_expr *e) {
  es_calc shape = {ES_CALC_OPERATION,    e->type.scalar,   e->span,
                   .operation = e->kind, .op = e->op,      .relation = e->relation,
                   .name = e->name,      .count = e->count};
  bool is_choice = e->kind == ES_IR_IF_THEN_ELSE;
  const es_path *outside = l->at;
  for (size_t i = 0; i < e->count; i++) {
    if (is_choice && i) l->at = es_knowing(l->s, outside, es_fact_of_arm(l->s, &shape, i));
    l->arm_depth += is_choice && i;
    shape.operands[i] = (is_choice && !i ? es_lift_test : es_lift_calc)(l, e->operands[i]);
    l->arm_depth -= is_choice && i;
  }
  l->at = outside;
  if (e->kind == ES_IR_INTRINSIC && strcmp(e->name, "rand") == 0)
    es_lift_refuse(l, e->span, "`rand` has a state");
  return es_new_calc(l->s, shape);
}

/* Products of many sizes stay in the kernel's own arithmetic, in which they do not overflow. */
static bool is_tame(es_ctx *cx, es_expr term) {
  for (size_t i = 0; i < es_child_count(term); i++)
    if (!is_tame(cx, es_child(term, i))) return false;
  for (size_t i = 0; term->kind == ES_TERM_SUM && i < term->part_count; i++)
    if (es_wide_abs(es_int_clamp(cx, term->parts[i].coefficient, ES_UNBOUNDED)) > 1 << 16)
      return false;
  if (term->kind == ES_TERM_SUM)
    return es_wide_abs(es_int_clamp(cx, term->constant, ES_UNBOUNDED)) <= INT64_MAX;
  return term->kind != ES_TERM_PRODUCT || term->arg_count <= 2;
}

const es_calc *es_lift_calc(es_lifter *l, const es_ir_expr *e) {
  es_schedule *s = l->s;
  es_scalar type = e->type.scalar;
  if (e->type.lanes > 1 || !(es_is_integer(type) || type == ES_FLOAT || type == ES_DOUBLE))
    es_lift_refuse(l, e->span, "a value is of the type %s", es_type_text(l->cx, e->type));
  if (es_lift_is_stuck(l)) return es_calc_number(s, ES_INT32, 0);
  if (e->kind == ES_IR_INT || e->kind == ES_IR_FLOAT)
    return es_new_calc(s, (es_calc){ES_CALC_LITERAL, type, e->span, e->integer, e->real});
  es_meaning integer = e->kind == ES_IR_USE ? es_lift_congruent(l, e) : (es_meaning){0};
  es_expr term = e->kind == ES_IR_USE ? resolved(l, integer, type) : es_lift_term(l, e);
  if (term && is_tame(l->cx, term)) return es_calc_term(s, type, term);
  if (integer.term) l->is_data[e->var->id] = l->must_retry = true;
  switch (e->kind) {
  case ES_IR_USE:
    if (!l->meanings[e->var->id].array) return es_calc_number(s, type, 0); /* It will retry. */
    return es_lift_element(l, l->meanings[e->var->id], e->span);
  case ES_IR_LOAD: return lift_load(l, e);
  case ES_IR_DEREF: return lift_deref(l, e);
  case ES_IR_REDUCE:
  case ES_IR_WITHIN: return es_lift_calc(l, e->operands[0]);
  case ES_IR_BINARY:
  case ES_IR_COMPARE_SELECT:
  case ES_IR_IF_THEN_ELSE:
  case ES_IR_CAST:
  case ES_IR_BIT_CAST:
  case ES_IR_INTRINSIC: return lift_operation(l, e);
  default: es_lift_refuse(l, e->span, "this value is not plain arithmetic");
  }
  return es_calc_number(s, type, 0);
}
