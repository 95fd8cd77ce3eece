/* Nests made of others. */
#ifndef ES_NEST_EDIT_H
#define ES_NEST_EDIT_H

#include "nest/nest.h"

/* Rebuilds a nest from the leaves. Each hook may be NULL. */
typedef struct es_editor es_editor;
struct es_editor {
  es_schedule *s;
  es_expr (*term)(es_editor *editor, es_expr term);
  /* `rebuilt` is `old` with its parts edited. Targets pass through here too. */
  const es_calc *(*calc)(es_editor *editor, const es_calc *old, const es_calc *rebuilt);
  const es_nest *(*nest)(es_editor *editor, const es_nest *old, const es_nest *rebuilt);
  void *data;
  const es_path *at;
  /* Then `at` has the facts of each place as it is edited, and the extents of locals stay. */
  bool follows_facts;
  /* Gives the array that takes the place of a local wherever it is used. */
  const es_array *(*local)(es_editor *editor, const es_array *local);
};

const es_nest *es_edit(es_editor *editor, const es_nest *n);
const es_calc *es_edit_calc(es_editor *editor, const es_calc *c);

const es_nest *es_with_symbol(es_schedule *s, const es_nest *n, es_expr symbol, es_expr value);
const es_calc *es_calc_with_symbol(es_schedule *s, const es_calc *c, es_expr symbol, es_expr value);
/* With `to` for every expression that equals `from`. */
const es_nest *es_with_calc(es_schedule *s, const es_nest *n, const es_calc *from,
                            const es_calc *to);
/* `root` with `to` in the place of `from`. */
const es_nest *es_with_nest(es_schedule *s, const es_nest *root, const es_nest *from,
                            const es_nest *to);
const es_nest *es_with_child(es_schedule *s, const es_nest *n, size_t position,
                             const es_nest *child);
/* With `to` for `from`, whose indices get `added` before them, or after them if `goes_last`. */
const es_nest *es_with_dimension(es_schedule *s, const es_nest *n, const es_array *from,
                                 const es_array *to, es_expr added, bool goes_last);
/* A copy with counters and locals of its own. */
const es_nest *es_fresh_copy(es_schedule *s, const es_nest *n);
/* With every loop run in turn, and no marks. */
const es_nest *es_without_modes(es_schedule *s, const es_nest *n);
/* `root` in which no array that `user` touches `is_always_whole`, so it may get other lanes. */
const es_nest *es_with_masks(es_schedule *s, const es_nest *root, const es_nest *user);
/* For a loop that leaves the scope of `symbol`: drops the prefetches, and the condition on its
 * threads, that name it. */
void es_drop_hints_on(es_schedule *s, es_nest *head, es_expr symbol);
/* Without the tests, minima and maxima that the facts decide. */
const es_nest *es_nest_decided(es_schedule *s, const es_path *at, const es_nest *n);
/* Drops unused locals, joins neighbours that have one test, and makes a choice of a store that a
 * test of its own target guards. */
const es_nest *es_tidied(es_schedule *s, const es_nest *n);

#endif
