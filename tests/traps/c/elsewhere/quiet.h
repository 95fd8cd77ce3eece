/* A header about which, and after which, the compiler says nothing of directives. */
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#pragma GCC system_header

static inline void add_up(int n, float *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[0] += i;
}
