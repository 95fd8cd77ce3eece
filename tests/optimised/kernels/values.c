/* Types, conversions and tests on data. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

static float clamp(float x, float lowest, float highest) {
  if (x < lowest) return lowest;
  return fminf(x, highest);
}

// fast: reals(n, F(n), D(n))
void reals(int n, const float x[n], double y[n]) {
  for (int i = 0; i < n; i++)
    y[i] = -(-y[i] * 0.1) + -clamp(x[i], -0.5f, 0.5f) * sqrtf(fabsf(x[i])) / n;
}

// fast: signs(n, F(n), F(n))
void signs(int n, float x[n], float y[n]) {
  for (int i = 0; i < n; i++) {
    x[i] = -fmaxf(0, x[i]);
    y[i] = 0 - y[i];
  }
}

// fast: quantise(n, F(n), BITS(int8_t, n), BELOW(bool, n, 2))
void quantise(int n, const float x[n], int8_t y[n], bool is_set[n]) {
  for (int i = 0; i < n; i++) {
    if (fabsf(x[i]) <= 1) y[i] = (int8_t)(x[i] * 127);
    is_set[i] = x[i];
  }
}

// fast: hash(n, BITS(uint32_t, n), BITS(uint64_t, n))
void hash(unsigned n, const uint32_t x[n], uint64_t y[n]) {
  const uint64_t factor = 0xff51afd7ed558ccdull;
  for (unsigned i = 0; i < n; i++)
    y[i] = (y[i] ^ y[i] >> 33) * factor + (x[i] << (y[i] & 31)) + (i - 5);
}

// fast: quotients(n, SMALL(int, n), SMALL(int, n))
void quotients(int n, const int x[n], int y[n]) {
  for (int i = 0; i < n; i++) y[i] = x[i] ? y[i] / x[i] : (i - 7) % 3;
}

// fast: padded(n, F(n), F(n))
void padded(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = (i > 0 ? x[i - 1] : 1) - (i + 1 < n ? x[i + 1] : 0);
}

// fast: looked_up(n, k, SMALL(int, n), F(k), F(n))
void looked_up(int n, int count, const int ids[n], const float table[count], float y[n]) {
  for (int i = 0; i < n; i++) {
    int id = ids[i];
    y[i] = id >= 0 && id < count ? table[id] : 0;
  }
}

// fast: returned(count(n, F(n)))
int count(int n, const float x[n]) {
  int total = 0;
  for (int i = 0; i < n; i++) total += x[i] > 0;
  return total;
}

// fast: integer_product(m, n, q, BITS(int8_t, m * q), BITS(uint8_t, q * n), SMALL(int, m * n))
void integer_product(int m, int n, int k, const int8_t a[m][k], const uint8_t b[k][n],
                     int c[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int p = 0; p < k; p++) c[i][j] += a[i][p] * (b[p][j] - 128);
}
