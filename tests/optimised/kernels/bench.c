/* Calls of the kernels in bench/opt/kernels, which the script appends; also run with --fast-math. */
// fast: blur(m + 3, n + 3, F((m + 3) * (n + 3)), SCRATCH((m + 3) * (n + 1)), F((m + 1) * (n + 1)))
// fast: bmm_nt(p, m, n, k, F(p * m * k), F(p * n * k), F(p * m * n))
// fast: colsum(m, n, F(m * n), F(n))
// fast: conv2d(1, p, m, q, n, F(p * (q + 2) * (n + 2)), F(m * p * 9), F(m * q * n))
// fast: depthwise(p, q, m, n, F(p * q * m * n), F(q * 9), F(p * q * m * n))
// fast: gelu_chain(m, n, F(m*n), F(n), F(m), SCRATCH(m*n), SCRATCH(m*n), SCRATCH(m*n), F(m*n))
// fast: jacobi2d(q, m, n, F(m * n), F(m * n))
// fast: layernorm(m, n, F(m * n), F(n), F(n), F(m * n))
// fast: matmul(m, n, k, F(m * k), F(k * n), F(m * n))
// fast: matmul_bias_relu(m, n, k, F(m * k), F(k * n), F(n), F(m * n))
// fast: softmax(m, n + 1, F(m * (n + 1)), F(m * (n + 1)))
// fast: transpose(m, n, F(m * n), F(m * n))

/* The reciprocal of the first divisor is infinite, and that of the second is 0. */
// fast: scale_back(n, 1e-40f, 1e-40f, F(n), F(n))
// fast: scale_back(n, 1e30f, __builtin_inff(), F(n), F(n))
// fast: scale_back(n, 3, 7, F(n), F(n))
void scale_back(int n, float factor, float divisor, const float x[n], float y[n]) {
  for (int i = 0; i < n; i++) y[i] = x[i] * factor / divisor;
}
