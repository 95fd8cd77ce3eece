/* A program's parameters and contract. Its body is lifted until an attempt learns nothing new. */
#include "nest/lift.h"

#include "ir/flow.h"
#include "nest/lifter.h"
#include "sym/bits.h"

/* Larger sizes run the original loops. In return, products of two sizes fit 64 bits. */
#define MAX_SIZE INT32_MAX

void es_lift_refuse(es_lifter *l, es_span span, const char *format, ...) {
  if (l->obstacle.reason) return;
  va_list args;
  va_start(args, format);
  l->obstacle = (es_doubt){span, es_vformat(l->cx, format, args)};
  va_end(args);
}

static bool is_plain_type(es_scalar type) {
  return es_is_integer(type) || type == ES_FLOAT || type == ES_DOUBLE;
}

const es_array *es_lift_array(es_lifter *l, const es_ir_var *var, const es_expr *extents) {
  es_array shape = {var->name, var->is_parameter ? var : NULL, .type = var->type.scalar,
                    .is_dead_after = !var->is_parameter || var->is_scratch || !var->is_buffer,
                    .is_all_there = true};
  if (!is_plain_type(shape.type) || var->type.lanes > 1)
    es_lift_refuse(l, var->span, "`%s` is of the type %s", var->name,
                   es_type_text(l->cx, var->type));
  if (var->is_table || var->record || var->is_global || var->is_member ||
      var->rank > ES_MAX_NEST_RANK - 4)
    es_lift_refuse(l, var->span, "`%s` is no plain array", var->name);
  for (size_t i = 0; i < var->rank && !es_lift_is_stuck(l); i++) {
    if (i && l->is_flat[var->id])
      shape.extents[0] = es_mul(l->cx, shape.extents[0], extents[i]);
    else
      shape.extents[shape.rank++] = extents[i];
  }
  return es_new_array(l->s, shape);
}

static void guard(es_lifter *l, es_expr condition) {
  es_add_conjuncts(l->s->arena, &l->s->guards, condition);
  l->at = es_knowing(l->s, l->at, condition);
}

static void lift_size(es_lifter *l, const es_ir_var *var) {
  es_ctx *cx = l->cx;
  es_expr symbol = l->s->contract.symbol_of[var->id];
  es_range type = es_range_of_type(var->type.scalar);
  es_expr domain =
      es_within(cx, symbol, es_wide_max(type.lo, -MAX_SIZE - 1LL), es_wide_min(type.hi, MAX_SIZE));
  es_symbol_record(&l->s->symbols, symbol, (es_symbol){ES_PARAMETER, domain});
  if (type.lo < -MAX_SIZE - 1LL)
    ES_PUSH(l->s->arena, l->s->guards, es_ge(cx, symbol, es_const(cx, -MAX_SIZE - 1LL)));
  if (type.hi > MAX_SIZE)
    ES_PUSH(l->s->arena, l->s->guards, es_le(cx, symbol, es_const(cx, MAX_SIZE)));
  l->meanings[var->id].term = symbol;
  if (l->is_data[var->id])
    es_lift_refuse(l, var->span, "the parameter `%s` changes as the loops run", var->name);
}

static void lift_parameter(es_lifter *l, const es_ir_var *var) {
  es_schedule *s = l->s;
  es_expr extents[ES_MAX_NEST_RANK] = {0}, size = es_const(l->cx, 1);
  if (var->is_buffer && !var->extents)
    es_lift_refuse(l, var->span, "the extent of `%s` is not known; declare it", var->name);
  for (size_t i = 0; var->extents && i < var->rank && i < ES_MAX_NEST_RANK; i++) {
    extents[i] = es_contract_term(l->cx, &s->contract, var->extents[i]);
    size = es_mul(l->cx, size, extents[i]);
  }
  es_array shape = *es_lift_array(l, var, extents);
  shape.is_all_there = !var->is_inferred;
  l->meanings[var->id] = (es_meaning){.array = es_new_array(s, shape), .buffer = var};
  ES_PUSH(s->arena, s->parameters, l->meanings[var->id].array);
  if (!var->is_buffer || es_lift_is_stuck(l)) return;
  if (l->wants_small_buffers)
    guard(l, es_le(l->cx, size, es_const(l->cx, MAX_SIZE)));
  else
    l->at = es_path_with(s->arena, l->at, ES_SIDE, es_contract_cap(l->cx, &s->contract, var));
}

static void attempt(es_lifter *l) {
  es_schedule *s = l->s;
  es_ir_vars parameters = s->program->parameters;
  s->names = (es_names){.map.arena = s->arena};
  s->parameters = (es_arrays){0};
  s->guards = (es_exprs){0};
  s->result = NULL;
  for (size_t i = 0; i < s->contract.facts.count; i++)
    l->at = es_knowing(s, l->at, s->contract.facts.at[i]);
  for (size_t i = 0; i < parameters.count; i++)
    if (es_ir_is_integer_scalar(parameters.at[i])) lift_size(l, parameters.at[i]);
  for (size_t i = 0; i < parameters.count; i++)
    if (!es_ir_is_integer_scalar(parameters.at[i])) lift_parameter(l, parameters.at[i]);
  s->facts = l->at;
  es_arrays allocations = {0};
  l->allocations = &allocations;
  const es_nest *body = es_lift_stmt(l, s->program->body, ES_IR_RETURN);
  l->allocations = NULL;
  s->body = es_tidied(s, es_nest_block(s, allocations, &body, 1));
}

es_doubt es_lift(es_schedule *s) {
  size_t count = s->program->variables.count;
  s->symbols = (es_symbols){s->arena, {.arena = s->arena}};
  s->contract = es_contract_of(s->program, s->arena);
  es_lifter l = {s, s->cx, .is_data = ES_NEW(s->arena, bool, count),
                 .is_flat = ES_NEW(s->arena, bool, count)};
  do {
    l = (es_lifter){s,
                    s->cx,
                    NULL,
                    ES_NEW(s->arena, es_meaning, count),
                    l.is_data,
                    l.is_flat,
                    l.wants_small_buffers};
    if (!es_failed(s->cx)) attempt(&l);
  } while (l.must_retry && !es_failed(s->cx));
  return l.obstacle;
}
