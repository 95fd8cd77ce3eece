/* What twin.te means. */

// fast: kernel_twin(n, F(n), F(n), BITS(signed char, n))
// declines: kernel_twin(n + 1, shared_floats(n + 1), shared_floats(n + 1), BITS(char, n + 1))
void kernel_twin(int n, float *x, float *y, signed char *q) {
  float t[n + 1];
  for (int i = 0; i < n; i++) t[i] = x[i] > 0.25f || x[i] != x[i] ? x[i] : 0.25f;
  for (int j = 0; j < n; j++) {
    y[j] = t[n - 1 - j];
    q[j] = (signed char)(q[j] * q[j] + j);
  }
}
