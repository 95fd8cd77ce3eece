/* Memory as C has it. Most rows come in pairs: one right, and one just wrong. */
#include "bodies.h"

static void a_pointer_may_be_chosen(void **state) {
  static const body_case cases[] = {
      {"float *p = n > m ? x : y; for (int i = 0; i < n || i < m; i++) p[i] = 0;", "proved"},
      {"float *p = n < m ? x : y; for (int i = 0; i < n || i < m; i++) p[i] = 0;",
       "out-of-bounds n=0 m=1"},
      {"float *p = NULL; if (n) p = x; if (p) *p = 0;", "proved"},
      {"float *p = NULL; if (n) p = x; if (m) *p = 0;", "out-of-bounds n=0 m=1"},
      {"float *p = x, *q = y; for (int s = 0; s < 99; s++) { for (int i = 0; i < n && i < m; i++) "
       "p[i] = q[i]; float *t = p; p = q; q = t; }",
       "proved"},
      {"float *p = x, *q = y; for (int s = 0; s < 99; s++) { for (int i = 0; i < n; i++) p[i] = 0; "
       "float *t = p; p = q; q = t; }",
       "out-of-bounds n=1 m=0"},
      {"float *rows[2] = {x, y}; if (n && m) for (int i = 0; i < 2; i++) rows[i][0] = 0;",
       "proved"},
      {"float *rows[2] = {x, y}; if (n && m) for (int i = 0; i < m; i++) rows[i][0] = 0;",
       "out-of-bounds n=1 m=3"},
      {"float *rows[4]; for (int i = 0; i < 4; i++) rows[i] = x + i; if (n > 3) *rows[3] = 0;",
       "proved"},
      {"float *rows[4]; for (int i = 0; i < 3; i++) rows[i] = x + i; if (n > 3) *rows[3] = 0;",
       "uninit n=4 m=0"},
      {"float *p; { float t[1]; p = t; } *p = 0;", "out-of-bounds n=0 m=0"},
      {"float (*rows)[m] = (float (*)[m])x; if (m && n >= 2 * m) rows[1][m - 1] = 0;", "proved"},
      {"float (*rows)[m] = (float (*)[m])x; if (m && n >= 2 * m) rows[0][m] = 0;",
       "out-of-bounds n=2 m=1"},
  };
  expect_outcomes(*state, "void f(int n, int m, float x[n], float y[m])", cases, COUNT(cases));
}

static void a_table_points_to_rows(void **state) {
  static const body_case cases[] = {
      {"for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) rows[i][j] = 0;", "proved"},
      {"if (m > 1) rows[0][n] = 0;", "out-of-bounds m=2 n=0 step=0"},
      {"if (n) rows[m][0] = 0;", "out-of-bounds m=0 n=1 step=0"},
      {"#pragma omp parallel for\n"
       "for (int i = 0; i < m; i++) if (n) *rows[i] = 0;",
       "proved"},
      {"#pragma omp parallel for\n"
       "for (int i = 0; i < m; i++) if (n) *rows[i / 2] = 0;",
       "race m=2 n=1 step=0"},
      {"if (m > 1 && n && step <= 8) **(float **)((char *)rows + step) = 0;",
       "out-of-bounds m=2 n=1 step=1"},
      {"if (m > 1) rows[0] = rows[1];", "unknown"},
  };
  expect_outcomes(*state,
                  "// everyshape: shape rows[m][n]\n"
                  "void f(int m, int n, size_t step, float **rows)",
                  cases, COUNT(cases));
}

