/* Terms and scalar expressions as IR. */
#include "nest/lowerer.h"
#include "sym/bits.h"

static es_ir_expr *number(es_lowerer *l, es_wide value) {
  if (!es_range_holds(es_range_of_type(ES_INT64), value) && !l->is_in_contract)
    es_fail(l->s->cx, ES_TOO_LARGE, "a constant in an index does not fit 64 bits");
  return es_ir_wide(l->p, ES_INT64, value);
}

static es_ir_expr *scaled(es_lowerer *l, es_wide factor, es_expr monomial) {
  es_ir_expr *e = es_term_as_ir(l, monomial);
  return factor == 1 ? e : es_ir_binary(l->p, ES_OP_MUL, number(l, factor), e);
}

/* The parts of that sign, without it; NULL if there are none. */
static es_ir_expr *side_of(es_lowerer *l, es_expr sum, int sign) {
  es_ctx *cx = l->s->cx;
  es_ir_expr *all = NULL;
  for (size_t i = 0; i <= sum->part_count; i++) {
    es_int coefficient = i < sum->part_count ? sum->parts[i].coefficient : sum->constant;
    if (es_int_sign(coefficient) != sign) continue;
    es_wide size = es_wide_abs(es_int_clamp(cx, coefficient, ES_UNBOUNDED));
    es_ir_expr *part =
        i < sum->part_count ? scaled(l, size, sum->parts[i].monomial) : number(l, size);
    all = all ? es_ir_binary(l->p, ES_OP_ADD, all, part) : part;
  }
  return all;
}

static es_ir_expr *sum_as_ir(es_lowerer *l, es_expr sum) {
  if (es_is_const(sum)) return number(l, es_wide_of(l->s->cx, sum));
  es_ir_expr *gains = side_of(l, sum, 1), *losses = side_of(l, sum, -1);
  return losses ? es_ir_binary(l->p, ES_OP_SUB, gains ? gains : number(l, 0), losses) : gains;
}

/* Terms round down, and the IR towards zero. */
static es_ir_expr *floor_as_ir(es_lowerer *l, es_expr term) {
  es_ctx *cx = l->s->cx;
  es_program *p = l->p;
  es_ir_expr *a = es_term_as_ir(l, term->args[0]), *b = es_term_as_ir(l, term->args[1]);
  bool is_quotient = term->kind == ES_TERM_DIV;
  if (!l->is_in_contract &&
      es_is_proved(l->s, l->at, es_and(cx, es_ge0(cx, term->args[0]), es_ge0(cx, term->args[1]))))
    return es_ir_binary(p, is_quotient ? ES_OP_DIV : ES_OP_MOD, a, b);
  es_wide divisor = es_is_const(term->args[1]) ? es_wide_of(cx, term->args[1]) : 0;
  for (int bits = 1; is_quotient && bits < 62; bits++)
    if (divisor == (es_wide)1 << bits)
      return es_ir_binary(p, ES_OP_SHIFT_RIGHT, a, number(l, bits));
  es_ir_expr *rest = es_ir_binary(
      p, ES_OP_MOD, es_ir_binary(p, ES_OP_ADD, es_ir_binary(p, ES_OP_MOD, a, b), b), b);
  return is_quotient ? es_ir_binary(p, ES_OP_DIV, es_ir_binary(p, ES_OP_SUB, a, rest), b) : rest;
}

/* Steps move terms out of the loops and tests that keep their divisors from 0. As in the terms
 * themselves, a / 0 is 0 and a % 0 is a. */
static es_ir_expr *division_as_ir(es_lowerer *l, es_expr term) {
  es_ctx *cx = l->s->cx;
  es_expr zero = es_const(cx, 0), is_defined = es_ne(cx, term->args[1], zero);
  if (l->is_in_contract || es_is_proved(l->s, l->at, is_defined)) return floor_as_ir(l, term);
  return es_ir_if_then_else(l->p, es_test_as_ir(l, is_defined), floor_as_ir(l, term),
                            es_term_as_ir(l, term->kind == ES_TERM_DIV ? zero : term->args[0]));
}

static es_ir_expr *chain(es_lowerer *l, es_op op, es_expr term) {
  es_ir_expr *all = es_term_as_ir(l, term->args[0]);
  for (size_t i = 1; i < term->arg_count; i++)
    all = es_ir_binary(l->p, op, all, es_term_as_ir(l, term->args[i]));
  return all;
}

static es_ir_expr *select_as_ir(es_lowerer *l, es_expr term) {
  const es_path *outside = l->at;
  es_ir_expr *test = es_test_as_ir(l, term->args[0]), *arms[2];
  for (size_t i = 0; i < 2; i++) {
    l->at = es_knowing(l->s, outside, i ? es_not(l->s->cx, term->args[0]) : term->args[0]);
    arms[i] = es_term_as_ir(l, term->args[i + 1]);
  }
  l->at = outside;
  return es_ir_if_then_else(l->p, test, arms[0], arms[1]);
}

