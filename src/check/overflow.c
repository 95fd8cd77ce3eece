/* Nearly every kernel with `int` sizes overflows somewhere, so only the first places are shown. */
#include "check/checker.h"
#include "prove/descend.h"
#include "prove/shrink.h"

/* Shrinking is not exact, so a place counts as first if it is this close to the best. */
enum {
  SLACK_PERCENT = 5,
  MAX_REFINEMENTS = 6,
  TINY_SIZE = 200,
  HUGE_SIZE = 1 << 24,
  FEW_SIZES = 3
};

static bool is_overflow(const es_obligation *o) {
  return !o->doubt && es_kind_of_fault(o->fault.cause) == ES_KIND_OVERFLOW;
}

static bool is_narrow_overflow(const es_obligation *o) {
  return is_overflow(o) && es_bytes_of(o->fault.type) < 8;
}

static size_t degree_of(es_expr e) {
  size_t degree = 0;
  for (size_t i = 0; i < e->part_count; i++)
    if (es_factor_count(e->parts[i].monomial) > degree)
      degree = es_factor_count(e->parts[i].monomial);
  return degree;
}

static es_wide with_slack(es_wide size) { return size + size * SLACK_PERCENT / 100; }

/* The exact search is quick where sizes are tiny or few, or so large that only sums overflow. */
static bool suits_exact_search(const es_checker *c, es_wide size) {
  return size < TINY_SIZE || size > HUGE_SIZE || c->prepared.contract.symbols.count <= FEW_SIZES;
}

/* Looks for a point of the query whose parameters have a size of at most `limit`. */
static bool find_within(es_checker *c, es_query *query, es_wide limit, bool is_exact,
                        es_model *model) {
  es_exprs parameters = c->prepared.contract.symbols;
  for (int round = 0; round < MAX_REFINEMENTS; round++) {
    es_exprs conditions = es_query_conditions(query);
    bool is_found =
        is_exact ? es_satisfy_within(c->cx, conditions, parameters, es_int_from_wide(c->cx, limit),
                                     ES_QUICK, model) == ES_POSSIBLE
                 : es_descend(c->cx, conditions, parameters, limit, NULL, model);
    if (!is_found || !es_query_refine(query, model)) return is_found;
  }
  return false;
}

static void add_warning(es_checker *c, es_witness witness) {
  size_t kept = 0;
  bool is_new = true;
  for (size_t i = 0; i < c->warnings.count; i++) {
    es_witness known = c->warnings.at[i];
    bool shares_line = known.fault.span.line == witness.fault.span.line;
    bool is_better = witness.size < known.size ||
                     (witness.size == known.size && witness.smallest && !known.smallest);
    is_new &= !shares_line || is_better;
    if (shares_line ? !is_better : known.size <= with_slack(witness.size))
      c->warnings.at[kept++] = known;
  }
  c->warnings.count = kept;
  if (is_new) ES_PUSH(&c->arena, c->warnings, witness);
}

/* `*best` is the size of the smallest witness so far, or -1. */
static void examine(es_checker *c, const es_obligation *o, bool is_exact, es_wide *best) {
  es_checkpoint checkpoint = es_checkpoint_save(c->cx);
  es_query query = es_query_new(&c->analysis.symbols, o->path, es_not(c->cx, o->claim));
  es_model model = {0};
  es_witness witness = {0};
  bool decides = is_exact && *best < 0;
  es_satisfiable answer = decides ? es_refute(c, o, ES_THOROUGH, &query, &model) : ES_MAYBE;
  if (decides) es_record_obligation(c, o, answer);
  if (!decides &&
      find_within(c, &query, *best < 0 ? HUGE_SIZE : with_slack(*best), is_exact, &model))
    answer = ES_POSSIBLE;
  bool smallest = answer == ES_POSSIBLE && is_exact && es_minimise(c, &query, ES_QUICK, &model);
  if (answer == ES_POSSIBLE && es_confirm(c, o, &query, &model, &witness, &(const char *){NULL})) {
    witness.smallest = smallest;
    add_warning(c, witness);
    if (*best < 0 || witness.size < *best) *best = witness.size;
  } else if (decides) {
    c->proved_count += answer == ES_IMPOSSIBLE;
    c->may_overflow |= answer != ES_IMPOSSIBLE;
  }
  es_checkpoint_restore(c->cx, checkpoint);
}

/* Longer products tend to overflow sooner, and a small witness makes the other questions easy. */
static void examine_all(es_checker *c, bool is_exact, es_wide *best) {
  size_t highest = 0;
  for (size_t i = 0; i < c->analysis.obligations.count; i++) {
    const es_obligation *o = &c->analysis.obligations.at[i];
    if (is_narrow_overflow(o) && degree_of(o->value) > highest) highest = degree_of(o->value);
  }
  for (size_t degree = highest + 1; degree-- > 0;) {
    for (size_t i = 0; i < c->analysis.obligations.count; i++) {
      const es_obligation *o = &c->analysis.obligations.at[i];
      if (is_narrow_overflow(o) && degree_of(o->value) == degree) examine(c, o, is_exact, best);
    }
  }
}

/* Runs that overflow are left out, so nothing would be proved of what follows such a place. */
static void doubt_if_certain(es_checker *c, const es_obligation *o) {
  const es_symbols *symbols = &c->analysis.symbols;
  if (!es_path_implies(symbols, o->path, es_not(c->cx, o->claim), ES_QUICK)) return;
  es_checkpoint checkpoint = es_checkpoint_save(c->cx);
  es_query query;
  es_model model = {0};
  if (es_refute(c, o, ES_QUICK, &query, &model) == ES_POSSIBLE)
    es_add_doubt(c, NULL, o->fault.span,
                 "every run that gets here overflows, so none is left to prove");
  es_checkpoint_restore(c->cx, checkpoint);
}

void es_look_for_overflow(es_checker *c) {
  es_wide best = -1;
  examine_all(c, false, &best);
  if (best < 0 || suits_exact_search(c, best)) examine_all(c, true, &best);
  if (c->warnings.count && !c->prepared.contract.symbols.count &&
      !es_is_steered_by_data(&c->prepared)) {
    es_add_doubt(c, NULL, c->warnings.at->fault.span,
                 "the only run there is overflows, so none is left to prove");
    return;
  }
  for (size_t i = 0; i < c->analysis.obligations.count; i++)
    if (is_overflow(&c->analysis.obligations.at[i]))
      doubt_if_certain(c, &c->analysis.obligations.at[i]);
}
