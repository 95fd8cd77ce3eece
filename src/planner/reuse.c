/* Finding sums whose operands are each used by many results. */
#include "planner/planner.h"

static bool has_operand(es_schedule *s, es_touches hot, const es_nest *moves,
                        const es_nest *stays) {
  for (size_t i = 0; i < hot.count; i++) {
    const es_calc *element = hot.at[i].element;
    if (!hot.at[i].is_write && es_calc_varies(s, element, moves->symbol) &&
        !es_calc_varies(s, element, stays->symbol))
      return true;
  }
  return false;
}

bool es_has_reuse(es_schedule *s, const es_nest *loop) {
  es_touches hot = es_nest_depth(loop) >= 3 ? es_hottest_touches(s, loop) : (es_touches){0};
  for (size_t i = 0; i < hot.count; i++) {
    const es_touch *store = &hot.at[i];
    if (!store->is_write || !es_calc_reads(store->statement->value, store->element->array))
      continue;
    for (const es_trail *a = store->trail; a; a = a->outer)
      for (const es_trail *b = a->outer; es_loop_of(a) && b; b = b->outer)
        if (es_loop_of(b) && has_operand(s, hot, a->nest, b->nest) &&
            has_operand(s, hot, b->nest, a->nest))
          return true;
  }
  return false;
}

static const es_nest *pushed_inside(es_schedule *s, const es_path *at, const es_nest *sum) {
  const es_nest *inner = es_loop_inside(sum);
  if (!inner || !es_indexes_no_write(s, sum, sum->symbol) ||
      !es_indexes_all_writes(s, inner, inner->symbol) || es_bounds_vary(s, inner, sum->symbol))
    return sum;
  const es_nest *turned = es_interchanged(s, at, sum);
  if (!es_loop_inside(turned)) return sum;
  return es_with_body(s, turned,
                      pushed_inside(s, es_inside(s, at, turned), es_loop_inside(turned)));
}

const es_nest *es_with_sums_inside(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  if (!es_is_loop(loop) || es_nest_depth(loop) < 2) return loop;
  const es_path *inside = es_inside(s, at, loop);
  es_nests parts = {0};
  for (size_t i = 0; i < loop->body->parts.count; i++)
    ES_PUSH(s->arena, parts, es_with_sums_inside(p, inside, loop->body->parts.at[i]));
  const es_nest *body = es_nest_block(s, loop->body->locals, parts.at, parts.count);
  if (es_indexes_all_writes(s, loop, loop->symbol) && !body->locals.count)
    body = es_fuse_all(p, inside, body);
  return pushed_inside(s, at, es_with_body(s, loop, body));
}

const es_nest *es_with_results_held(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_band band = es_band_from(loop, ES_MAX_BAND);
  size_t count = 0;
  while (count < band.count && es_nest_depth(band.loops[count]) > 1 &&
         es_indexes_all_writes(s, band.loops[count], band.loops[count]->symbol))
    count++;
  if (count < 2) return loop;
  const es_nest *outer = band.loops[count - 2], *last = band.loops[count - 1];
  const es_path *at_outer = es_facts_at(s, at, loop, outer);
  const es_nest *body =
      es_hold_accumulators(p, es_inside(s, es_inside(s, at_outer, outer), last), last->body);
  const es_nest *held = es_with_body(s, outer, es_with_body(s, last, es_tidied(s, body)));
  if (es_loop_inside(held) && es_bounds_vary(s, last, outer->symbol)) {
    const es_nest *box = es_is_independent(s, at_outer, held) ? es_boxed(s, at_outer, held) : NULL;
    if (box)
      es_note_step(p, last, "fill out the triangle of `%s` and `%s`", outer->stem, last->stem);
    held = box ? box : held;
  }
  return es_with_nest(s, loop, outer, held);
}

bool es_is_panel(es_schedule *s, const es_contraction *c, const es_touch *touch) {
  return !touch->is_write && es_calc_varies(s, touch->element, c->lanes->symbol) &&
         !es_calc_varies(s, touch->element, c->rows->symbol);
}

bool es_is_tileable(es_schedule *s, const es_contraction *c) {
  es_touches hot = es_hottest_touches(s, c->band.loops[c->band.count - 1]->body);
  for (size_t i = 0; i < hot.count; i++) {
    const es_touch *t = &hot.at[i];
    if (t->is_write && !t->is_private && !es_calc_varies(s, t->element, c->lanes->symbol))
      return false;
    if (!t->is_private && !es_is_panel(s, c, t) &&
        es_motion_of(s, t->element, c->lanes) > ES_IS_CONTIGUOUS &&
        !es_calcs_are_equal(t->element,
                            t->statement->target ? t->statement->target : t->statement->value))
      return false;
    for (const es_trail *link = t->trail; link; link = link->outer) {
      const es_nest *n = link->nest;
      if (n && (n->kind == ES_NEST_BIND || (n->kind == ES_NEST_IF && !es_test_of(n)))) return false;
      if (link->fact && es_contains(s->cx, link->fact, c->lanes->symbol)) return false;
      if (es_loop_of(link) && (es_bounds_vary(s, n, c->rows->symbol) ||
                               (t->is_write && es_calc_varies(s, t->element, n->symbol))))
        return false;
    }
  }
  return has_operand(s, hot, c->lanes, c->rows) && has_operand(s, hot, c->rows, c->lanes);
}

static size_t contiguous_writes(es_schedule *s, const es_nest *body, const es_nest *loop) {
  es_touches touches = es_touches_of(s, body);
  size_t count = 0;
  for (size_t i = 0; i < touches.count; i++)
    count +=
        touches.at[i].is_write && es_motion_of(s, touches.at[i].element, loop) == ES_IS_CONTIGUOUS;
  return count;
}

/* The lanes go where the results are contiguous, if they can; the rows as far inside as can be. */
bool es_find_contraction(es_schedule *s, const es_nest *loop, es_contraction *found) {
  es_contraction c = {0};
  for (; es_is_loop(loop) && c.band.count < ES_MAX_BAND - 2 && es_is_box_in(s, &c.band, loop) &&
         es_indexes_all_writes(s, loop, loop->symbol) && es_nest_depth(loop) > 1;
       loop = es_loop_inside(loop))
    c.band.loops[c.band.count++] = loop;
  size_t count = c.band.count, best = 0;
  for (size_t k = count * count; count > 1 && k-- > 0;) {
    c.lanes = c.band.loops[k / count];
    c.rows = c.band.loops[k % count];
    int64_t length = es_constant_length(s, c.rows);
    size_t merit = 1U + (length < 0 || length > 3) +
                   2 * contiguous_writes(s, c.band.loops[count - 1]->body, c.lanes);
    if (c.lanes == c.rows || merit <= best || !es_is_tileable(s, &c)) continue;
    best = merit;
    *found = c;
  }
  return best > 0;
}
