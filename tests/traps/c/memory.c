/* Aliases, views of other types, and memory that ends. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// out-of-bounds at k = 1: failed
void pointer_picks_a_local(int k, float x[1]) { int a = 0, b = 0, *p = k ? &a : &b; *p = 1; x[a] = 0; }

// out-of-bounds: failed
void pointer_to_pointer(float x[2]) { float *p = x, **q = &p; *q += 2; *p = 0; }

static int set_both(int *a, int *b) { *a = 0; *b = 1; return *a; }
// out-of-bounds: failed
void arguments_alias(float x[1]) { int k; x[set_both(&k, &k)] = 0; }

// out-of-bounds: failed
void index_is_stored_over(int ids[1], float x[1]) {
  char *bytes = (char *)ids;
  if (ids[0] == 0) bytes[0] = 1, x[ids[0]] = 0;
}

// out-of-bounds: failed
// everyshape: values ids in 0 .. 0
void promised_values_are_stored_over(int ids[2], float x[1]) { memset(ids, 1, 1); x[ids[0]] = 0; }

// out-of-bounds at ids[0] = 1, ids[1] = 1: failed
// everyshape: values ids in 0 .. 1
void promised_values_are_read_wider(const uint8_t ids[2], float x[2]) { x[*(const uint16_t *)ids] = 0; }

// out-of-bounds: failed
void union_member_is_another(float x[256]) {
  union { int8_t low; uint8_t high; } u = {.high = 255};
  x[u.low] = 0;
}

// out-of-bounds: unknown
void bit_field_wraps(float x[8]) { struct { int k : 3; } s = {3}; s.k++; x[s.k] = 0; }

// out-of-bounds: unknown
void bit_field_is_passed_over(float x[1]) { struct { int : 3, a, b; } s = {0, 1}; x[s.b] = 0; }

// out-of-bounds: unknown
void volatile_index(float x[1]) { volatile int k = 1; x[k] = 0; }

// out-of-bounds: unknown
void volatile_view(float x[1]) { int k = 0; *(volatile int *)&k = 1; x[k] = 0; }

// out-of-bounds: unknown
void atomic_builtin_steps(float x[1]) { int k = 0; __atomic_fetch_add(&k, 1, 0); x[k] = 0; }

// out-of-bounds at n = 1: failed
void wider_elements(int n, float x[n]) { for (int i = 0; i < (n + 1) / 2; i++) ((double *)x)[i] = 0; }

// harmless at n = 3: proved
void wider_elements_that_fit(int n, float x[n]) { for (int i = 0; i < n / 2; i++) ((double *)x)[i] = 0; }

// out-of-bounds at n = 1: failed
void last_element_straddles(int n, float x[n]) { if (n) *(float *)((char *)(x + n) - 3) = 0; }

typedef struct { char tag; int value; } padded;
// out-of-bounds: failed
void struct_has_padding(char bytes[5]) { ((padded *)bytes)->value = 0; }

// out-of-bounds at n = 1: failed
void allocation_of_pointers_size(int n) {
  double *p = malloc(n * sizeof(float));
  if (p && n > 0) p[n - 1] = 0;
  free(p);
}

// out-of-bounds at n = 1073741824: failed
void allocation_size_wraps(unsigned n) {
  if (n != 1u << 30) return;
  float *p = malloc(n * 4u);
  if (p) p[1] = 0;
  free(p);
}

// harmless at m = 2, n = 3: unknown
void allocation_of_rows(int m, int n) {
  if (m < 1 || n < 1 || m > 99 || n > 99) return;
  float(*a)[n] = malloc(m * sizeof *a);
  if (a) a[m - 1][n - 1] = 0;
  free(a);
}

// out-of-bounds: failed
void freed_through_alias(void) { float *p = malloc(4), *q = p; if (p) free(q), *p = 0; }

// out-of-bounds at n = 2: failed
void freed_in_each_iteration(int n) { float *p = malloc(4); for (int i = 0; i < n; i++) free(p); }

// out-of-bounds at n = 2: failed
void local_of_earlier_iteration(int n, float y[1]) {
  float *last = y;
  for (int i = 0; i < n; i++) { float t[1] = {0}; y[0] = *last; last = t; if (i) y[0] = *last; }
  y[0] = *last;
}

// out-of-bounds at k = 1: failed
void literal_ends_with_block(int k, int y[1]) { int *p = y; if (k) { p = (int[]){1}; } y[0] = *p; }

// harmless at k = 1: proved
void literal_outlives_its_arm(int k, float y[1]) {
  float *p = k ? (float[]){1} : (float[]){2};
  y[0] = *p;
}

static void keep(float **to) { float t[1]; *to = t; }
// out-of-bounds: failed
void local_of_a_callee(float x[1]) { float *p = x; keep(&p); *p = 0; }

static void step(int **p) { ++**p; }
// out-of-bounds: unknown
void cleanup_steps(float x[1]) { int k = 0; { int *p __attribute__((cleanup(step))) = &k; } x[k] = 0; }

float table[4];
typedef struct { float *data; } view;
// out-of-bounds at k = 4: failed
void global_array(int k) { if (k >= 0 && k <= 4) table[k] = 0; }

static int slot_after_change(padded copy, padded *original) { original->value = 0; return copy.value; }
// out-of-bounds: failed
void copy_is_no_alias(float x[1]) { padded s = {0, 1}; x[slot_after_change(s, &s)] = 0; }

// out-of-bounds: failed
void table_in_nested_braces(float x[4]) { static const int t[2][2] = {1, 2, 4}; x[t[1][0]] = 0; }

// div-by-zero at k = 3: failed
void table_ends_in_zeros(int k, int y[1]) { static const int t[4] = {1, 2, 3}; y[0] = 6 / t[k & 3]; }
