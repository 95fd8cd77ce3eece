/* Loops that look like ones which may be reordered, fused, sunk or shortened, and are not quite. */
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Makes a function worth new loops, so that those beside it go through the compiler too. */
#define EASY_LOOP for (int e = 0; e < n; e++) z[e] += 1

// left: watched(n, F(n), F(n))
void watched(int n, const float x[n], volatile float y[n]) {
  for (int i = 0; i < n; i++) y[i] = 0;
  for (int i = 0; i < n; i++) y[i] = x[i];
}

// fast: size_shrinks(n, F(n), F(n))
void size_shrinks(int n, const float x[n], float y[n]) {
  for (int i = 0; i < n; i++) y[i] = x[i];
  n /= 2;
  for (int i = 0; i < n; i++) y[i] += x[i + n];
}

// fast: size_meets_counter(n, F(n), F(n))
void size_meets_counter(int n, const float x[n], float y[n]) {
  for (int i = 0; i < n; i++) y[i] = x[--n];
}

// fast: shadowed_size(m, n, F(m * n), F(m * n))
void shadowed_size(int m, int n, const float x[m][n], float y[m][n]) {
  for (int i = 0; i < m; i++) {
    int m = n / 2;
    for (int n = 0; n < m; n++) y[i][n] = x[i][n + m];
  }
}

// fast: narrow_counter(n, F(n), F(n), F(n))
void narrow_counter(int n, const float x[n], float y[n], float z[n]) {
  EASY_LOOP;
  unsigned char turn = 250;
  for (int i = 0; i < n; i++) y[i] = x[i] + turn++;
}

// fast: narrow_index(n, F(256), F(n))
void narrow_index(int n, const float table[256], float y[n]) {
  for (int i = 0; i < n; i++) y[i] = table[(uint8_t)(i * 7 + 200)];
}

// fast: wrapping_writes(n, F(n), F(256), F(n))
void wrapping_writes(int n, const float x[n], float y[256], float z[n]) {
  EASY_LOOP;
  for (int i = 0; i < n; i++) y[(uint8_t)(i * 64)] += x[i];
}

// fast: signed_quotients(n, SMALL(int, n))
void signed_quotients(int n, int y[n]) {
  for (int i = 0; i < n; i++) y[i] = (i - 20) / 3 * 100 + (i - 20) % 7 + ((i - 20) >> 1);
}

// fast: unsigned_test(n, F(n))
void unsigned_test(int n, float y[n]) {
  for (int i = 0; i < n; i++)
    if (i - 5u < 10u) y[i] += 1;
}

// fast: flag_counts(n, SMALL(int, n), F(n))
void flag_counts(int n, int y[n], float z[n]) {
  EASY_LOOP;
  _Bool seen = 0;
  for (int i = 0; i < n; i++) {
    y[i] += seen;
    seen += 1;
  }
}

// fast: effect_in_test(n, F(n), F(n), F(n))
void effect_in_test(int n, const float x[n], float y[n], float z[n]) {
  EASY_LOOP;
  int calls = 0;
  for (int i = 0; i < n; i++) y[i] = (i % 3 && calls++ % 2) ? x[i] : (float)calls;
}

// fast: local_alias(n, F(n), F(n))
void local_alias(int n, float y[n], float z[n]) {
  EASY_LOOP;
  float *next = y + (n > 0);
  for (int i = 0; i + 1 < n; i++) next[i] += y[i];
}

// fast: rows_overlap(m, n, F(m + n), F(m * n), F(n))
void rows_overlap(int m, int n, float y[m + n], const float x[m * n], float z[n]) {
  EASY_LOOP;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) y[i + j] = y[i + j] * 0.5f + x[i * n + j];
}

// fast: stride_of_zero(m, n, p, F(m * n), F(m * p + n), F(n))
void stride_of_zero(int m, int n, int ld, const float x[m * n], float y[m * ld + n], float z[n]) {
  assert(ld >= 0);
  EASY_LOOP;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) y[i * ld + j] = x[i * n + j];
}

// fast: digits_carry(m, n, F(m * n + n + 1), F(n))
void digits_carry(int m, int n, float y[m * n + n + 1], float z[n]) {
  EASY_LOOP;
  for (int j = 0; j <= n; j++)
    for (int i = 0; i < m; i++) y[i * n + j] = y[i * n + j] * 0.5f + (float)i;
}