es_ir_expr *es_term_as_ir(es_lowerer *l, es_expr term) {
  const es_word *found = NULL;
  switch (term->kind) {
  case ES_TERM_INVALID: return NULL;
  case ES_TERM_SUM: return sum_as_ir(l, term);
  case ES_TERM_PRODUCT: return chain(l, ES_OP_MUL, term);
  case ES_TERM_MIN: return chain(l, ES_OP_MIN, term);
  case ES_TERM_MAX: return chain(l, ES_OP_MAX, term);
  case ES_TERM_DIV:
  case ES_TERM_MOD: return division_as_ir(l, term);
  case ES_TERM_SELECT: return select_as_ir(l, term);
  case ES_TERM_VAR: found = es_map_find(&l->symbols, term->id); break;
  default: return es_ir_cast(l->p, ES_INT64, es_test_as_ir(l, term));
  }
  es_ir_expr *use = es_ir_use(l->p, found ? found->pointer : NULL);
  bool stays = l->is_in_contract || es_ir_type_of(use).scalar == ES_INT64;
  return stays ? use : es_ir_cast(l->p, ES_INT64, use);
}

static es_ir_expr *truth(es_lowerer *l, bool value) { return es_ir_int(l->p, ES_INT32, value); }

/* Operands that divide come last, behind those that may guard them. */
static es_ir_expr *junction_as_ir(es_lowerer *l, es_expr junction) {
  bool is_and = junction->kind == ES_TERM_AND;
  es_ir_expr *all = NULL;
  for (size_t k = 0; k < 2 * (size_t)junction->arg_count; k++) {
    es_expr part = junction->args[k % junction->arg_count];
    if (part->divides_by_variable != (k >= junction->arg_count)) continue;
    es_ir_expr *next = es_test_as_ir(l, part);
    all = !all     ? next
          : is_and ? es_ir_if_then_else(l->p, all, next, truth(l, false))
                   : es_ir_if_then_else(l->p, all, truth(l, true), next);
  }
  return all ? all : truth(l, is_and);
}

es_ir_expr *es_test_as_ir(es_lowerer *l, es_expr condition) {
  if (es_failed(l->s->cx)) return NULL;
  if (!es_is_comparison(condition)) return junction_as_ir(l, condition);
  es_expr margin = condition->args[0];
  es_relation relation = condition->kind == ES_TERM_GE   ? ES_LE
                         : condition->kind == ES_TERM_EQ ? ES_EQ
                                                         : ES_NE;
  if (relation == ES_LE && es_int_sign(margin->constant) < 0) {
    margin = es_plus(l->s->cx, margin, 1);
    relation = ES_LT;
  }
  es_ir_expr *left = side_of(l, margin, -1), *right = side_of(l, margin, 1);
  return es_ir_compare_select(l->p, relation, left ? left : number(l, 0),
                              right ? right : number(l, 0), truth(l, true), truth(l, false));
}

es_ir_expr *es_operation_as_ir(es_lowerer *l, const es_calc *c, es_ir_expr *const *operands) {
  es_program *p = l->p;
  switch (c->operation) {
  case ES_IR_BINARY: return es_ir_binary(p, c->op, operands[0], operands[1]);
  case ES_IR_COMPARE_SELECT:
    return es_ir_compare_select(p, c->relation, operands[0], operands[1], operands[2], operands[3]);
  case ES_IR_IF_THEN_ELSE: return es_ir_if_then_else(p, operands[0], operands[1], operands[2]);
  case ES_IR_CAST: return es_ir_cast(p, c->type, operands[0]);
  case ES_IR_BIT_CAST: return es_ir_bit_cast(p, c->type, operands[0]);
  default: return es_ir_intrinsic(p, c->name, operands, c->count);
  }
}

es_ir_expr *es_address_as_ir(es_lowerer *l, const es_calc *element) {
  return es_ir_offset(l->p, es_ir_address(l->p, es_var_of_array(l, element->array)),
                      es_term_as_ir(l, es_offset_of(l->s, element)), es_bytes_of(element->type));
}

static es_ir_expr *element_as_ir(es_lowerer *l, const es_calc *c) {
  es_ir_var *var = es_var_of_array(l, c->array);
  if (!var || !var->is_buffer) return es_ir_use(l->p, var);
  es_ir_expr *indices[ES_MAX_NEST_RANK];
  for (size_t i = 0; i < c->array->rank; i++) indices[i] = es_term_as_ir(l, c->indices[i]);
  es_span outside = l->p->place;
  if (c->span.line) es_program_set_place(l->p, c->span);
  es_ir_expr *load = es_ir_load(l->p, var, indices, c->array->rank);
  es_program_set_place(l->p, outside);
  return load;
}

es_ir_expr *es_calc_as_ir(es_lowerer *l, const es_calc *c) {
  if (es_failed(l->s->cx)) return NULL;
  if (c->kind == ES_CALC_ELEMENT) return element_as_ir(l, c);
  if (c->kind == ES_CALC_LITERAL)
    return es_is_floating(c->type) ? es_ir_float(l->p, c->type, c->real)
                                   : es_ir_wide(l->p, c->type, c->integer);
  if (c->kind == ES_CALC_TERM) {
    es_ir_expr *e = (es_expr_is_condition(c->term) ? es_test_as_ir : es_term_as_ir)(l, c->term);
    return es_ir_type_of(e).scalar == c->type ? e : es_ir_cast(l->p, c->type, e);
  }
  es_ir_expr *operands[4] = {0};
  const es_path *outside = l->at;
  for (size_t i = 0; i < c->count; i++) {
    if (i && es_is_choice(c)) l->at = es_knowing(l->s, outside, es_fact_of_arm(l->s, c, i));
    operands[i] = es_calc_as_ir(l, c->operands[i]);
  }
  l->at = outside;
  return es_operation_as_ir(l, c, operands);
}
