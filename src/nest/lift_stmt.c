/* Statements other than loops. */
#include "ir/flow.h"
#include "ir/terms.h"
#include "nest/lifter.h"

const es_nest *es_lift_bound(es_lifter *l, size_t first, const es_nest *n) {
  while (l->bindings.count > first) {
    const es_nest *head = l->bindings.at[--l->bindings.count];
    for (size_t i = 0; i < l->s->program->variables.count; i++)
      if (l->meanings[i].term && es_contains(l->cx, l->meanings[i].term, head->symbol))
        l->meanings[i].term = NULL;
    n = es_with_body(l->s, head, n);
  }
  return n;
}

static const es_nest *lift_contents(es_lifter *l, const es_ir_var *buffer, const es_array *array) {
  es_ctx *cx = l->cx;
  es_nests stores = {0};
  es_expr size = es_const(cx, 1), indices[ES_MAX_NEST_RANK];
  for (size_t i = 0; i < array->rank; i++) size = es_mul(cx, size, array->extents[i]);
  int64_t count = 0;
  if (!es_expr_to_int64(cx, size, &count) || count > ES_MAX_TABLE_ELEMENTS)
    es_lift_refuse(l, buffer->span, "the table `%s` has more than %d elements", buffer->name,
                   ES_MAX_TABLE_ELEMENTS);
  for (size_t at = 0; !es_lift_is_stuck(l) && at < (size_t)count; at++) {
    es_expr rest = es_const(cx, (int64_t)at);
    for (size_t i = array->rank; i-- > 0; rest = es_div(cx, rest, array->extents[i]))
      indices[i] = es_mod(cx, rest, array->extents[i]);
    const es_calc *value = at < buffer->content_count ? es_lift_calc(l, buffer->contents[at])
                                                      : es_calc_number(l->s, array->type, 0);
    ES_PUSH(l->s->arena, stores, es_nest_store(l->s, es_calc_element(l->s, array, indices), value));
  }
  return es_nest_block(l->s, (es_arrays){0}, stores.at, stores.count);
}

static bool is_symbolic(const es_lifter *l, const es_ir_var *var) {
  return var->type.scalar == ES_POINTER || (es_ir_is_integer_scalar(var) && !l->is_data[var->id]);
}

static const es_nest *lift_assignment(es_lifter *l, const es_ir_var *var, const es_ir_expr *value,
                                      es_span span) {
  es_meaning *meaning = &l->meanings[var->id];
  if (!is_symbolic(l, var)) {
    const es_calc *calc = es_lift_calc(l, value);
    return meaning->array ? es_nest_store(l->s, es_lift_element(l, *meaning, span), calc)
                          : &es_empty_nest;
  }
  if (var->type.scalar == ES_POINTER) {
    *meaning = es_ir_is_null(value) ? (es_meaning){0} : es_lift_pointer(l, value);
    return &es_empty_nest;
  }
  *meaning = es_lift_congruent(l, value);
  if (!meaning->term) l->is_data[var->id] = l->must_retry = true;
  return &es_empty_nest;
}

static const es_nest *lift_declaration(es_lifter *l, const es_ir_stmt *stmt, es_arrays *locals) {
  const es_ir_var *var = stmt->var;
  es_expr extents[ES_MAX_NEST_RANK] = {0};
  l->meanings[var->id] = (es_meaning){0};
  for (size_t i = 0; i < var->rank && i < ES_MAX_NEST_RANK; i++) {
    extents[i] = es_lift_term(l, var->extents[i]);
    if (!extents[i]) es_lift_refuse(l, stmt->span, "the extent of `%s` comes from data", var->name);
  }
  if (!is_symbolic(l, var)) {
    l->meanings[var->id] = (es_meaning){.array = es_lift_array(l, var, extents), .buffer = var};
    ES_PUSH(l->s->arena, *locals, l->meanings[var->id].array);
  }
  if (var->is_constant) return lift_contents(l, var, l->meanings[var->id].array);
  return stmt->value ? lift_assignment(l, var, stmt->value, stmt->span) : &es_empty_nest;
}

static const es_nest *lift_store(es_lifter *l, const es_ir_stmt *stmt) {
  if (stmt->target->kind == ES_IR_USE)
    return lift_assignment(l, stmt->target->var, stmt->value, stmt->target->span);
  const es_calc *value = es_lift_calc(l, stmt->value), *target = es_lift_calc(l, stmt->target);
  return target->array ? es_nest_store(l->s, target, value) : &es_empty_nest;
}

