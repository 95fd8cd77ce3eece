/* What pointers point into, when that depends on the run. */
#include "analysis/walker.h"
#include "ir/terms.h"

enum { NULLNESS_KEY = 'n', FEW_ARMS = 8 };

static bool is_choice(const es_region *region) { return region && region->choice; }

bool es_same_region(const es_region *a, const es_region *b) {
  if (a == b || !a || !b) return a == b;
  if (a->choice)
    return a->choice == b->choice && es_same_region(a->arms[0], b->arms[0]) &&
           es_same_region(a->arms[1], b->arms[1]);
  return a->row && a->row == b->row && a->owner == b->owner;
}

static const es_region *new_choice(es_walker *w, es_expr condition, const es_region *a,
                                   const es_region *b) {
  if (es_is_true(condition) || es_same_region(a, b)) return a;
  if (es_is_false(condition)) return b;
  return es_copy(w->arena, &(es_region){.choice = condition, .arms = {a, b}}, 1, sizeof *a);
}

static size_t count_arms(const es_region *region) {
  return is_choice(region) ? count_arms(region->arms[0]) + count_arms(region->arms[1]) : 1;
}

static es_expr chooses(es_ctx *cx, const es_region *region, const es_region *wanted) {
  if (!is_choice(region)) return es_bool(cx, es_same_region(region, wanted));
  return es_select(cx, region->choice, chooses(cx, region->arms[0], wanted),
                   chooses(cx, region->arms[1], wanted));
}

/* Each swap of two pointers under a test doubles their arms, so many are gathered by buffer. */
const es_region *es_region_choose(es_walker *w, es_expr condition, const es_region *a,
                                  const es_region *b) {
  const es_region *whole = new_choice(w, condition, a, b);
  size_t arms = count_arms(whole);
  es_regions all = {0};
  if (arms > FEW_ARMS) es_region_list(w->arena, &all, whole);
  if (!all.count || arms <= 2 * all.count) return whole;
  const es_region *gathered = all.at[0];
  for (size_t i = 1; i < all.count; i++)
    gathered = new_choice(w, chooses(w->cx, whole, all.at[i]), all.at[i], gathered);
  return gathered;
}

const es_region *es_region_replace(es_walker *w, const es_region *region, es_expr from,
                                   es_expr to) {
  if (is_choice(region))
    return es_region_choose(w, es_replace(w->cx, region->choice, from, to),
                            es_region_replace(w, region->arms[0], from, to),
                            es_region_replace(w, region->arms[1], from, to));
  es_region *copy = region && region->row ? es_copy(w->arena, region, 1, sizeof *region) : NULL;
  if (copy) copy->row = es_replace(w->cx, region->row, from, to);
  return copy ? copy : region;
}

void es_region_list(es_arena *arena, es_regions *list, const es_region *region) {
  for (size_t i = 0; is_choice(region) && i < 2; i++) es_region_list(arena, list, region->arms[i]);
  for (size_t i = 0; i < list->count; i++)
    if (es_same_region(list->at[i], region)) return;
  if (!is_choice(region)) ES_PUSH(arena, *list, region);
}

int es_region_unit(const es_region *region) {
  if (is_choice(region)) return es_region_unit(region->arms[!region->arms[0]]);
  return !region ? 1
                 : es_bytes_of(region->var->is_table && !region->row ? ES_INT64
                                                                     : region->var->type.scalar);
}

es_value es_pointer_arm(es_walker *w, es_value pointer, size_t arm) {
  es_rewriter rewriter = es_rewriter_new(w->cx);
  es_rewriter_replace(&rewriter, pointer.region->choice, es_bool(w->cx, !arm));
  es_rewriter_replace(&rewriter, es_not(w->cx, pointer.region->choice), es_bool(w->cx, arm));
  pointer.term = es_rewrite(&rewriter, pointer.term);
  pointer.region = pointer.region->arms[arm];
  return pointer;
}

es_value es_narrow_pointer(es_walker *w, es_value pointer) {
  while (is_choice(pointer.region)) {
    es_expr known = es_walker_decide(w, pointer.region->choice);
    if (known == pointer.region->choice) break;
    pointer = es_pointer_arm(w, pointer, es_is_false(known));
  }
  return pointer;
}

/* The contract gives a parameter its extent, but does not say that it is not null. */
static es_expr is_null(es_walker *w, const es_region *region) {
  if (!region->owner->var->is_parameter || region->row || region->var->is_member ||
      region->var->is_global)
    return es_bool(w->cx, false);
  es_expr nullness = es_shared_symbol(w, (uint64_t[]){NULLNESS_KEY, region->owner->var->id, 0},
                                      (es_symbol){.kind = ES_NULLNESS}, (es_range){0, 1});
  return es_ge0(w->cx, es_plus(w->cx, nullness, -1));
}

static bool share_memory(const es_region *a, const es_region *b) {
  return a && b ? a->owner == b->owner && a->row == b->row : a == b;
}