// fast: product_in_place(q * 5, F(q * q * 25), F(q * q * 25))
void product_in_place(int n, float a[n][n], const float b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i][k] * b[k][j];
      a[i][j] = sum / (float)n;
    }
}

// fast: triangle_at_the_end(q * 7, n, F(q * 7 * n), F(q * q * 49))
void triangle_at_the_end(int m, int n, const float a[m][n], float c[m][m]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < i; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i][k] * a[i - j - 1][k] * a[j][k];
      c[i][j] = sum;
    }
}

// fast: triangle_of_lags(q * 7, n, F(q * 7 * n), F(q * 7 * n), F(q * q * 49))
// everyshape: shape a[m * n], b[(m > 0 ? m - 1 : 0) * n], c[m * m]
void triangle_of_lags(int m, int n, const float *a, const float *b, float *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < i; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[(i - 1) * n + k] * b[j * n + k];
      c[i * m + j] = sum;
    }
}

// fast: last_value_kept(m, n, F(m * n), F(m), F(n))
void last_value_kept(int m, int n, const float x[m][n], float y[m], float z[n]) {
  EASY_LOOP;
  float last = -1;
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++)
      if (x[i][j] > 0.9f) last = x[i][j];
    y[i] = last;
  }
}

// fast: scratch_read_first(m, n, F(m * n), F(n), F(m * n))
// everyshape: scratch t
void scratch_read_first(int m, int n, const float x[m][n], float t[n], float y[m][n]) {
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) y[i][j] = t[j] - x[i][j];
    for (int j = 0; j < n; j++) t[j] = x[i][j];
  }
}

// fast: input_changes(n, F(n), F(n))
void input_changes(int n, float x[n], float y[n]) {
  float *t = malloc((size_t)n * sizeof *t);
  if (!t) return;
  for (int i = 0; i < n; i++) t[i] = x[i] * 2;
  for (int i = 0; i < n; i++) x[n - 1 - i] = 1;
  for (int i = 0; i < n; i++) y[i] = t[i] + x[i];
  free(t);
}

// fast: overwritten_in_part(n, F(n))
void overwritten_in_part(int n, float y[n]) {
  for (int i = 0; i < n; i++) y[i] = 1;
  for (int i = 0; i < n / 2; i++) {
    y[2 * i] = 2;
    y[2 * i + 1] = 3;
  }
}

// fast: overwritten_unless_empty(m, p, F(m))
void overwritten_unless_empty(int m, int rounds, float y[m]) {
  for (int i = 0; i < m; i++) y[i] = 1;
  for (int r = 0; r < rounds; r++)
    for (int i = 0; i < m; i++) y[i] = (float)r;
}

// fast: returned(counter_after(n, p, F(n)))
int counter_after(int n, int from, float y[n]) {
  int i = from < 0 ? 0 : from > 9 ? 9 : from;
  for (; i < n - 3; i += 3) y[i] = 0;
  return i;
}

// left: bound_in_data(n, BELOW(int, n + 1, n + 1))
// everyshape: values y in 0 .. n
void bound_in_data(int n, int y[n + 1]) {
  for (int i = 0; i < y[n]; i++) y[n - i] = y[n - i] / 2;
}

// left: index_overwritten(m, n, BELOW(int, m + 1, m + 1), F((m + 1) * n))
// everyshape: values ids in 0 .. m
void index_overwritten(int m, int n, int ids[m + 1], float y[m + 1][n]) {
  for (int i = 0; i < m; i++) {
    float *row = y[ids[i]];
    ids[i] = 0;
    for (int j = 0; j < n; j++) row[j] += 1;
  }
}

// left: sizes_in_sizeof(n, F(n))
void sizes_in_sizeof(int n, float y[n]) {
  float t[n + 1];
  n /= 2;
  for (size_t i = 0; i < sizeof t / sizeof *t; i++) t[i] = (float)i;
  for (size_t i = 0; i + 1 < sizeof t / sizeof *t; i++) y[i] = t[i + 1] + (float)n;
}

