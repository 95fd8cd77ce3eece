/* Cutting a contraction into pieces that fit the caches. */
#include "planner/tiling.h"

enum {
  PANEL_DEPTH = 1024, /* Of a panel: at 64 floats across, a quarter of a 1 MiB cache. */
  BLOCK_ROWS = 1536,  /* That share one packing of it. */
  NARROW_ROWS = 8,    /* In place of 6: with one vector each, they keep two adders busy. */
  SPAN_BYTES = 4096,  /* Of the rows that stream past where there is no panel, */
  STREAM_DEPTH = 16,  /* and how many do so at once. */
};

/* The iterations of the sum's outermost loop that make a panel; 0 if it stays whole. */
static int64_t panel_depth(const es_tiling *t, const es_nest *body, size_t *position) {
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

typedef const es_nest *tile_maker(es_tiling *t, const es_path *at, const es_nest *strip,
                                  int32_t rows);

/* Cuts the sum into rounds if it can, and gives `make` the strip of one round. */
static const es_nest *in_rounds(es_tiling *t, const es_path *at, const es_nest *strip, int32_t rows,
                                tile_maker *make) {
  es_schedule *s = t->s;
  const es_nest *row_loop = es_loop_inside(strip);
  size_t position = 0;
  int64_t depth = row_loop ? panel_depth(t, row_loop->body, &position) : 0;
  const es_nest *blocked = depth ? es_blocked_sum(s, at, strip, position, depth) : NULL;
  if (!blocked || !blocked->parts.count) return make(t, at, strip, rows);
  const es_nest *rounds = blocked->parts.at[blocked->parts.count - 1];
  if (!es_loop_inside(rounds)) return make(t, at, strip, rows);
  const es_nest *body = make(t, es_inside(s, at, rounds), es_loop_inside(rounds), rows);
  return body ? es_with_nest(s, blocked, rounds, es_with_body(s, rounds, body)) : NULL;
}

static const es_nest *in_panels(es_tiling *t, const es_path *at, const es_nest *strip,
                                int32_t rows) {
  return t->packs ? in_rounds(t, at, strip, rows, es_register_tiles)
                  : es_register_tiles(t, at, strip, rows);
}

/* What is left over at the end takes tiles of one vector, if that saves half of the work. */
static const es_nest *wide_or_narrow(es_tiling *t, const es_path *at, const es_nest *strip,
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

static const es_nest *across_span(es_tiling *t, const es_path *at, const es_nest *span,
                                  int32_t rows) {
  (void)rows;
  es_schedule *s = t->s;
  int32_t width = t->lanes * t->vectors;
  es_strips strips = es_strips_of(s, at, span, width, ES_WITH_SHORT_STRIP);
  es_expr rest = es_add_scaled(s->cx, es_length_of(s, span), ES_SMALL(-width), strips.outer.symbol);
  strips.strip = wide_or_narrow(t, es_inside(s, at, &strips.outer), strips.strip, rest);
  return es_joined(s, &strips);
}

const es_nest *es_tiled(es_tiling *t, const es_path *at) {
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
    es_strips of_rows =
        es_strips_inside(s, es_facts_at(s, at, n, rows), rows, BLOCK_ROWS, ES_WITH_SHORT_STRIP);
    const es_nest *blocks = es_joined(s, &of_rows);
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
  if (!t->inner.count) n = es_with_team(t, at, n, lane_depth + 1);
  es_close_team(t->p);
  t->p->depth++;
  const es_nest *strip = es_band_from(n, lane_depth + 2).loops[lane_depth + 1];
  const es_path *at_strip = strip ? es_facts_at(s, at, n, strip) : NULL;
  const es_nest *tiles = !strip     ? NULL
                         : t->packs ? wide_or_narrow(t, at_strip, strip, rest)
                                    : in_rounds(t, at_strip, strip, t->rows, across_span);
  es_planner_return(t->p, outside);
  return tiles ? es_with_nest(s, n, strip, tiles) : NULL;
}
