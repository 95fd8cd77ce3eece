/* The public steps: they find loops and arrays by name, and keep the result if all of it holds. */
#include <string.h>

#include "schedule/steps.h"

enum { MAX_FACTOR = 1 << 20, MAX_VECTOR_LANES = 64 };

static void list_loops(es_schedule *s, const es_nest *n, es_nests *loops) {
  if (es_is_loop(n)) ES_PUSH(s->arena, *loops, n);
  for (size_t i = 0; i < es_nest_child_count(n); i++) list_loops(s, es_nest_child(n, i), loops);
}

es_strings es_schedule_loops(es_schedule *s) {
  es_nests loops = {0};
  if (s) list_loops(s, s->body, &loops);
  const char **names = s ? ES_NEW(s->arena, const char *, loops.count) : NULL;
  for (size_t i = 0; names && i < loops.count; i++) names[i] = loops.at[i]->name;
  return (es_strings){names, names ? loops.count : 0};
}

/* NULL if the context has failed, now or before. Every step that makes loops starts here, so this
 * also frees the names that no loop has: those of a refused step must not show in the next. */
static const es_nest *loop_named(es_schedule *s, const char *name) {
  if (!s || es_failed(s->cx)) return NULL;
  es_nests loops = {0};
  es_text all = {.arena = s->arena};
  list_loops(s, s->body, &loops);
  s->names = (es_names){.map.arena = s->arena};
  for (size_t i = 0; i < loops.count; i++) es_names_put(&s->names, loops.at[i]->name, (es_word){0});
  for (size_t i = 0; i < loops.count; i++) {
    if (name && strcmp(loops.at[i]->name, name) == 0) return loops.at[i];
    es_text_printf(&all, "%s%s", i ? ", " : "", loops.at[i]->name);
  }
  es_fail(s->cx, ES_BAD_INPUT, "there is no loop `%s`; the loops are: %s", name ? name : "",
          es_text_string(&all));
  return NULL;
}

/* The first touch of that array in `n`, or the first that writes it. */
static const es_touch *touch_named(es_schedule *s, const es_nest *n, const char *name,
                                   bool writes) {
  if (!n || es_failed(s->cx)) return NULL;
  es_touches touches = es_touches_of(s, n);
  for (size_t i = 0; name && i < touches.count; i++)
    if (strcmp(touches.at[i].element->array->name, name) == 0 && touches.at[i].is_write == writes)
      return &touches.at[i];
  es_fail(s->cx, ES_BAD_INPUT, "nothing there %s an array or a scalar `%s`",
          writes ? "writes" : "reads", name ? name : "");
  return NULL;
}

static bool is_in_range(es_schedule *s, const char *what, int32_t value, int32_t lowest,
                        int32_t highest) {
  if (value < lowest || value > highest)
    es_fail(s->cx, ES_BAD_INPUT, "%s must be from %d to %d, not %d", what, lowest, highest, value);
  return !es_failed(s->cx);
}

static const es_path *facts_at(es_schedule *s, const es_nest *n) {
  return es_facts_at(s, s->facts, s->body, n);
}

static es_step keep(es_schedule *s, const es_nest *body) {
  if (!s) return (es_step){.reason = "there is no schedule"};
  if (body && !es_failed(s->cx)) body = es_with_modes_proved(s, s->facts, ES_SEQUENCE(s, body));
  if (es_failed(s->cx)) return (es_step){.reason = s->cx->message};
  if (!body) return s->refusal;
  s->body = body;
  return (es_step){true};
}

static es_step replace(es_schedule *s, const es_nest *old, const es_nest *n) {
  return keep(s, n ? es_with_nest(s, s->body, old, n) : NULL);
}

static bool is_directly_inside(es_schedule *s, const es_nest *outer, const es_nest *inner) {
  if (!outer || !inner) return false;
  return es_loop_inside(outer) == inner ||
         es_refuse(s, "`%s` is not all of the body of `%s`", inner->name, outer->name);
}

es_step es_split(es_schedule *s, const char *loop, int32_t factor, es_tail tail) {
  const es_nest *n = loop_named(s, loop);
  if (!n || !is_in_range(s, "the factor", factor, 1, MAX_FACTOR)) return keep(s, NULL);
  es_strips strips = es_strips_of(s, facts_at(s, n), n, factor,
                                  tail == ES_TAIL_MASK ? ES_WITH_GUARD : ES_WITH_TAIL_LOOP);
  return replace(s, n, es_joined(s, &strips));
}

