/* The functions of <math.h>. */
#include "cfront/calls.h"
#include "ir/operators.h"

static const es_intrinsic *intrinsic_of(const char *name) {
  static const char *const renamed[][2] = {
      {"fabs", "abs"},     {"fabsf", "abs"},     {"labs", "abs"},
      {"llabs", "abs"},    {"lrint", "rint"},    {"llrint", "rint"},
      {"lround", "round"}, {"llround", "round"}, {"isinf_sign", "isinf"}};
  if (ES_IS_AMONG(name, "rand", "sigmoid", "rsqrt", "frac"))
    return NULL; /* In C they are not these. */
  for (size_t i = 0; i < ES_COUNT(renamed); i++)
    if (strcmp(name, renamed[i][0]) == 0) name = renamed[i][1];
  return es_intrinsic_named(name, strlen(name));
}

/* How many arguments it takes; 0 if it is not known. */
static size_t arity_of(const char *name) {
  if (ES_IS_AMONG(name, "fmin", "fmax", "ldexp", "scalbn")) return 2;
  return intrinsic_of(name) ? intrinsic_of(name)->arity : 0;
}

static es_ir_expr *build_math(es_lowering *l, const char *name, es_ir_exprs args) {
  es_program *p = l->program;
  es_scalar type = es_ir_type_of(args.at[0]).scalar;
  for (size_t i = 1; i < args.count; i++) args.at[i] = es_lower_convert(l, args.at[i], type);
  if (ES_IS_AMONG(name, "fmin", "fmax"))
    return es_ir_binary(p, strcmp(name, "fmin") == 0 ? ES_OP_MIN_NUMBER : ES_OP_MAX_NUMBER,
                        args.at[0], args.at[1]);
  if (ES_IS_AMONG(name, "ldexp", "scalbn"))
    return es_ir_binary(p, ES_OP_MUL, args.at[0], es_ir_intrinsic(p, "exp2", &args.at[1], 1));
  es_ir_expr *e = es_ir_intrinsic(p, intrinsic_of(name)->name, args.at, args.count);
  if (strcmp(name, "isinf_sign") != 0) return e;
  es_ir_expr *is_negative = es_lower_compare(l, ES_LT, args.at[0], es_lower_zero(l, type));
  return es_ir_if_then_else(p, is_negative,
                            es_ir_binary(p, ES_OP_SUB, es_lower_zero(l, ES_INT32), e), e);
}

bool es_lower_math(es_c_call *c) {
  es_lowering *l = c->l;
  const char *name = c->name;
  if (ES_IS_AMONG(name, "inf", "inff", "nan", "nanf", "huge_val", "huge_valf"))
    c->value = es_lower_constant(l, c->cursor);
  if (c->value) return true;
  size_t length = strlen(name);
  if (!arity_of(name) && length && name[length - 1] == 'f' && !strstr(name, "absf"))
    name = es_copy_text(&l->unit->arena, name, length - 1);
  /* The library's own function may give any number for true, and glibc's gives -1. */
  if (!c->is_built_in && strcmp(name, "isinf") == 0) return false;
  es_scalar result = es_c_type_of(l->unit, c->cursor);
  if (!c->count || arity_of(name) != c->count ||
      (!es_is_integer(result) && !es_is_floating(result)))
    return false;
  es_scalar first = es_c_type_of(l->unit, es_call_argument(c, 0));
  if (!(ES_IS_AMONG(name, "abs", "labs", "llabs") ? es_is_signed : es_is_floating)(first))
    return false;
  if (ES_IS_AMONG(name, "ldexp", "scalbn"))
    es_lower_omits(l, c->cursor, "the IR only approximates `%s`", c->name);
  es_ir_exprs args = es_lower_arguments(c);
  if (args.count == c->count) c->value = es_lower_convert(l, build_math(l, name, args), result);
  return true;
}
