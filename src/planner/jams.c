/* Outer loops whose iterations run side by side: in lanes, or as several chains of scalars. */
#include "planner/planner.h"

enum {
  STRIP_BYTES = 16384, /* Of the sums that stay in the first cache while rows stream past. */
  TILE_VECTORS = 4,
  ROWS_A_PASS = 4,
  MOST_CHAINS = 8, /* The latency of an addition, times the adders. */
};

static bool reaches(es_schedule *s, const es_trail *trail, const es_nest *loop) {
  for (; trail && trail->nest != loop; trail = trail->outer) {
    const es_nest *n = trail->nest;
    if (!n || (!es_is_loop(n) && !es_innermost_loop(trail->outer))) continue;
    if (n->kind == ES_NEST_BIND || !trail->fact || es_contains(s->cx, trail->fact, loop->symbol))
      return false;
  }
  return true;
}

bool es_wants_lanes(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_touches hot = es_hottest_touches(s, loop);
  if (!hot.count || loop->is_tile || es_count_strided(s, hot, loop) ||
      !es_count_motions(s, hot, loop, ES_IS_CONTIGUOUS))
    return false;
  for (size_t i = 0; i < hot.count; i++) {
    const es_trail *trail = es_loop_trail(hot.at[i].trail);
    if (!reaches(s, trail, loop)) return false;
    bool is_streamed = es_motion_of(s, hot.at[i].element, loop) == ES_IS_CONTIGUOUS &&
                       es_motion_of(s, hot.at[i].element, trail->nest) != ES_STAYS;
    if (is_streamed && (es_count_strided(s, hot, trail->nest) ||
                        !es_is_independent(s, es_following(s, at, trail->outer), trail->nest)))
      return true;
  }
  return false;
}

static const es_nest *plan_below(es_planner *p, const es_path *at, const es_nest *n) {
  es_close_team(p);
  p->depth++;
  return es_plan_nest(p, at, n);
}

const es_nest *es_plan_outer_lanes(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  if (!es_wants_lanes(p, at, loop)) return NULL;
  es_touches hot = es_hottest_touches(s, loop);
  bool streams = false;
  for (size_t i = 0; i < hot.count; i++)
    streams |= es_motion_of(s, hot.at[i].element, loop) == ES_IS_CONTIGUOUS &&
               es_motion_of(s, hot.at[i].element, es_innermost_loop(hot.at[i].trail)) == ES_JUMPS;
  int32_t lanes = es_lanes_for(s, loop->body),
          width = streams ? STRIP_BYTES / es_vector_bytes(s) * lanes : TILE_VECTORS * lanes;
  es_strips strips = es_strips_of(s, at, loop, width, ES_WITH_SHORT_STRIP);
  const es_path *inside = es_inside(s, at, &strips.outer);
  strips.strip = es_sunk(s, inside, strips.strip, streams ? ES_DO_NOTHING : ES_READ_ZEROS);
  if (strips.strip && !streams) strips.strip = es_finish_tiles(p, inside, strips.strip, lanes);
  if (!strips.strip) return es_note_refusal(p, loop, "move inwards");
  es_note_step(p, loop, "move `%s` inwards, %d at a time%s", loop->stem, width,
               streams ? "" : ", in vector registers");
  if (streams) strips.strip = plan_below(p, inside, strips.strip);
  return es_joined(s, &strips);
}

static const es_nest *finish_chains(es_editor *editor, const es_nest *old, const es_nest *n) {
  (void)old;
  if (!n->is_tile) return n;
  if (es_nest_depth(n) == 1) return es_in_mode(editor->s, n, ES_UNROLLED);
  return es_with_body(editor->s, n,
                      es_plan_nest(editor->data, es_inside(editor->s, editor->at, n), n->body));
}

static const es_nest *with_tail_planned(es_planner *p, const es_path *at, es_strips *strips) {
  p->is_in_tail = true;
  strips->tail = es_plan_nest(p, at, strips->tail);
  return es_joined(p->s, strips);
}