// fast: rounded_each_time(n, D(n), D(n))
void rounded_each_time(int n, const double x[n], double y[n]) {
  float t[n + 1];
  for (int i = 0; i < n; i++) t[i] = (float)(x[i] / 3);
  for (int i = 0; i < n; i++) y[i] = t[i];
}

// fast: returned(sum_in_a_byte(n, BITS(uint8_t, n), F(n)))
int sum_in_a_byte(int n, const uint8_t x[n], float z[n]) {
  EASY_LOOP;
  int8_t sum = 0;
  for (int i = 0; i < n; i++) sum = (int8_t)(sum / 2 + x[i]);
  return sum;
}

// fast: returned(alternating_sum(n, SMALL(int, n), F(n)))
int alternating_sum(int n, const int x[n], float z[n]) {
  EASY_LOOP;
  int sum = 0;
  for (int i = 0; i < n; i++) sum = x[i] - sum;
  return sum;
}

// fast: returned(least_but_for_the_sign(n, SMALL(int, n), F(n)))
int least_but_for_the_sign(int n, const int x[n], float z[n]) {
  EASY_LOOP;
  int best = 1000;
  for (int i = 0; i < n; i++) best = abs(x[i]) < abs(best) ? x[i] : best;
  return best;
}

// fast: returned(last_that_differs(n, SMALL(int, n), F(n)))
int last_that_differs(int n, const int x[n], float z[n]) {
  EASY_LOOP;
  int kept = 0;
  for (int i = 0; i < n; i++) kept = x[i] != kept ? x[i] : kept;
  return kept;
}

// fast: guarded_quotient(n, SMALL(int, n), SMALL(int, n))
void guarded_quotient(int n, const int x[n], int y[n]) {
  for (int i = 0; i < n; i++) y[i] = x[i] > 0 ? 1000 / x[i] : -1;
}

// fast: guarded_conversion(n, F(n), SMALL(int, n))
void guarded_conversion(int n, const float x[n], int y[n]) {
  for (int i = 0; i < n; i++) y[i] = fabsf(x[i] * 1e10f) < 2e9f ? (int)(x[i] * 1e10f) : 0;
}

// left: shifted_copy(n, F(2 * n))
void shifted_copy(int n, float y[2 * n]) {
  for (int i = 0; i < n; i++) y[i] += 1;
  memmove(y + n / 2, y, (size_t)n * sizeof *y);
}

// left: bytes_of_ones(n, SMALL(int, n))
void bytes_of_ones(int n, int y[n]) {
  memset(y, 1, (size_t)n * sizeof *y);
  for (int i = 0; i < n; i++) y[i] += i;
}

// fast: negative_zero(m, n, F(m * n), F(n))
void negative_zero(int m, int n, const float x[m][n], float y[n]) {
  for (int j = 0; j < n; j++) {
    float sum = -0.0f;
    for (int i = 0; i < m; i++) sum += -fabsf(x[i][j]) * 0.0f;
    y[j] = 1 / sum;
  }
}

// fast: sweeps_reach_ahead(q, m, n, F(m * n))
void sweeps_reach_ahead(int steps, int m, int n, float a[m][n]) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) a[i][j] = (a[i][j] + a[m - 1 - i][j]) * 0.5f + 1;
}

// fast: table_ends_in_zeros(n, F(n))
void table_ends_in_zeros(int n, float y[n]) {
  static const float steps[3] = {1, 2};
  for (int i = 0; i < n; i++) y[i] += steps[i % 3];
}

// fast: skips_a_step(n, F(n))
void skips_a_step(int n, float y[n]) {
  int at = 0;
  for (int i = 0; i < n; i++) {
    if (i == 5) continue;
    y[at++] += (float)i;
  }
}

// left: runs_once_anyway(n, F(n + 1))
void runs_once_anyway(int n, float y[n + 1]) {
  int i = 0;
  do y[i] += 1;
  while (++i < n);
}

// fast: real_counter(n, F(n), F(n))
void real_counter(int n, float y[n], float z[n]) {
  EASY_LOOP;
  float x = 0;
  for (int i = 0; i < n; i++, x += 0.1f) y[i] = x;
}

// fast: step_changes_late(n, F(n))
void step_changes_late(int n, float y[n]) {
  int step = 0;
  for (int i = 0; i < n; i++) {
    y[i] = (float)step;
    step += i < 40 ? 1 : 2;
  }
}
