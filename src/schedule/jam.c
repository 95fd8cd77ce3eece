/* Sinking a strip: its iterations go through the loops of its body side by side. */
#include "schedule/steps.h"

typedef struct {
  es_schedule *s;
  const es_nest *strip;
  es_padding padding;
  es_expr room; /* For the iterations. */
  es_expr slot; /* Indexes the locals that have been expanded, even where the counter is padded. */
  es_arrays expanded;
} sinking;

static bool writes_only_own(const sinking *k, const es_nest *n) {
  es_touches touches = es_touches_of(k->s, n);
  for (size_t i = 0; i < touches.count; i++)
    if (touches.at[i].is_write && !touches.at[i].is_private &&
        !es_arrays_hold(k->expanded, touches.at[i].element->array))
      return false;
  return true;
}

static const es_calc *zero_outside(const sinking *k, const es_calc *c) {
  es_schedule *s = k->s;
  const es_calc *is_there = es_calc_term(s, ES_INT32, es_fact_of_child(s, k->strip, 0));
  return es_calc_choice(s, is_there, c, es_calc_number(s, c->type, 0));
}

static const es_calc *read_zero_outside(es_editor *editor, const es_calc *old, const es_calc *c) {
  (void)old;
  const sinking *k = editor->data;
  bool stays = !c->array || es_arrays_hold(k->expanded, c->array) ||
               !es_calc_varies(k->s, c, k->strip->symbol);
  return stays ? c : zero_outside(k, c);
}

static bool is_unfit_for_zeros(const es_calc *c, void *data) {
  const sinking *k = data;
  bool makes_integer = es_is_operation(c, ES_IR_CAST) && es_is_integer(c->type) &&
                       es_is_floating(c->operands[0]->type);
  return makes_integer || es_may_trap(c, NULL) ||
         (c->term && (c->term->divides_by_variable || es_expr_is_condition(c->term)) &&
          es_calc_varies(k->s, c, k->strip->symbol));
}

static const es_nest *padded(sinking *k, const es_nest *n) {
  es_schedule *s = k->s;
  es_ctx *cx = s->cx;
  es_expr counter = k->strip->symbol;
  if (k->padding == ES_REPEAT_LAST && writes_only_own(k, n))
    return es_with_symbol(s, n, counter, es_min(cx, counter, es_plus(cx, k->strip->stop, -1)));
  const es_nest *store = es_sole_part(n);
  if (k->padding == ES_READ_ZEROS && store && store->kind == ES_NEST_STORE &&
      writes_only_own(k, n)) {
    es_editor editor = {s, .calc = read_zero_outside, .data = k};
    return es_nest_store(s, store->target,
                         es_any_calc(n, is_unfit_for_zeros, k)
                             ? zero_outside(k, store->value)
                             : es_edit_calc(&editor, store->value));
  }
  return es_nest_if(s, es_fact_of_child(s, k->strip, 0), n, NULL);
}

/* In a tile, min(room, rest) is just the rest, and the counter is in range. */
static es_expr simplify_in_tile(es_editor *editor, es_expr term) {
  const sinking *k = editor->data;
  return es_contains(k->s->cx, term, k->strip->symbol) && term->depth > 1
             ? es_decided(k->s, editor->at, term)
             : term;
}

static const es_nest *wrapped(sinking *k, const es_nest *n) {
  es_schedule *s = k->s;
  es_expr counter = k->strip->symbol;
  bool pads = k->padding != ES_DO_NOTHING && k->room != k->strip->stop;
  es_nest head =
      es_loop_head(s, k->strip->stem, "", k->strip->start, pads ? k->room : k->strip->stop);
  head.span = k->strip->span;
  head.is_tile = true;
  if (pads) {
    es_nest whole = head;
    whole.symbol = counter;
    n = es_edit(&(es_editor){s, simplify_in_tile, .data = k, .at = es_inside(s, NULL, &whole)},
                padded(k, n));
  }
  n = es_with_symbol(s, es_with_symbol(s, n, counter, head.symbol), k->slot, head.symbol);
  return es_with_body(s, &head, n);
}

static bool is_passed(const sinking *k, const es_nest *n) {
  es_expr counter = k->strip->symbol;
  if (es_is_loop(n))
    return !n->stops_sinking && n->mode != ES_IN_LANES && !es_bounds_vary(k->s, n, counter);
  return n->kind == ES_NEST_IF && es_test_of(n) && !es_calc_varies(k->s, n->value, counter) &&
         (k->padding != ES_DO_NOTHING || es_nest_depth(n));
}

/* The end of the statements from `first` on that go into one loop. */
static size_t end_of_run(const sinking *k, const es_nest *block, size_t first) {
  size_t end = first + 1;
  if (k->padding != ES_DO_NOTHING || es_nest_depth(block->parts.at[first])) return end;
  while (end < block->parts.count && !es_nest_depth(block->parts.at[end])) end++;
  return end;
}

/* The first statement of the one run that uses the local; the count if it must be expanded. */
static size_t home_of(const sinking *k, const es_nest *block, const es_array *local) {
  size_t count = block->parts.count, home = count;
  for (size_t first = 0, end = 0; first < count; first = end) {
    end = end_of_run(k, block, first);
    if (!es_uses_of(es_nest_slice(k->s, block, first, end), local)) continue;
    if (home < count || is_passed(k, block->parts.at[first])) return count;
    home = first;
  }
  return home;
}

