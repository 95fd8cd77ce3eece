/* OpenMP, clause by clause. */
#include "base/text.h"
#include "bodies.h"

#define PARALLEL(clauses) "\n#pragma omp parallel for " clauses "\n"
#define EACH "for (int i = 0; i < n; i++) "

static const char head[] = "void f(int n, float x[n], float a[n][n])";

static void iterations_must_keep_apart(void **state) {
  static const body_case cases[] = {
      {PARALLEL("schedule(dynamic, 4)") EACH "x[i] += 1;", "proved"},
      {PARALLEL("") EACH "x[i] = x[n - 1 - i];", "race n=2"},
      {PARALLEL("") "for (int i = 0; i < n / 2; i++) x[i] = x[n - 1 - i];", "proved"},
      {PARALLEL("") EACH "for (int j = 0; j < i; j++) a[i][j] = a[j][i];", "proved"},
      {PARALLEL("") EACH "for (int j = 0; j < n; j++) a[i][j] = a[j][i];", "race n=2"},
      {PARALLEL("") EACH "for (int j = 0; j < n; j++) ((float *)x)[i] += j;", "proved"},
      {PARALLEL("") "for (int i = 0; i < n - 4; i += 4) for (int j = 0; j <= 4; j++) x[i + j] = 0;",
       "race n=9"},
      {"\n#pragma omp simd\nfor (int i = 1; i < n; i++) x[i] = x[i - 1];", "race n=3"},
      {PARALLEL("") EACH "for (int j = 0; j < n; j++) x[i] += a[i][j];", "proved"},
      {PARALLEL("collapse(2)") EACH "for (int j = 0; j < n; j++) x[i] += a[i][j];", "race n=2"},
      {"int i, j;" PARALLEL(
           "collapse(2)") "for (i = 0; i < n; i++) for (j = 0; j < n; j++) a[i][j] = 0;",
       "proved"},
      {PARALLEL("if (n > 3 && n % 2)") EACH "x[0] += 1;", "race n=5"},
      {PARALLEL("simd if (parallel : n < 2)") EACH "x[0] += 1;", "race n=2"},
      {PARALLEL("if (parallel : n < 2)") EACH "x[0] += 1;", "proved"},
  };
  expect_outcomes(*state, head, cases, COUNT(cases));
}

/* Of two accesses that differ only in the names of their lanes, one is left out. */
static void a_vector_stands_only_for_its_equal(void **state) {
  static const char simd_head[] = "#include <immintrin.h>\nvoid f(int n, float x[8 * n + 8])";
#define CLEAR(width, place) "_mm" width "_storeu_ps(x + " place ", _mm" width "_setzero_ps());"
  static const body_case cases[] = {
      {PARALLEL("") EACH "{" CLEAR("256", "8 * i") CLEAR("256", "8 * i") "}", "proved"},
      {PARALLEL("") EACH "{" CLEAR("256", "8 * i") CLEAR("256", "8 * i + 1") "}", "race n=2"},
      {PARALLEL("") EACH "{" CLEAR("", "4 * i") CLEAR("256", "4 * i") "}", "race n=2"},
  };
  expect_outcomes(*state, simd_head, cases, COUNT(cases));
}

static void clauses_make_variables_private(void **state) {
  static const body_case cases[] = {
      {"float t;" PARALLEL("") EACH "{ t = x[i]; x[i] = t; }", "race n=2"},
      {"float t;" PARALLEL("private(t)") EACH "{ t = x[i]; x[i] = t; }", "proved"},
      {"float t = 1;" PARALLEL("private(t)") EACH "x[i] = t;", "uninit n=1"},
      {"float t = 1;" PARALLEL("firstprivate(t)") EACH "x[i] = t++;", "proved"},
      {"float t = 0;" PARALLEL("lastprivate(t)") EACH "t = x[i]; if (n) x[0] = t;", "proved"},
      {"float s = 0;" PARALLEL("reduction(+ : s)") EACH "s += x[i];", "proved"},
      {"float t[1];" PARALLEL("") EACH "{ t[0] = x[i]; x[i] = t[0]; }", "race n=2"},
      {"float t[1];" PARALLEL("private(t)") EACH "{ t[0] = x[i]; x[i] = t[0]; }", "proved"},
      {"float t[1] = {0};" PARALLEL("private(t)") EACH "x[i] = t[0];", "uninit n=1"},
      {"float t;" PARALLEL("private(t)") EACH "{ if (!i) t = 0; x[i] = t; }", "uninit n=2"},
      {"float t = 0;" PARALLEL("lastprivate(t)") EACH "{ x[i] = t; t = 1; }", "unknown"},
      {"int k = 1;" PARALLEL("reduction(+ : k)") EACH "{ x[i] = 10 / k; k += 0; }", "unknown"},
      {"int i = -1;" PARALLEL("") "for (i = 0; i < n; i++) {} if (n) x[i - 1] = 0;", "unknown"},
      {"float h[8] = {0};" PARALLEL("reduction(+ : h[:8])") EACH "h[i % 8] += 1;", "proved"},
      {"float h[8] = {0};" PARALLEL("reduction(+ : h[:4])") EACH "h[i % 8] += 1;", "unknown"},
      {"float t[1] = {0}, *p = t;" PARALLEL("private(t)") EACH "*p = 1;", "race n=2"},
      {"float t[1] = {0}, *p = t;" PARALLEL("firstprivate(t)") EACH "*p = 1;", "unknown"},
      /* Each thread counts from 0, so this is not the x[i] that it is in order. */
      {"int k = 0;" PARALLEL("firstprivate(k)") EACH "x[k++] = 0;", "unknown"},
  };
  expect_outcomes(*state, head, cases, COUNT(cases));
}

