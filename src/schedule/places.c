/* Finding one's way in a nest. */
#include "schedule/steps.h"

bool es_encloses(const es_nest *outer, const es_nest *n) {
  return outer == n || es_position_of(outer, n) < es_nest_child_count(outer);
}

size_t es_position_of(const es_nest *outer, const es_nest *n) {
  size_t position = 0;
  while (position < es_nest_child_count(outer) && !es_encloses(es_nest_child(outer, position), n))
    position++;
  return position;
}

const es_nest *es_parent_of(const es_nest *root, const es_nest *n) {
  size_t position = es_position_of(root, n);
  if (position == es_nest_child_count(root)) return NULL;
  return es_nest_child(root, position) == n ? root : es_parent_of(es_nest_child(root, position), n);
}

const es_path *es_facts_at(es_schedule *s, const es_path *at, const es_nest *root,
                           const es_nest *n) {
  size_t position = es_position_of(root, n);
  if (position == es_nest_child_count(root)) return at;
  return es_facts_at(s, es_in_child(s, at, root, position), es_nest_child(root, position), n);
}

const es_nest *es_undeclared(es_schedule *s, const es_nest *root, const es_array *array) {
  for (size_t i = 0; i < es_nest_child_count(root); i++)
    if (es_declares(es_nest_child(root, i), array))
      return es_with_child(s, root, i, es_undeclared(s, es_nest_child(root, i), array));
  if (root->kind != ES_NEST_BLOCK) return root;
  es_arrays others = {0};
  for (size_t i = 0; i < root->locals.count; i++)
    if (root->locals.at[i] != array) ES_PUSH(s->arena, others, root->locals.at[i]);
  return es_nest_block(s, others, root->parts.at, root->parts.count);
}