static void fields_are_parameters(void **state) {
  static const body_case cases[] = {
      {"for (int i = 0; i < t->dims[0] * t->dims[1]; i++) t->data[i] = 0;", "proved"},
      {"if (t->dims[0]) t->data[0] = 0;", "out-of-bounds t->dims[0]=1 t->dims[1]=0"},
      {"int count = 1; for (int k = 0; k < 2; k++) count *= t->dims[k]; if (count) t->data[count - "
       "1] = 0;",
       "proved"},
      {"if (t->dims[0] && t->dims[1] && t->edge.pad >= 0) t->data[t->edge.pad] = 0;",
       "out-of-bounds t->dims[0]=1 t->dims[1]=1 t->edge.pad=1"},
      {"image copy = *t; copy.dims[0]++; if (copy.dims[1]) copy.data[copy.dims[0] * copy.dims[1] - "
       "1] = 0;",
       "out-of-bounds t->dims[0]=0 t->dims[1]=1 t->edge.pad=0"},
      {"const int *rows = &t->dims[0]; t->dims[0] = 1; if (t->dims[1]) t->data[*rows - 1] = 0;",
       "out-of-bounds t->dims[0]=0 t->dims[1]=1"},
      {"if (t->dims[0] && t->dims[1]) *t->data++ = 0;", "proved"},
      {"if (t->dims[0] && t->dims[1]) { t->data++; *t->data = 0; }",
       "out-of-bounds t->dims[0]=1 t->dims[1]=1"},
      {"if (!t) return; if (t->dims[0] > 0) t->data[0] = 0;",
       "out-of-bounds t->dims[0]=1 t->dims[1]=0"},
  };
  expect_outcomes(*state,
                  "typedef struct { int dims[2]; struct { int pad; } edge; float *data; } image;\n"
                  "// everyshape: shape t->data[t->dims[0] * t->dims[1]]\n"
                  "void f(image *t)",
                  cases, COUNT(cases));
}

static void structs_lie_in_arrays(void **state) {
  static const body_case cases[] = {
      {"for (int i = 0; i < n; i++) p[i].at[1] = p[i].at[0];", "proved"},
      {"for (int i = 0; i < n; i++) p[i + 1].owner = 0;", "out-of-bounds n=1"},
      {"for (int i = 0; i < n; i++) p->at[i] = 0;", "out-of-bounds n=3"},
      {"if (n) p[p->owner].owner = 0;", "out-of-bounds n=1"},
      {"struct point q = {.owner = n - 1}; if (n) p[q.owner] = q;", "proved"},
      {"struct point q = {1, 2, n}; p[q.owner] = q;", "out-of-bounds n=0"},
      {"struct { int from, to; } parts[2] = {{0, n / 2}, {n / 2, n}}; for (int k = 0; k < 2; k++) "
       "for (int i = parts[k].from; i < parts[k].to; i++) p[i].owner = 0;",
       "proved"},
      {"int ends[2] = {0, n}; if (n) p[ends[n % 2]].owner = 0;", "out-of-bounds n=1"},
      {"int ends[2] = {0, n}; ends[1]--; if (n) p[ends[n % 2]].owner = 0;", "proved"},
      {"struct point q[2]; q[0].owner = 0; if (n) p->owner = q[1].owner;", "uninit n=1"},
      {"union { float real; unsigned bits; } u = {1.f}; if (n > 3) p[u.bits & 3].owner = 0;",
       "proved"},
  };
  expect_outcomes(*state,
                  "struct point { float at[2]; int owner; };\n"
                  "// everyshape: shape p[n]\n"
                  "void f(int n, struct point *p)",
                  cases, COUNT(cases));
}

