/* Which store wrote an element; and from that, stores that are dead and arrays that can shrink. */
#include "schedule/steps.h"
#include "sym/bits.h"

/* Strides that are sizes come first, and then large constants: the order of digits. */
static es_wide weight_of(es_ctx *cx, es_expr gain) {
  if (es_is_const(gain)) return es_wide_abs(es_wide_of(cx, gain));
  size_t degree = 0;
  for (size_t i = 0; i < gain->part_count; i++)
    if (es_factor_count(gain->parts[i].monomial) > degree)
      degree = es_factor_count(gain->parts[i].monomial);
  return ((es_wide)1 << 64) * (es_wide)degree;
}

typedef struct {
  es_schedule *s;
  es_band open; /* The loops whose counters have no value yet. */
  es_rewriter *counters;
} solving;

/* A guess, which the caller proves. */
static void solve(solving *v, es_expr index, es_expr wanted) {
  es_ctx *cx = v->s->cx;
  es_expr rest = es_rewrite(v->counters, index);
  index = rest;
  for (size_t i = 0; i < v->open.count; i++)
    rest = es_replace(cx, rest, v->open.loops[i]->symbol, es_const(cx, 0));
  rest = es_sub(cx, wanted, rest);
  for (;;) {
    size_t best = v->open.count;
    es_expr stride = NULL;
    for (size_t i = 0; i < v->open.count; i++) {
      es_expr gain = es_gain_of(v->s, index, v->open.loops[i]->symbol);
      if (!gain || es_is_zero(gain) || (stride && weight_of(cx, gain) <= weight_of(cx, stride)))
        continue;
      best = i;
      stride = gain;
    }
    if (!stride) return;
    es_division digit = es_poly_divide(cx, rest, stride);
    es_rewriter_replace(v->counters, v->open.loops[best]->symbol, digit.quotient);
    rest = digit.rest;
    v->open.loops[best] = v->open.loops[--v->open.count];
  }
}

bool es_find_writer(es_schedule *s, const es_path *at, const es_touch *store, const es_touch *touch,
                    const es_trail *base, es_rewriter *counters) {
  es_ctx *cx = s->cx;
  const es_array *array = store->element->array;
  if (!es_is_sure(store->trail, base)) return false;
  es_rewriter guesses = {cx, {.arena = s->arena}};
  solving v = {s, .counters = &guesses};
  for (const es_trail *t = store->trail; t != base; t = t->outer) {
    if (v.open.count == ES_MAX_BAND) return false;
    if (es_loop_of(t)) v.open.loops[v.open.count++] = t->nest;
  }
  es_band all = v.open;
  for (size_t i = 0; i < array->rank; i++)
    solve(&v, store->element->indices[i], touch->element->indices[i]);
  *counters = (es_rewriter){cx, {.arena = s->arena}};
  for (size_t i = 0; i < all.count; i++) {
    const es_word *guess = es_map_find(&guesses.done, all.loops[i]->symbol->id);
    bool is_open = es_band_position(&v.open, all.loops[i]) < v.open.count;
    es_expr value = guess && !is_open ? guess->constant : all.loops[i]->start;
    for (size_t j = 0; j < all.count; j++)
      if (es_contains(cx, value, all.loops[j]->symbol)) return false;
    es_rewriter_replace(counters, all.loops[i]->symbol, value);
  }
  es_expr claim = es_bool(cx, true);
  for (size_t i = 0; i < array->rank; i++)
    claim = es_and(
        cx, claim,
        es_eq(cx, es_rewrite(counters, store->element->indices[i]), touch->element->indices[i]));
  for (const es_trail *t = store->trail; t != base; t = t->outer)
    claim = es_and(cx, claim, es_rewrite(counters, t->fact));
  return es_is_proved(s, es_following(s, at, touch->trail), claim);
}

