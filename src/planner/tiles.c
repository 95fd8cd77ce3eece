/* One strip of a contraction as tiles in registers, with what they load and store. */
#include "planner/tiling.h"

typedef struct {
  es_schedule *s;
  const es_nest *scope;
  es_expr lane, row;
} operand_search;

static bool is_outside_read(const es_calc *c, void *scope) {
  return c->array && !es_declares(scope, c->array);
}
static bool is_inside_read(const es_calc *c, void *scope) {
  return c->array && es_declares(scope, c->array);
}

/* The largest part that changes with the lanes and not with the rows. */
static const es_calc *panel_in(const operand_search *o, const es_calc *c, const es_arrays *done) {
  bool is_done = false;
  for (size_t i = 0; i < done->count; i++) is_done |= es_calc_reads(c, done->at[i]);
  if (!es_calc_varies(o->s, c, o->lane) || !es_any_part(c, is_outside_read, (void *)o->scope))
    return NULL;
  if (!is_done && !es_calc_varies(o->s, c, o->row) &&
      !es_any_part(c, is_inside_read, (void *)o->scope))
    return c;
  for (size_t i = 0; i < c->count; i++) {
    const es_calc *found = panel_in(o, c->operands[i], done);
    if (found) return found;
  }
  return NULL;
}

static bool find_panel(es_schedule *s, const es_nest *scope, const es_arrays *done,
                       const es_nest **statement, const es_calc **panel) {
  es_touches hot = es_hottest_touches(s, scope);
  for (size_t i = 0; i < hot.count; i++) {
    const es_trail *lane = hot.at[i].trail;
    const es_nest *row = lane ? es_innermost_loop(lane->outer) : NULL;
    if (!hot.at[i].is_write || !row || !es_loop_of(lane)) continue;
    *statement = hot.at[i].statement;
    *panel = panel_in(&(operand_search){s, scope, lane->nest->symbol, row->symbol},
                      (*statement)->value, done);
    if (*panel) return true;
  }
  return false;
}

const es_nest *es_with_team(es_tiling *t, const es_path *at, const es_nest *n, size_t count) {
  const es_nest *loop = es_sole_part(n);
  if (!count || !es_is_loop(loop)) return n;
  size_t team = t->p->team_size;
  es_nest shape = *es_plan_threads(t->p, at, loop, ES_TILED_WORK_TO_WAKE);
  shape.is_uneven = true;
  if (t->p->team_size > team)
    shape.body = es_with_team(t, es_inside(t->s, at, loop), shape.body, count - 1);
  return es_new_nest(t->s, shape);
}

/* The statement of a loop, past a test of the counters, which is added to `*guard`. */
static const es_nest *guarded_part(es_schedule *s, const es_nest *loop, es_expr *guard) {
  const es_nest *part = es_sole_part(loop->body);
  if (!part || part->kind != ES_NEST_IF || !es_test_of(part) || !es_nest_is_empty(part->otherwise))
    return part;
  *guard = es_and(s->cx, *guard, es_test_of(part));
  return es_sole_part(part->body);
}

/* Results that are contiguous along the rows leave through an array, a cache line at a time. */
static const es_nest *store_along_rows(es_editor *editor, const es_nest *old, const es_nest *rows) {
  (void)old;
  es_schedule *s = editor->s;
  es_expr guard = es_bool(s->cx, true);
  const es_nest *lanes = rows->is_tile ? guarded_part(s, rows, &guard) : NULL;
  const es_nest *store = lanes && lanes->is_tile ? guarded_part(s, lanes, &guard) : NULL;
  if (!store || store->kind != ES_NEST_STORE ||
      es_motion_of(s, store->target, lanes) <= ES_IS_CONTIGUOUS ||
      es_motion_of(s, store->target, rows) != ES_IS_CONTIGUOUS)
    return rows;
  const es_nest *both =
      es_with_body(s, rows, es_with_body(s, lanes, es_nest_if(s, guard, store, NULL)));
  es_packed packed = es_packed_operand(s, editor->at, both, store, store->value, false);
  const es_nest *turned =
      packed.use && packed.array->rank == 2 ? es_interchanged(s, editor->at, packed.use) : NULL;
  if (!es_loop_inside(turned)) return rows;
  turned = es_without_modes(s, turned);
  es_nest outer = *packed.fill, inner = *es_loop_inside(packed.fill);
  outer.is_tile = inner.is_tile = true;
  return es_with_local(
      s, packed.array,
      ES_SEQUENCE(s, es_with_body(s, &outer, es_new_nest(s, inner)),
                  es_with_body(s, turned, es_in_mode(s, es_loop_inside(turned), ES_UNROLLED))));
}

