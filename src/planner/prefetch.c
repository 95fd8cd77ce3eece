/* Asking for memory early: one core keeps too few lines in flight by itself. */
#include "planner/planner.h"

enum { BYTES_AHEAD = 2048, ROWS_AHEAD = 32, SHORT_ROW_BYTES = 512, LINE_BYTES = 64 };

static const es_calc *ahead(es_schedule *s, const es_calc *element, es_expr counter,
                            int32_t steps) {
  return es_calc_with_symbol(s, element, counter, es_plus(s->cx, counter, steps));
}

/* One element of each array that streams past. Of the rows of a stencil, the last is the new one.
 */
static es_calcs streams_of(es_planner *p, const es_nest *loop) {
  es_schedule *s = p->s;
  es_touches touches = es_touches_of(s, loop);
  es_calcs streams = {0};
  for (size_t i = 0; i < touches.count; i++) {
    const es_calc *element = touches.at[i].element;
    bool is_new = element->array->parameter && es_motion_of(s, element, loop) == ES_IS_CONTIGUOUS &&
                  (!p->row || es_calc_varies(s, element, p->row));
    for (size_t j = 0; is_new && j < streams.count; j++) {
      if (streams.at[j]->array != element->array) continue;
      es_expr lead = es_sub(s->cx, es_offset_of(s, element), es_offset_of(s, streams.at[j]));
      if (lead->part_count && es_int_sign(lead->parts[lead->part_count - 1].coefficient) > 0)
        streams.at[j] = element;
      is_new = false;
    }
    if (is_new) ES_PUSH(s->arena, streams, element);
  }
  return streams;
}

const es_nest *es_with_streams_fetched(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_calcs streams = loop->is_tile ? (es_calcs){0} : streams_of(p, loop);
  es_nest shape = *loop;
  int64_t room = 0;
  bool is_bounded = es_expr_to_int64(s->cx, es_room_for(s, at, loop), &room);
  for (size_t i = 0; i < streams.count; i++) {
    int bytes = es_bytes_of(streams.at[i]->type);
    bool is_short = p->row && is_bounded && room <= SHORT_ROW_BYTES / bytes;
    ES_PUSH(s->arena, shape.prefetches,
            is_short ? ahead(s, streams.at[i], p->row, ROWS_AHEAD)
                     : ahead(s, streams.at[i], loop->symbol, BYTES_AHEAD / bytes));
    shape.fetches_far |= is_short;
  }
  return es_new_nest(s, shape);
}

/* While a row is passed over several times, the memory is idle. The dearest pass fetches ahead. */
const es_nest *es_with_next_row_fetched(es_planner *p, const es_nest *loop) {
  es_schedule *s = p->s;
  const es_nest *body = loop->body, *dearest = NULL;
  size_t passes = 0;
  for (size_t i = 0; i < body->parts.count; i++) {
    const es_nest *part = body->parts.at[i];
    if (!es_is_loop(part)) continue;
    if (passes++ && (!dearest || es_cost_of_nest(part) > es_cost_of_nest(dearest))) dearest = part;
  }
  if (!dearest || es_nest_depth(loop) != 2) return body;
  es_nest shape = *dearest;
  es_touches touches = es_touches_of(s, body);
  for (size_t i = 0; i < touches.count; i++) {
    const es_calc *element = touches.at[i].element;
    const es_nest *pass = es_innermost_loop(touches.at[i].trail);
    bool is_new = pass && pass->stop == dearest->stop && element->array->parameter &&
                  es_motion_of(s, element, pass) == ES_IS_CONTIGUOUS &&
                  es_motion_of(s, element, loop) == ES_JUMPS;
    for (size_t j = 0; j < shape.prefetches.count; j++)
      is_new &= shape.prefetches.at[j]->array != element->array;
    if (!is_new) continue;
    element = es_calc_with_symbol(s, element, pass->symbol, dearest->symbol);
    ES_PUSH(s->arena, shape.prefetches,
            es_calc_with_symbol(s, element, loop->symbol, es_plus(s->cx, loop->symbol, 1)));
  }
  return es_with_nest(s, body, dearest, es_new_nest(s, shape));
}