es_step es_tile(es_schedule *s, const char *outer, const char *inner, int32_t outer_factor,
                int32_t inner_factor) {
  const es_nest *rows = loop_named(s, outer), *columns = loop_named(s, inner);
  if (!is_directly_inside(s, rows, columns) ||
      !is_in_range(s, "a factor", outer_factor, 1, MAX_FACTOR) ||
      !is_in_range(s, "a factor", inner_factor, 1, MAX_FACTOR))
    return keep(s, NULL);
  /* Strips that followed the start of each row would undo a skew. */
  es_strips across =
      es_contains(s->cx, columns->start, rows->symbol)
          ? es_aligned_strips(s, columns, inner_factor)
          : es_strips_of(s, facts_at(s, columns), columns, inner_factor, ES_WITH_SHORT_STRIP);
  es_strips down =
      es_strips_inside(s, facts_at(s, rows), es_with_body(s, rows, es_joined(s, &across)),
                       outer_factor, ES_WITH_SHORT_STRIP);
  return replace(s, rows, es_joined(s, &down));
}

es_step es_reorder(es_schedule *s, es_strings loops) {
  es_band order = {0};
  const es_nest *outer = NULL;
  if (!s ||
      !is_in_range(s, "the number of loops",
                   loops.count > INT32_MAX ? INT32_MAX : (int32_t)loops.count, 2, ES_MAX_BAND))
    return keep(s, NULL);
  for (; order.count < loops.count; order.count++) {
    const es_nest *loop = order.loops[order.count] = loop_named(s, loops.at[order.count]);
    if (!loop) return keep(s, NULL);
    if (!outer || es_encloses(loop, outer)) outer = loop;
  }
  es_band band = es_band_from(outer, order.count);
  size_t found = 0;
  for (size_t i = 0; i < band.count; i++)
    found += es_band_position(&order, band.loops[i]) < order.count;
  if (found < order.count)
    return keep(s,
                es_refuse(s, "those are not different loops that lie directly inside each other"));
  return replace(s, outer, es_reordered(s, facts_at(s, outer), outer, &order));
}

es_step es_fuse(es_schedule *s, const char *first, const char *second, int32_t delay) {
  const es_nest *a = loop_named(s, first), *b = loop_named(s, second);
  if (!a || !b || !is_in_range(s, "the delay", delay, -MAX_FACTOR, MAX_FACTOR))
    return keep(s, NULL);
  const es_nest *block = es_parent_of(s->body, a);
  size_t position = es_position_of(block, a);
  if (position + 1 >= block->parts.count || block->parts.at[position + 1] != b)
    return keep(s, es_refuse(s, "`%s` does not directly follow `%s`", second, first));
  const es_nest *both = es_fused(s, facts_at(s, a), a, b, delay);
  return replace(
      s, block,
      both ? es_with_child(s, es_with_child(s, block, position + 1, &es_empty_nest), position, both)
           : NULL);
}

es_step es_distribute(es_schedule *s, const char *loop, int32_t count) {
  const es_nest *n = loop_named(s, loop);
  if (n && n->body->parts.count < 2)
    return keep(s, es_refuse(s, "`%s` has only one statement", loop));
  if (!n || !is_in_range(s, "the count", count, 1, (int32_t)n->body->parts.count - 1))
    return keep(s, NULL);
  return replace(s, n, es_distributed(s, facts_at(s, n), n, (size_t)count));
}

es_step es_flatten(es_schedule *s, const char *outer, const char *inner) {
  const es_nest *n = loop_named(s, outer);
  if (!is_directly_inside(s, n, loop_named(s, inner))) return keep(s, NULL);
  return replace(s, n, es_flattened_loops(s, facts_at(s, n), n));
}

es_step es_skew(es_schedule *s, const char *outer, const char *inner, int32_t factor) {
  const es_nest *around = loop_named(s, outer), *n = loop_named(s, inner);
  if (!around || !n || !is_in_range(s, "the factor", factor, -MAX_FACTOR, MAX_FACTOR))
    return keep(s, NULL);
  if (around == n || !es_encloses(around, n))
    return keep(s, es_refuse(s, "`%s` is not inside `%s`", inner, outer));
  return replace(s, n, es_skewed(s, n, around->symbol, factor));
}

es_step es_unroll_loop(es_schedule *s, const char *loop, int32_t factor) {
  const es_nest *n = loop_named(s, loop);
  if (!n || !is_in_range(s, "the factor", factor, 0, MAX_FACTOR)) return keep(s, NULL);
  if (!factor) return replace(s, n, es_written_out(s, n));
  es_strips strips = es_strips_of(s, facts_at(s, n), n, factor, ES_WITH_TAIL_LOOP);
  strips.strip = es_written_out(s, strips.strip);
  return replace(s, n, es_joined(s, &strips));
}

static const es_nest *unroll_tile(es_editor *editor, const es_nest *old, const es_nest *n) {
  (void)old;
  if (!n->is_tile) return n;
  es_nest shape = *n;
  shape.is_tile = false;
  shape.mode = ES_UNROLLED;
  return es_new_nest(editor->s, shape);
}

