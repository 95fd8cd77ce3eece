/* What is evaluated, how often, and in which order. */
#include <assert.h>
#include <string.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define TWICE(a) a + a
#define CLEAR_TWO(i) x[i] = 0; x[i + 1] = 0

// out-of-bounds at n = 1: failed
void test_steps_first(int n, float x[n]) { for (int i = 0; i++ < n;) x[i] = 0; }

// harmless at n = 3: proved
void test_steps_down(int n, float x[n]) { while (n--) x[n] = 0; }

// out-of-bounds at n = 0: failed
void test_reads_first(int n, const int ids[n], int y[1]) {
  int i = 0;
  while (ids[i] && i < n) i++;
  y[0] = i;
}

// out-of-bounds at k = 1: failed
void short_circuit_skips_reset(int k, float x[1]) { int i = 1; if (k || (i = 0, 1)) x[i] = 0; }

// out-of-bounds at k = 0: failed
void bitwise_and_does_not_skip(int k, float x[1]) { int i = 0; if (!k & (i = 1)) x[i] = 0; }

// out-of-bounds at n = 0: failed
void comma_drops_the_guard(int n, float x[n]) { if (n > 0, 1) x[0] = 0; }

// out-of-bounds: failed
void macro_steps_twice(float x[2]) { int i = 0; x[MIN(++i, 5)] = 0; }

// out-of-bounds at k = 1: failed
void macro_lacks_brackets(int k, float x[3]) { if (k >= 0 && k < 2) x[2 * TWICE(k)] = 0; }

// out-of-bounds at n = 0: failed
void macro_has_two_statements(int n, float x[n]) { if (n > 1) CLEAR_TWO(0); }

// out-of-bounds: failed
void sizeof_does_not_evaluate(float x[1]) { int i = 1; x[0] = sizeof(i--); x[i] = 0; }

// out-of-bounds: unknown
void sizeof_evaluates_a_length(float x[2]) { int i = 1; x[0] = sizeof(char[i++]); x[i] = 0; }

// out-of-bounds: unknown
void sizeof_evaluates_a_row(int n, float x[2]) {
  float t[2][n * 0 + 1];
  int i = 1;
  x[0] = sizeof t[i++];
  x[i] = 0;
}

// out-of-bounds at n = 0: failed
void sizeof_a_parameter(int n, float x[n]) { memset(x, 0, sizeof x); }

// out-of-bounds at n = 1: unknown
void sizeof_counts_bytes(int n) {
  if (n < 1 || n > 99) return;
  float t[n];
  for (unsigned i = 0; i < sizeof t; i++) t[i] = 0;
}

// harmless at n = 3: unknown
void sizeof_is_from_declaration(int n, float y[1]) {
  if (n < 1 || n > 99) return;
  float t[n][n + 1];
  n++;
  memset(t, 0, sizeof t);
  y[0] = t[sizeof t / sizeof t[0] - 1][sizeof *t / sizeof **t - 1];
}

// out-of-bounds: failed
void typeof_evaluates_a_length(float x[2]) { int i = 1; __typeof__(char[i++]) t; x[i] = 0; }

// out-of-bounds: unknown
void cast_evaluates_inner_length(float x[2]) { int i = 1; (void)(char(*)[i++][1])x; x[i] = 0; }

// out-of-bounds: unknown
void cast_evaluates_outer_length(float x[2]) { int i = 1; (void)(char(*)[1][i++])x; x[i] = 0; }

// out-of-bounds: unknown
void literal_evaluates_a_length(float x[2]) { int i = 1; (void)(char(*)[i++]){0}; x[i] = 0; }

// div-by-zero at d = 0: failed
void constant_index_divides(int d, int y[1]) { int t[2] = {1, 2}; y[0] = t[1 / d || 1]; }

// div-by-zero at d = 0: failed
void constant_table_divides(int d, int y[1]) { const int t[1] = {1 / d || 1}; y[0] = t[0]; }

// div-by-zero at d = 0: unknown
void constant_choice_divides(int d, int y[1]) { y[0] = __builtin_choose_expr(1, 1 / d || 1, 0); }

// out-of-bounds: unknown
void overridden_initialiser(float x[1]) { int i = 1; int t[1] = {[0] = i--, [0] = 0}; x[i] = t[0]; }

// out-of-bounds: failed
void classifier_does_not_evaluate(float x[1]) { int i = 1; __builtin_classify_type(i--); x[i] = 0; }

static int pick(int a, int b) { return a + b; }
// out-of-bounds: unknown
void statement_in_argument(float x[2]) {
  int i = 2;
  x[pick(({ i = 0; 0; }), 2 * i)] = 0;
}

// out-of-bounds: unknown
void statement_in_operand(float x[2]) { int i = 2; x[i * 1 + 1 + ({ i = 0; -1; })] = 0; }

// out-of-bounds: unknown
void library_call_in_operand(float x[2]) { int i = 2; x[pick(!memset(&i, 0, sizeof i), 2 * i)] = 0; }

typedef struct { int at; } cursor;
static int rewind_to_start(cursor *c) { return c->at = 0; }
static int at_of(int unused, cursor c) { return c.at; }
// out-of-bounds: unknown
void struct_argument_is_changed(float x[1]) { cursor c = {1}; x[at_of(rewind_to_start(&c), (cursor){c.at})] = 0; }

// out-of-bounds: unknown
void operands_alias(float x[2]) { int i = 2, *p = &i; x[2 * i + (*p = 0)] = 0; }

// out-of-bounds at n = 1: unknown
void precondition_steps(int n, float x[n]) { assert(n++ > 0); x[n - 1] = 0; }

// div-by-zero at d = 0: failed
void length_in_a_cast_divides(int d, float x[1]) { (void)(char(*)[1 / d])x; }

// out-of-bounds: unknown
void assumption_does_not_evaluate(float x[1]) {
  int i = 1;
#ifdef __clang__
  __builtin_assume(i-- > 0);
#endif
  x[i] = 0;
}
