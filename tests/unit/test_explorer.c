/* The explorer, against known paths and against brute force. */
#include "base/context.h"
#include "random_terms.h"
#include "support.h"

static int64_t integer_of(es_ctx *cx, es_expr constant) {
  int64_t value = 0;
  es_expr_to_int64(cx, constant, &value);
  return value;
}

static es_expr declared(es_explorer *x, const char *name, int64_t lowest, int64_t highest) {
  es_ctx *cx = es_explorer_ctx(x);
  es_expr variable = es_var(cx, name);
  es_declare(x, variable, es_const(cx, lowest), highest < lowest ? NULL : es_const(cx, highest));
  return variable;
}

static es_explored explore(es_ctx *cx, es_path_outcome (*run)(es_explorer *, void *), void *data) {
  return es_explore(cx, &(es_exploration){run, data});
}

/* `data` is the size of the last point. */
static es_path_outcome sort_four(es_explorer *x, void *data) {
  static const char *const names[] = {"a", "b", "c", "d"};
  es_ctx *cx = es_explorer_ctx(x);
  es_expr items[4], sum = es_const(cx, 0);
  for (size_t i = 0; i < 4; i++) {
    es_expr item = declared(x, names[i], 0, -1);
    size_t at = i;
    for (; at > 0 && es_test(x, items[at - 1], ES_GT, item); at--) items[at] = items[at - 1];
    items[at] = item;
    sum = es_add(cx, sum, item);
  }
  int64_t size = integer_of(cx, es_peek(x, sum)), *last = data;
  bool is_right = size >= *last;
  *last = size;
  for (size_t i = 0; i < 3; i++) is_right &= es_test(x, items[i], ES_LE, items[3]);
  return is_right ? ES_PATH_HOLDS : ES_PATH_FAILS;
}

static void each_order_is_one_path_and_the_smallest_come_first(void **state) {
  es_explored result = explore(*state, sort_four, &(int64_t){0});
  assert_int_equal(result.verdict, ES_PROVED);
  assert_int_equal(result.counts.paths, 24);
  assert_int_equal(result.counts.returned, 24);
}

enum { DEPTH = 3, FORKS = (1 << DEPTH) - 1 };

/* A complete binary tree of conditions, with one leaf that fails. */
typedef struct {
  sampled_term conditions[FORKS];
  size_t failing_leaf;
} tree;

static es_path_outcome descend(es_explorer *x, void *data) {
  const tree *t = data;
  es_ctx *cx = es_explorer_ctx(x);
  for (size_t axis = 0; axis < 3; axis++)
    es_declare(x, axis_variable(cx, axis), es_const(cx, -REACH), es_const(cx, REACH));
  size_t at = 0;
  while (at < FORKS) at = 2 * at + 1 + es_fork(x, t->conditions[at].term);
  return at == t->failing_leaf ? ES_PATH_FAILS : ES_PATH_HOLDS;
}

static int64_t least_failure(const tree *t) {
  int64_t least = -1;
  for (size_t point = 0; point < POINTS; point++) {
    size_t at = 0;
    while (at < FORKS) at = 2 * at + 1 + (t->conditions[at].values[point] != 0);
    int64_t size = 0;
    for (size_t axis = 0; axis < 3; axis++) size += (int64_t)es_wide_abs(coordinate(point, axis));
    if (at == t->failing_leaf && (least < 0 || size < least)) least = size;
  }
  return least;
}

static void random_trees_agree_with_brute_force(void **state) {
  es_ctx *cx = *state;
  es_random random = {7};
  static tree t;
  int proved = 0, refuted = 0;
  for (int round = 0; round < 200; round++) {
    for (size_t i = 0; i < FORKS; i++) random_condition(cx, &random, 1, &t.conditions[i]);
    t.failing_leaf = FORKS + es_random_below(&random, FORKS + 1);
    int64_t least = least_failure(&t), size = 0;
    es_explored result = explore(cx, descend, &t);
    assert_int_equal(result.verdict, least < 0 ? ES_PROVED : ES_REFUTED);
    *(least < 0 ? &proved : &refuted) += 1;
    for (size_t i = 0; i < result.variable_count; i++)
      size += integer_of(cx, es_abs(cx, result.values[i]));
    if (least >= 0) assert_true(result.smallest && size == least);
  }
  assert_true(proved > 30 && refuted > 30);
}

static es_path_outcome count_values(es_explorer *x, void *data) {
  int64_t *total = data, pick = (int64_t)es_pick(x, 3);
  es_expr n = declared(x, "n", 1, 100);
  *total += pick * integer_of(es_explorer_ctx(x), es_fix(x, n));
  return ES_PATH_HOLDS;
}

static void every_pick_and_value_gets_one_path(void **state) {
  int64_t total = 0;
  es_explored result = explore(*state, count_values, &total);
  assert_int_equal(result.verdict, ES_PROVED);
  assert_int_equal(result.counts.paths, 300);
  assert_int_equal(total, (0 + 1 + 2) * 5050);
}

typedef enum { ENDLESS_FIX, ENDLESS_LOOP, NO_RETURN, FICKLE, GIVES_UP, LATE, EMPTY } trouble;

