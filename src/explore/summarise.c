/* Folds the paths of a rule into one formula for each of its results. */
#include "base/limits.h"
#include "explore/explorer.h"
#include "simplify/setting.h"
#include "simplify/simplify.h"

enum { MAX_CANDIDATES = 8 };

typedef struct {
  es_expr condition;
  const es_expr *results; /* NULL where the rule does not apply. */
} summary_case;

typedef struct {
  es_ctx *cx;
  es_expr given;
  es_rule rule;
  void *data;
  size_t count;
  es_arena arena;
  ES_VECTOR(summary_case) cases;
  bool is_admitted;
} summary;

static es_path_outcome run_rule(es_explorer *x, void *data) {
  summary *s = data;
  if (!es_fork(x, s->given)) return ES_PATH_HOLDS;
  s->is_admitted = true;
  es_expr *results = ES_NEW(&s->arena, es_expr, s->count);
  bool applies = results && s->rule(x, s->data, results);
  for (size_t i = 0; applies && i < s->count; i++) es_expect_integer(s->cx, results[i]);
  es_arena_mark mark = es_arena_save(&s->cx->scratch);
  es_expr condition = es_all(s->cx, es_trail_conditions(&x->trail));
  es_arena_restore(&s->cx->scratch, mark);
  ES_PUSH(&s->arena, s->cases, (summary_case){condition, applies ? results : NULL});
  return ES_PATH_HOLDS;
}

static bool is_implied(es_ctx *cx, es_expr condition, es_expr claim) {
  es_arena_mark mark = es_arena_save(&cx->scratch);
  es_setting setting = es_setting_of(cx, condition);
  bool holds = es_must_hold(&setting, claim);
  es_arena_restore(&cx->scratch, mark);
  return holds;
}

/* A short condition that holds on `inside` and nowhere on `outside`; elsewhere it is free. */
static es_expr separating(es_ctx *cx, es_exprs inside, es_exprs outside) {
  es_expr found = es_bool(cx, false);
  for (size_t i = inside.count; i-- > 0;) {
    if (is_implied(cx, inside.at[i], found)) continue;
    es_exprs literals = {0};
    es_add_conjuncts(&cx->scratch, &literals, inside.at[i]);
    for (size_t j = literals.count; j-- > 0;) {
      es_expr literal = literals.at[j];
      literals.at[j] = es_bool(cx, true);
      es_expr elsewhere = es_not(cx, es_all(cx, literals));
      for (size_t k = 0; k < outside.count && literals.at[j] != literal; k++)
        if (!is_implied(cx, outside.at[k], elsewhere)) literals.at[j] = literal;
    }
    found = es_or(cx, found, es_all(cx, literals));
  }
  return found;
}

static bool gives(es_ctx *cx, summary_case one, size_t result, es_expr value) {
  return is_implied(cx, one.condition, es_eq(cx, one.results[result], value));
}

/* Later paths have larger points, so their formulas tend to fit the most cases. */
static es_expr widest_formula(es_ctx *cx, const summary_case *cases, size_t count, size_t result) {
  es_exprs tried = {0};
  es_expr best = NULL;
  size_t most = 0;
  for (size_t i = count; i-- > 0 && most < count && tried.count < MAX_CANDIDATES;) {
    es_expr value = cases[i].results[result];
    if (es_exprs_contain(&tried, value)) continue;
    ES_PUSH(&cx->scratch, tried, value);
    size_t fitted = 0;
    for (size_t j = 0; j < count; j++) fitted += gives(cx, cases[j], result, value);
    if (!best || fitted > most) {
      best = value;
      most = fitted;
    }
  }
  return best;
}

static es_expr merged(es_ctx *cx, const summary_case *cases, size_t count, size_t result) {
  if (!count || es_failed(cx)) return es_const(cx, 0);
  es_expr value = widest_formula(cx, cases, count, result);
  ES_VECTOR(summary_case) rest = {0};
  es_exprs fitted = {0}, others = {0};
  for (size_t i = 0; i < count; i++) {
    if (gives(cx, cases[i], result, value)) {
      ES_PUSH(&cx->scratch, fitted, cases[i].condition);
    } else {
      ES_PUSH(&cx->scratch, others, cases[i].condition);
      ES_PUSH(&cx->scratch, rest, cases[i]);
    }
  }
  if (!rest.count) return value;
  es_expr other = merged(cx, rest.at, rest.count, result);
  return es_select(cx, separating(cx, others, fitted), other, value);
}

static es_expr fold(summary *s, es_expr *results) {
  es_ctx *cx = s->cx;
  es_exprs applying = {0}, refusing = {0};
  for (size_t i = 0; i < s->cases.count; i++) {
    summary_case one = s->cases.at[i];
    if (one.results) {
      s->cases.at[applying.count] = one;
      ES_PUSH(&cx->scratch, applying, one.condition);
    } else {
      ES_PUSH(&cx->scratch, refusing, one.condition);
    }
  }
  es_expr condition = es_simplify_where(cx, s->given, separating(cx, applying, refusing));
  es_expr given = es_and(cx, s->given, condition);
  for (size_t i = 0; i < s->count; i++) {
    results[i] = merged(cx, s->cases.at, applying.count, i);
    if (!es_is_const(results[i])) results[i] = es_simplify_where(cx, given, results[i]);
  }
  return condition;
}

es_expr es_summarise(es_ctx *cx, es_expr given, es_rule rule, void *data, es_expr *results,
                     size_t count) {
  for (size_t i = 0; i < count; i++) results[i] = ES_INVALID;
  if (!es_expect_condition(cx, given)) return ES_INVALID;
  summary s = {cx, given, rule, data, count, {cx}};
  es_explored explored =
      es_explore(cx, &(es_exploration){run_rule, &s, .max_paths = ES_MAX_SUMMARY_PATHS});
  if (explored.verdict != ES_PROVED)
    es_fail(cx, ES_TOO_LARGE, "the rule has no formula: %s", explored.reason);
  if (!s.is_admitted) es_fail(cx, ES_BAD_INPUT, "the assumptions contradict each other");
  es_arena_mark mark = es_arena_save(&cx->scratch);
  es_expr condition = es_failed(cx) ? ES_INVALID : fold(&s, results);
  es_arena_restore(&cx->scratch, mark);
  es_arena_free(&s.arena);
  return es_failed(cx) ? ES_INVALID : condition;
}
