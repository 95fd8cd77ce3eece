/* The ways in which C counts, and moves pointers. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// fast: unequal(n, F(n), F(n))
void unequal(size_t n, const float x[n], float y[n]) {
  for (size_t i = 0; i != n; ++i) y[i] += x[i];
}

// fast: returned(downwards(n, F(n)))
long downwards(size_t n, float y[n]) {
  size_t i = n;
  while (i-- > 0) y[i] += (float)i;
  return (long)i;
}

// fast: returned(unrolled(n, F(n), F(n)))
int unrolled(int n, const float x[n], float y[n]) {
  int i;
  for (i = 0; i + 1 < n; i += 2) {
    y[i] = x[i + 1];
    y[i + 1] = x[i];
  }
  int whole = i;
  while (i < n) {
    y[i] = -x[i];
    i++;
  }
  return 1000 * whole + i;
}

// fast: walking(m, n, F(m * n), F(m * n))
// everyshape: shape x[m * n], y[m * n]
void walking(int m, int n, const float *x, float *y) {
  for (int i = 0; i < m; i++, x += n)
    for (int j = 0; j < n; j++) *y++ = x[j] * (float)i;
}

// fast: returned(uneven(n, F(n * n)))
int uneven(int n, float y[n][n]) {
  int all = 0, late = 5;
  uint8_t wrapped = 250;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) all++;
    for (int j = 0; j < n; j++) y[i][j] += (float)wrapped;
    wrapped += 3;
    if (i < 3) continue;
    late += 2;
  }
  return all + 7 * late + wrapped;
}

// fast: rows(m, n, BELOW(int, m, 9), F(n + 8), F(m * n))
void rows(int m, int n, int start[m], const float table[n + 8], float y[m][n]) {
  for (int i = 0; i < m; i++) {
    const float *row = table + (start[i] & 7);
    start[i] = 3;
    for (int j = 0; j < n; j++) y[i][j] = row[j];
  }
}

// fast: bytes(m, n, F(m * n), F(m * n), F(n))
void bytes(int m, int n, const float x[m][n], float y[m][n], float sums[n]) {
  memset(sums, 0, n * sizeof(float));
  for (int i = 0; i < m; i++) {
    memcpy(y[i], x[i], n * sizeof(float));
    for (int j = 0; j < n; j++) sums[j] += y[i][j];
  }
}

// fast: means(m, n, F(m * n), F(n))
void means(int m, int n, const float x[m][n], float y[n]) {
  double *sums = calloc(n, sizeof *sums);
  if (!sums) abort();
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) sums[j] += x[i][j];
  for (int j = 0; j < n; j++) y[j] = sums[j] / m;
  free(sums);
}

// fast: returned(early(n, F(n), q))
int early(int n, float y[n], float scale) {
  if (n < 3) return -1;
  if (scale == 0) return -2;
  scale = 1 / scale;
  for (int i = 0; i < n; i++) y[i] *= scale;
  return 0;
}

// fast: every_other(n, F(2 * n - 1), F(n))
void every_other(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = x[2 * i];
}

// fast: threaded(m, n, F(m * n), F(n))
void threaded(int m, int n, const float x[m][n], float y[n]) {
  int i, j;
  float sum;
#pragma omp parallel for private(i, sum)
  for (j = 0; j < n; j++) {
    sum = 0;
    for (i = 0; i < m; i++) sum += x[i][j];
    y[j] = sum;
  }
}

// fast: to_the_end(n, F(n))
// everyshape: shape x[n]
void to_the_end(int n, float *x) {
  for (float *end = x + n; x < end; x++) *x *= 2;
}
