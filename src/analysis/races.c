/* The pairs of accesses that two iterations of a parallel loop must keep apart. */
#include "analysis/races.h"

#include <string.h>

#include "analysis/conflict.h"
#include "base/limits.h"

static bool is_locked(const es_access *access, const es_loop *loop) {
  return access->locks != loop->locks;
}

static bool share_lock(const es_access *a, const es_access *b, const es_loop *loop) {
  for (const es_locks *x = a->locks; x && x != loop->locks; x = x->outer)
    for (const es_locks *y = b->locks; y && y != loop->locks; y = y->outer)
      if (strcmp(x->name, y->name) == 0) return true;
  return false;
}

/* `of_b`, in the symbols that `a` has for its lanes. */
static es_expr in_lanes_of(es_ctx *cx, const es_access *a, const es_access *b, es_expr of_b) {
  for (size_t i = 0; of_b && i < b->lanes.count; i++)
    of_b = es_replace(cx, of_b, b->lanes.at[i], a->lanes.at[i]);
  return of_b;
}

/* Whether `b` touches what `a` does, wherever it is reached, and conflicts with no more. */
static bool stands_for(es_ctx *cx, const es_loop *loop, const es_access *a, const es_access *b) {
  if (a->var != b->var || a->region != b->region || a->loop != b->loop || is_locked(a, loop) ||
      a->is_write < b->is_write || !a->indices != !b->indices || a->lanes.count != b->lanes.count)
    return false;
  for (size_t i = 0; a->indices && i < a->var->rank; i++)
    if (a->indices[i] != in_lanes_of(cx, a, b, b->indices[i])) return false;
  return a->element == in_lanes_of(cx, a, b, b->element) &&
         a->lane_range == in_lanes_of(cx, a, b, b->lane_range) &&
         es_path_ancestor(a->path, b->path) == a->path;
}

typedef ES_VECTOR(const es_access *) access_list;

static access_list shared_accesses(const es_analysis *analysis, const es_loop *loop) {
  es_arena *arena = analysis->symbols.arena;
  es_map written = {.arena = arena};
  access_list list = {0};
  for (size_t i = loop->first_access; i < loop->end_access; i++)
    if (analysis->accesses.at[i].is_write)
      es_map_put(&written, analysis->accesses.at[i].var->id, (es_word){0});
  for (size_t i = loop->first_access; i < loop->end_access; i++) {
    const es_access *access = &analysis->accesses.at[i];
    bool is_needed = !access->is_claim && es_loop_depth(access->home) < loop->depth &&
                     !es_ir_is_private(loop->stmt, access->var) &&
                     es_map_find(&written, access->var->id);
    for (size_t j = 0; is_needed && j < list.count; j++)
      is_needed = !stands_for(arena->cx, loop, list.at[j], access);
    if (is_needed) ES_PUSH(arena, list, access);
  }
  return list;
}

static void add_race(es_analysis *analysis, const es_loop *loop, const es_access *first,
                     const es_access *second) {
  es_arena *arena = analysis->symbols.arena;
  es_arena_mark mark = es_arena_save(&arena->cx->scratch);
  es_pairing pairing = es_pair(analysis, first, second, loop);
  const es_access *writer = second->is_write ? second : first;
  const es_path *path =
      es_path_made_inexact(arena, es_path_with(arena, pairing.path, ES_KNOWN, loop->is_parallel));
  ES_PUSH(arena, analysis->obligations,
          (es_obligation){path,
                          es_not(arena->cx, pairing.meets),
                          first->loop,
                          {ES_FAULT_RACE, writer->site, writer->span, writer->var, true}});
  es_arena_restore(&arena->cx->scratch, mark);
}

static bool is_followed_scalar(const es_analysis *analysis, const es_access *access) {
  return !access->region &&
         analysis->prepared->relevance.of_var[access->var->id].reach != ES_REACHES_NOTHING;
}

/* Whether a value comes from the thread that held a lock last, other than to be updated. The pass
 * has taken that to be the iteration before. */
static bool depends_on_turns(const es_analysis *analysis, const es_loop *loop, access_list shared) {
  for (size_t i = 0; i < shared.count; i++) {
    const es_access *read = shared.at[i];
    if (is_locked(read, loop) && !read->is_write && is_followed_scalar(analysis, read) &&
        es_ir_assigned_scalar(read->stmt) != read->var)
      return true;
  }
  return false;
}

/* Whether an iteration keeps a value that it has set under a lock. */
static bool takes_value_from_lock(const es_analysis *analysis, const es_loop *loop) {
  es_map locked = {.arena = analysis->symbols.arena};
  for (size_t i = loop->first_access; i < loop->end_access; i++) {
    const es_access *access = &analysis->accesses.at[i];
    if (!is_followed_scalar(analysis, access)) continue;
    if (is_locked(access, loop) && access->is_write)
      es_map_put(&locked, access->var->id, (es_word){0});
    if (!is_locked(access, loop) && es_map_find(&locked, access->var->id)) return true;
  }
  return false;
}

/* Returns why the rest cannot be listed, or NULL. */
static const char *add_races_of(es_analysis *analysis, const es_loop *loop) {
  access_list list = shared_accesses(analysis, loop);
  bool has_turns = depends_on_turns(analysis, loop, list),
       keeps_turn = has_turns && takes_value_from_lock(analysis, loop);
  const char *doubt = NULL;
  for (size_t k = 0, pairs = 0; k < list.count * list.count; k++) {
    const es_access *a = list.at[k / list.count], *b = list.at[k % list.count];
    if (!es_may_conflict(a, b) || share_lock(a, b, loop)) continue;
    if (keeps_turn || (has_turns && (is_locked(a, loop) || is_locked(b, loop))))
      doubt = "whether iterations race depends on the order in which they take a lock";
    if (es_plainly_apart(a, b, loop)) continue;
    if (++pairs > ES_MAX_RACE_PAIRS)
      return "this loop has too many pairs of accesses that may race";
    if (es_out_of_time(analysis->symbols.arena->cx)) return "the time is up";
    add_race(analysis, loop, a, b);
  }
  return doubt;
}

void es_add_race_obligations(es_analysis *analysis) {
  es_arena *arena = analysis->symbols.arena;
  for (size_t i = 0; i < analysis->loops.count; i++) {
    const es_loop *loop = analysis->loops.at[i];
    const char *doubt = es_is_false(loop->is_parallel) ? NULL : add_races_of(analysis, loop);
    if (doubt)
      ES_PUSH(arena, analysis->obligations,
              (es_obligation){loop->entry,
                              es_bool(arena->cx, false),
                              loop->outer,
                              {.span = loop->stmt->span},
                              .doubt = doubt});
  }
}