/* `memset` to 0, and `memcpy` between two arrays. */
static const es_nest *lift_bytes(es_lifter *l, const es_ir_stmt *stmt) {
  es_schedule *s = l->s;
  es_meaning to = es_lift_pointer(l, stmt->target->operands[0]), from = to;
  es_expr bytes = es_lift_term(l, stmt->byte_count),
          unit = es_const(l->cx, es_bytes_of(to.array->type));
  es_division count = es_poly_divide(l->cx, bytes ? es_as_integer(l->cx, bytes) : unit, unit);
  es_expr fill = stmt->action == ES_BYTES_FILL ? es_lift_term(l, stmt->value) : NULL;
  if (stmt->action == ES_BYTES_COPY) from = es_lift_pointer(l, stmt->value->operands[0]);
  bool is_plain =
      fill ? es_is_zero(fill) : from.array != to.array && from.array->type == to.array->type;
  if (!bytes || !es_is_zero(count.rest) || !is_plain)
    es_lift_refuse(l, stmt->span, "these bytes are no whole elements that are cleared or copied");
  es_nest head = es_loop_head(s, "element", "", es_const(l->cx, 0), count.quotient);
  head.span = stmt->span;
  to.term = es_add(l->cx, to.term, head.symbol);
  from.term = es_add(l->cx, from.term, head.symbol);
  const es_calc *value =
      fill ? es_calc_number(s, to.array->type, 0) : es_lift_element(l, from, stmt->span);
  return es_with_body(s, &head, es_nest_store(s, es_lift_element(l, to, stmt->span), value));
}

static void lift_precondition(es_lifter *l, const es_ir_stmt *stmt) {
  es_expr condition = es_lift_term(l, stmt->condition);
  if (!condition || l->is_in_branch) {
    es_lift_refuse(l, stmt->span, "this precondition is no formula of the sizes");
    return;
  }
  condition = es_as_condition(l->cx, condition);
  es_add_conjuncts(l->s->arena, &l->s->guards, condition);
  l->s->facts = l->at = es_knowing(l->s, l->at, condition);
}

static const es_nest *lift_return(es_lifter *l, const es_ir_stmt *stmt) {
  es_schedule *s = l->s;
  if (!stmt->value) return &es_empty_nest;
  const es_calc *value = es_lift_calc(l, stmt->value);
  if (!s->result) s->result = es_new_array(s, (es_array){"result", .type = value->type});
  if (s->result->type != value->type) es_lift_refuse(l, stmt->span, "it returns two types");
  return es_nest_store(s, es_calc_element(s, s->result, NULL), value);
}

static bool ends_with(const es_ir_stmt *stmt, es_ir_stmt_kind exit) {
  if (!stmt || stmt->kind != ES_IR_BLOCK) return stmt && stmt->kind == exit;
  return stmt->statements.count && ends_with(stmt->statements.at[stmt->statements.count - 1], exit);
}

static void join_meanings(es_lifter *l, const es_meaning *then, es_expr test) {
  for (size_t i = 0; then && i < l->s->program->variables.count; i++) {
    es_meaning *other = &l->meanings[i];
    if (then[i].term == other->term && then[i].array == other->array) {
      other->may_wrap |= then[i].may_wrap;
    } else if (test && then[i].term && other->term && then[i].array == other->array) {
      other->term = es_choose(l->cx, test, then[i].term, other->term);
      other->may_wrap |= then[i].may_wrap;
    } else {
      other->term = NULL;
    }
  }
}

static const es_nest *lift_from(es_lifter *l, const es_ir_stmt *block, size_t first,
                                es_ir_stmt_kind exit);

/* With `rest`, the statements after the `if` in that block become the branch that it lacks. */
static const es_nest *lift_branch(es_lifter *l, const es_ir_stmt *stmt, size_t which,
                                  const es_ir_stmt *rest, es_ir_stmt_kind exit) {
  return !stmt->parts[which] && rest ? lift_from(l, rest, stmt->position + 1, exit)
                                     : es_lift_stmt(l, stmt->parts[which], exit);
}