static void constants_are_read(void **state) {
  static const body_case cases[] = {
      {"if (n > 3) for (int i = 0; i < 4; i++) x[order[i]] = 0;", "proved"},
      {"if (n > 2) for (int i = 0; i < 4; i++) x[order[i]] = 0;", "out-of-bounds n=3"},
      {"if (n > 3) x[order[n]] = 0;", "out-of-bounds n=4"},
      {"if (n > 3) x[far[1] & 3] = 0;", "proved"},
      {"if (n > 3) x[far[1]] = 0;", "unknown"},
      {"if (n > 3) x[fixed] = 0;", "proved"},
      {"if (tile > 0 && tile < n) x[tile] = 0;", "proved"},
      {"if (n) x[n / tile - 1] = 0;", "div-by-zero n=1 tile=0"},
      {"void retune(void); if (tile > 0 && tile < n) { retune(); x[tile] = 0; }", "unknown"},
  };
  expect_outcomes(*state,
                  "static const int order[4] = {2, 0, 3, 1};\n"
                  "extern const int far[4];\n"
                  "int tile;\n"
                  "static int fixed = 3;\n"
                  "void f(int n, float x[n])",
                  cases, COUNT(cases));
}

static void bytes_are_copied_and_filled(void **state) {
  static const body_case cases[] = {
      {"memcpy(y, x, n * sizeof *y);", "proved"},
      {"memcpy(y, x, n);", "unwritten n=1"},
      {"memcpy(y, x + 1, n * sizeof *y);", "out-of-bounds n=1"},
      {"memset(y, 0, n * sizeof *y); if (n) memmove(y + 1, y, (n - 1) * sizeof *y);", "proved"},
      {"memset(y, 0, n * sizeof *y); memmove(y + 1, y, (n - 1) * sizeof *y);", "out-of-bounds n=0"},
      {"float t[2]; t[0] = 0; memset(y, 0, n * sizeof *y); if (n > 1) memcpy(y, t, sizeof t);",
       "uninit n=2"},
      {"struct { int k, j; } s; memset(&s, 0, sizeof s); for (; s.k < n; s.k++) y[s.k] = 0;",
       "proved"},
  };
  expect_outcomes(*state,
                  "#include <string.h>\n"
                  "// everyshape: writes y\n"
                  "void f(int n, const float x[n], float y[n])",
                  cases, COUNT(cases));
}

static void the_heap_may_run_out(void **state) {
  static const body_case cases[] = {
      {"float *t = malloc(n * sizeof *t); if (!t) return; for (int i = 0; i < n; i++) t[i] = x[i]; "
       "if (n) x[0] = t[n - 1]; free(t);",
       "proved"},
      {"float *t = malloc(n * sizeof *t); if (n) t[0] = 0; free(t);", "out-of-bounds n=1"},
      {"float *t = malloc(n); if (!t) abort(); if (n) t[0] = 0;", "out-of-bounds n=1"},
      {"float *t = malloc(n * sizeof *t); if (t && n) x[0] = t[0];", "uninit n=1"},
      {"float *t = calloc(n, sizeof *t); if (t && n) x[0] = t[n - 1]; free(t);", "proved"},
      {"float *t = calloc(n, sizeof *t); if (!t) exit(1); if (n > 2) free(t); if (n) t[0] = 0;",
       "out-of-bounds n=3"},
      {"float *t = malloc(4); if (n > 1) free(t); free(t);", "out-of-bounds n=2"},
      {"float *t = malloc(8); if (t) free(t + n);", "out-of-bounds n=1"},
      {"float *t = malloc(4); if (!t) return; for (int i = 0; i < n; i++) if (i == 2) { free(t); "
       "break; } *t = 0;",
       "out-of-bounds n=3"},
      {"for (int i = 0; i < n; i++) { float *t = malloc(4); if (!t) continue; *t = x[i]; free(t); "
       "}",
       "proved"},
      {"float *t; if (n < 9) t = alloca(n * sizeof *t); else if (!(t = malloc(n * sizeof *t))) "
       "return; if (n) t[n - 1] = 0; if (n >= 9) free(t);",
       "proved"},
      {"float *t; if (n < 9) t = alloca(n * sizeof *t); else t = malloc(n * sizeof *t); if (n >= "
       "8) free(t);",
       "out-of-bounds n=8"},
      {"float *t; if (posix_memalign((void **)&t, 64, n * sizeof *t)) return; if (n) t[n - 1] = 0; "
       "free(t);",
       "proved"},
      {"free(x);", "unknown"},
  };
  expect_outcomes(*state,
                  "#include <alloca.h>\n"
                  "#include <stdlib.h>\n"
                  "void f(int n, float x[n])",
                  cases, COUNT(cases));
}