#define ATOMIC "\n#pragma omp atomic\n"
#define CRITICAL(name) "\n#pragma omp critical " name "\n"

static void locks_protect_only_what_they_hold(void **state) {
  static const body_case cases[] = {
      {PARALLEL("") EACH "{" ATOMIC "x[0] += a[i][i]; }", "proved"},
      {PARALLEL("") EACH "{" ATOMIC "x[0] = x[0] * 2; }", "proved"},
      {PARALLEL("") EACH "{" ATOMIC "x[i] += x[n - 1 - i]; }", "race n=2"},
      {PARALLEL("") EACH "{" CRITICAL("") "{ x[0] += x[i]; } }", "proved"},
      {PARALLEL("") EACH "if (x[0] < 1) {" CRITICAL("") "x[0] = 0; }", "race n=2"},
      {PARALLEL("") EACH "{" CRITICAL("(p)") "x[0]++;" CRITICAL("(q)") "x[0]++; }", "race n=2"},
      {PARALLEL("") EACH "{" CRITICAL("") "x[0]++;" ATOMIC "x[0]++; }", "race n=2"},
  };
  expect_outcomes(*state, head, cases, COUNT(cases));
}

static void every_lock_of_an_iteration_counts(void **state) {
  static const body_case cases[] = {
      {PARALLEL("") EACH "{" CRITICAL("(a)") "{ x[0]++;" CRITICAL("(b)") "x[0]++; } }", "proved"},
      {PARALLEL("") EACH
       "{" CRITICAL("(a)") "{" CRITICAL("(b)") "x[0]++; }" CRITICAL("(c)") "x[0]++; }",
       "race n=2"},
      {PARALLEL("") EACH "{" CRITICAL("") "{\n#pragma omp simd\n" EACH "x[i]++; } }", "proved"},
      {CRITICAL("") "{" PARALLEL("") EACH "x[0]++; }", "race n=2"},
      {PARALLEL("") EACH "{" CRITICAL("") "{\n#pragma omp simd\n" EACH "x[0]++; } }", "race n=2"},
  };
  expect_outcomes(*state, head, cases, COUNT(cases));
}

#define REGION(clauses) "\n#pragma omp parallel " clauses "\n"
#define SHARED_OUT(clauses) "\n#pragma omp for " clauses "\n" EACH

static void a_copy_is_not_its_original(void **state) {
  static const body_case cases[] = {
      {"float s;" PARALLEL("reduction(max : s)") EACH "s = x[i];", "uninit n=0"},
      {"int t = 0;" PARALLEL("lastprivate(t)") EACH "x[t + i] = 0;", "unknown"},
      {"float t = 0;" PARALLEL("lastprivate(t)") EACH "x[i] = 0; if (n) x[0] = t;", "unknown"},
      {"float t = 0;" PARALLEL("lastprivate(t)") EACH "if (!i) t = 1; if (n) x[0] = t;", "unknown"},
      {"float t = 0;" PARALLEL("lastprivate(t)") EACH "t = x[i]; if (n) x[0] = t;", "proved"},
      {"int t = 0;" PARALLEL("firstprivate(t) lastprivate(t)") EACH "t = n; if (n) x[t] = 0;",
       "unknown"},
      {"float t[9];" PARALLEL("firstprivate(t)") EACH "t[0] = 1; if (n) x[0] = t[0];", "unknown"},
      {"float t[9];" PARALLEL("firstprivate(t)") EACH "{ if (!i) t[0] = 1; x[i] = t[0]; }",
       "unknown"},
      {"float t[9] = {0};" PARALLEL("firstprivate(t)") EACH "{ t[0] = 1; x[i] = t[1]; }", "proved"},
      {"int k = 1;" REGION("reduction(+ : k)") "{ int d = 9 / k;" SHARED_OUT("") "x[i] = d; }",
       "unknown"},
  };
  static const body_case reduced[] = {
      {PARALLEL("reduction(+ : h[:4])") EACH "y[i] = 9 / h[0];", "unknown"},
      {PARALLEL("") EACH "y[i] = 9 / h[0];", "proved"}};
  expect_outcomes(*state, head, cases, COUNT(cases));
  expect_outcomes(*state, "// everyshape: values h in 1 .. 5\nvoid f(int n, int y[n], int h[4])",
                  reduced, COUNT(reduced));
}