static es_path_outcome make_trouble(es_explorer *x, void *data) {
  es_ctx *cx = es_explorer_ctx(x);
  trouble kind = *(trouble *)data;
  es_expr zero = es_const(cx, 0);
  if (kind == LATE) es_test(x, es_var(cx, "n"), ES_GT, zero);
  if (kind == EMPTY) es_declare(x, es_var(cx, "m"), es_const(cx, 1), zero);
  es_expr n = declared(x, "n", 0, -1);
  if (kind == ENDLESS_FIX) es_fix(x, n);
  while (kind == ENDLESS_LOOP && es_test(x, n, ES_GT, zero)) n = es_sub(cx, n, es_const(cx, 1));
  if (kind == FICKLE) es_test(x, n, ES_GT, es_const(cx, (int64_t)es_counts_so_far(x).paths));
  if (kind == GIVES_UP && es_test(x, n, ES_GT, zero)) es_give_up(x, "too hard");
  return kind == NO_RETURN ? ES_PATH_RAISES : ES_PATH_HOLDS;
}

static void what_is_not_explored_whole_is_unknown(void **state) {
  static const char *const reasons[] = {[ENDLESS_FIX] = "without end",
                                        [ENDLESS_LOOP] = "a loop",
                                        [NO_RETURN] = "no path returned",
                                        [FICKLE] = "different comparisons",
                                        [GIVES_UP] = "too hard",
                                        [LATE] = "after its first use",
                                        [EMPTY] = "is empty"};
  for (trouble kind = ENDLESS_FIX; kind <= EMPTY; kind++) {
    es_explored result = explore(*state, make_trouble, &kind);
    assert_int_equal(result.verdict, ES_UNKNOWN);
    expect_substring(result.reason, reasons[kind]);
    assert_int_equal(es_ctx_status(*state), kind >= LATE ? ES_BAD_INPUT : ES_OK);
    es_ctx_clear(*state);
  }
  es_exploration cut_short = {sort_four, &(int64_t){0}, .max_paths = 23};
  assert_int_equal(es_explore(*state, &cut_short).verdict, ES_UNKNOWN);
}

static es_path_outcome fail_unseen(es_explorer *x, void *data) {
  (void)data;
  es_expr n = declared(x, "n", 10, -1);
  return integer_of(es_explorer_ctx(x), es_peek(x, n)) > 10 ? ES_PATH_FAILS : ES_PATH_HOLDS;
}

static void extra_points_find_what_the_first_misses(void **state) {
  assert_int_equal(explore(*state, fail_unseen, NULL).verdict, ES_PROVED);
  es_explored result = es_explore(*state, &(es_exploration){fail_unseen, .extra_points = 1});
  assert_int_equal(result.verdict, ES_REFUTED);
  assert_int_equal(result.counts.paths, 1);
}

static bool larger_unless_equal(es_explorer *x, void *data, es_expr *results) {
  const es_expr *pair = (const es_expr *)data;
  if (es_test(x, pair[0], ES_EQ, pair[1])) return false;
  results[0] = pair[es_test(x, pair[0], ES_LT, pair[1])];
  return true;
}

static void a_rule_becomes_formulas(void **state) {
  es_ctx *cx = *state;
  es_expr pair[] = {formula(cx, "a"), formula(cx, "b")}, larger = NULL;
  es_expr applies =
      es_summarise(cx, es_bool(cx, true), larger_unless_equal, (void *)pair, &larger, 1);
  assert_ptr_equal(applies, condition(cx, "a != b"));
  assert_int_equal(es_prove(cx, applies, es_eq(cx, larger, formula(cx, "max(a, b)"))), ES_PROVED);
  applies = es_summarise(cx, condition(cx, "a < b"), larger_unless_equal, (void *)pair, &larger, 1);
  assert_ptr_equal(applies, es_bool(cx, true));
  assert_ptr_equal(larger, pair[1]);
}

static es_path_outcome use_everything(es_explorer *x, void *data) {
  (void)data;
  es_ctx *cx = es_explorer_ctx(x);
  es_expr m = declared(x, "m", 0, 9), n = declared(x, "n", 1, -1);
  if (es_pick(x, 2) && es_test(x, m, ES_EQ, n)) es_fix(x, n);
  return es_fork(x, condition(cx, "m * n > 40 and n % 7 == 3")) ? ES_PATH_FAILS : ES_PATH_HOLDS;
}

static void a_failed_allocation_gives_no_verdict(void **state) {
  (void)state;
  size_t failures = 0;
  for (size_t nth = 1;; nth += 1 + nth / 200, failures++) {
    es_ctx *cx = es_ctx_new();
    deny_allocation(cx, nth);
    es_explored result = es_explore(cx, &(es_exploration){use_everything, .extra_points = 1});
    bool got_through = allocations_until_denial() != 0;
    assert_int_equal(result.verdict, got_through ? ES_REFUTED : ES_UNKNOWN);
    es_ctx_free(cx);
    if (got_through) break;
  }
  assert_true(failures > 200);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_CONTEXT(each_order_is_one_path_and_the_smallest_come_first),
      WITH_CONTEXT(random_trees_agree_with_brute_force),
      WITH_CONTEXT(every_pick_and_value_gets_one_path),
      WITH_CONTEXT(what_is_not_explored_whole_is_unknown),
      WITH_CONTEXT(extra_points_find_what_the_first_misses),
      WITH_CONTEXT(a_rule_becomes_formulas),
      cmocka_unit_test(a_failed_allocation_gives_no_verdict)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
