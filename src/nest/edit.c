#include "nest/edit.h"

#include "nest/touches.h"

static es_expr edit_term(es_editor *editor, es_expr term) {
  return term && editor->term ? editor->term(editor, term) : term;
}

const es_calc *es_edit_calc(es_editor *editor, const es_calc *c) {
  if (!c) return NULL;
  es_calc shape = *c;
  shape.term = edit_term(editor, c->term);
  bool is_changed = shape.term != c->term;
  for (size_t i = 0; c->array && i < c->array->rank; i++) {
    shape.indices[i] = edit_term(editor, c->indices[i]);
    is_changed |= shape.indices[i] != c->indices[i];
  }
  const es_path *outside = editor->at;
  for (size_t i = 0; i < c->count; i++) {
    if (editor->follows_facts && i && es_is_choice(c))
      editor->at = es_knowing(editor->s, outside, es_fact_of_arm(editor->s, c, i));
    shape.operands[i] = es_edit_calc(editor, c->operands[i]);
    is_changed |= shape.operands[i] != c->operands[i];
  }
  editor->at = outside;
  const es_calc *rebuilt = is_changed ? es_new_calc(editor->s, shape) : c;
  return editor->calc ? editor->calc(editor, c, rebuilt) : rebuilt;
}

static const es_array *edit_local(es_editor *editor, const es_array *local) {
  es_array shape = *local;
  bool is_changed = false;
  for (size_t i = 0; !editor->follows_facts && i < local->rank; i++) {
    shape.extents[i] = edit_term(editor, local->extents[i]);
    is_changed |= shape.extents[i] != local->extents[i];
  }
  if (is_changed) local = es_new_array(editor->s, shape);
  return editor->local ? editor->local(editor, local) : local;
}

/* Makes a block of edited `parts`, and of the locals that were declared around them. */
static const es_nest *edit_locals(es_editor *editor, es_arrays old, es_nests parts) {
  es_schedule *s = editor->s;
  const es_nest *body = es_nest_block(s, (es_arrays){0}, parts.at, parts.count);
  es_arrays locals = {0};
  for (size_t i = 0; i < old.count; i++) {
    const es_array *local = edit_local(editor, old.at[i]);
    if (local != old.at[i]) body = es_with_dimension(s, body, old.at[i], local, NULL, false);
    ES_PUSH(s->arena, locals, local);
  }
  return es_nest_block(s, locals, &body, 1);
}

const es_nest *es_edit(es_editor *editor, const es_nest *n) {
  es_schedule *s = editor->s;
  es_nest shape = *n;
  shape.start = edit_term(editor, n->start);
  shape.stop = edit_term(editor, n->stop);
  shape.target = es_edit_calc(editor, n->target);
  shape.value = es_edit_calc(editor, n->value);
  shape.parts = (es_nests){0};
  shape.prefetches = (es_calcs){0};
  for (size_t i = 0; i < n->prefetches.count; i++)
    ES_PUSH(s->arena, shape.prefetches, es_edit_calc(editor, n->prefetches.at[i]));
  const es_path *outside = editor->at;
  for (size_t i = 0; i < es_nest_child_count(n); i++) {
    if (editor->follows_facts) editor->at = es_in_child(s, outside, &shape, i);
    es_put_child(s, &shape, i, es_edit(editor, es_nest_child(n, i)));
  }
  editor->at = outside;
  const es_nest *rebuilt =
      n->locals.count ? edit_locals(editor, n->locals, shape.parts) : es_new_nest(s, shape);
  return editor->nest ? editor->nest(editor, n, rebuilt) : rebuilt;
}

static es_expr replace_symbol(es_editor *editor, es_expr term) {
  const es_expr *pair = (const es_expr *)editor->data;
  return es_replace(editor->s->cx, term, pair[0], pair[1]);
}

const es_nest *es_with_symbol(es_schedule *s, const es_nest *n, es_expr symbol, es_expr value) {
  return es_edit(&(es_editor){s, replace_symbol, .data = (void *)(es_expr[]){symbol, value}}, n);
}

const es_calc *es_calc_with_symbol(es_schedule *s, const es_calc *c, es_expr symbol,
                                   es_expr value) {
  return es_edit_calc(&(es_editor){s, replace_symbol, .data = (void *)(es_expr[]){symbol, value}},
                      c);
}

static const es_calc *replace_calc(es_editor *editor, const es_calc *old, const es_calc *rebuilt) {
  const es_calc *const *pair = (const es_calc *const *)editor->data;
  if (!es_calcs_are_equal(old, pair[0])) return rebuilt;
  es_calc placed = *pair[1];
  placed.span = old->span;
  return es_new_calc(editor->s, placed);
}

const es_nest *es_with_calc(es_schedule *s, const es_nest *n, const es_calc *from,
                            const es_calc *to) {
  return es_edit(
      &(es_editor){s, .calc = replace_calc, .data = (void *)(const es_calc *[]){from, to}}, n);
}

const es_nest *es_with_child(es_schedule *s, const es_nest *n, size_t position,
                             const es_nest *child) {
  es_nest shape = *n;
  shape.parts = (es_nests){0};
  for (size_t i = 0; i < es_nest_child_count(n); i++)
    es_put_child(s, &shape, i, i == position ? child : es_nest_child(n, i));
  return es_new_nest(s, shape);
}

const es_nest *es_with_nest(es_schedule *s, const es_nest *root, const es_nest *from,
                            const es_nest *to) {
  if (root == from) return to;
  for (size_t i = 0; i < es_nest_child_count(root); i++) {
    const es_nest *child = es_nest_child(root, i), *edited = es_with_nest(s, child, from, to);
    if (edited != child) return es_with_child(s, root, i, edited);
  }
  return root;
}

