/* A loop that sweeps the same arrays again and again does several sweeps on cached rows. */
#include "planner/planner.h"

enum { SWEEPS_AT_ONCE = 8, MAX_DELAY = 4, MAX_SKEW = 12 };

static const es_nest *fused_sweeps(es_schedule *s, const es_path *at, const es_nest *body) {
  const es_nest *all = body->parts.at[0];
  int64_t delay = 0;
  for (size_t i = 1; all && i < body->parts.count; i++) {
    const es_nest *both = NULL;
    for (int64_t most = delay + MAX_DELAY; !both && delay <= most; delay += !both)
      both = es_fused(s, at, all, body->parts.at[i], delay);
    all = es_is_loop(both) ? both : NULL;
  }
  return all;
}

/* The rows of one front do not depend on each other, so they can share threads or registers. Unless
 * they are to be jammed, a test picks them: the quotients of exact bounds slow the checker down. */
static const es_nest *fronts_of(es_schedule *s, const es_path *at, const es_nest *sweeps,
                                int64_t skew) {
  const es_nest *rows = es_skewed(s, es_loop_inside(sweeps), sweeps->symbol, skew);
  const es_nest *fronts = es_interchanged(s, at, es_with_body(s, sweeps, rows));
  const es_nest *front = es_loop_inside(fronts);
  if (!front || !es_is_independent(s, es_inside(s, at, fronts), front)) return NULL;
  if (es_loop_inside(rows)) return fronts;
  return es_with_body(
      s, fronts,
      es_with_body(s, sweeps, es_nest_if(s, es_fact_of_child(s, rows, 0), rows->body, NULL)));
}

const es_nest *es_plan_sweeps(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  const es_nest *body = loop->body;
  if (body->locals.count || loop->is_tile || p->team_size || es_has_reuse(s, loop) ||
      !es_indexes_no_write(s, loop, loop->symbol))
    return NULL;
  for (size_t i = 0; i < body->parts.count; i++) {
    const es_nest *part = body->parts.at[i];
    if (!es_is_loop(part) || es_nest_depth(part) < 2 || es_bounds_vary(s, part, loop->symbol) ||
        !es_indexes_all_writes(s, part, part->symbol))
      return NULL;
  }
  const es_nest *rows = fused_sweeps(s, es_inside(s, at, loop), body), *fronts = NULL;
  if (!rows) return es_note_refusal(p, loop, "fuse the sweeps of");
  es_strips strips =
      es_strips_of(s, at, es_with_body(s, loop, rows), SWEEPS_AT_ONCE, ES_WITH_SHORT_STRIP);
  const es_path *inside = es_inside(s, at, &strips.outer);
  int64_t skew = 0;
  while (!fronts && skew < MAX_SKEW && es_is_loop(strips.strip))
    fronts = fronts_of(s, inside, strips.strip, ++skew);
  if (!fronts) return es_note_refusal(p, loop, "skew");
  es_note_step(p, loop, "run %d of `%s` at once, each %d of `%s` behind the one before",
               SWEEPS_AT_ONCE, loop->stem, (int)skew, rows->stem);
  p->depth += 2;
  strips.strip =
      es_with_body(s, fronts, es_plan_nest(p, es_inside(s, inside, fronts), fronts->body));
  return es_joined(s, &strips);
}
