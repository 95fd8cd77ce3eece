/* The prover that keeps a stack of assumptions, and the bounds of terms. */
#include "base/text.h"
#include "random_terms.h"
#include "support.h"

static es_truth truth_of(es_prover *prover, es_expr claim) {
  return es_prover_decide(prover, &(es_question){.claim = claim}).truth;
}

static void a_pop_forgets_what_was_assumed_since_the_push(void **state) {
  es_ctx *cx = *state;
  es_prover *prover = es_prover_new(cx);
  es_expr claim = condition(cx, "i*n + j < m*n");
  es_prover_assume(prover, condition(cx, "0 <= j < n"));
  es_prover_push(prover);
  es_prover_assume(prover, condition(cx, "0 <= i < m"));
  assert_int_equal(truth_of(prover, claim), ES_ALWAYS);
  es_prover_pop(prover);
  assert_int_equal(truth_of(prover, claim), ES_SOMETIMES);
  es_question for_once = {condition(cx, "i >= m"), claim};
  assert_int_equal(es_prover_decide(prover, &for_once).truth, ES_NEVER);
  assert_int_equal(truth_of(prover, claim), ES_SOMETIMES);
  es_prover_pop(prover);
  expect_substring(es_ctx_message(cx), "no matching push");
}

static void a_contradiction_is_refused_and_not_assumed(void **state) {
  es_ctx *cx = *state;
  es_prover *prover = es_prover_new(cx);
  es_prover_assume(prover, condition(cx, "a < b and b < c"));
  es_prover_assume(prover, condition(cx, "z == 5 and c <= a + 1"));
  assert_int_equal(es_ctx_status(cx), ES_BAD_INPUT);
  es_ctx_clear(cx);
  assert_int_equal(truth_of(prover, condition(cx, "z == 5")), ES_SOMETIMES);
  assert_int_equal(truth_of(prover, condition(cx, "c >= a + 2")), ES_ALWAYS);
}

enum { MAX_DEPTH = 5 };

static bool all_hold(const sampled_term *facts, size_t count, size_t point) {
  for (size_t i = 0; i < count; i++)
    if (!facts[i].values[point]) return false;
  return true;
}

static es_truth truth_by_brute_force(const sampled_term *facts, size_t count,
                                     const sampled_term *claim) {
  bool seen[2] = {false, false};
  for (size_t point = 0; point < POINTS; point++)
    if (all_hold(facts, count, point)) seen[claim->values[point] != 0] = true;
  return seen[0] && seen[1] ? ES_SOMETIMES
         : seen[0]          ? ES_NEVER
         : seen[1]          ? ES_ALWAYS
                            : ES_UNDECIDED;
}

static void random_stacks_agree_with_brute_force(void **state) {
  es_ctx *cx = *state;
  es_prover *prover = es_prover_new(cx);
  es_random random = {6};
  static sampled_term facts[MAX_DEPTH], claim;
  size_t depth = 0;
  es_prover_assume(prover, within_reach(cx));
  for (int round = 0; round < 600; round++) {
    /* So many facts send the question the way that large provers take. */
    for (; round == 300 && depth; depth--) es_prover_pop(prover);
    for (int i = 0; round == 300 && i < 40; i++)
      es_prover_assume(prover, es_ne(cx, formula(cx, "x + y + z"), es_const(cx, 100 + i)));
    for (; depth == MAX_DEPTH || (depth && es_random_below(&random, 3) == 0); depth--)
      es_prover_pop(prover);
    random_condition(cx, &random, 1, &facts[depth]);
    es_prover_push(prover);
    es_prover_assume(prover, facts[depth].term);
    bool is_contradiction = truth_by_brute_force(facts, depth, &facts[depth]) == ES_NEVER;
    assert_int_equal(es_failed(cx), is_contradiction);
    es_ctx_clear(cx);
    if (is_contradiction)
      es_prover_pop(prover);
    else
      depth++;
    random_condition(cx, &random, 2, &claim);
    assert_int_equal(truth_of(prover, claim.term), truth_by_brute_force(facts, depth, &claim));
  }
}

/* The steps and the memory of one question, among so many facts of each kind. */
static size_t cost_among(int others) {
  es_ctx *cx = es_ctx_new();
  es_prover *prover = es_prover_new(cx);
  es_prover_assume(prover, condition(cx, "1 <= n <= lda and 0 <= i < m and 0 <= j < n"));
  for (int k = 0; k < others; k++) {
    es_text fact = {.arena = &cx->keep};
    es_text_printf(&fact, "a%d*b%d >= %d and 0 <= k%d < n", k, k, k, k);
    es_prover_assume(prover, condition(cx, es_text_string(&fact)));
  }
  es_expr claim = condition(cx, "i*lda + j < m*lda");
  int64_t work = INT64_MAX;
  cx->work_left = &work;
  deny_allocation(cx, SIZE_MAX);
  assert_int_equal(truth_of(prover, claim), ES_ALWAYS);
  size_t cost = (size_t)(INT64_MAX - work) + (SIZE_MAX - allocations_until_denial());
  es_ctx_free(cx);
  return cost;
}

static void other_facts_cost_nothing(void **state) {
  (void)state;
  size_t few = cost_among(30);
  assert_in_range(cost_among(3000), 1, few + few / 10);
}

static void bounds_are_tight(void **state) {
  static const char *const cases[][4] = {
      {"0 <= i < n <= 10", "n - i", "1", "10"},
      {"n >= 1", "(n + 7) // 8 * 8 - n", "0", "7"},
      {"0 <= i < m and 0 <= j < n", "m*n - i*n - j", "1", NULL},
      {"x == x", "-x*x", NULL, "0"},
      {"0 <= a <= b and a + b <= 36893488147419103232", "a", "0", "18446744073709551616"},
  };
  es_ctx *cx = *state;
  for (size_t i = 0; i < COUNT(cases); i++) {
    es_expr given = condition(cx, cases[i][0]);
    es_bounds bounds = es_tight_bounds(cx, given, formula(cx, cases[i][1]));
    assert_ptr_equal(bounds.lowest, cases[i][2] ? formula(cx, cases[i][2]) : NULL);
    assert_ptr_equal(bounds.highest, cases[i][3] ? formula(cx, cases[i][3]) : NULL);
  }
}

static void random_bounds_agree_with_brute_force(void **state) {
  es_ctx *cx = *state;
  es_random random = {7};
  for (int round = 0; round < 200; round++) {
    sampled_term t;
    random_integer(cx, &random, 2, &t);
    es_wide least = t.values[0], greatest = t.values[0];
    for (size_t point = 0; point < POINTS; point++) {
      least = es_wide_min(least, t.values[point]);
      greatest = es_wide_max(greatest, t.values[point]);
    }
    es_bounds bounds = es_tight_bounds(cx, within_reach(cx), t.term);
    assert_true(value_at_point(cx, bounds.lowest, 0) == least);
    assert_true(value_at_point(cx, bounds.highest, 0) == greatest);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {WITH_CONTEXT(a_pop_forgets_what_was_assumed_since_the_push),
                                     WITH_CONTEXT(a_contradiction_is_refused_and_not_assumed),
                                     WITH_CONTEXT(random_stacks_agree_with_brute_force),
                                     cmocka_unit_test(other_facts_cost_nothing),
                                     WITH_CONTEXT(bounds_are_tight),
                                     WITH_CONTEXT(random_bounds_agree_with_brute_force)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
