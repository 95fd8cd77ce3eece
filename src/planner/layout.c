/* Nests that read in one order and write in another. */
#include "planner/planner.h"

/* Of a block: its rows as they are written, and their length in bytes. */
enum { BLOCK_ROWS = 256, BLOCK_BYTES = 1024 };
enum { MAX_SQUARE = 16 }; /* Its rows must all be in registers. */

static const es_nest *contiguous_loop(es_schedule *s, const es_band *band, const es_calc *element) {
  for (size_t i = band->count; i-- > 0;)
    if (es_motion_of(s, element, band->loops[i]) == ES_IS_CONTIGUOUS) return band->loops[i];
  return NULL;
}

typedef struct {
  es_schedule *s;
  const es_nest *across, *along;
} turning;

/* A load that is contiguous across the loop that writes, with the zeros that pad it. */
static const es_calc *turned_in(const turning *t, const es_calc *c) {
  bool is_padded = es_is_choice(c) && c->operands[0]->kind == ES_CALC_TERM &&
                   c->operands[2]->kind == ES_CALC_LITERAL;
  const es_calc *element = is_padded ? c->operands[1] : c;
  if (element->array && es_motion_of(t->s, element, t->along) > ES_IS_CONTIGUOUS &&
      es_motion_of(t->s, element, t->across) == ES_IS_CONTIGUOUS)
    return c;
  for (size_t i = 0; i < c->count; i++) {
    const es_calc *found = turned_in(t, c->operands[i]);
    if (found) return found;
  }
  return NULL;
}

static const es_nest *in_rows(es_schedule *s, const es_path *at, const es_nest *square,
                              int32_t lanes) {
  const es_nest *row = es_loop_inside(square);
  row = row ? es_vectorised(s, es_inside(s, at, square), row, lanes) : NULL;
  return row ? es_in_mode(s, es_with_body(s, square, row), ES_UNROLLED) : NULL;
}

/* Each row of a square asks for its like in a later square. */
static const es_nest *fetching(es_schedule *s, const es_nest *square, bool is_written) {
  const es_nest *row = es_loop_inside(square);
  es_touches touches = es_touches_of(s, square);
  es_nest shape = *square;
  for (size_t i = 0; row && i < touches.count; i++) {
    const es_calc *element = touches.at[i].element;
    if (!element->array->parameter || es_motion_of(s, element, row) != ES_IS_CONTIGUOUS) continue;
    int32_t length = (int32_t)es_constant_length(s, row);
    element = es_calc_with_symbol(s, element, row->symbol,
                                  es_const(s->cx, is_written ? 2 * length : length));
    if (!is_written)
      element =
          es_calc_with_symbol(s, element, square->symbol, es_plus(s->cx, square->symbol, length));
    ES_PUSH(s->arena, shape.prefetches, element);
  }

  return es_new_nest(s, shape);
}

/* Each such load is read in its own order, and turned between two arrays in registers. */
static const es_nest *turned_square(es_schedule *s, const es_path *at, const es_nest *square,
                                    int32_t lanes) {
  const es_nest *along = es_loop_inside(square);
  for (size_t i = 0; along && i < along->body->parts.count; i++) {
    const es_nest *statement = along->body->parts.at[i];
    const es_calc *load =
        statement->target ? turned_in(&(turning){s, square, along}, statement->value) : NULL;
    if (!load) continue;
    es_packed read = es_packed_operand(s, at, square, statement, load, true);
    if (!read.use) return NULL;
    es_packed turned = es_packed_operand(
        s, at, read.use, es_loop_inside(read.use)->body->parts.at[i], read.element, false);
    const es_nest *parts[] = {in_rows(s, at, fetching(s, read.fill, false), lanes),
                              turned.use ? in_rows(s, at, turned.fill, lanes) : NULL,
                              turned.use ? turned_square(s, at, turned.use, lanes) : NULL};
    if (!parts[0] || !parts[1] || !parts[2]) return NULL;
    return es_nest_block(s, (es_arrays){(const es_array *[]){read.array, turned.array}, 2, 2},
                         parts, 3);
  }
  return in_rows(s, at, fetching(s, square, true), lanes);
}

