/* Stores that only seem to cover what is read, or what must be written. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

// uninit at n = 2: failed
void first_of_many_stores_is_short(int n, float y[1]) {
  if (n < 2 || n > 9) return;
  float t[n];
  for (int i = 1; i < n; i++) t[i] = 0;
  t[1] = 1, t[n - 1] = 2, t[n / 2] = 3, t[1] = 4;
  y[0] = t[0];
}

// uninit at k = 0: failed
void first_of_many_stores_is_guarded(int k, float y[1]) {
  float t[4];
  if (k) memset(t, 0, sizeof t);
  t[1] = 1, t[2] = 2, t[3] = 3, t[1] = 4;
  y[0] = t[0];
}

// uninit at n = 2: failed
void first_of_many_stores_is_of_older_memory(int n, float y[n]) {
  for (int i = 0; i < n; i++) {
    float *t = malloc(16);
    if (!t) return;
    if (i == 0) memset(t, 0, 16);
    t[1] = 1, t[2] = 2, t[3] = 3, t[1] = 4;
    y[i] = t[0];
    free(t);
  }
}

// uninit at n = 1: failed
void memory_leaves_its_loop(int n, float y[1]) {
  float *t;
  for (int i = 0;; i++) {
    t = malloc(4);
    if (!t) return;
    if (i >= n) break;
    t[0] = 1;
  }
  y[0] = t[0];
}

// uninit at n = 0: failed
void set_only_in_a_loop(int n, float y[1]) { float last; for (int i = 0; i < n; i++) last = i; y[0] = last; }

// uninit at ids[0] = 0, ids[1] = 0: failed
// everyshape: values ids in 0 .. 1
void scatter_may_repeat(const int ids[2], float y[1]) {
  float t[2];
  for (int i = 0; i < 2; i++) t[ids[i]] = 0;
  y[0] = t[1];
}

// uninit: failed
void bytes_cover_a_part(float y[1]) { float t[1]; memset(t, 0, 3); memcpy(y, t, 4); }

// uninit at k = 1: failed
void store_goes_to_the_other(int k, float y[1]) { float a[1], b[1]; *(k ? b : a) = 0; y[0] = a[0]; }

// uninit: failed
void union_is_set_in_part(int y[1]) { union { char low; int all; } u; u.low = 0; y[0] = u.all; }

// unwritten at n = 2, ids[0] = 1: failed
// everyshape: writes y
void data_ends_the_loop(int n, const int ids[n], float y[n]) {
  for (int i = 0; i < n; i++) { y[i] = 0; if (ids[i]) break; }
}

// unwritten at n = 2: failed
// everyshape: writes y
void inner_loop_returns(int n, float y[n]) {
  for (int i = 0; i < n; i++) { y[i] = 0; for (int j = 0; j < n; j++) if (j == 1) return; }
}

// unwritten at n = 2: failed
// everyshape: writes y
void inner_loop_jumps_out(int n, float y[n]) {
  for (int i = 0; i < n; i++) { y[i] = 0; for (int j = 0; j < n; j++) if (j == 1) goto end; }
end:;
}

// unwritten at n = 2: failed
// everyshape: writes y
void body_steps_too(int n, float y[n]) { for (int i = 0; i < n; i++) y[i++] = 0; }

// unwritten at n = 257: failed
// everyshape: writes y
void index_wraps(int n, float y[n]) { for (int i = 0; i < n; i++) y[(unsigned char)i] = 0; }

// unwritten at n = 1, v = NAN: unknown
// everyshape: writes y
void neither_above_nor_below(int n, float v, float y[n]) {
  for (int i = 0; i < n; i++) if (v >= 0) y[i] = 1; else if (v < 0) y[i] = 0;
}

// unwritten at m = 2, n = 1, ld = 2: failed
// everyshape: assume ld >= n
// everyshape: writes y
void rows_have_gaps(int m, int n, int ld, float y[m * ld]) {
  for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) y[i * ld + j] = 0;
}

// unwritten at m = 2, n = 1: failed
// everyshape: assume m <= 2 * n && n <= m
// everyshape: writes y
void rows_overlap(int m, int n, float y[m * m]) {
  for (int i = 0; i < m; i++) for (int j = 0; j < m; j++) y[i * n + j] = 0;
}

// unwritten at n = 1: failed
// everyshape: writes y
void narrower_stores(int n, int y[n]) { for (int i = 0; i < n; i++) *(short *)(y + i) = 0; }
