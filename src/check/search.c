/* Plain testing, for what the analysis leaves open. It can find a fault, but proves nothing. */
#include "base/stack.h"
#include "check/checker.h"
#include "sym/bits.h"

enum { MAX_TRIES = 40000, MAX_STEPS = 500000, STEPS_OF_A_RUN = 100000, MAX_DISTANCE = 1 << 16 };

typedef struct {
  es_checker *c;
  size_t count;     /* Of integer parameters. */
  es_range *ranges; /* Of each. */
  int64_t *arguments;
  es_model model;
  size_t fill_count;
  int64_t tries, steps; /* That are left. */
  bool is_complete;     /* Every smaller run has been made to its end. */
  bool has_found;
} search;

static bool goes_on(const search *s) {
  return !s->has_found && s->tries > 0 && s->steps > 0 && !es_failed(s->c->cx);
}

static void try_arguments(search *s) {
  es_checker *c = s->c;
  s->tries--;
  for (size_t i = 0; i < s->count; i++) s->model.at[i].value = ES_SMALL(s->arguments[i]);
  if (!es_model_satisfies(c->cx, &s->model, c->prepared.contract.facts)) return;
  for (size_t i = 0; i < s->fill_count && goes_on(s); i++) {
    es_kinds kinds = c->options.kinds & ~(c->options.strict ? 0 : ES_KIND_BIT(ES_KIND_OVERFLOW));
    es_run_options options = {s->arguments, es_fills[i], .kinds = kinds,
                              .max_steps = STEPS_OF_A_RUN};
    es_run run = es_execute(&c->prepared, &options, NULL);
    s->steps -= (int64_t)run.steps + 100;
    s->is_complete &= run.outcome != ES_RUN_UNFINISHED;
    if (es_out_of_time(c->cx)) s->tries = 0;
    if (run.outcome != ES_RUN_FAULTED) continue;
    int64_t *arguments = es_copy(&c->arena, s->arguments, s->count, sizeof *s->arguments);
    if (arguments)
      es_add_error(c, (es_witness){run.fault, run.counters, arguments, .fill = es_fills[i],
                                   es_size_of_arguments(c, arguments),
                                   s->is_complete && s->fill_count == 1, true, true});
    s->has_found = c->errors.count > 0;
    s->is_complete = false;
  }
}

static es_wide nearest_to_zero(es_range range) { return es_wide_clamp(0, range.lo, range.hi); }

/* Tries every way to move the parameters from `index` on outwards by `distance` in all. */
static void try_at_distance(search *s, size_t index, int64_t distance) {
  if (index == s->count) {
    if (!distance) try_arguments(s);
    return;
  }
  es_range range = s->ranges[index];
  for (int64_t own = index + 1 == s->count ? distance : 0; own <= distance && goes_on(s); own++) {
    for (int sign = 1; sign >= (own ? -1 : 1); sign -= 2) {
      es_wide value = nearest_to_zero(range) + (es_wide)sign * own;
      s->arguments[index] = (int64_t)value;
      if (es_range_holds(range, value))
        try_at_distance(s, index + 1, distance - own);
      else
        s->tries--;
    }
  }
}

/* Tiles and unrolled loops break near powers of two, which a search by distance may never reach. */
static void try_equal_sizes(search *s) {
  s->is_complete = false;
  s->tries = MAX_TRIES;
  s->steps = MAX_STEPS;
  for (es_wide power = 2; power <= MAX_DISTANCE; power *= 2) {
    for (es_wide size = power - 1; size <= power + 1 && goes_on(s); size++) {
      for (size_t i = 0; i < s->count; i++)
        s->arguments[i] = (int64_t)es_wide_clamp(size, s->ranges[i].lo, s->ranges[i].hi);
      try_arguments(s);
    }
  }
}

static es_range range_of(es_ctx *cx, es_expr given, es_expr symbol) {
  es_bounds bounds = es_expr_bounds(cx, given, symbol);
  es_range small = {-((es_wide)1 << 60), (es_wide)1 << 60};
  if (!bounds.lowest || !bounds.highest || es_failed(cx)) return small;
  return (es_range){es_wide_clamp(es_wide_of(cx, bounds.lowest), small.lo, small.hi),
                    es_wide_clamp(es_wide_of(cx, bounds.highest), small.lo, small.hi)};
}

void es_search_small_runs(es_checker *c) {
  es_ctx *cx = c->cx;
  const es_contract *contract = &c->prepared.contract;
  if (es_is_too_deep(cx, contract->symbols.count)) return; /* The search recurses for each. */
  search s = {c,
              contract->symbols.count,
              .fill_count = es_is_steered_by_data(&c->prepared) ? es_fill_count : 1,
              .tries = MAX_TRIES,
              .steps = MAX_STEPS,
              .is_complete = true};
  s.ranges = ES_NEW(&c->arena, es_range, s.count);
  s.arguments = ES_NEW(&c->arena, int64_t, s.count);
  es_expr given = es_all(cx, contract->domains);
  given = es_and(cx, given, es_all(cx, contract->facts));
  for (size_t i = 0; i < s.count && !es_failed(cx); i++) {
    s.ranges[i] = range_of(cx, given, contract->symbols.at[i]);
    s.is_complete &= es_wide_abs(nearest_to_zero(s.ranges[i])) < MAX_DISTANCE;
    ES_PUSH(&c->arena, s.model, (es_binding){.variable = contract->symbols.at[i]});
  }
  for (int64_t distance = 0; distance <= (s.count ? MAX_DISTANCE : 0) && goes_on(&s); distance++)
    try_at_distance(&s, 0, distance);
  if (s.count && !es_out_of_time(cx)) try_equal_sizes(&s);
}