/* Whether a later store of the same iteration overwrites all of it, and nothing between reads. */
static bool is_overwritten(es_schedule *s, const es_nest *root, es_touches touches, size_t at) {
  const es_touch *dead = &touches.at[at];
  const es_array *array = dead->element->array;
  for (size_t i = at + 1; i < touches.count; i++) {
    const es_touch *later = &touches.at[i];
    if (later->element->array != array || !later->is_write) continue;
    const es_trail *common = es_common_trail(dead->trail, later->trail);
    if (!es_is_sure(later->trail, common) || es_out_of_time(s->cx)) continue;
    const es_nest *block = root;
    while (es_position_of(block, dead->statement) == es_position_of(block, later->statement))
      block = es_nest_child(block, es_position_of(block, dead->statement));
    if (block->kind != ES_NEST_BLOCK) continue;
    size_t first = es_position_of(block, dead->statement);
    first += block->parts.at[first] == dead->statement;
    const es_nest *between =
        es_nest_slice(s, block, first, es_position_of(block, later->statement) + 1);
    es_rewriter counters;
    if (!(es_uses_of(between, array) & ES_IS_READ) &&
        es_find_writer(s, s->facts, later, dead, common, &counters))
      return true;
  }
  return false;
}

const es_nest *es_without_dead_stores(es_schedule *s, const es_nest *root) {
  const es_nest *before = root;
  for (bool goes_on = true; goes_on && !es_failed(s->cx);) {
    es_touches touches = es_touches_of(s, root);
    goes_on = false;
    for (size_t i = 0; !goes_on && i < touches.count; i++) {
      const es_touch *t = &touches.at[i];
      const es_array *array = t->element->array;
      goes_on = t->is_write && ((array->is_dead_after && !(es_uses_of(root, array) & ES_IS_READ)) ||
                                is_overwritten(s, root, touches, i));
      if (goes_on) root = es_with_nest(s, root, t->statement, &es_empty_nest);
    }
  }
  return root == before ? es_refuse(s, "no store is proved to be dead") : es_tidied(s, root);
}

bool es_is_written_first(es_schedule *s, const es_path *at, es_touches touches, size_t read) {
  const es_touch *t = &touches.at[read];
  es_rewriter counters;
  for (size_t i = 0; i < read; i++) {
    const es_touch *store = &touches.at[i];
    if (store->is_write && store->element->array == t->element->array &&
        es_find_writer(s, at, store, t, es_common_trail(store->trail, t->trail), &counters))
      return true;
  }
  return false;
}

typedef struct {
  const es_array *from, *to;
  bool is_kept[ES_MAX_NEST_RANK];
} shrinking;

static const es_calc *shrink(es_editor *editor, const es_calc *old, const es_calc *c) {
  (void)old;
  const shrinking *k = editor->data;
  if (c->array != k->from) return c;
  es_calc shape = {ES_CALC_ELEMENT, c->type, c->span, .array = k->to};
  for (size_t i = 0, rank = 0; i < k->from->rank; i++)
    if (k->is_kept[i]) shape.indices[rank++] = c->indices[i];
  return es_new_calc(editor->s, shape);
}

const es_nest *es_localised(es_schedule *s, const es_nest *root, const es_array *array,
                            const es_nest *loop) {
  const es_path *at = es_inside(s, es_facts_at(s, s->facts, root, loop), loop);
  if (!array->is_dead_after || es_uses_of(es_with_nest(s, root, loop, &es_empty_nest), array))
    return es_refuse(s, "`%s` is needed outside `%s`", array->name, loop->name);
  es_touches touches = es_touches_of(s, loop->body);
  shrinking k = {array};
  const es_calc *first = NULL;
  for (size_t i = 0; i < touches.count; i++) {
    const es_touch *t = &touches.at[i];
    if (t->element->array != array) continue;
    if (t->is_private || (!t->is_write && !es_is_written_first(s, at, touches, i)))
      return es_refuse(s, "an iteration of `%s` may read what another left in `%s`", loop->name,
                       array->name);
    first = first ? first : t->element;
    for (size_t j = 0; j < array->rank; j++)
      k.is_kept[j] |= t->element->indices[j] != first->indices[j] ||
                      es_mover_of(s, t->trail, es_calc_term(s, ES_INT64, first->indices[j]));
  }
  es_array shape = {array->name, .type = array->type};
  for (size_t j = 0; first && j < array->rank; j++) {
    if (k.is_kept[j] && es_contains(s->cx, first->indices[j], loop->symbol))
      return es_refuse(s, "`%s` would be no smaller", array->name);
    if (k.is_kept[j]) shape.extents[shape.rank++] = array->extents[j];
  }
  k.to = es_new_temporary(s, shape);
  const es_nest *body = es_edit(&(es_editor){s, .calc = shrink, .data = &k}, loop->body);
  root = es_with_nest(s, root, loop, es_with_body(s, loop, es_with_local(s, k.to, body)));
  return es_undeclared(s, root, array);
}
