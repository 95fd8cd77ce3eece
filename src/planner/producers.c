/* Keeping what one nest makes near the nest that reads it. */
#include "planner/planner.h"

/* Operations that an element may cost over all of its reads, if it is computed for each. */
enum { MAX_INLINED_COST = 32, BAND_ROWS = 32 };
/* The touches of a fused loop: more gain little, and each pair of them is a question. */
enum { MAX_FUSED_TOUCHES = 64 };

static bool are_alike(const es_nest *a, const es_nest *b) {
  return es_is_loop(a) && es_is_loop(b) && a->start == b->start && a->stop == b->stop;
}

static bool feeds(es_schedule *s, const es_nest *first, const es_nest *second) {
  es_touches touches = es_touches_of(s, first);
  for (size_t i = 0; i < touches.count; i++)
    if (touches.at[i].is_write && es_uses_of(second, touches.at[i].element->array)) return true;
  return false;
}

typedef const es_nest *fusion(es_planner *p, const es_path *at, const es_nest *a, const es_nest *b);

static const es_nest *fuse_neighbours(es_planner *p, const es_path *at, const es_nest *block,
                                      fusion *fuse) {
  es_nests parts = {0};
  for (size_t i = 0; i < block->parts.count; i++) {
    const es_nest *part = block->parts.at[i];
    size_t notes = p->notes.count;
    while (parts.count && are_alike(parts.at[parts.count - 1], part)) {
      const es_nest *last = parts.at[parts.count - 1], *both = fuse(p, at, last, part);
      if (!both) break;
      es_note_step(p, last, "fuse `%s` with the loop on line %u", last->stem, part->span.line);
      notes = p->notes.count;
      part = both;
      parts.count--;
    }
    p->notes.count = notes;
    ES_PUSH(p->s->arena, parts, part);
  }
  return es_nest_block(p->s, block->locals, parts.at, parts.count);
}

static const es_nest *fuse_deeply(es_planner *p, const es_path *at, const es_nest *a,
                                  const es_nest *b) {
  es_schedule *s = p->s;
  if (!es_indexes_all_writes(s, a, a->symbol) || !es_indexes_all_writes(s, b, b->symbol))
    return NULL;
  const es_nest *both = es_fused(s, at, a, b, 0);
  if (!es_is_loop(both)) return NULL;
  size_t notes = p->notes.count;
  both = es_with_body(s, both, es_fuse_all(p, es_inside(s, at, both), both->body));
  p->notes.count = notes;
  return both;
}

const es_nest *es_fuse_all(es_planner *p, const es_path *at, const es_nest *block) {
  return fuse_neighbours(p, at, block, fuse_deeply);
}

static bool is_contraction(es_planner *p, const es_path *at, const es_nest **loop) {
  es_contraction c;
  const es_nest *normal = es_has_reuse(p->s, *loop) ? es_with_sums_inside(p, at, *loop) : NULL;
  if (!normal || !es_find_contraction(p->s, normal, &c)) return false;
  *loop = normal;
  return true;
}

/* It must cost neither threads nor lanes nor a tile. */
static const es_nest *fuse_if_better(es_planner *p, const es_path *at, const es_nest *a,
                                     const es_nest *b) {
  es_schedule *s = p->s;
  if (!feeds(s, a, b) || es_touches_of(s, a).count + es_touches_of(s, b).count > MAX_FUSED_TOUCHES)
    return NULL;
  size_t contractions = (size_t)is_contraction(p, at, &a) + is_contraction(p, at, &b);
  if (contractions > 1 || !are_alike(a, b)) return NULL;
  if (contractions) {
    const es_nest *both = fuse_deeply(p, at, a, b);
    return both && is_contraction(p, at, &both) && es_is_independent(s, at, both) ? both : NULL;
  }
  bool are_nested = es_nest_depth(a) > 1 && es_nest_depth(b) > 1;
  if (es_has_reuse(s, a) || es_has_reuse(s, b) ||
      (are_nested && es_wants_lanes(p, at, a) != es_wants_lanes(p, at, b)))
    return NULL;
  const es_nest *both = es_fused(s, at, a, b, 0);
  if (!es_is_loop(both)) return NULL;
  if (!(es_nest_depth(both) == 1 ? es_may_be_vectorised(p, at, both)
                                 : es_is_independent(s, at, both)))
    return NULL;
  return es_with_body(s, both,
                      fuse_neighbours(p, es_inside(s, at, both), both->body, fuse_if_better));
}