static const es_nest *expand(sinking *k, const es_nest *body, const es_array *local,
                             es_arrays *locals) {
  es_schedule *s = k->s;
  es_array shape = *local;
  /* A tile of rows has its lanes last. An array stays in one piece for each iteration. */
  bool goes_last = k->padding == ES_READ_ZEROS || !local->rank;
  for (size_t i = 0; i < local->rank; i++) {
    shape.extents[i + !goes_last] = local->extents[i];
    if (es_contains(s->cx, local->extents[i], k->strip->symbol))
      return es_refuse(s, "the size of `%s` depends on `%s`", local->name, k->strip->name);
  }
  if (local->rank + 1 >= ES_MAX_NEST_RANK)
    return es_refuse(s, "`%s` has too many dimensions", local->name);
  shape.extents[goes_last ? local->rank : 0] = k->room;
  shape.rank++;
  shape.is_always_whole = k->padding == ES_READ_ZEROS;
  const es_array *wide = es_new_array(s, shape);
  ES_PUSH(s->arena, k->expanded, wide);
  ES_PUSH(s->arena, *locals, wide);
  return es_with_dimension(s, body, local, wide, k->slot, goes_last);
}

static const es_nest *sink_block(sinking *k, const es_nest *block);

static const es_nest *sink_through(sinking *k, const es_nest *n) {
  es_nest shape = *n;
  es_drop_hints_on(k->s, &shape, k->strip->symbol);
  shape.body = sink_block(k, n->body);
  shape.otherwise = sink_block(k, n->otherwise);
  return shape.body && shape.otherwise ? es_new_nest(k->s, shape) : NULL;
}

static const es_nest *sink_block(sinking *k, const es_nest *block) {
  es_schedule *s = k->s;
  size_t count = block->parts.count;
  const es_nest *body = es_nest_slice(s, block, 0, count);
  es_arrays locals = {0};
  es_nests parts = {0};
  for (size_t i = 0; body && i < block->locals.count; i++)
    if (home_of(k, block, block->locals.at[i]) == count)
      body = expand(k, body, block->locals.at[i], &locals);
  if (!body || body->parts.count != count) return NULL;
  for (size_t first = 0, end = 0; first < count; first = end) {
    end = end_of_run(k, block, first);
    const es_nest *run = es_nest_slice(s, body, first, end);
    for (size_t i = 0; i < block->locals.count; i++)
      if (home_of(k, block, block->locals.at[i]) == first)
        run = es_with_local(s, block->locals.at[i], run);
    const es_nest *part = is_passed(k, body->parts.at[first])
                              ? sink_through(k, body->parts.at[first])
                              : wrapped(k, run);
    if (!part) return NULL;
    ES_PUSH(s->arena, parts, part);
  }
  return es_nest_block(s, locals, parts.at, parts.count);
}

const es_nest *es_sunk(es_schedule *s, const es_path *at, const es_nest *strip,
                       es_padding padding) {
  if (!es_is_loop(strip)) return strip;
  if (!es_may_run_in_step(s, at, strip, false)) return NULL;
  sinking k = {s, strip, padding, es_room_for(s, at, strip),
               es_symbol_new(&s->symbols, "slot", (es_symbol){ES_COUNTER}, ES_ANY_VALUE)};
  const es_nest *sunk = sink_block(&k, strip->body);
  if (!sunk || padding == ES_DO_NOTHING) return sunk;
  return es_nest_if(s, es_decided(s, at, es_lt(s->cx, strip->start, strip->stop)), sunk, NULL);
}

/* The loop or binding in `n` that an extent of the local names, or NULL. */
static const es_nest *sizer_of(es_schedule *s, const es_nest *n, const es_array *local) {
  for (size_t i = 0; n->symbol && i < local->rank; i++)
    if (es_contains(s->cx, local->extents[i], n->symbol)) return n;
  const es_nest *found = NULL;
  for (size_t i = 0; !found && i < es_nest_child_count(n); i++)
    found = sizer_of(s, es_nest_child(n, i), local);
  return found;
}

const es_nest *es_expanded(es_schedule *s, const es_path *at, const es_nest *loop,
                           const es_array *local) {
  if (!loop) return NULL;
  sinking k = {s, loop, ES_DO_NOTHING, es_room_for(s, at, loop),
               es_sub(s->cx, loop->symbol, loop->start)};
  const es_nest *sizer = sizer_of(s, loop, local);
  if (sizer) return es_refuse(s, "the size of `%s` depends on `%s`", local->name, sizer->name);
  es_array shape = *local; /* It leaves the tests that may have kept its extents from below 0. */
  for (size_t i = 0; i < local->rank; i++)
    shape.extents[i] =
        es_trips_of(s, at, &(es_nest){.start = es_const(s->cx, 0), .stop = local->extents[i]});
  const es_array *hoisted = es_new_array(s, shape);
  loop = es_with_dimension(s, es_undeclared(s, loop, local), local, hoisted, NULL, false);
  es_arrays locals = {0};
  const es_nest *wide = expand(&k, loop, hoisted, &locals);
  return wide ? es_nest_block(s, locals, &wide, 1) : NULL;
}
