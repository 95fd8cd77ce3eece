/* Jumps, loops that may not end, and calls that cannot be followed. */
#include <assert.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

// out-of-bounds at k = 1: failed
void case_falls_through(int k, float x[2]) {
  int i = 0;
  switch (k) { case 1: i++; default: i++; break; case 2: i = 0; }
  x[i] = 0;
}

// out-of-bounds at n = 1: failed
void break_leaves_only_switch(int n, float x[n]) {
  for (int i = 0; i <= n; i++) { switch (n - i) { case 0: break; } x[i] = 0; }
}

// out-of-bounds at k = 4294967295u: failed
void case_is_converted(unsigned k, float x[1]) { switch (k) { case -1: x[1] = 0; } }

// out-of-bounds at n = 0: unknown
void cases_inside_a_loop(int n, float x[n]) {
  int rounds = (n + 1) / 2;
  switch (n % 2) { case 0: do { *x++ = 0; case 1: *x++ = 0; } while (--rounds > 0); }
}

// out-of-bounds at n = 0: unknown
void jump_into_a_loop(int n, float x[n]) { int i = 0; goto in; for (; i < n; i++) { in: x[i] = 0; } }

// out-of-bounds at n = 1: unknown
void jump_back(int n, float x[n]) { int i = 0; if (!n) return; again: x[i] = 0; if (i++ < n) goto again; }

// out-of-bounds: unknown
void label_is_local(float x[1]) {
  { __label__ end; goto end; { end: x[1] = 0; } }
end:;
}

// out-of-bounds at n = 1: failed
void jump_out_of_two_loops(int n, float x[n]) {
  int i = 0;
  if (!n) return;
  for (;;) for (;;) if (++i >= n) goto out;
out:
  x[i] = 0;
}

// out-of-bounds at n = 1: failed
void continue_reaches_the_test(int n, float x[n]) {
  int i = 0;
  if (n) do { if (i++ < n) continue; x[i - 1] = 0; } while (i <= n);
}

// out-of-bounds at n = 1: failed
void step_misses_the_end(unsigned n, float x[n]) { for (unsigned i = 0; i != n; i += 2) x[i] = 0; }

// out-of-bounds at n = 0: failed
void endless_loop_faults(int n, float x[n]) { for (unsigned char i = 0;; i++) x[i] = 0; }

// out-of-bounds at k = 1: failed
void endless_only_sometimes(int k, float x[1]) { while (k == 0) {} x[k] = 0; }

// out-of-bounds at k = 1: failed
void ends_by_wrapping(int k, float x[1]) { unsigned char i = 1; while (i > 0) i++; x[k & 1] = 0; }

// out-of-bounds at n = 1: failed
void loop_on_floats(int n, float x[n]) { int i = 0; for (float t = 0; t <= n; t++) x[i++] = 0; }

static void clear_from(int i, int n, float *x) { x[i] = 0; if (i < n) clear_from(i + 1, n, x); }
// out-of-bounds at n = 1: unknown
void recursion(int n, float x[n]) { if (n) clear_from(0, n, x); }

static int zero(void) { return 0; }
static int one(void) { return 1; }
// out-of-bounds: unknown
void pointer_hides_a_function(float x[1]) { int (*zero)(void) = one; x[zero()] = 0; }

// out-of-bounds: unknown
void generic_picks_a_function(float x[1]) { x[_Generic(x[0], float: one, default: zero)()] = 0; }

static jmp_buf back;
static int pass;
// out-of-bounds: unknown
void returns_twice(float x[1]) { pass = 0; setjmp(back); x[pass] = 0; if (!pass++) longjmp(back, 1); }

// div-by-zero at d = 0: failed
void library_divides(int d, int y[1]) { y[0] = div(7, d).quot; }

// harmless at n = 5, d = 2: proved
void library_divides_safely(int n, int d, float x[n]) { if (n && d > 0) x[ldiv(n - 1, d).quot] = 0; }

// out-of-bounds at v = -INFINITY: unknown
void infinity_has_a_sign(float v, float x[2]) { x[__builtin_isinf_sign(v)] = 0; }

// assert at n = 0: failed
void own_assertion_macro(int n) { if (n < 1) __assert_fail("n >= 1", __FILE__, __LINE__, __func__); }

_Noreturn void give_up(void);
// harmless at n = 1: proved
void callee_does_not_return(int n, float x[n]) { if (n < 1) give_up(); x[0] = 0; }

// assert at k = 2: failed
void promise_of_no_other_case(int k) { if (k & 2) __builtin_unreachable(); }

// assert at n = 0: failed
void assertion_after_declaration(int n, float x[n]) { int last = n - 1; assert(last >= 0); x[last] = 0; }

static void clear_first(int n, float *x) { assert(n > 0); x[0] = 0; }
// assert at n = 0: failed
void precondition_of_a_callee(int n, float x[n]) { clear_first(n, x); }

// out-of-bounds at n = 0: failed
void precondition_reads(int n, const int ids[n]) { assert(ids[0] == 0); }

// out-of-bounds at n = 0: failed
// everyshape: values ids in 0 .. n - 1
void no_value_is_admitted(int n, const int ids[n], float x[n]) { x[ids[0]] = 0; }
