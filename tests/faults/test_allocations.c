/* Running out of memory never crashes, leaks or gives a verdict.
 *
 * Usage: test_allocations [PART PARTS]. Without arguments it fails a sample of the allocations of
 * each job. With them it fails every PARTS-th, starting at PART. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/context.h"
#include "jobs.h"

enum { SPACING = 30 }; /* The sample takes each of the first, and then ever fewer. */

/* NOLINTNEXTLINE(bugprone-reserved-identifier): AddressSanitizer defines it. */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t part, parts, allocations, failures;
static bool is_child;

static size_t heap_bytes(void) {
  return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes() : 0;
}

static void expect_recovery(es_ctx *cx, const job *j, size_t nth) {
  if (es_ctx_status(cx) != ES_NO_MEMORY)
    fail_msg("%s, allocation %zu: `%s`", j->name, nth, es_ctx_message(cx));
  cx->denies_allocation = NULL;
  es_ctx_clear(cx);
  assert_int_equal(es_prove(cx, condition(cx, "n > 2"), condition(cx, "n // 2 > 0")), ES_PROVED);
  es_ctx_free(cx);
}

static void fail_a_sample(const job *j, const char *wanted) {
  for (size_t nth = 1;; nth += 1 + nth / SPACING, failures++) {
    es_ctx *cx = es_ctx_new();
    deny_allocation(cx, nth);
    const char *report = report_of(cx, j);
    if (allocations_until_denial()) {
      assert_string_equal(report, wanted);
      es_ctx_free(cx);
      return;
    }
    expect_recovery(cx, j, nth);
  }
}

/* Starting the job afresh for each allocation would take quadratic time. */
static bool deny_in_a_child(void) {
  if (is_child || ++allocations % parts != part % parts) return false;
  pid_t child = fork();
  is_child = child == 0;
  if (is_child) return true;
  int status = 0;
  assert_true(child > 0 && waitpid(child, &status, 0) == child);
  if (status) fail_msg("allocation %zu: the status is %d", allocations, status);
  failures++;
  return false;
}

static void fail_each(const job *j, const char *wanted) {
  size_t heap_before = heap_bytes();
  es_ctx *cx = es_ctx_new();
  cx->denies_allocation = deny_in_a_child;
  allocations = 0;
  const char *report = report_of(cx, j);
  if (is_child) {
    expect_recovery(cx, j, allocations);
    /* The search for leaks at exit is slow, and needed only if the heap has grown. */
    if (heap_bytes() > heap_before) exit(0);
    _exit(0);
  }
  assert_string_equal(report, wanted);
  es_ctx_free(cx);
}

static void each_job_survives_failed_allocations(void **state) {
  (void)state;
  for (const job *j = jobs; j < jobs + job_count; j++) {
    es_ctx *cx = es_ctx_new();
    const char *wanted = report_of(cx, j);
    assert_string_equal(es_ctx_message(cx), "");
    expect_substring(wanted, j->shows);
    failures = 0;
    (parts ? fail_each : fail_a_sample)(j, wanted);
    assert_true(failures > 0);
    printf("%s: %zu allocations failed\n", j->name, failures);
    fflush(stdout);
    es_ctx_free(cx);
  }
}

int main(int argc, char **argv) {
  if (argc == 3) {
    part = strtoul(argv[1], NULL, 10);
    parts = strtoul(argv[2], NULL, 10);
  }
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_job_survives_failed_allocations)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
