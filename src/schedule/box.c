/* Making a box of a triangle. What the added iterations compute stays in their own locals. */
#include "schedule/steps.h"

static bool may_go_wrong(const es_calc *c, void *unused) {
  bool is_arithmetic = c->kind == ES_CALC_OPERATION && c->operation != ES_IR_COMPARE_SELECT;
  return (is_arithmetic && es_is_integer(c->type)) || es_needs_its_guards(c, unused);
}

static bool is_harmless(es_schedule *s, const es_path *at, const es_nest *block, const es_nest *n) {
  es_touches touches = es_touches_of(s, n);
  for (size_t i = 0; i < touches.count; i++) {
    const es_touch *t = &touches.at[i];
    if ((t->is_write && !es_declares(block, t->element->array)) || !es_is_sure(t->trail, NULL) ||
        !es_is_safe_to_read(s, es_following(s, at, t->trail), t->element))
      return false;
  }
  return !es_any_calc(n, may_go_wrong, NULL);
}

const es_nest *es_boxed(es_schedule *s, const es_path *at, const es_nest *outer) {
  const es_nest *inner = es_loop_inside(outer), *body = inner->body;
  es_nest box = *inner;
  box.start = es_swept(s, at, inner->start, outer, false);
  box.stop = es_swept(s, at, inner->stop, outer, true);
  if (!box.start || !box.stop)
    return es_refuse(s, "the bounds of `%s` do not move one way with `%s`", inner->name,
                     outer->name);
  const es_path *inside = es_inside(s, es_inside(s, at, outer), &box);
  es_expr was_run = es_decided(s, inside, es_fact_of_child(s, inner, 0));
  es_nests parts = {0};
  for (size_t i = 0; i < body->parts.count; i++) {
    const es_nest *part = body->parts.at[i];
    ES_PUSH(s->arena, parts,
            is_harmless(s, inside, body, part) ? part : es_nest_if(s, was_run, part, NULL));
  }
  return es_with_body(s, outer,
                      es_with_body(s, &box, es_nest_block(s, body->locals, parts.at, parts.count)));
}
