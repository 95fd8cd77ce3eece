#include "native/formula.h"

es_native_formula es_native_formula_of(const es_program *program, const es_contract *contract,
                                       es_expr term) {
  es_ctx *cx = program->cx;
  es_native_formula f = {term->kind};
  for (size_t i = 0; term->kind == ES_TERM_VAR && i < program->parameters.count; i++)
    if (contract->symbol_of[program->parameters.at[i]->id] == term) f.position = i;
  if (term->kind == ES_TERM_VAR) f.names = es_native_only(f.position);
  if (term->kind == ES_TERM_SUM) f.constant = es_int_clamp(cx, term->constant, ES_UNBOUNDED);
  es_native_formula *parts = ES_NEW(&cx->keep, es_native_formula, es_child_count(term));
  for (; parts && f.count < es_child_count(term); f.count++) {
    parts[f.count] = es_native_formula_of(program, contract, es_child(term, f.count));
    if (term->kind == ES_TERM_SUM)
      parts[f.count].coefficient = es_int_clamp(cx, term->parts[f.count].coefficient, ES_UNBOUNDED);
    f.names |= parts[f.count].names;
  }
  f.parts = parts;
  return f;
}

static es_wide held(es_wide value, bool *is_too_large) {
  *is_too_large |= es_wide_abs(value) >= ES_UNBOUNDED;
  return es_wide_clamp(value, -ES_UNBOUNDED, ES_UNBOUNDED);
}

es_wide es_native_evaluate(const es_native_formula *f, const es_wide *values, bool *is_too_large) {
  if (f->kind == ES_TERM_VAR) return values[f->position];
  es_wide total = f->kind == ES_TERM_SUM       ? held(f->constant, is_too_large)
                  : f->kind == ES_TERM_PRODUCT ? 1
                                               : f->kind == ES_TERM_AND;
  for (size_t i = 0; i < f->count; i++) {
    es_wide x = es_native_evaluate(&f->parts[i], values, is_too_large);
    switch (f->kind) {
    case ES_TERM_SUM:
      total += held(es_saturating_mul(f->parts[i].coefficient, x), is_too_large);
      break;
    case ES_TERM_PRODUCT: total = es_saturating_mul(total, x); break;
    case ES_TERM_DIV: total = !i ? x : x ? es_wide_floor_div(total, x) : 0; break;
    case ES_TERM_MOD: total = !i ? x : x ? es_wide_floor_mod(total, x) : total; break;
    case ES_TERM_MIN: total = i ? es_wide_min(total, x) : x; break;
    case ES_TERM_MAX: total = i ? es_wide_max(total, x) : x; break;
    case ES_TERM_SELECT: return es_native_evaluate(&f->parts[x ? 1 : 2], values, is_too_large);
    case ES_TERM_GE: return x >= 0;
    case ES_TERM_EQ: return x == 0;
    case ES_TERM_NE: return x != 0;
    case ES_TERM_AND: total &= x; break;
    case ES_TERM_OR: total |= x; break;
    case ES_TERM_VAR:
    case ES_TERM_INVALID: break;
    }
  }
  return held(total, is_too_large);
}
