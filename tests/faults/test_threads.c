/* Contexts in separate threads share nothing. `make test-threads` runs this under TSan. */
#include <pthread.h>

#include "jobs.h"

enum { THREADS = 4, MAX_JOBS = 32 };

typedef struct {
  pthread_t thread;
  es_ctx *contexts[MAX_JOBS];
  const char *reports[MAX_JOBS];
} worker;

static pthread_barrier_t barrier;

/* All start each job together, so that they meet in whatever it sets up on first use. */
static void *work(void *data) {
  worker *w = data;
  for (size_t i = 0; i < job_count; i++) {
    pthread_barrier_wait(&barrier);
    w->contexts[i] = es_ctx_new();
    w->reports[i] = report_of(w->contexts[i], &jobs[i]);
  }
  return NULL;
}

static void threads_report_what_one_alone_does(void **state) {
  (void)state;
  worker workers[THREADS];
  assert_true(job_count <= MAX_JOBS);
  assert_int_equal(pthread_barrier_init(&barrier, NULL, THREADS), 0);
  for (size_t t = 0; t < THREADS; t++)
    assert_int_equal(pthread_create(&workers[t].thread, NULL, work, &workers[t]), 0);
  for (size_t t = 0; t < THREADS; t++) assert_int_equal(pthread_join(workers[t].thread, NULL), 0);
  for (size_t i = 0; i < job_count; i++) {
    es_ctx *cx = es_ctx_new();
    const char *alone = report_of(cx, &jobs[i]);
    expect_substring(alone, jobs[i].shows);
    for (size_t t = 0; t < THREADS; t++) {
      assert_string_equal(workers[t].reports[i], alone);
      es_ctx_free(workers[t].contexts[i]);
    }
    es_ctx_free(cx);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(threads_report_what_one_alone_does)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