static const es_nest *lift_if(es_lifter *l, const es_ir_stmt *stmt, const es_ir_stmt *rest,
                              es_ir_stmt_kind exit) {
  es_schedule *s = l->s;
  es_nest shape = {ES_NEST_IF, .span = stmt->span, .value = es_lift_test(l, stmt->condition)};
  es_expr test = es_test_of(&shape);
  if (test && es_expr_is_constant(test)) return lift_branch(l, stmt, !es_is_true(test), rest, exit);
  const es_path *outside = l->at;
  es_meaning *before = l->meanings,
             *then = es_copy(s->arena, before, s->program->variables.count, sizeof *before);
  if (!then) return &es_empty_nest;
  bool was_in_branch = l->is_in_branch;
  l->is_in_branch = true;
  for (size_t i = 0; i < 2; i++) {
    l->meanings = i ? before : then;
    l->at = es_in_child(s, outside, &shape, i);
    es_put_child(s, &shape, i, lift_branch(l, stmt, i, rest, exit));
  }
  l->at = outside;
  l->is_in_branch = was_in_branch;
  join_meanings(l, then, test);
  return es_new_nest(s, shape);
}

static const es_nest *lift_one(es_lifter *l, const es_ir_stmt *stmt, es_ir_stmt_kind exit,
                               es_arrays *locals) {
  switch (stmt->kind) {
  case ES_IR_BLOCK: return lift_from(l, stmt, 0, exit);
  case ES_IR_LET:
  case ES_IR_ALLOCATE: return lift_declaration(l, stmt, locals);
  case ES_IR_HEAP: return lift_declaration(l, stmt, l->allocations);
  case ES_IR_STORE: return lift_store(l, stmt);
  case ES_IR_IF: return lift_if(l, stmt, NULL, exit);
  case ES_IR_FOR:
  case ES_IR_WHILE: return es_lift_loop(l, stmt);
  case ES_IR_BYTES: return stmt->action == ES_BYTES_EXPECT ? &es_empty_nest : lift_bytes(l, stmt);
  case ES_IR_REQUIRE: lift_precondition(l, stmt); return &es_empty_nest;
  case ES_IR_ASSERT: /* It has been proved. */
  case ES_IR_RELEASE:
  case ES_IR_FREE: return &es_empty_nest;
  case ES_IR_RETURN:
  case ES_IR_CONTINUE:
  case ES_IR_BREAK:
    if (stmt->kind == exit) return exit == ES_IR_RETURN ? lift_return(l, stmt) : &es_empty_nest;
    es_lift_refuse(l, stmt->span, "a jump leaves a loop, or a part of its body, early");
    return &es_empty_nest;
  default:
    es_lift_refuse(l, stmt->span, "only loops, tests and stores are transformed, and this is none");
    return &es_empty_nest;
  }
}

static const es_nest *lift_from(es_lifter *l, const es_ir_stmt *block, size_t first,
                                es_ir_stmt_kind exit) {
  es_arrays locals = {0};
  es_nests parts = {0};
  bool is_last = false;
  for (size_t i = first; i < block->statements.count && !is_last && !es_lift_is_stuck(l); i++) {
    const es_ir_stmt *stmt = block->statements.at[i];
    bool skips_rest = stmt->kind == ES_IR_IF && exit != ES_IR_BLOCK &&
                      (!stmt->otherwise ? ends_with(stmt->then, exit)
                                        : !stmt->then && ends_with(stmt->otherwise, exit));
    is_last = skips_rest || i + 1 == block->statements.count;
    size_t bindings = l->first_binding = l->bindings.count;
    const es_nest *part = skips_rest ? lift_if(l, stmt, block, exit)
                                     : lift_one(l, stmt, is_last ? exit : ES_IR_BLOCK, &locals);
    /* A pointer that is computed from data keeps its bindings to the end of the block. */
    if (!is_last && stmt->kind == ES_IR_LET && stmt->var->type.scalar == ES_POINTER &&
        l->bindings.count > bindings) {
      part = lift_from(l, block, i + 1, exit);
      is_last = true;
    }
    ES_PUSH(l->s->arena, parts, es_lift_bound(l, bindings, part));
  }
  return es_nest_block(l->s, locals, parts.at, parts.count);
}

const es_nest *es_lift_stmt(es_lifter *l, const es_ir_stmt *stmt, es_ir_stmt_kind exit) {
  if (!stmt || es_lift_is_stuck(l)) return &es_empty_nest;
  size_t bindings = l->first_binding = l->bindings.count;
  es_arrays unused = {0};
  return es_lift_bound(l, bindings, lift_one(l, stmt, exit, &unused));
}
