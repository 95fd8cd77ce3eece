/* A loop around several nests, of which one would be a contraction if it had the loop to itself. */
#include "planner/tiling.h"

enum { NEST_ROWS = 96 }; /* Iterations that go through each nest together. */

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
  es_strips strips = es_strips_of(s, at, es_plan_threads(p, at, loop, ES_TILED_WORK_TO_WAKE),
                                  NEST_ROWS, ES_WITH_SHORT_STRIP);
  const es_path *inside = es_inside(s, at, &strips.outer);
  const es_nest *apart = es_sunk(s, inside, strips.strip, ES_DO_NOTHING);
  if (!apart) return es_note_refusal(p, loop, "distribute");
  es_note_step(p, loop, "distribute `%s`, %d at a time, over the nests inside it", loop->stem,
               NEST_ROWS);
  es_close_team(p);
  p->depth++;
  const es_nest *planned = es_plan_nest(p, inside, es_without_modes(s, apart));
  for (size_t i = 0; i < apart->locals.count; i++)
    planned = ES_SEQUENCE(s, es_cleared(s, apart->locals.at[i], strips.strip->stop), planned);
  strips.strip = planned;
  return es_joined(s, &strips);
}