/* Without a panel, each of its rows is loaded once for the tile. */
static const es_nest *with_rows_loaded(es_tiling *t, const es_path *at, const es_nest *n) {
  es_schedule *s = t->s;
  es_arrays rows = {0};
  const es_nest *statement = NULL;
  const es_calc *panel = NULL;
  while (find_panel(s, n, &rows, &statement, &panel)) {
    const es_nest *tile = statement;
    for (int loops = 0; loops < 2; loops += es_is_loop(tile)) tile = es_parent_of(n, tile);
    es_packed packed =
        es_packed_operand(s, es_facts_at(s, at, n, tile), tile, statement, panel, false);
    if (!packed.use || !es_is_loop(packed.fill)) break;
    es_nest fill = *packed.fill;
    fill.is_tile = true;
    ES_PUSH(s->arena, rows, packed.array);
    n = es_with_nest(
        s, n, tile,
        es_with_local(s, packed.array, ES_SEQUENCE(s, es_new_nest(s, fill), packed.use)));
  }
  return n;
}

static const es_nest *packed_and_finished(es_tiling *t, const es_path *at, const es_nest *n) {
  es_schedule *s = t->s;
  es_arrays panels = {0};
  es_nests parts = {0};
  const es_nest *statement = NULL;
  const es_calc *panel = NULL;
  while (n && t->packs && find_panel(s, n, &panels, &statement, &panel)) {
    es_packed packed = es_packed_operand(s, at, n, statement, panel, false);
    n = packed.use;
    if (!n) return NULL;
    ES_PUSH(s->arena, panels, packed.array);
    size_t notes = t->p->notes.count;
    ES_PUSH(s->arena, parts, es_plan_nest(t->p, at, packed.fill));
    t->p->notes.count = notes;
  }
  if (n && !t->packs) n = with_rows_loaded(t, at, n);
  if (n) n = es_edit(&(es_editor){s, .nest = store_along_rows, .at = at, .follows_facts = true}, n);
  n = n ? es_finish_tiles(t->p, at, n, t->lanes) : NULL;
  if (n) ES_PUSH(s->arena, parts, n);
  return n ? es_nest_block(s, panels, parts.at, parts.count) : NULL;
}

const es_nest *es_register_tiles(es_tiling *t, const es_path *at, const es_nest *strip,
                                 int32_t rows) {
  es_schedule *s = t->s;
  es_band band = es_band_from(strip, t->inner.count + 2);
  if (band.count < t->inner.count + 2) return es_refuse(s, "a loop has no iterations");
  const es_nest *row_loop = band.loops[band.count - 1];
  const es_path *at_rows = es_facts_at(s, at, strip, row_loop);
  es_strips strips = es_strips_of(s, at_rows, row_loop, rows, ES_WITH_SHORT_STRIP);
  strips.strip = es_sunk(s, es_inside(s, at_rows, &strips.outer), strips.strip, ES_REPEAT_LAST);
  const es_nest *n = strips.strip ? es_with_nest(s, strip, row_loop, es_joined(s, &strips)) : NULL;
  n = es_sunk(s, at, n, ES_READ_ZEROS);
  es_planner outside = *t->p;
  if (n && t->inner.count) n = es_with_team(t, at, n, t->inner.count);
  t->p->is_team_closed = true;
  n = packed_and_finished(t, at, n);
  es_planner_return(t->p, outside);
  return n;
}
