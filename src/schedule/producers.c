/* Moving the computation of an array to where it is read. */
#include "schedule/steps.h"

/* The one statement of a block that writes the array. Those after it only read it. */
typedef struct {
  es_schedule *s;
  const es_array *array;
  const es_nest *block, *producer;
  size_t position;
  const es_path *at;
  es_touches own; /* Of the producer. */
  const es_touch *store;
} production;

static bool find_producer(es_schedule *s, const es_nest *root, const es_array *array,
                          production *p) {
  const es_nest *block = root;
  size_t writers = 1, position = 0, users = 1;
  for (const es_nest *next = root; writers == 1 && users == 1;
       next = es_nest_child(block, position)) {
    block = next;
    writers = users = 0;
    for (size_t i = 0; i < es_nest_child_count(block); i++) {
      unsigned uses = es_uses_of(es_nest_child(block, i), array);
      users += uses != 0;
      if ((uses & ES_IS_WRITTEN) && !writers++) position = i;
    }
    if (!writers) break;
  }
  if (writers != 1 || block->kind != ES_NEST_BLOCK)
    return es_refuse(s, "`%s` is not written by one statement and read by later ones",
                     array->name) != NULL;
  *p = (production){
      s, array, block, block->parts.at[position], position, es_facts_at(s, s->facts, root, block)};
  p->own = es_touches_of(s, p->producer);
  for (size_t i = p->own.count; i-- > 0;)
    if (p->own.at[i].is_write && p->own.at[i].element->array == array) p->store = &p->own.at[i];
  return p->store != NULL;
}

/* Whether what the producer reads is the same all through the statements up to `end`. */
static bool keeps_inputs(const production *p, size_t end) {
  const es_nest *span = es_nest_slice(p->s, p->block, p->position, end);
  for (size_t i = 0; i < p->own.count; i++) {
    const es_touch *t = &p->own.at[i];
    const es_array *other = t->element->array;
    if (!t->is_private && other != p->array && (es_uses_of(span, other) & ES_IS_WRITTEN))
      return es_refuse(p->s, "`%s` changes before `%s` is read", other->name, p->array->name) !=
             NULL;
  }
  return true;
}

static es_expr are_different(es_instances *pair, const void *unused) {
  (void)unused;
  es_ctx *cx = pair->s->cx;
  es_expr differ = es_bool(cx, false);
  for (const es_trail *t = pair->first->trail; t; t = t->outer)
    if (es_loop_of(t)) differ = es_or(cx, differ, es_is_earlier(pair, t->nest));
  return differ;
}

static bool writes_each_once(const production *p) {
  es_touches store = {(es_touch *)p->store, 1, 1};
  return es_keeps_dependences(p->s, p->at, store, store, are_different, NULL);
}

static bool find_source(const production *p, const es_touch *read, es_rewriter *counters) {
  return es_find_writer(p->s, p->at, p->store, read, NULL, counters) ||
         es_refuse(p->s, "line %u may read an element of `%s` that line %u has not written",
                   read->statement->span.line, p->array->name, p->store->statement->span.line);
}

static es_expr rewrite_term(es_editor *editor, es_expr term) {
  return es_rewrite(editor->data, term);
}

/* The producer goes once nothing reads it. */
static const es_nest *cleaned(es_schedule *s, const es_nest *root) {
  const es_nest *clean = es_without_dead_stores(s, root);
  return clean ? clean : root;
}

const es_nest *es_inlined(es_schedule *s, const es_nest *root, const es_array *array) {
  production p;
  if (!find_producer(s, root, array, &p)) return NULL;
  for (size_t i = 0; i < p.own.count; i++)
    if (&p.own.at[i] != p.store && (p.own.at[i].element->array == array || p.own.at[i].is_private))
      return es_refuse(s, "an element of `%s` takes more than one statement", array->name);
  if (!writes_each_once(&p)) return NULL;
  es_nests parts = {0};
  for (size_t i = 0; i < p.block->parts.count; i++) {
    const es_nest *part = p.block->parts.at[i];
    if (i > p.position && es_uses_of(part, array) && !keeps_inputs(&p, i + 1)) return NULL;
    es_touches touches = i > p.position ? es_touches_of(s, part) : (es_touches){0};
    for (size_t j = 0; j < touches.count; j++) {
      es_rewriter counters;
      if (touches.at[j].element->array != array) continue;
      if (!find_source(&p, &touches.at[j], &counters)) return NULL;
      es_editor editor = {s, rewrite_term, .data = &counters};
      part = es_with_calc(s, part, touches.at[j].element,
                          es_edit_calc(&editor, p.store->statement->value));
    }
    ES_PUSH(s->arena, parts, part);
  }
  return cleaned(
      s, es_with_nest(s, root, p.block, es_nest_block(s, p.block->locals, parts.at, parts.count)));
}

typedef struct {
  const es_array *from, *to;
  es_expr lowest[ES_MAX_NEST_RANK], highest[ES_MAX_NEST_RANK];
} window;

