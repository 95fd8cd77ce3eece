/* Making nests. */
#include "nest/nest.h"

#include <string.h>

/* It has bodies, since it also stands for the loops and tests that memory did not suffice for. */
const es_nest es_empty_nest = {ES_NEST_BLOCK, .body = &es_empty_nest, .otherwise = &es_empty_nest};

const es_array *es_new_array(es_schedule *s, es_array shape) {
  static const es_array none = {"", .type = ES_INT32};
  const es_array *array = es_copy(s->arena, &shape, 1, sizeof shape);
  return array ? array : &none;
}

const es_array *es_new_temporary(es_schedule *s, es_array shape) {
  shape.is_dead_after = shape.is_all_there = true;
  return es_new_array(s, shape);
}

bool es_arrays_hold(es_arrays arrays, const es_array *array) {
  for (size_t i = 0; i < arrays.count; i++)
    if (arrays.at[i] == array) return true;
  return false;
}

/* A step may put an integer term where data was tested. */
static const es_calc *as_test(es_schedule *s, const es_calc *c) {
  if (c->kind != ES_CALC_TERM || es_expr_is_condition(c->term)) return c;
  return es_calc_term(s, ES_INT32, es_as_condition(s->cx, c->term));
}

const es_calc *es_new_calc(es_schedule *s, es_calc shape) {
  static const es_array no_array = {"", .type = ES_INT32};
  static const es_calc none = {ES_CALC_ELEMENT, ES_INT32, .array = &no_array};
  if (es_is_choice(&shape)) shape.operands[0] = as_test(s, shape.operands[0]);
  if (es_is_choice(&shape) && shape.operands[0]->kind == ES_CALC_TERM &&
      es_expr_is_constant(shape.operands[0]->term))
    return shape.operands[es_is_true(shape.operands[0]->term) ? 1 : 2];
  const es_calc *calc = es_copy(s->arena, &shape, 1, sizeof shape);
  return calc ? calc : &none;
}

const es_calc *es_calc_number(es_schedule *s, es_scalar type, double value) {
  es_calc shape = {ES_CALC_LITERAL, type};
  if (es_is_floating(type))
    shape.real = value;
  else
    shape.integer = (int64_t)value;
  return es_new_calc(s, shape);
}

const es_calc *es_calc_term(es_schedule *s, es_scalar type, es_expr term) {
  return es_new_calc(s, (es_calc){ES_CALC_TERM, type, .term = term});
}

const es_calc *es_calc_element(es_schedule *s, const es_array *array, const es_expr *indices) {
  es_calc shape = {ES_CALC_ELEMENT, array->type, .array = array};
  for (size_t i = 0; i < array->rank; i++) shape.indices[i] = indices[i];
  return es_new_calc(s, shape);
}

const es_calc *es_calc_binary(es_schedule *s, es_op op, const es_calc *a, const es_calc *b) {
  return es_new_calc(s, (es_calc){ES_CALC_OPERATION, a->type, .operation = ES_IR_BINARY, .op = op,
                                  .operands = {a, b}, .count = 2});
}

const es_calc *es_calc_cast(es_schedule *s, es_scalar type, const es_calc *value) {
  if (value->type == type) return value;
  return es_new_calc(s, (es_calc){ES_CALC_OPERATION, type, .operation = ES_IR_CAST,
                                  .operands = {value}, .count = 1});
}

const es_calc *es_calc_less(es_schedule *s, const es_calc *a, const es_calc *b) {
  const es_calc *yes = es_calc_number(s, ES_INT32, 1), *no = es_calc_number(s, ES_INT32, 0);
  return es_new_calc(s, (es_calc){ES_CALC_OPERATION, ES_INT32, .operation = ES_IR_COMPARE_SELECT,
                                  .relation = ES_LT, .operands = {a, b, yes, no}, .count = 4});
}

const es_calc *es_calc_choice(es_schedule *s, const es_calc *test, const es_calc *then,
                              const es_calc *otherwise) {
  return es_new_calc(s, (es_calc){ES_CALC_OPERATION, then->type, .operation = ES_IR_IF_THEN_ELSE,
                                  .operands = {test, then, otherwise}, .count = 3});
}

bool es_calcs_are_equal(const es_calc *a, const es_calc *b) {
  if (a == b) return true;
  if (a->kind != b->kind || a->type != b->type || a->integer != b->integer || a->term != b->term ||
      es_float_to_bits(ES_DOUBLE, a->real) != es_float_to_bits(ES_DOUBLE, b->real) ||
      a->array != b->array || a->operation != b->operation || a->op != b->op ||
      a->relation != b->relation || a->count != b->count ||
      (a->name && b->name && strcmp(a->name, b->name) != 0))
    return false;
  for (size_t i = 0; a->array && i < a->array->rank; i++)
    if (a->indices[i] != b->indices[i]) return false;
  for (size_t i = 0; i < a->count; i++)
    if (!es_calcs_are_equal(a->operands[i], b->operands[i])) return false;
  return true;
}

static const es_nest *kept(es_schedule *s, const es_nest *shape) {
  const es_nest *nest = es_copy(s->arena, shape, 1, sizeof *shape);
  return nest ? nest : &es_empty_nest;
}

