/* The paths of the automatic schedule that the kernels of the benchmark do not take. */

// fast: long_sum(m, n, 1020 + k, F(m * (1020 + k)), F((1020 + k) * n), F(m * n))
void long_sum(int m, int n, int k, const float a[m][k], const float b[k][n], float c[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = c[i][j];
      for (int p = 0; p < k; p++) sum += a[i][p] * b[p][j];
      if (i != j) c[i][j] = sum;
    }
}

// fast: triangle(n, k, F(n * k), F(n * n))
void triangle(int n, int k, const float a[n][k], float c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int p = 0; p < k; p++)
      for (int j = 0; j <= i; j++) c[i][j] += a[i][p] * a[j][p];
}

// fast: there_and_back(m, n, F(m * n), F(n), F(n))
void there_and_back(int m, int n, const float a[m][n], const float x[n], float y[n]) {
  for (int i = 0; i < m; i++) {
    float dot = 0;
    for (int j = 0; j < n; j++) dot += a[i][j] * x[j];
    for (int j = 0; j < n; j++) y[j] += a[i][j] * dot;
  }
}

// fast: clamped_sweeps(k, m, n, F(m * n), F(m * n))
void clamped_sweeps(int steps, int m, int n, float a[m][n], float b[m][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        b[i][j] = 0.5f * a[i > 0 ? i - 1 : 0][j] + 0.25f * a[i + 1 < m ? i + 1 : i][j];
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) a[i][j] = b[i][j] - 0.25f * b[i][j > 0 ? j - 1 : 0];
  }
}

// fast: in_place_sweeps(k, m, n, F(m * n))
void in_place_sweeps(int steps, int m, int n, float a[m][n]) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < m - 1; i++)
      for (int j = 1; j < n - 1; j++) a[i][j] = 0.3f * (a[i - 1][j] + a[i][j - 1] + a[i + 1][j + 1]);
}