static void a_pointer_to_a_struct_may_be_null(void **state) {
  static const body_case cases[] = {
      {"assert(!p || n > 0); x[0] = 0;", "unknown"},
      {"if (n) x[0] = 0; assert(p);", "unknown"},
      {"assert(p); assert(!p || n > 0); x[0] = 0; assert(p);", "proved"},
  };
  expect_outcomes(
      *state, "#include <assert.h>\nstruct s { int k; };\nvoid f(struct s *p, int n, float x[n])",
      cases, COUNT(cases));
}

static void padding_need_not_be_written(void **state) {
  static const body_case cases[] = {
      {"y->tag = 1; y->value = 2;", "unknown"},
      {"y->value = 2;", "unwritten n=0"},
      {"struct s t[20]; t[3].tag = 1; t[3].value = 2; *y = t[3];", "unknown"},
      {"struct s t[20]; t[3].tag = 1; *y = t[3];", "uninit n=0"},
      {"char t[9]; struct s *p = (void *)t; p->tag = 1; p->value = 2; *y = *p;", "unknown"},
      {"union { char c; int i; } u, v; u.c = 1; v = u; *y = (struct s){v.c};", "unknown"},
      {"union { struct s s; long k; } u, v; u.s.tag = 1; u.s.value = 2; v = u; *y = (struct s){0};",
       "unknown"},
      {"union { char c; int i; } u; u.c = 1; *y = (struct s){1, u.i};", "uninit n=0"},
  };
  expect_outcomes(
      *state,
      "struct s { char tag; int value; };\n// everyshape: writes y\nvoid f(int n, struct s y[1])",
      cases, COUNT(cases));
}

static void a_struct_is_read_wherever_it_goes(void **state) {
  static const body_case cases[] = {
      {"for (int i = 0; i < n; i++) draw(x[i]);", "proved"},
      {"for (int i = 0; i <= n; i++) draw(x[i]);", "out-of-bounds n=0"},
      {"pick(x, n);", "out-of-bounds n=0"},
      {"struct s *p = 0; draw(*p);", "out-of-bounds n=0"},
      {"struct s t; t.a[0] = 1; draw(t);", "uninit n=0"},
      {"if (n > 1) x[0].a[1] = 0;", "out-of-bounds n=2"},
      {"if (n > 1) x[0].b[1] = 0;", "proved"},
      {"struct { union { int a[1]; float f; }; int b; } t[2]; t[0].a[1] = 0;", "out-of-bounds n=0"},
      {"struct { struct s s; int b; } t[2]; t[0].s.b[1] = 0;", "out-of-bounds n=0"},
      {"struct { struct s s; } t; (void)t.s;", "proved"},
      {"struct pair t; int y[1]; fill(1, y, t);", "uninit n=0"},
      {"struct { float *p; struct pair q; } t[2]; show(t[n & 1].q);", "uninit n=0"},
      {"struct pair t = {2}; sum(t, t.a = 0);", "unknown"},
      {"struct pair t = {2}; sum(t, reset(&t));", "unknown"},
  };
  expect_outcomes(
      *state,
      "struct s { int a[1], b[1]; };\nvoid draw(struct s);\n"
      "struct pair { int a, b; };\nvoid show(struct pair), fill(int n, int y[n], struct pair p);\n"
      "static int reset(struct pair *p) { return p->a = 0; }\n"
      "static int sum(struct pair p, int k) { return p.a + k; }\n"
      "static struct s pick(const struct s *p, int i) { return p[i]; }\n"
      "void f(int n, struct s x[n])",
      cases, COUNT(cases));
}