static bool find_window(const production *p, const es_path *at, const es_nest *loop, window *w) {
  es_schedule *s = p->s;
  es_touches touches = es_touches_of(s, loop->body);
  bool is_read = false;
  for (size_t i = 0; i < touches.count * p->array->rank; i++) {
    const es_touch *t = &touches.at[i / p->array->rank];
    size_t d = i % p->array->rank;
    if (t->element->array != p->array) continue;
    es_expr low = es_swept_along(s, at, t->element->indices[d], t->trail, false),
            high = es_swept_along(s, at, t->element->indices[d], t->trail, true);
    if (!low || !high)
      return es_refuse(s, "what line %u reads has no bounds", t->statement->span.line) != NULL;
    w->lowest[d] = w->lowest[d] ? es_min(s->cx, w->lowest[d], low) : low;
    w->highest[d] = w->highest[d] ? es_max(s->cx, w->highest[d], high) : high;
    is_read = true;
  }
  return is_read || es_refuse(s, "`%s` reads no element of `%s`", loop->name, p->array->name);
}

static const es_calc *look_through(es_editor *editor, const es_calc *old, const es_calc *c) {
  (void)old;
  const window *w = editor->data;
  if (c->array != w->from) return c;
  es_calc shape = *c;
  shape.array = w->to;
  for (size_t i = 0; i < w->from->rank; i++)
    shape.indices[i] = es_sub(editor->s->cx, c->indices[i], w->lowest[i]);
  return es_new_calc(editor->s, shape);
}

/* The producer's outer loops must be the dimensions, so that each element is made on its own. */
static const es_nest *restricted(const production *p, const es_nest *n, const window *w,
                                 size_t depth) {
  es_schedule *s = p->s;
  es_ctx *cx = s->cx;
  if (depth == p->array->rank) return n;
  const es_nest *loop = es_sole_part(n);
  size_t moved = 0, d = 0;
  for (size_t i = 0; es_is_loop(loop) && i < p->array->rank; i++) {
    es_expr index = p->store->element->indices[i];
    if (!es_contains(cx, index, loop->symbol)) continue;
    moved += es_is_const(es_sub(cx, index, loop->symbol)) ? 1 : 2;
    d = i;
  }
  if (moved != 1)
    return es_refuse(s, "the loops that write `%s` are not its dimensions", p->array->name);
  es_expr shift = es_sub(cx, p->store->element->indices[d], loop->symbol);
  es_nest head = *loop;
  head.mode = ES_IN_TURN;
  head.value = NULL;
  head.start = es_max(cx, loop->start, es_sub(cx, w->lowest[d], shift));
  head.stop = es_min(cx, loop->stop, es_plus(cx, es_sub(cx, w->highest[d], shift), 1));
  const es_nest *body = restricted(p, loop->body, w, depth + 1);
  return body ? es_with_body(s, &head, body) : NULL;
}

static bool makes_elements_apart(const production *p) {
  for (size_t i = 0; i < p->own.count; i++) {
    const es_touch *t = &p->own.at[i];
    if (t->element->array == p->array &&
        (!es_calcs_are_equal(t->element, p->store->element) ||
         (!t->is_write && !es_is_written_first(p->s, p->at, p->own, i))))
      return es_refuse(p->s, "an element of `%s` is made of others", p->array->name) != NULL;
  }
  return true;
}

const es_nest *es_computed_at(es_schedule *s, const es_nest *root, const es_array *array,
                              const es_nest *loop) {
  production p;
  if (!find_producer(s, root, array, &p) || !makes_elements_apart(&p)) return NULL;
  size_t position = es_position_of(p.block, loop);
  if (position <= p.position || position == p.block->parts.count)
    return es_refuse(s, "`%s` does not come after the loops that write `%s`", loop->name,
                     array->name);
  const es_path *at = es_inside(s, es_facts_at(s, p.at, p.block, loop), loop);
  window w = {array};
  if (!keeps_inputs(&p, position + 1) || !find_window(&p, at, loop, &w)) return NULL;
  es_touches reads = es_touches_of(s, p.block->parts.at[position]);
  for (size_t i = 0; i < reads.count; i++) {
    es_rewriter counters;
    if (reads.at[i].element->array == array && es_encloses(loop, reads.at[i].statement) &&
        !find_source(&p, &reads.at[i], &counters))
      return NULL;
  }
  const es_nest *part = restricted(&p, p.producer, &w, 0);
  if (!part) return NULL;
  es_array shape = {es_format(s->cx, "%s_part", array->name), .rank = array->rank,
                    .type = array->type};
  for (size_t i = 0; i < array->rank; i++) {
    es_nest span = {.start = w.lowest[i], .stop = es_plus(s->cx, w.highest[i], 1)};
    shape.extents[i] = es_room_for(s, at, &span);
  }
  w.to = es_new_temporary(s, shape);
  const es_nest *body = ES_SEQUENCE(s, es_nest_decided(s, at, es_fresh_copy(s, part)), loop->body);
  body = es_with_local(s, w.to, es_edit(&(es_editor){s, .calc = look_through, .data = &w}, body));
  root = es_with_nest(s, root, loop, es_with_body(s, loop, body));
  if (array->is_dead_after &&
      !(es_uses_of(es_with_nest(s, root, p.producer, &es_empty_nest), array)))
    root = es_with_nest(s, root, p.producer, &es_empty_nest);
  return es_tidied(s, root);
}