static const es_nest *fuse_in_block(es_editor *editor, const es_nest *old, const es_nest *n) {
  (void)old;
  return n->parts.count > 1 ? fuse_neighbours(editor->data, editor->at, n, fuse_if_better) : n;
}

/* The innermost loop around all that touches the array takes it first. */
static const es_nest *localised(es_planner *p, const es_nest *root, const es_array *array) {
  es_touches touches = es_touches_of(p->s, root);
  const es_trail *common = NULL;
  bool is_first = true;
  for (size_t i = 0; i < touches.count; i++) {
    if (touches.at[i].element->array != array) continue;
    common = is_first ? touches.at[i].trail : es_common_trail(common, touches.at[i].trail);
    is_first = false;
  }
  for (; common; common = common->outer) {
    if (!es_loop_of(common)) continue;
    if (es_declares(common->nest, array)) return NULL;
    const es_nest *n = es_localised(p->s, root, array, common->nest);
    if (n && array->parameter)
      es_note_step(p, common->nest, "give each `%s` what it needs of `%s`", common->nest->stem,
                   array->name);
    if (n) return n;
  }
  return NULL;
}

static const es_nest *computed_in_bands(es_planner *p, const es_nest *root, const es_array *array,
                                        const es_trail *reader) {
  es_schedule *s = p->s;
  while (reader && reader->outer) reader = reader->outer;
  const es_nest *rows = reader ? es_loop_of(reader) : NULL;
  if (!rows || array->rank < 2 || es_has_reuse(s, rows) || es_uses_of(rows, array) != ES_IS_READ)
    return NULL;
  es_touches touches = es_touches_of(s, rows);
  for (size_t i = 0; i < touches.count; i++)
    if (touches.at[i].element->array == array &&
        !es_is_const(es_sub(s->cx, touches.at[i].element->indices[0], rows->symbol)))
      return NULL;
  es_strips strips =
      es_strips_of(s, s->facts, rows, array->rank > 2 ? 1 : BAND_ROWS, ES_WITH_SHORT_STRIP);
  const es_nest *bands = es_joined(s, &strips);
  const es_nest *n = es_computed_at(s, es_with_nest(s, root, rows, bands), array, bands);
  if (!n || es_uses_of(n, array)) return NULL;
  es_note_step(p, rows, "compute `%s` in bands of `%s`", array->name, rows->stem);
  return n;
}

static const es_nest *recomputed(es_planner *p, const es_nest *root, const es_array *array) {
  es_touches touches = es_touches_of(p->s, root);
  const es_touch *store = NULL, *read = NULL;
  size_t reads = 0;
  for (size_t i = 0; i < touches.count; i++) {
    const es_touch *t = &touches.at[i];
    if (t->element->array != array) continue;
    *(t->is_write ? &store : &read) = t;
    reads += !t->is_write;
  }
  if (!store || !read) return NULL;
  bool is_reused = es_count_loops(read->trail) != es_count_loops(store->trail);
  const es_nest *n =
      !is_reused &&
              (reads == 1 || reads * es_cost_of_calc(store->statement->value) <= MAX_INLINED_COST)
          ? es_inlined(p->s, root, array)
          : NULL;
  if (!n) return computed_in_bands(p, root, array, read->trail);
  es_note_step(p, store->statement, "inline `%s`", array->name);
  return n;
}

const es_nest *es_plan_producers(es_planner *p, const es_nest *root) {
  es_schedule *s = p->s;
  root = es_edit(
      &(es_editor){s, .nest = fuse_in_block, .data = p, .at = s->facts, .follows_facts = true},
      root);
  es_touches touches = es_touches_of(s, root);
  es_arrays seen = {0};
  for (size_t i = touches.count; i-- > 0;) {
    const es_array *array = touches.at[i].element->array;
    if (!touches.at[i].is_write || !array->is_dead_after || !array->rank ||
        es_arrays_hold(seen, array))
      continue;
    ES_PUSH(s->arena, seen, array);
    const es_nest *n = localised(p, root, array);
    if (!n) n = recomputed(p, root, array);
    if (n) root = n;
  }
  const es_nest *clean = es_without_dead_stores(s, root);
  if (clean) es_note_step(p, root, "remove dead stores");
  return clean ? clean : root;
}