typedef struct {
  const es_array *from, *to;
  es_expr added; /* May be NULL. */
  bool goes_last;
} moving;

static const es_calc *move_element(es_editor *editor, const es_calc *old, const es_calc *rebuilt) {
  (void)old;
  const moving *m = editor->data;
  if (rebuilt->array != m->from || es_failed(editor->s->cx)) return rebuilt;
  es_calc shape = *rebuilt;
  size_t shift = m->added && !m->goes_last;
  for (size_t i = 0; i < m->from->rank; i++) shape.indices[i + shift] = rebuilt->indices[i];
  if (m->added) shape.indices[m->goes_last ? m->from->rank : 0] = m->added;
  shape.array = m->to;
  return es_new_calc(editor->s, shape);
}

const es_nest *es_with_dimension(es_schedule *s, const es_nest *n, const es_array *from,
                                 const es_array *to, es_expr added, bool goes_last) {
  moving m = {from, to, added, goes_last};
  return es_edit(&(es_editor){s, .calc = move_element, .data = &m}, n);
}

static const es_nest *renew_symbol(es_editor *editor, const es_nest *old, const es_nest *n) {
  es_schedule *s = editor->s;
  if (n->kind != old->kind || !n->symbol) return n;
  es_nest head = es_loop_head(s, n->stem, "", NULL, NULL);
  es_nest shape = *es_with_symbol(s, n, n->symbol, head.symbol);
  shape.name = head.name;
  shape.symbol = head.symbol;
  return es_new_nest(s, shape);
}

static const es_array *renew_local(es_editor *editor, const es_array *local) {
  return es_new_array(editor->s, *local);
}

const es_nest *es_fresh_copy(es_schedule *s, const es_nest *n) {
  return es_edit(&(es_editor){s, .nest = renew_symbol, .local = renew_local}, n);
}

static const es_array *ask_for_masks(es_editor *editor, const es_array *local) {
  if (!local->is_always_whole || !es_uses_of(editor->data, local)) return local;
  es_array shape = *local;
  shape.is_always_whole = false;
  return es_new_array(editor->s, shape);
}

const es_nest *es_with_masks(es_schedule *s, const es_nest *root, const es_nest *user) {
  return es_edit(&(es_editor){s, .data = (void *)user, .local = ask_for_masks}, root);
}

void es_drop_hints_on(es_schedule *s, es_nest *head, es_expr symbol) {
  if (!es_is_loop(head)) return;
  if (head->value && es_calc_varies(s, head->value, symbol)) head->value = NULL;
  for (size_t i = 0; i < head->prefetches.count; i++)
    if (es_calc_varies(s, head->prefetches.at[i], symbol)) head->prefetches = (es_calcs){0};
}

static const es_nest *drop_mode(es_editor *editor, const es_nest *old, const es_nest *n) {
  (void)old;
  if (!es_is_loop(n)) return n;
  return es_new_nest(editor->s, (es_nest){ES_NEST_LOOP, .span = n->span, .body = n->body,
                                          .name = n->name, .stem = n->stem, .symbol = n->symbol,
                                          .start = n->start, .stop = n->stop});
}

const es_nest *es_without_modes(es_schedule *s, const es_nest *n) {
  return es_edit(&(es_editor){s, .nest = drop_mode}, es_with_masks(s, n, n));
}

static es_expr decide_term(es_editor *editor, es_expr term) {
  return es_decided(editor->s, editor->at, term);
}

const es_nest *es_nest_decided(es_schedule *s, const es_path *at, const es_nest *n) {
  return es_edit(&(es_editor){s, decide_term, .at = at, .follows_facts = true}, n);
}

static const es_nest *as_choice(es_schedule *s, const es_nest *n) {
  const es_nest *then = es_sole_part(n->body), *other = es_sole_part(n->otherwise);
  if (es_test_of(n) || !then || then->kind != ES_NEST_STORE) return n;
  if (other && other->kind == ES_NEST_STORE && es_calcs_are_equal(then->target, other->target))
    return es_nest_store(s, then->target, es_calc_choice(s, n->value, then->value, other->value));
  if (!es_nest_is_empty(n->otherwise) || then->target->array->parameter ||
      !es_surely_reads(n->value, then->target))
    return n;
  return es_nest_store(s, then->target, es_calc_choice(s, n->value, then->value, then->target));
}

static bool share_test(const es_nest *a, const es_nest *b) {
  return a->kind == ES_NEST_IF && b->kind == ES_NEST_IF && es_test_of(a) &&
         es_test_of(a) == es_test_of(b);
}

static const es_nest *tidy(es_editor *editor, const es_nest *old, const es_nest *n) {
  (void)old;
  es_schedule *s = editor->s;
  if (n->kind == ES_NEST_IF) return as_choice(s, n);
  if (n->kind != ES_NEST_BLOCK) return n;
  es_nests parts = {0};
  es_arrays locals = {0};
  for (size_t i = 0; i < n->parts.count; i++) {
    const es_nest *part = n->parts.at[i], *last = parts.count ? parts.at[parts.count - 1] : NULL;
    if (last && share_test(last, part))
      parts.at[parts.count - 1] =
          es_nest_if(s, es_test_of(part), ES_SEQUENCE(s, last->body, part->body),
                     ES_SEQUENCE(s, last->otherwise, part->otherwise));
    else
      ES_PUSH(s->arena, parts, part);
  }
  for (size_t i = 0; i < n->locals.count; i++)
    if (es_uses_of(n, n->locals.at[i])) ES_PUSH(s->arena, locals, n->locals.at[i]);
  return es_nest_block(s, locals, parts.at, parts.count);
}

const es_nest *es_tidied(es_schedule *s, const es_nest *n) {
  return es_edit(&(es_editor){s, .nest = tidy}, n);
}
