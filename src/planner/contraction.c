/* Sums with reuse: a tile of results in registers, over a packed panel of one operand. */
#include "planner/planner.h"

enum {
  PANEL_DEPTH = 1024, /* Of a panel: at 64 floats across, a quarter of a 1 MiB cache. */
  BLOCK_ROWS = 1536,  /* That share one packing of it. */
  NARROW_ROWS = 8,    /* With one vector each, they hide the latency of two adders. */
  NEST_ROWS = 96,     /* Of a loop that is shared out among the nests of its body. */
  SPAN_BYTES = 4096,  /* Of the rows that stream past where there is no panel, */
  STREAM_DEPTH = 16,  /* and how many do so at once. */
  WORK_TO_WAKE = 1 << 20,
  /* In multiply-adds of one vector: packing a vector, and storing one of results. */
  COPY_COST = 8,
  GATHER_COST = 24,
  SCATTER_COST = 48,
};

typedef struct {
  es_planner *p;
  es_schedule *s;
  es_contraction c;
  es_band outer, inner; /* The other loops: those that change the panel, and those that share it. */
  int32_t lanes, vectors, rows;
  bool packs;
} tiling;

static const es_nest *results_of(const tiling *t) {
  return t->c.band.loops[t->c.band.count - 1]->body;
}

static tiling tiling_of(es_planner *p, es_contraction c) {
  es_schedule *s = p->s;
  tiling t = {p, s, c, .packs = true};
  es_touches hot = es_hottest_touches(s, results_of(&t));
  int32_t sums = 0;
  for (size_t i = 0; i < hot.count; i++) sums += hot.at[i].is_write;
  for (size_t i = 0; i < c.band.count; i++) {
    const es_nest *loop = c.band.loops[i];
    bool changes_panel = false;
    for (size_t j = 0; j < hot.count; j++)
      changes_panel |=
          es_is_panel(s, &c, &hot.at[j]) && es_calc_varies(s, hot.at[j].element, loop->symbol);
    es_band *band = changes_panel ? &t.outer : &t.inner;
    if (loop != c.lanes && loop != c.rows) band->loops[band->count++] = loop;
  }
  bool has_32_registers =
      s->options.target == ES_TARGET_AVX512 || s->options.target == ES_TARGET_NEON;
  t.lanes = es_lanes_for(s, results_of(&t));
  t.vectors = has_32_registers ? 4 : 2;
  t.rows = sums > 0 && sums <= 3 ? 6 / sums : 1;
  return t;
}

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

static const es_nest *threaded_inside(tiling *t, const es_path *at, const es_nest *n,
                                      size_t count) {
  const es_nest *loop = es_sole_part(n);
  if (!count || !loop || loop->kind != ES_NEST_LOOP) return n;
  size_t team = t->p->team_size;
  es_nest shape = *es_plan_threads(t->p, at, loop, WORK_TO_WAKE);
  shape.is_uneven = true;
  if (t->p->team_size > team)
    shape.body = threaded_inside(t, es_inside(t->s, at, loop), shape.body, count - 1);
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

/* Results that are contiguous along the rows leave through an array, a line of the cache at a time.
 */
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
  if (!turned || turned->kind != ES_NEST_LOOP || !es_loop_inside(turned)) return rows;
  turned = es_without_modes(s, turned);
  es_nest outer = *packed.fill, inner = *es_loop_inside(packed.fill);
  outer.is_tile = inner.is_tile = true;
  return es_with_local(
      s, packed.array,
      ES_SEQUENCE(s, es_with_body(s, &outer, es_new_nest(s, inner)),
                  es_with_body(s, turned, es_in_mode(s, es_loop_inside(turned), ES_UNROLLED))));
}