const es_nest *es_nest_block(es_schedule *s, es_arrays locals, const es_nest *const *parts,
                             size_t count) {
  es_nest block = {ES_NEST_BLOCK};
  for (size_t i = 0; i < locals.count; i++) ES_PUSH(s->arena, block.locals, locals.at[i]);
  for (size_t i = 0; i < count; i++) {
    const es_nest *part = parts[i];
    if (part->kind != ES_NEST_BLOCK) ES_PUSH(s->arena, block.parts, part);
    for (size_t j = 0; j < part->parts.count; j++)
      ES_PUSH(s->arena, block.parts, part->parts.at[j]);
    for (size_t j = 0; j < part->locals.count; j++)
      ES_PUSH(s->arena, block.locals, part->locals.at[j]);
  }
  return block.parts.count ? kept(s, &block) : &es_empty_nest;
}

const es_nest *es_nest_slice(es_schedule *s, const es_nest *block, size_t first, size_t end) {
  return first < end ? es_nest_block(s, (es_arrays){0}, block->parts.at + first, end - first)
                     : &es_empty_nest;
}

const es_nest *es_with_local(es_schedule *s, const es_array *local, const es_nest *body) {
  return es_nest_block(s, (es_arrays){&local, 1, 1}, &body, 1);
}

static const es_nest *as_block(es_schedule *s, const es_nest *n) {
  return !n ? &es_empty_nest : n->kind == ES_NEST_BLOCK ? n : ES_SEQUENCE(s, n);
}

static const es_nest *new_if(es_schedule *s, es_nest shape) {
  shape.value = as_test(s, shape.value);
  es_expr test = es_test_of(&shape);
  if (test && es_expr_is_constant(test)) return es_is_true(test) ? shape.body : shape.otherwise;
  if (!es_nest_is_empty(shape.body)) return kept(s, &shape);
  if (es_nest_is_empty(shape.otherwise)) return &es_empty_nest;
  return test ? es_nest_if(s, es_not(s->cx, test), shape.otherwise, NULL) : kept(s, &shape);
}

const es_nest *es_new_nest(es_schedule *s, es_nest shape) {
  if (es_failed(s->cx)) return &es_empty_nest;
  if (shape.kind == ES_NEST_BLOCK)
    return es_nest_block(s, shape.locals, shape.parts.at, shape.parts.count);
  if (shape.kind == ES_NEST_STORE) return kept(s, &shape);
  shape.body = as_block(s, shape.body);
  shape.otherwise = as_block(s, shape.otherwise);
  if (shape.kind == ES_NEST_IF) return new_if(s, shape);
  bool never_runs = shape.kind == ES_NEST_LOOP && es_constant_length(s, &shape) == 0;
  return never_runs || es_nest_is_empty(shape.body) ? &es_empty_nest : kept(s, &shape);
}

const es_nest *es_nest_store(es_schedule *s, const es_calc *target, const es_calc *value) {
  return es_new_nest(s, (es_nest){ES_NEST_STORE,
                                  .span = target->span.line ? target->span : value->span,
                                  .target = target, .value = value});
}

const es_nest *es_nest_if(es_schedule *s, es_expr condition, const es_nest *then,
                          const es_nest *otherwise) {
  return es_new_nest(s, (es_nest){ES_NEST_IF, .body = then, .otherwise = otherwise,
                                  .value = es_calc_term(s, ES_INT32, condition)});
}

static const char *unique_name(es_schedule *s, const char *stem) {
  const char *name = stem;
  for (int number = 1; es_names_find(&s->names, name, strlen(name)) && !es_failed(s->cx); number++)
    name = es_format(s->cx, "%s_%d", stem, number);
  es_names_put(&s->names, name, (es_word){0});
  return name;
}

es_nest es_loop_head(es_schedule *s, const char *stem, const char *ending, es_expr start,
                     es_expr stop) {
  es_nest head = {ES_NEST_LOOP, .start = start, .stop = stop};
  head.stem = *ending ? es_format(s->cx, "%s%s", stem, ending) : stem;
  head.name = unique_name(s, head.stem);
  head.symbol = es_symbol_new(&s->symbols, "counter", (es_symbol){ES_COUNTER}, ES_ANY_VALUE);
  return head;
}

const es_nest *es_with_body(es_schedule *s, const es_nest *head, const es_nest *body) {
  es_nest shape = *head;
  shape.body = body;
  return es_new_nest(s, shape);
}

void es_put_child(es_schedule *s, es_nest *shape, size_t position, const es_nest *child) {
  if (shape->kind == ES_NEST_BLOCK)
    ES_PUSH(s->arena, shape->parts, child);
  else
    *(position ? &shape->otherwise : &shape->body) = child;
}

size_t es_nest_depth(const es_nest *n) {
  size_t deepest = 0;
  for (size_t i = 0; i < es_nest_child_count(n); i++) {
    size_t depth = es_nest_depth(es_nest_child(n, i));
    if (depth > deepest) deepest = depth;
  }
  return deepest + (es_is_loop(n));
}

int64_t es_constant_length(es_schedule *s, const es_nest *loop) {
  int64_t length = 0;
  if (!es_expr_to_int64(s->cx, es_length_of(s, loop), &length)) return -1;
  return length > 0 ? length : 0;
}