typedef const es_nest *tile_filler(es_schedule *s, const es_path *at, const es_nest *tile,
                                   int32_t lanes);

typedef struct {
  int64_t rows, columns;
  es_strip_kind kind;
  tile_filler *fill;
} tile_shape;

/* Tiles `across` and the loop inside it. A tile has those two in the same order. */
static const es_nest *in_tiles(es_schedule *s, const es_path *at, const es_nest *across,
                               int32_t lanes, tile_shape shape) {
  es_strips rows = es_strips_inside(s, at, across, shape.rows, shape.kind);
  if (!es_is_loop(rows.strip)) return NULL;
  at = es_inside(s, at, &rows.outer);
  es_strips columns = es_strips_inside(s, at, rows.strip, shape.columns, shape.kind);
  if (!es_is_loop(columns.strip)) return NULL;
  columns.strip = shape.fill(s, es_inside(s, at, &columns.outer), columns.strip, lanes);
  rows.strip = es_joined(s, &columns);
  return es_joined(s, &rows);
}

static const es_nest *in_squares(es_schedule *s, const es_path *at, const es_nest *across,
                                 int32_t lanes) {
  return in_tiles(s, at, across, lanes,
                  (tile_shape){lanes, lanes, ES_WITH_TAIL_LOOP, turned_square});
}

static const es_nest *in_blocks(es_planner *p, const es_path *at, const es_nest *across) {
  es_schedule *s = p->s;
  int32_t most = es_lanes_for(s, across->body), lanes = most > MAX_SQUARE ? MAX_SQUARE : most;
  if (es_is_const(es_room_for(s, at, es_loop_inside(across))))
    return in_squares(s, at, across, lanes);
  tile_shape block = {BLOCK_ROWS, BLOCK_BYTES * most / es_vector_bytes(s), ES_WITH_SHORT_STRIP,
                      in_squares};
  return in_tiles(s, at, es_plan_threads(p, at, across, ES_WORK_TO_WAKE), lanes, block);
}

const es_nest *es_plan_layout(es_planner *p, const es_path *at, const es_nest *loop) {
  es_schedule *s = p->s;
  es_band band = es_band_from(loop, ES_MAX_BAND), order = {0};
  if (band.count < es_nest_depth(loop)) return NULL;
  es_touches touches = es_touches_of(s, loop);
  const es_nest *along = NULL, *across = NULL;
  for (size_t i = 0; i < band.count; i++)
    if (!es_is_box_in(s, &band, band.loops[i]) ||
        !es_indexes_all_writes(s, loop, band.loops[i]->symbol))
      return NULL;
  for (size_t i = 0; !along && i < touches.count; i++)
    if (touches.at[i].is_write) along = contiguous_loop(s, &band, touches.at[i].element);
  for (size_t i = 0; along && !across && i < touches.count; i++)
    if (!touches.at[i].is_write && es_motion_of(s, touches.at[i].element, along) == ES_JUMPS)
      across = contiguous_loop(s, &band, touches.at[i].element);
  if (!along) return NULL;
  for (size_t i = 0; i < band.count; i++)
    if (band.loops[i] != along && band.loops[i] != across)
      order.loops[order.count++] = band.loops[i];
  if (across) order.loops[order.count++] = across;
  order.loops[order.count++] = along;
  const es_nest *n = es_reordered(s, at, loop, &order);
  if (!n) return es_note_refusal(p, loop, "reorder");
  if (n != loop) {
    es_note_step(p, loop, "reorder, so that `%s`, along which it writes, is innermost",
                 along->stem);
    return es_plan_nest(p, at, n);
  }
  int64_t rows = es_constant_length(s, loop);
  if (across != loop || (rows >= 0 && rows < es_lanes_for(s, loop->body))) return NULL;
  es_planner before = *p;
  n = in_blocks(p, at, loop);
  if (n)
    es_note_step(p, loop, "tile `%s` and `%s`, and turn squares in registers", across->stem,
                 along->stem);
  if (!n) *p = before;
  return n ? n : es_note_refusal(p, loop, "tile");
}