/* Without a panel, each of its rows is loaded once for the tile. */
static const es_nest *with_rows_loaded(tiling *t, const es_path *at, const es_nest *n) {
  es_schedule *s = t->s;
  es_arrays rows = {0};
  const es_nest *statement = NULL;
  const es_calc *panel = NULL;
  while (find_panel(s, n, &rows, &statement, &panel)) {
    const es_nest *tile = statement;
    for (int loops = 0; loops < 2; loops += tile->kind == ES_NEST_LOOP)
      tile = es_parent_of(n, tile);
    es_packed packed =
        es_packed_operand(s, es_facts_at(s, at, n, tile), tile, statement, panel, false);
    if (!packed.use || packed.fill->kind != ES_NEST_LOOP) break;
    es_nest fill = *packed.fill;
    fill.is_tile = true;
    ES_PUSH(s->arena, rows, packed.array);
    n = es_with_nest(
        s, n, tile,
        es_with_local(s, packed.array, ES_SEQUENCE(s, es_new_nest(s, fill), packed.use)));
  }
  return n;
}

static const es_nest *packed_and_finished(tiling *t, const es_path *at, const es_nest *n) {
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

/* `strip` has the lanes, and inside it are the inner loops and then the rows. */
static const es_nest *jammed(tiling *t, const es_path *at, const es_nest *strip, int32_t rows) {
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
  if (n && t->inner.count) n = threaded_inside(t, at, n, t->inner.count);
  t->p->is_team_closed = true;
  n = packed_and_finished(t, at, n);
  outside.notes = t->p->notes;
  *t->p = outside;
  return n;
}

/* The iterations of the sum's outermost loop that make a panel; 0 if it stays whole. */
static int64_t panel_depth(const tiling *t, const es_nest *body, size_t *position) {
  size_t loops = 0;
  for (size_t i = 0; i < body->parts.count; i++)
    if (es_nest_depth(body->parts.at[i]) && !loops++) *position = i;
  if (loops != 1 || t->inner.count || body->parts.at[*position]->kind != ES_NEST_LOOP) return 0;
  es_band sums = es_band_from(body->parts.at[*position], ES_MAX_BAND);
  int64_t depth = t->packs ? PANEL_DEPTH : STREAM_DEPTH,
          whole = es_constant_length(t->s, sums.loops[0]);
  for (size_t i = 1; i < sums.count; i++) {
    int64_t length = es_constant_length(t->s, sums.loops[i]);
    depth = length > 0 ? depth / length : 0;
  }
  return sums.count < es_nest_depth(sums.loops[0]) || (whole >= 0 && whole <= depth) ? 0 : depth;
}

typedef const es_nest *tile_maker(tiling *t, const es_path *at, const es_nest *strip, int32_t rows);

/* Cuts the sum into rounds if it can, and gives `make` the strip of one round. */
static const es_nest *in_rounds(tiling *t, const es_path *at, const es_nest *strip, int32_t rows,
                                tile_maker *make) {
  es_schedule *s = t->s;
  const es_nest *row_loop = strip->kind == ES_NEST_LOOP ? es_loop_inside(strip) : NULL;
  size_t position = 0;
  int64_t depth = row_loop ? panel_depth(t, row_loop->body, &position) : 0;
  const es_nest *blocked = depth ? es_blocked_sum(s, at, strip, position, depth) : NULL;
  if (!blocked || !blocked->parts.count) return make(t, at, strip, rows);
  const es_nest *rounds = blocked->parts.at[blocked->parts.count - 1];
  if (rounds->kind != ES_NEST_LOOP || !es_loop_inside(rounds)) return make(t, at, strip, rows);
  const es_nest *body = make(t, es_inside(s, at, rounds), es_loop_inside(rounds), rows);
  return body ? es_with_nest(s, blocked, rounds, es_with_body(s, rounds, body)) : NULL;
}

static const es_nest *in_panels(tiling *t, const es_path *at, const es_nest *strip, int32_t rows) {
  return t->packs ? in_rounds(t, at, strip, rows, jammed) : jammed(t, at, strip, rows);
}

/* What is left over at the end takes tiles of one vector, if that saves half of the work. */
static const es_nest *wide_or_narrow(tiling *t, const es_path *at, const es_nest *strip,
                                     es_expr rest) {
  es_schedule *s = t->s;
  es_ctx *cx = s->cx;
  int32_t width = t->lanes * t->vectors;
  es_expr is_wide =
      es_decided(s, at, es_le(cx, es_const(cx, t->packs ? width / 2 + 1 : width), rest));
  es_nest whole = *strip;
  if (!t->packs) whole.stop = es_const(cx, width); /* Its masks would be in the innermost loop. */
  const es_nest *wide = &es_empty_nest, *narrow = &es_empty_nest;
  if (!es_is_false(is_wide)) wide = in_panels(t, es_knowing(s, at, is_wide), &whole, t->rows);
  if (wide && !es_is_true(is_wide)) {
    at = es_knowing(s, at, es_not(cx, is_wide));
    es_nest copy = *es_fresh_copy(s, strip);
    copy.stop = rest;
    es_strips strips = es_strips_of(s, at, &copy, t->lanes, ES_WITH_SHORT_STRIP);
    strips.strip =
        in_panels(t, es_inside(s, at, &strips.outer), strips.strip, t->rows * NARROW_ROWS / 6);
    narrow = es_joined(s, &strips);
  }
  return wide && narrow ? es_nest_if(s, is_wide, wide, narrow) : NULL;
}

static const es_nest *across_span(tiling *t, const es_path *at, const es_nest *span, int32_t rows) {
  (void)rows;
  es_schedule *s = t->s;
  int32_t width = t->lanes * t->vectors;
  es_strips strips = es_strips_of(s, at, span, width, ES_WITH_SHORT_STRIP);
  es_expr rest = es_add_scaled(s->cx, es_length_of(s, span), ES_SMALL(-width), strips.outer.symbol);
  strips.strip = wide_or_narrow(t, es_inside(s, at, &strips.outer), strips.strip, rest);
  return es_joined(s, &strips);
}

/* `rows`, with the lanes directly inside, as blocks of rows, the lanes, and the rows of a block. */
static const es_nest *in_row_blocks(tiling *t, const es_path *at, const es_nest *rows) {
  es_schedule *s = t->s;
  es_strips strips = es_strips_of(s, at, rows, BLOCK_ROWS, ES_WITH_SHORT_STRIP);
  strips.strip = es_interchanged(s, es_inside(s, at, &strips.outer), strips.strip);
  return es_joined(s, &strips);
}

static const es_nest *tiled(tiling *t, const es_path *at) {
  es_schedule *s = t->s;
  es_band order = t->outer;
  bool has_blocks = !t->inner.count && t->packs;
  if (has_blocks) order.loops[order.count++] = t->c.rows;
  size_t lane_depth = order.count;
  order.loops[order.count++] = t->c.lanes;
  for (size_t i = 0; i < t->inner.count; i++) order.loops[order.count++] = t->inner.loops[i];
  if (!has_blocks) order.loops[order.count++] = t->c.rows;
  const es_nest *n = es_reordered(s, at, t->c.band.loops[0], &order);
  n = n ? es_fresh_copy(s, es_sole_part(n) ? es_sole_part(n) : n) : NULL;
  if (n && has_blocks && es_band_from(n, lane_depth + 1).count > lane_depth) {
    const es_nest *rows = es_band_from(n, lane_depth).loops[lane_depth - 1];
    const es_nest *blocks = in_row_blocks(t, es_facts_at(s, at, n, rows), rows);
    n = blocks ? es_with_nest(s, n, rows, blocks) : NULL;
  }
  if (!n || es_band_from(n, lane_depth + 1).count <= lane_depth) return NULL;
  const es_nest *lanes = es_band_from(n, lane_depth + 1).loops[lane_depth];
  int32_t width = t->packs ? t->lanes * t->vectors : SPAN_BYTES / es_vector_bytes(s) * t->lanes;
  es_strips strips =
      es_strips_of(s, es_facts_at(s, at, n, lanes), lanes, width, ES_WITH_SHORT_STRIP);
  es_expr rest =
      es_add_scaled(s->cx, es_length_of(s, lanes), ES_SMALL(-width), strips.outer.symbol);
  n = es_with_nest(s, n, lanes, es_joined(s, &strips));
  es_planner outside = *t->p;
  if (!t->inner.count) n = threaded_inside(t, at, n, lane_depth + 1);
  t->p->is_team_closed |= t->p->team_size > 0;
  t->p->depth++;
  const es_nest *strip = es_band_from(n, lane_depth + 2).loops[lane_depth + 1];
  const es_path *at_strip = strip ? es_facts_at(s, at, n, strip) : NULL;
  const es_nest *tiles = !strip     ? NULL
                         : t->packs ? wide_or_narrow(t, at_strip, strip, rest)
                                    : in_rounds(t, at_strip, strip, t->rows, across_span);
  outside.notes = t->p->notes;
  *t->p = outside;
  return tiles ? es_with_nest(s, n, strip, tiles) : NULL;
}

static const es_calc *real(es_schedule *s, es_expr term) {
  return es_calc_cast(s, ES_DOUBLE, es_calc_term(s, ES_INT64, term));
}

static const es_calc *rounded_up(es_schedule *s, const es_nest *loop, int32_t unit) {
  es_ctx *cx = s->cx;
  es_expr units = es_div(cx, es_plus(cx, es_length_of(s, loop), unit - 1), es_const(cx, unit));
  return real(s, es_scale(cx, ES_SMALL(unit), units));
}

static const es_calc *times(es_schedule *s, const es_calc *a, const es_calc *b) {
  return es_calc_binary(s, ES_OP_MUL, a, b);
}

static const es_calc *cost_of(const tiling *t, const es_path *at) {
  es_schedule *s = t->s;
  es_touches hot = es_hottest_touches(s, results_of(t)), all = es_touches_of(s, results_of(t));
  double packing = 0, storing = 0;
  for (size_t i = 0; i < hot.count; i++)
    if (es_is_panel(s, &t->c, &hot.at[i]))
      packing += es_motion_of(s, hot.at[i].element, t->c.lanes) == ES_IS_CONTIGUOUS ? COPY_COST
                                                                                    : GATHER_COST;
  for (size_t i = 0; i < all.count; i++)
    if (!all.at[i].trail && es_motion_of(s, all.at[i].element, t->c.lanes) > ES_IS_CONTIGUOUS)
      storing += SCATTER_COST;
  const es_calc *sum = es_work_of(s, at, results_of(t)), *uses = rounded_up(s, t->c.rows, t->rows);
  for (size_t i = 0; i < t->inner.count; i++)
    uses = times(s, uses, real(s, es_length_of(s, t->inner.loops[i])));
  const es_calc *cost = es_calc_binary(
      s, ES_OP_ADD,
      times(s, uses,
            storing > 0 ? es_calc_binary(s, ES_OP_ADD, sum, es_calc_number(s, ES_DOUBLE, storing))
                        : sum),
      times(s, sum, es_calc_number(s, ES_DOUBLE, packing)));
  for (size_t i = 0; i < t->outer.count; i++)
    cost = times(s, cost, real(s, es_length_of(s, t->outer.loops[i])));
  return times(s, cost, rounded_up(s, t->c.lanes, t->lanes));
}

static const es_nest *version(tiling *t, const es_path *at, const char *when) {
  size_t notes = t->p->notes.count;
  es_note_step(t->p, t->c.band.loops[0], "%stile `%s` by %d and `%s` by %d lanes into registers%s",
               when, t->c.rows->stem, t->rows, t->c.lanes->stem, t->lanes * t->vectors,
               t->packs ? ", over a packed panel" : "");
  const es_nest *n = tiled(t, at);
  if (!n) t->p->notes.count = notes;
  return n;
}

static bool is_of_band(es_schedule *s, const es_calc *cost, const es_band *band) {
  for (size_t i = 0; i < band->count; i++)
    if (es_calc_varies(s, cost, band->loops[i]->symbol)) return true;
  return false;
}

static const es_nest *either(es_schedule *s, const es_calc *test, const es_nest *then,
                             const es_nest *otherwise) {
  return es_new_nest(s, (es_nest){ES_NEST_IF, .value = test, .body = then, .otherwise = otherwise});
}

/* A panel that one tile of rows uses is not worth its copy. */
static const es_nest *with_unpacked_version(tiling t, const es_path *at, const es_nest *packed) {
  es_schedule *s = t.s;
  es_touches hot = es_hottest_touches(s, results_of(&t));
  for (size_t i = 0; i < hot.count; i++)
    if (es_motion_of(s, hot.at[i].element, t.c.lanes) > ES_IS_CONTIGUOUS) return packed;
  es_expr is_short =
      es_decided(s, at, es_le(s->cx, es_length_of(s, t.c.rows), es_const(s->cx, t.rows)));
  t.packs = false;
  if (t.inner.count || es_is_false(is_short)) return packed;
  const es_nest *plain = version(&t, es_knowing(s, at, is_short), "for few rows, ");
  return plain ? es_nest_if(s, is_short, plain, packed) : packed;
}

const es_nest *es_plan_contraction(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_contraction c;
  size_t notes = p->notes.count;
  const es_nest *n = es_has_reuse(s, loop) ? es_with_sums_inside(p, at, loop) : NULL;
  n = n ? es_with_results_held(p, at, n) : NULL;
  if (!n || !es_find_contraction(s, n, &c)) {
    p->notes.count = notes;
    return NULL;
  }
  tiling first = tiling_of(p, c), second = tiling_of(p, (es_contraction){c.band, c.rows, c.lanes});
  n = version(&first, at, "");
  if (!n) {
    p->notes.count = notes;
    return es_note_refusal(p, loop, "tile");
  }
  if (!p->has_versions) return n;
  n = with_unpacked_version(first, at, n);
  const es_calc *is_cheaper = es_calc_less(s, cost_of(&second, at), cost_of(&first, at));
  const es_nest *other = es_is_tileable(s, &second.c) && !is_of_band(s, is_cheaper, &c.band)
                             ? version(&second, at, "where the sizes make it cheaper, ")
                             : NULL;
  return other ? either(s, is_cheaper, other, n) : n;
}

const es_nest *es_plan_nests_apart(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_nests parts = {0};
  bool is_worth_it = false;
  size_t notes = p->notes.count;
  for (size_t i = 0; loop->body->parts.count > 1 && i < loop->body->parts.count; i++) {
    es_nest part = *loop->body->parts.at[i];
    const es_nest *alone = es_with_body(s, loop, loop->body->parts.at[i]);
    es_contraction c;
    is_worth_it = is_worth_it || (es_has_reuse(s, alone) && !es_has_reuse(s, &part) &&
                                  !es_bounds_vary(s, &part, loop->symbol) &&
                                  (part.kind != ES_NEST_LOOP ||
                                   es_find_contraction(s, es_with_sums_inside(p, at, alone), &c) ||
                                   !es_indexes_all_writes(s, alone, loop->symbol)));
    part.stops_sinking = true;
    ES_PUSH(s->arena, parts, es_new_nest(s, part));
  }
  p->notes.count = notes;
  if (!is_worth_it || loop->is_tile || !es_is_independent(s, at, loop)) return NULL;
  loop = es_with_body(s, loop, es_nest_block(s, loop->body->locals, parts.at, parts.count));
  es_strips strips = es_strips_of(s, at, es_plan_threads(p, at, loop, WORK_TO_WAKE), NEST_ROWS,
                                  ES_WITH_SHORT_STRIP);
  const es_path *inside = es_inside(s, at, &strips.outer);
  const es_nest *apart = es_sunk(s, inside, strips.strip, ES_DO_NOTHING);
  if (!apart) return es_note_refusal(p, loop, "distribute");
  es_note_step(p, loop, "distribute `%s`, %d at a time, over the nests inside it", loop->stem,
               NEST_ROWS);
  p->is_team_closed |= p->team_size > 0;
  p->depth++;
  const es_nest *planned = es_plan_nest(p, inside, es_without_modes(s, apart));
  for (size_t i = 0; i < apart->locals.count; i++)
    planned = ES_SEQUENCE(s, es_cleared(s, apart->locals.at[i], strips.strip->stop), planned);
  strips.strip = planned;
  return es_joined(s, &strips);
}
