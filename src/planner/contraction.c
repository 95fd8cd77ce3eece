/* The versions of a contraction, and the costs by which the sizes choose one at run time. */
#include "planner/tiling.h"

/* In multiply-adds of one vector: packing a vector, and storing one of results. */
enum { COPY_COST = 8, GATHER_COST = 24, SCATTER_COST = 48 };

static const es_nest *results_of(const es_tiling *t) {
  return t->c.band.loops[t->c.band.count - 1]->body;
}

static es_tiling tiling_of(es_planner *p, es_contraction c) {
  es_schedule *s = p->s;
  es_tiling t = {p, s, c, .packs = true};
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

static const es_calc *cost_of(const es_tiling *t, const es_path *at) {
  es_schedule *s = t->s;
  es_touches hot = es_hottest_touches(s, results_of(t)), all = es_touches_of(s, results_of(t));
  double packing = 0, storing = 0;
  for (size_t i = 0; i < hot.count; i++)
    if (es_is_panel(s, &t->c, &hot.at[i]))
      packing += es_motion_of(s, hot.at[i].element, t->c.lanes) == ES_IS_CONTIGUOUS ? COPY_COST
                                                                                    : GATHER_COST;
  for (size_t i = 0; i < all.count; i++)
    if (!all.at[i].trail && es_motion_of(s, all.at[i].element, t->c.lanes) > ES_IS_CONTIGUOUS)
      storing += (double)SCATTER_COST;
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

static const es_nest *version(es_tiling *t, const es_path *at, const char *when) {
  size_t notes = t->p->notes.count;
  es_note_step(t->p, t->c.band.loops[0], "%stile `%s` by %d and `%s` by %d lanes into registers%s",
               when, t->c.rows->stem, t->rows, t->c.lanes->stem, t->lanes * t->vectors,
               t->packs ? ", over a packed panel" : "");
  const es_nest *n = es_tiled(t, at);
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
static const es_nest *with_unpacked_version(es_tiling t, const es_path *at, const es_nest *packed) {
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
  es_tiling first = tiling_of(p, c),
            second = tiling_of(p, (es_contraction){c.band, c.rows, c.lanes});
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
