/* With --fast-math, a loop that divides by one number multiplies by its reciprocal. */
#include "planner/planner.h"

/* Between this and its reciprocal, a divisor's own reciprocal is a normal number. */
#define SMALLEST_DIVISOR 0x1p-120

typedef struct {
  es_schedule *s;
  const es_nest *loop;
  const es_calc *divisor;
} search;

static bool may_change(const es_calc *c, void *data) {
  const search *found = data;
  return es_needs_its_guards(c, NULL) ||
         (c->array && (c->array->rank || (es_uses_of(found->loop, c->array) & ES_IS_WRITTEN)));
}

static bool is_division(const es_calc *c) {
  return es_is_operation(c, ES_IR_BINARY) && c->op == ES_OP_DIV && es_is_floating(c->type);
}

static bool note_divisor(const es_calc *c, void *data) {
  search *found = data;
  if (!is_division(c) || es_calc_varies(found->s, c->operands[1], found->loop->symbol) ||
      !es_cost_of_calc(c) || es_any_part(c->operands[1], may_change, found) ||
      !es_any_part(c->operands[0], may_change, found))
    return false;
  found->divisor = c->operands[1];
  return true;
}

static const es_calc *multiply(es_editor *editor, const es_calc *old, const es_calc *c) {
  (void)old;
  const es_calc *const *pair = (const es_calc *const *)editor->data;
  return is_division(c) && es_calcs_are_equal(c->operands[1], pair[0])
             ? es_calc_binary(editor->s, ES_OP_MUL, c->operands[0], pair[1])
             : c;
}

const es_nest *es_plan_division(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  search found = {s, loop};
  for (size_t i = 0; s->options.fast_math && !found.divisor && i < loop->body->parts.count; i++)
    if (loop->body->parts.at[i]->kind == ES_NEST_STORE)
      es_any_calc(loop->body->parts.at[i], note_divisor, &found);
  if (!found.divisor || p->is_modest) return NULL;
  es_scalar type = found.divisor->type;
  const es_array *kept = es_new_temporary(s, (es_array){"reciprocal", .type = type});
  const es_calc *factor = es_calc_element(s, kept, NULL);
  const es_calc *size =
      es_new_calc(s, (es_calc){ES_CALC_OPERATION, type, .operation = ES_IR_INTRINSIC, .name = "abs",
                               .operands = {factor}, .count = 1});
  const es_calc *is_normal =
      es_calc_choice(s, es_calc_less(s, es_calc_number(s, type, SMALLEST_DIVISOR), size),
                     es_calc_less(s, size, es_calc_number(s, type, 1 / SMALLEST_DIVISOR)),
                     es_calc_number(s, ES_INT32, 0));
  es_note_step(p, loop, "multiply by a reciprocal in `%s`", loop->stem);
  es_expr runs = es_decided(s, at, es_lt(s->cx, loop->start, loop->stop));
  const es_nest *quick = es_edit(
      &(es_editor){s, .calc = multiply, .data = (void *)(const es_calc *[]){found.divisor, factor}},
      loop);
  const es_nest *either =
      es_new_nest(s, (es_nest){ES_NEST_IF, .value = is_normal,
                               .body = es_plan_innermost(p, es_knowing(s, at, runs), quick),
                               .otherwise = es_without_modes(s, es_fresh_copy(s, loop))});
  const es_calc *reciprocal =
      es_calc_binary(s, ES_OP_DIV, es_calc_number(s, type, 1), found.divisor);
  return es_nest_if(
      s, runs, es_with_local(s, kept, ES_SEQUENCE(s, es_nest_store(s, factor, reciprocal), either)),
      NULL);
}