static const es_nest *held_throughout(es_schedule *s, const es_path *at, const es_nest *block) {
  es_touches touches = es_touches_of(s, block);
  for (size_t i = 0; i < touches.count; i++) {
    const es_calc *element = touches.at[i].element;
    const es_nest *held =
        touches.at[i].is_write && element->array->rank && es_uses_of(block, element->array)
            ? es_promoted(s, at, block, element)
            : NULL;
    if (held) return held;
  }
  return block;
}

/* The loop inside updates one row with each of many. */
static const es_nest *jam_updates(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_strips strips = es_strips_inside(s, at, loop, ROWS_A_PASS, ES_WITH_TAIL_LOOP);
  const es_path *inside = es_inside(s, at, &strips.outer);
  const es_nest *pass = strips.strip;
  const es_nest *rows = es_is_loop(pass) ? es_written_out(s, es_loop_inside(pass)) : NULL;
  if (!rows) return es_note_refusal(p, loop, "unroll and jam");
  es_note_step(p, loop, "unroll `%s` by %d and jam", loop->stem, ROWS_A_PASS);
  strips.strip = plan_below(
      p, inside, es_with_body(s, pass, held_throughout(s, es_inside(s, inside, pass), rows)));
  return with_tail_planned(p, at, &strips);
}

static size_t count_streams(es_schedule *s, const es_nest *chain, const es_nest *loop) {
  es_touches touches = es_touches_of(s, chain);
  size_t streams = 0;
  for (size_t i = 0; i < touches.count; i++) {
    bool is_new = es_motion_of(s, touches.at[i].element, loop) == ES_JUMPS;
    for (size_t j = 0; j < i; j++)
      is_new &= !es_calcs_are_equal(touches.at[i].element, touches.at[j].element);
    streams += is_new;
  }
  return streams;
}

const es_nest *es_plan_jam(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  const es_path *in_loop = es_inside(s, at, loop);
  const es_nest *only = es_loop_inside(loop);
  if (es_nest_depth(loop) != 2) return NULL;
  if (only && !es_bounds_vary(s, only, loop->symbol) &&
      es_indexes_no_write(s, loop, loop->symbol) && es_indexes_all_writes(s, only, only->symbol) &&
      es_may_be_vectorised(p, in_loop, only))
    return jam_updates(p, at, loop);
  es_nests parts = {0};
  size_t chains = 0, streams = 0;
  for (size_t i = 0; i < loop->body->parts.count; i++) {
    es_nest part = *loop->body->parts.at[i];
    bool is_chain = part.kind == ES_NEST_LOOP && !es_bounds_vary(s, &part, loop->symbol) &&
                    !es_is_independent(s, in_loop, &part) &&
                    !es_may_be_vectorised(p, in_loop, &part);
    if (is_chain) es_note_refusal(p, &part, "vectorise");
    is_chain = is_chain && !es_calls_function(&part);
    if (is_chain && count_streams(s, &part, loop) > streams)
      streams = count_streams(s, &part, loop);
    chains += is_chain;
    part.stops_sinking = !is_chain;
    ES_PUSH(s->arena, parts, es_new_nest(s, part));
  }
  if (!chains) return NULL;
  int32_t width = streams > 1 ? MOST_CHAINS / 2 : MOST_CHAINS;
  loop = es_with_body(s, loop, es_nest_block(s, loop->body->locals, parts.at, parts.count));
  es_strips strips = es_strips_of(s, at, loop, width, ES_WITH_TAIL_LOOP);
  const es_path *inside = es_inside(s, at, &strips.outer);
  const es_nest *jammed = es_sunk(s, inside, strips.strip, ES_DO_NOTHING);
  if (!jammed) return es_note_refusal(p, loop, "unroll and jam");
  es_note_step(p, loop, "unroll `%s` by %d and jam, for as many chains", loop->stem, width);
  es_close_team(p);
  p->depth++;
  for (size_t i = 0; i < parts.count; i++)
    if (!parts.at[i]->stops_sinking) es_wants_length(p, parts.at[i]);
  strips.strip = es_edit(
      &(es_editor){s, .nest = finish_chains, .data = p, .at = inside, .follows_facts = true},
      jammed);
  return with_tail_planned(p, at, &strips);
}
