/* A name that is shadowed, or whose value changes unseen. */
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

// out-of-bounds at n = 0: failed
void size_grows(int n, float x[n]) { n++; for (int i = 0; i < n; i++) x[i] = 0; }

// out-of-bounds at n = 0: failed
void size_grows_through_pointer(int n, float x[n]) { int *p = &n; ++*p; x[n - 1] = 0; }

static void round_up(int *n) { *n = (*n + 3) / 4 * 4; }
// out-of-bounds at n = 1: failed
void size_grows_in_callee(int n, float x[n]) { round_up(&n); for (int i = 0; i < n; i++) x[i] = 0; }

// out-of-bounds at n = 0: failed
void size_grows_by_a_byte(int n, float x[n]) { *(char *)&n |= 1; for (int i = 0; i < n; i++) x[i] = 0; }

// out-of-bounds at n = 0, m = 1: failed
void size_is_copied_over(int n, int m, float x[n]) { memcpy(&n, &m, sizeof n); if (n > 0) x[n - 1] = 0; }

// out-of-bounds at n = 1: failed
void size_grows_in_loop(int n, float x[n]) { for (int i = 0; i < n; i++) { x[i] = 0; n += !i; } }

// out-of-bounds at n = 0: failed
void size_is_shadowed(int n, float x[n]) { for (int n = 1, i = 0; i < n; i++) x[i] = 0; }

// out-of-bounds at n = 0: failed
void size_is_shadowed_by_enumerator(int n, float x[n]) { { enum { n = 1 }; if (n) x[n - 1] = 0; } }

// out-of-bounds: failed
void buffer_is_shadowed(float x[4]) { { float x[2]; x[3] = 0; } }

int count;
static int global_count(void) { return count; }
static void set_count(int value) { count = value; }
// out-of-bounds at set_count(1): unknown
void parameter_hides_global(int count, float x[count]) { if (global_count() > 0) x[global_count() - 1] = 0; }

// out-of-bounds at count = 0: failed
void global_grows_in_callee(float x[count]) { set_count(count + 1); x[count - 1] = 0; }

int width;
// out-of-bounds at width = 4: failed
void rows_keep_their_first_width(float x[2][width]) {
  if (width < 1) return;
  width = 0;
  float *p = &x[2][0];
  *p = 0;
}

typedef struct { int n; } shape;
// out-of-bounds at s->n = 4: failed
void rows_keep_their_first_field(shape *s, float x[2][s->n]) {
  if (s->n < 1) return;
  s->n = 0;
  float *p = &x[2][0];
  *p = 0;
}

// out-of-bounds at n = 1: failed
void local_keeps_its_first_size(int n) { if (n > 0 && n < 9) { float t[n]; n++; t[n - 1] = 0; } }

static int next_slot(void) { static int slot; return slot++; }
// out-of-bounds: unknown
void static_local_remembers(float x[1]) { next_slot(); x[next_slot()] = 0; }

static int chosen = 0, *handle = &chosen;
// out-of-bounds: unknown
void static_has_a_handle(float x[1]) { *handle = 1; x[chosen] = 0; }

int original;
extern int renamed __asm__("original");
// out-of-bounds: unknown
void global_has_two_names(float x[1]) { original = 0; renamed = 1; x[original] = 0; }

// out-of-bounds: unknown
void library_sets_its_global(float x[2]) {
  signgam = 1;
  x[0] = lgamma(x[1] - 0.5);
  x[signgam] = 0;
}

void set_shared(void);
int shared;
// out-of-bounds: unknown
void unseen_code_sets_global(float x[1]) { shared = 0; set_shared(); x[shared] = 0; }

void set_at(uintptr_t address);
// out-of-bounds: unknown
void unseen_code_gets_an_address(int ids[1], float x[1]) {
  if (ids[0] != 0) return;
  set_at((uintptr_t)ids);
  x[ids[0]] = 0;
}

#pragma weak default_slot
int default_slot(void) { return 0; }
// out-of-bounds: unknown
void weak_by_pragma(float x[1]) { x[default_slot()] = 0; }

int other_slot(void);
int other_slot(void) __attribute__((weak));
int other_slot(void) { return 0; }
// out-of-bounds: unknown
void weak_in_second_declaration(float x[1]) { x[other_slot()] = 0; }

int absf(int);
// out-of-bounds at k = 1: unknown
void name_looks_like_library(int k, float x[2]) { if (k == 1) x[absf(k)] = 0; }

static _Thread_local int own_slot = 1;
// out-of-bounds: unknown
void thread_local_slot(float x[1]) { x[own_slot] = 0; }
