/* Running out of memory never crashes, leaks or gives a verdict.
 *
 * Usage: test_allocations [PART PARTS]. Without arguments it fails a sample of the allocations of
 * each job. With them it fails every PARTS-th, starting at PART. */
#include <stdio.h>
#include <stdlib.h>

#include "base/context.h"
#include "jobs.h"

enum { SPACING = 30 }; /* The sample takes each of the first, and then ever fewer. */

static size_t first = 1, stride;

/* False if the job makes fewer allocations. */
static bool fail_allocation(const job *j, size_t nth, const char *wanted) {
  es_ctx *cx = es_ctx_new();
  cx->allocations_until_failure = nth;
  const char *report = report_of(cx, j);
  bool has_failed = !cx->allocations_until_failure;
  if (es_ctx_status(cx) != (has_failed ? ES_NO_MEMORY : ES_OK))
    fail_msg("%s, allocation %zu: `%s`", j->name, nth, es_ctx_message(cx));
  if (!has_failed) assert_string_equal(report, wanted);
  cx->allocations_until_failure = 0;
  es_ctx_clear(cx);
  assert_int_equal(es_prove(cx, condition(cx, "n > 2"), condition(cx, "n // 2 > 0")), ES_PROVED);
  es_ctx_free(cx);
  return has_failed;
}

static void each_job_survives_failed_allocations(void **state) {
  (void)state;
  for (const job *j = jobs; j < jobs + job_count; j++) {
    es_ctx *cx = es_ctx_new();
    const char *wanted = report_of(cx, j);
    assert_string_equal(es_ctx_message(cx), "");
    expect_substring(wanted, j->shows);
    size_t failures = 0;
    for (size_t nth = first; fail_allocation(j, nth, wanted); failures++)
      nth += stride ? stride : 1 + nth / SPACING;
    assert_true(failures > 0);
    printf("%s: %zu allocations failed\n", j->name, failures);
    fflush(stdout);
    es_ctx_free(cx);
  }
}

int main(int argc, char **argv) {
  if (argc == 3) {
    first = strtoul(argv[1], NULL, 10);
    stride = strtoul(argv[2], NULL, 10);
  }
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_job_survives_failed_allocations)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