/* One past the end of one may be the start of another, so only their starts surely differ. */
static bool are_starts_of_own_memory(es_value a, es_value b) {
  return a.region && b.region && a.region->owner != b.region->owner && es_is_zero(a.term) &&
         es_is_zero(b.term) &&
         !(a.region->owner->var->is_parameter && b.region->owner->var->is_parameter);
}

es_expr es_compare_pointers(es_walker *w, es_relation relation, es_value a, es_value b) {
  es_ctx *cx = w->cx;
  if (!a.term || !b.term) return es_guess_condition(w);
  if (is_choice(a.region) || is_choice(b.region)) {
    es_expr choice = (is_choice(a.region) ? a : b).region->choice, arms[2];
    for (size_t i = 0; i < 2; i++)
      arms[i] = es_compare_pointers(
          w, relation, a.region && a.region->choice == choice ? es_pointer_arm(w, a, i) : a,
          b.region && b.region->choice == choice ? es_pointer_arm(w, b, i) : b);
    return es_select(cx, choice, arms[0], arms[1]);
  }
  if (share_memory(a.region, b.region)) return es_compare_integers(w, relation, a, b, ES_POINTER);
  bool is_equality = relation == ES_EQ || relation == ES_NE;
  if (is_equality && are_starts_of_own_memory(a, b)) return es_bool(cx, relation == ES_NE);
  if (!is_equality || (a.region && b.region) || !es_is_zero(a.region ? b.term : a.term))
    return es_guess_condition(w);
  es_expr start = a.region ? a.term : b.term, null = is_null(w, a.region ? a.region : b.region);
  if (!es_is_zero(start)) null = es_and(cx, null, es_guess_condition(w));
  return relation == ES_EQ ? null : es_not(cx, null);
}

es_value es_pointer_distance(es_walker *w, es_value to, es_value from) {
  if (!to.term || !from.term) return (es_value){0};
  if (!es_same_region(to.region, from.region)) {
    to = es_narrow_pointer(w, to);
    from = es_narrow_pointer(w, from);
  }
  if (!es_same_region(to.region, from.region)) return (es_value){0};
  return es_value_of(w->cx, es_sub(w->cx, to.term, from.term),
                     es_range_add(to.range, es_range_neg(from.range)));
}

static void demand_where_touched(es_walker *w, const es_reach_for *reach, es_fault_cause cause,
                                 const es_ir_var *var, es_expr claim) {
  es_obligation o = {.claim = es_implies(w->cx, reach->when, claim), .fault = reach->fault};
  if (o.fault.cause != ES_FAULT_RELEASE) o.fault.cause = cause;
  o.fault.var = var;
  es_walker_demand(w, o);
}

static es_value follow_both(es_walker *w, const es_reach_for *reach, es_value pointer) {
  es_expr choice = pointer.region->choice;
  for (size_t arm = 0; arm < 2 && !reach->may_be_null; arm++) {
    if (pointer.region->arms[arm]) continue;
    demand_where_touched(w, reach, ES_FAULT_NULL, NULL, arm ? choice : es_not(w->cx, choice));
    return es_follow_pointer(w, reach, es_pointer_arm(w, pointer, 1 - arm));
  }
  es_state before = w->state;
  es_walker_learn(w, ES_BRANCH, choice);
  es_value a = es_follow_pointer(w, reach, es_pointer_arm(w, pointer, 0));
  es_state after_first = w->state;
  es_walker_enter(w, before);
  es_walker_learn(w, ES_BRANCH, es_not(w->cx, choice));
  es_value b = es_follow_pointer(w, reach, es_pointer_arm(w, pointer, 1));
  es_walker_join(w, after_first);
  return es_value_choose(w, choice, a, b);
}

es_value es_follow_pointer(es_walker *w, const es_reach_for *reach, es_value pointer) {
  if (!pointer.term) {
    es_walker_doubt(w, reach->fault.span, "it is not known which buffer this pointer points into",
                    NULL);
    return (es_value){0};
  }
  pointer = es_narrow_pointer(w, pointer);
  if (is_choice(pointer.region)) return follow_both(w, reach, pointer);
  if (!pointer.region) {
    demand_where_touched(w, reach, ES_FAULT_NULL, NULL,
                         reach->may_be_null ? es_eq(w->cx, pointer.term, es_const(w->cx, 0))
                                            : es_bool(w->cx, false));
    return (es_value){0};
  }
  const es_region *owner = pointer.region->owner;
  es_slot slot = w->slots[owner->var->id];
  bool is_there = slot.value.region == owner;
  if (!is_there || (slot.is_set && !es_is_true(slot.is_set)))
    demand_where_touched(w, reach, ES_FAULT_DANGLING, owner->var,
                         is_there ? slot.is_set : es_bool(w->cx, false));
  if (!pointer.region->row) pointer.region = owner;
  return is_there ? reach->visit(w, reach, pointer) : (es_value){0};
}