es_step es_unroll_and_jam(es_schedule *s, const char *loop, int32_t factor) {
  const es_nest *n = loop_named(s, loop);
  if (!n || !is_in_range(s, "the factor", factor, 1, MAX_VECTOR_LANES)) return keep(s, NULL);
  const es_path *at = facts_at(s, n);
  es_strips strips = es_strips_of(s, at, n, factor, ES_WITH_TAIL_LOOP);
  strips.strip = es_sunk(s, es_inside(s, at, &strips.outer), strips.strip, ES_DO_NOTHING);
  if (strips.strip) strips.strip = es_edit(&(es_editor){s, .nest = unroll_tile}, strips.strip);
  return replace(s, n, es_joined(s, &strips));
}

es_step es_expand_scalar(es_schedule *s, const char *local, const char *loop) {
  const es_nest *n = loop_named(s, loop);
  const es_touch *touch = touch_named(s, n, local, true);
  if (!touch) return keep(s, NULL);
  if (!touch->is_private)
    return keep(s, es_refuse(s, "`%s` keeps its value beyond an iteration of `%s`", local, loop));
  return replace(s, n, es_expanded(s, facts_at(s, n), n, touch->element->array));
}

es_step es_keep_in_register(es_schedule *s, const char *buffer, const char *loop) {
  const es_nest *n = loop_named(s, loop);
  const es_touch *touch = touch_named(s, n, buffer, true);
  if (!touch) return keep(s, NULL);
  return replace(s, n->body,
                 es_promoted(s, es_inside(s, facts_at(s, n), n), n->body, touch->element));
}

es_step es_peel_borders(es_schedule *s, const char *loop) {
  const es_nest *n = loop_named(s, loop);
  es_peeled peeled = n ? es_peeled_borders(s, facts_at(s, n), n) : (es_peeled){0};
  return replace(s, n,
                 peeled.inside ? ES_SEQUENCE(s, peeled.before, peeled.inside, peeled.after) : NULL);
}

es_step es_inline(es_schedule *s, const char *buffer) {
  const es_touch *touch = s ? touch_named(s, s->body, buffer, true) : NULL;
  return keep(s, touch ? es_inlined(s, s->body, touch->element->array) : NULL);
}

es_step es_compute_at(es_schedule *s, const char *buffer, const char *loop) {
  const es_nest *n = loop_named(s, loop);
  const es_touch *touch = touch_named(s, n, buffer, false);
  return keep(s, touch ? es_computed_at(s, s->body, touch->element->array, n) : NULL);
}

es_step es_pack(es_schedule *s, const char *buffer, const char *loop) {
  const es_nest *n = loop_named(s, loop);
  const es_touch *touch = touch_named(s, n, buffer, false);
  if (!touch) return keep(s, NULL);
  es_packed packed = es_packed_operand(s, es_inside(s, facts_at(s, n), n), n->body,
                                       touch->statement, touch->element, false);
  return replace(
      s, n->body,
      packed.use ? es_with_local(s, packed.array, ES_SEQUENCE(s, packed.fill, packed.use)) : NULL);
}

es_step es_remove_dead_stores(es_schedule *s) {
  return keep(s, s ? es_without_dead_stores(s, s->body) : NULL);
}

es_step es_vectorise(es_schedule *s, const char *loop, int32_t lanes) {
  const es_nest *n = loop_named(s, loop);
  if (!n || !is_in_range(s, "the number of lanes", lanes, 0, MAX_VECTOR_LANES))
    return keep(s, NULL);
  if (!lanes) lanes = es_lanes_for(s, n);
  if (lanes < 2 || (lanes & (lanes - 1))) {
    es_fail(s->cx, ES_BAD_INPUT, "the number of lanes must be a power of two from 2, not %d",
            lanes);
    return keep(s, NULL);
  }
  const es_nest *vectors = es_vectorised(s, facts_at(s, n), n, lanes);
  es_step first = s->refusal;
  if (!vectors && es_is_sum(s, n))
    vectors = es_vectorised_sum(s, facts_at(s, n), n, lanes, 1);
  else
    s->refusal = first;
  if (!s->refusal.dependence) s->refusal.dependence = first.dependence;
  return keep(s, vectors ? es_with_masks(s, es_with_nest(s, s->body, n, vectors), n) : NULL);
}

es_step es_parallelise(es_schedule *s, const char *loop) {
  const es_nest *n = loop_named(s, loop);
  if (n && n->mode == ES_IN_LANES) return keep(s, es_refuse(s, "`%s` runs in lanes", loop));
  return replace(s, n, n ? es_threaded(s, facts_at(s, n), n, NULL) : NULL);
}
