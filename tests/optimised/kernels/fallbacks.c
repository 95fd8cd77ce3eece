/* Where the source's own loops must run. */
#include <assert.h>
#include <stdlib.h>

// fast: add(n, shared_floats(2 * n), (float *)shared_floats(2 * n) + n)
// declines: add(n + 2, shared_floats(n + 3), (float *)shared_floats(n + 3) + 1)
// declines: add(n + 1, shared_floats(n + 1), shared_floats(n + 1))
void add(int n, const float x[n], float y[n]) {
  for (int i = 0; i < n; i++) y[i] += x[i];
}

// fast: halve(m, n, F(m * (n + 2)), n + 2)
// declines: halve(m, n + 2, F(m + n + 1), 1)
// everyshape: shape y[m * stride]
// everyshape: assume 0 <= n && n <= stride
void halve(int m, int n, float *y, int stride) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) y[i * stride + j] *= 0.5f;
}

// fast: optional(n, F(n), F(n))
// declines: optional(n, NULL, F(n))
// everyshape: shape bias[n]
void optional(int n, const float *bias, float y[n]) {
  assert(y != NULL && n >= 0);
  for (int i = 0; i < n; i++) y[i] += bias ? bias[i] : 1;
}

// fast: reversed_sums(m, n + 1, F(m * (n + 1)))
// starved: reversed_sums(m, n + 1, F(m * (n + 1)))
void reversed_sums(int m, int n, float y[m][n]) {
  assert(n > 0);
  for (int i = 0; i < m; i++) {
    float sums[n];
    sums[0] = 0;
    for (int j = 1; j < n; j++) sums[j] = sums[j - 1] + y[i][j];
    for (int j = 0; j < n; j++) y[i][j] = sums[n - 1 - j];
  }
}

// fast: from_threads(m, n + 1, F(2 * m * (n + 1)))
static void from_threads(int m, int n, float *y) {
#pragma omp parallel for
  for (int half = 0; half < 2; half++) reversed_sums(m, n, (void *)(y + half * m * n));
}

/* The new names must avoid these. */
#define es_result 1
typedef float es_long;
// fast: returned(es_overlap(n, F(n)))
long es_overlap(int i_outer, es_long lanes[i_outer]) {
  for (int i = 0; i < i_outer; i++) lanes[i] += es_result;
  return i_outer;
}

// left: returned(counting(n, F(n)))
int counting(int n, float y[n]) {
  static int calls;
  for (int i = 0; i < n; i++) y[i] *= 2;
  return ++calls;
}

// left: device(n, F(n))
void device(int n, volatile float y[n]) {
  for (int i = 0; i < n; i++) y[i] *= 2;
}

// left: shared_out(n, F(n))
void shared_out(int n, float y[n]) {
#pragma omp for
  for (int i = 0; i < n; i++) y[i] *= 2;
}

// left: returned(rounded_by_thread(n < 2 ? n : 2, F(n)))
float rounded_by_thread(int n, float y[n]) {
  float sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    sum += y[i];
    y[i] *= 2;
  }
  return sum;
}

typedef struct {
  float first, second;
} pair;
// left: returned(paired(n, F(n)).second)
pair paired(int n, float y[n]) {
  pair result = {1, 2};
  for (int i = 0; i < n; i++) y[i] *= 2;
  return result;
}

// left: asserting(n, F(n), F(1))
void asserting(int n, float y[n], float done[1]) {
  for (int i = 0; i < n; i++) y[i] *= 2;
  assert((done[0] = 1, n >= 0));
}

// left: strict(n, F(n))
void strict(int n, float y[n]) {
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif
  for (int i = 0; i < n; i++) y[i] *= 2;
}

// left: merges(n, F(n))
void merges(int n, float y[n]) {
  int level = 3;
#pragma omp parallel for reduction(max : level)
  for (int i = 0; i < n; i++) {
    level = 1;
    y[i] *= 2;
  }
  if (n) y[0] = level;
}