static void memset_clears_pointers_to_structs(void **state) {
  static const body_case cases[] = {
      {"memset(t, 0, sizeof *t); x[0] = t->next != 0 && t->next->k;", "proved"},
      {"memset(t, 0, sizeof *t); t->next->k = 1;", "out-of-bounds t->k=0"},
      {"memset(t, 0, sizeof *t); assert(!t->next);", "proved"},
  };
  expect_outcomes(*state,
                  "#include <assert.h>\n#include <string.h>\nstruct s { struct s *next; int k; };\n"
                  "void f(struct s *t, int x[1])",
                  cases, COUNT(cases));
}

static void a_contract_holds_for_small_arrays_too(void **state) {
  static const body_case cases[] = {
      {"int ends[2] = {0, n}; x[last(2, ends)] = 0;", "proved"},
      {"int ends[2] = {0, n}; first(3, ends);", "out-of-bounds n=0"},
      {"x[0] = 9; digit(x);", "unknown"},
  };
  expect_outcomes(
      *state,
      "static int first(int n, const int p[n]) { return n ? p[0] : 0; }\n"
      "static int last(int n, const int p[n]) { return n ? p[n - 1] : 0; }\n"
      "// everyshape: values p in 0 .. 3\nstatic int digit(const int *p) { return *p; }\n"
      "void f(int n, int x[n + 1])",
      cases, COUNT(cases));
}

static void the_library_gets_no_shortcuts(void **state) {
  static const body_case cases[] = {
      {"fputs(\"abc\", stdout);", "proved"},
      {"fwrite(\"abc\", 1, 9, stdout);", "unknown"},
      {"x[(isinf)(x[0])] = 0;", "unknown"},
      {"int i = 0; void *p; posix_memalign(&p, 16 * set(&i), i);", "unknown"},
      {"int i = 0, (*p)[n > 0 ? n : 1] = 0; __typeof__(*(i++, p)) *q; x[0] = 1 / (i - 1);",
       "unknown"},
  };
  expect_outcomes(*state,
                  "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                  "static int set(int *i) { return *i = 1; }\n"
                  "void f(int n, float x[2])",
                  cases, COUNT(cases));
}

static void choices_and_parts_do_not_multiply(void **state) {
#define SWAPS \
  "float *p = a, *q = b; for (int s = 0; s < 15; s++) if (on[s]) { float *t = p; p = q; q = t; }"
  static const body_case cases[] = {
      {SWAPS "if (n > 0) p[n - 1] = q[0];", "proved"},
      {SWAPS "if (n >= 0) q[n] = 0;", "out-of-bounds n=0"},
      {"struct { struct { struct { float *p[64]; } a[64]; } b[64]; } c[64] = {0};", "unknown"},
  };
  expect_outcomes(*state, "void f(int n, const int on[15], float a[n + 1], float b[n])", cases,
                  COUNT(cases));
}

int main(void) {
  const struct CMUnitTest tests[] = {WITH_CONTEXT(a_pointer_may_be_chosen),
                                     WITH_CONTEXT(a_table_points_to_rows),
                                     WITH_CONTEXT(fields_are_parameters),
                                     WITH_CONTEXT(structs_lie_in_arrays),
                                     WITH_CONTEXT(constants_are_read),
                                     WITH_CONTEXT(bytes_are_copied_and_filled),
                                     WITH_CONTEXT(the_heap_may_run_out),
                                     WITH_CONTEXT(a_pointer_to_a_struct_may_be_null),
                                     WITH_CONTEXT(padding_need_not_be_written),
                                     WITH_CONTEXT(a_struct_is_read_wherever_it_goes),
                                     WITH_CONTEXT(memset_clears_pointers_to_structs),
                                     WITH_CONTEXT(a_contract_holds_for_small_arrays_too),
                                     WITH_CONTEXT(the_library_gets_no_shortcuts),
                                     WITH_CONTEXT(choices_and_parts_do_not_multiply)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
