/* Loops that only seem free of races. Two threads run them, and each takes half. */
#include <omp.h>
#include <string.h>

// race at m = 2, n = 1: failed
void rows_share_an_end(int m, int n, float y[m * n + 1]) {
#pragma omp parallel for
  for (int i = 0; i < m; i++) for (int j = 0; j <= n; j++) y[i * n + j] = i;
}

// race at m = 2, n = 1, h = 2: failed
void planes_have_the_wrong_stride(int m, int h, int n, float y[m * h * n + m * n]) {
#pragma omp parallel for
  for (int i = 0; i < m; i++)
    for (int r = 0; r < h; r++) for (int j = 0; j < n; j++) y[(i + r) * n + j] = i;
}

// race at m = 2, n = 2: failed
void rows_are_read_as_columns(int m, int n, float y[m * n]) {
#pragma omp parallel for
  for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) y[i * n + j] = y[j * m + i];
}

// race at m = 2, n = 1: failed
void rows_count_down_too_far(int m, int n, float y[m * n + 1]) {
#pragma omp parallel for
  for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) y[(i + 1) * n - j] = y[i * n + j];
}

// race at n = 2, stride = 0: failed
void stride_may_be_zero(int n, int stride, float y[n * stride + 1]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[i * stride] = i;
}

// race at n = 512: failed
void index_wraps(int n, float y[256]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[(unsigned char)i] = i;
}

// race at n = 2: failed
void wider_stores_overlap(int n, float y[n + 1]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) { double wide = i; memcpy(y + i, &wide, 8); }
}

static float scaled(float v) { static float t[1]; t[0] = v; return 2 * t[0]; }
// race at n = 2: failed
void callee_has_static_memory(int n, float y[n]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[i] = scaled(i);
}

// race at n = 2: failed
void pointer_is_copied_but_not_memory(int n, float y[1]) {
  float *p = y;
#pragma omp parallel for firstprivate(p)
  for (int i = 0; i < n; i++) *p = i;
}

// race at n = 2: unknown
void each_thread_counts_from_zero(int n, float y[n]) {
  int k = 0;
#pragma omp parallel for firstprivate(k)
  for (int i = 0; i < n; i++) y[k++] = i;
}

// race at n = 2: unknown
void reduction_counts_from_zero(int n, float y[n]) {
  int k = 0;
#pragma omp parallel for reduction(+ : k)
  for (int i = 0; i < n; i++) y[k++] = i;
}

// race at n = 2: failed
void locks_differ(int n, float y[1]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    if (i % 2) {
#pragma omp critical(odd)
      y[0] = 1;
    } else {
#pragma omp critical
      y[0] = 2;
    }
  }
}

// race at n = 2: failed
void atomic_reads_its_operand_plainly(int n, int y[2]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    y[i % 2] += y[1 - i % 2];
  }
}

void meet(void);
// race at n = 2: unknown
void lock_is_let_go_between(int n, float y[n]) {
  int k = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int own;
#pragma omp critical
    k = i;
    meet();
#pragma omp critical
    own = k;
    y[own] = i;
  }
}

// race at n = 2: unknown
void atomic_store_is_read_later(int n, float y[n]) {
  int k = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int own;
#pragma omp atomic write
    k = i;
    meet();
#pragma omp atomic read
    own = k;
    y[own] = i;
  }
}

// race at n = 2: unknown
void loops_do_not_wait(int n, float y[n], float z[n]) {
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++) y[i] = i;
#pragma omp for
    for (int i = 0; i < n; i++) z[i] = y[n - 1 - i];
  }
}

// race at n = 1: unknown
void every_thread_runs_the_loop(int n, float y[n]) {
#pragma omp parallel
  for (int i = 0; i < n; i++) y[i] = i;
}

// race at m = 1, n = 2: failed
void collapsed_loop_shares_a_row(int m, int n, float y[m]) {
#pragma omp parallel for collapse(2)
  for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) y[i] += j;
}

#define IN_PARALLEL _Pragma("omp parallel for")
// race at n = 2: failed
void directive_from_a_macro(int n, float y[1]) {
  IN_PARALLEL
  for (int i = 0; i < n; i++) y[0] += i;
}

int level;
static void note(int i) { level = i; }
// race at n = 2: failed
void callee_sets_a_global(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) note(i);
}

// race at n = 2: failed
void clause_names_the_inner_variable(int n, float y[1]) {
  float t = 0, *p = &t;
  {
    float t = 0;
#pragma omp parallel for reduction(+ : t)
    for (int i = 0; i < n; i++) t += i, *p += i;
  }
  y[0] = t;
}

// race at n = 2: failed
void memory_has_left_its_loop(int n) {
  float *t;
  for (;;) { t = __builtin_alloca(4); break; }
#pragma omp parallel for
  for (int i = 0; i < n; i++) t[0] = i;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
// race at n = 2: failed
void warning_is_turned_off(int n, float y[1]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[0] += i;
}
#pragma GCC diagnostic pop

#include "elsewhere/quiet.h"
// race at n = 2: unknown
void header_turns_warning_off(int n, float y[1]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) y[0] += i;
}

// race at n = 2: unknown
void system_header_has_a_directive(int n, float y[1]) { add_up(n, y); }