static void no_barrier_follows_a_declaration(void **state) {
  static const body_case cases[] = {
      {"float s = 0;" REGION("") "{ float t = s;" SHARED_OUT("reduction(+ : s)") "s += t; }",
       "unknown"},
      {"float s = 0;" REGION("") "{ float t = s;" SHARED_OUT("") "if (!i) s = t; }", "unknown"},
      {"float s = 0;" REGION("") "{" SHARED_OUT(
           "reduction(+ : s)") "s += x[i]; float t = s;" SHARED_OUT("") "x[i] -= t; }",
       "proved"},
  };
  expect_outcomes(*state, head, cases, COUNT(cases));
}

static void each_thread_runs_the_declarations(void **state) {
#define ODD \
  "int omp_get_thread_num(void);" REGION("") "{ int t = omp_get_thread_num(), odd = t & 1;"
  static const body_case cases[] = {
      {"int t = 0;" REGION("firstprivate(t)") "{" SHARED_OUT("") "t = i > 0; int k = t;" SHARED_OUT(
           "") "x[k ? n - 1 - i : i] += 1; }",
       "unknown"},
      {ODD SHARED_OUT("") "x[odd ? n - 1 - i : i] += 1; }", "unknown"},
      {ODD "int last = n - 1;" SHARED_OUT("") "x[last - i] = odd; }", "proved"},
      {REGION("") "{ struct { float a; } s;" SHARED_OUT("") "{ if (!i) s.a = 1; x[i] = s.a; } }",
       "uninit n=2"},
      {REGION("") "{ static float s;" SHARED_OUT("") "{ s = 1; x[i] = s; } }", "race n=2"},
      {"int from = 0;" REGION(
           "") "{\n#pragma omp for\nfor (int i = from; i < n; i++) if (!i) from = n; }",
       "unknown"},
  };
  expect_outcomes(*state, head, cases, COUNT(cases));
}

static void directives_are_read_as_the_compiler_reads_them(void **state) {
  static const body_case cases[] = {
      {"\n#define THREADS _Pragma(\"omp parallel for\")\nTHREADS " EACH "x[0] = 0;", "race n=2"},
      {"\n#define DO(x) _Pragma(#x)\n#define LIMIT 6\nDO(omp parallel for if (n > LIMIT))\n" EACH
       "x[0] = 0;",
       "race n=7"},
      {"\n#if 0" PARALLEL("") "#endif\n" EACH "x[0] = 0;", "proved"},
      {"\n#ifdef _OPENMP" PARALLEL("") "#endif\n" EACH "x[0] = 0;", "race n=2"},
      {"\n#pragma scop" PARALLEL("") EACH "x[i] = 0;", "proved"},
      {"\n#pragma omp parallel\n{ float t;\n#pragma omp for\n" EACH "{ t = 1; x[i] = t; } }",
       "proved"},
      {"\n#pragma omp parallel\n{\n#pragma omp for\n" EACH "x[0] = 0; }", "race n=2"},
      {"\n#pragma omp parallel\n" EACH "x[i] = 0;", "unknown"},
      {"\n#pragma omp parallel\n{\n#pragma omp for nowait\n" EACH
       "x[i] = 0;\n#pragma omp for\n" EACH "x[n - 1 - i] = 0; }",
       "unknown"},
      {"\n#pragma omp taskloop\n" EACH "x[0] = 0;", "unknown"},
      {"\n#pragma omp simd safelen(2)\n" EACH "x[i] = 0;", "unknown"},
      {PARALLEL("private(nothing)") EACH "x[i] = 0;", "unknown"},
  };
  expect_outcomes(*state, head, cases, COUNT(cases));
}

static void a_witness_names_both_iterations_and_the_element(void **state) {
  es_ctx *cx = *state;
  es_result result =
      es_check(program_of(cx, "f.c",
                          es_format(cx, "%s {%s}", head,
                                    PARALLEL("") "for (int i = 1; i < n; i++) x[i] = x[i - 1];")),
               NULL);
  const char *text = es_report_text(cx, (es_results){&result, 1}, false);
  expect_substring(text, "two iterations race on `x[1]`");
  expect_substring(text, "also read at i = 2");
  expect_substring(text, "n = 3 (at i = 1)");
}

int main(void) {
  const struct CMUnitTest tests[] = {WITH_CONTEXT(iterations_must_keep_apart),
                                     WITH_CONTEXT(a_vector_stands_only_for_its_equal),
                                     WITH_CONTEXT(clauses_make_variables_private),
                                     WITH_CONTEXT(locks_protect_only_what_they_hold),
                                     WITH_CONTEXT(every_lock_of_an_iteration_counts),
                                     WITH_CONTEXT(a_copy_is_not_its_original),
                                     WITH_CONTEXT(no_barrier_follows_a_declaration),
                                     WITH_CONTEXT(each_thread_runs_the_declarations),
                                     WITH_CONTEXT(directives_are_read_as_the_compiler_reads_them),
                                     WITH_CONTEXT(a_witness_names_both_iterations_and_the_element)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
