/* Steps on kernels that were made to trip them. Each result is run beside its original. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "schedule_runs.h"

typedef struct {
  es_ctx *cx;
  es_program *original;
  es_schedule *s;
  const run_record *record;
} subject;

static subject open_with(void **state, const char *name, const char *text, bool fast_math) {
  subject k = {*state, program_of(*state, name, text)};
  k.s = es_schedule_new(k.original, &(es_schedule_options){ES_TARGET_AVX2, fast_math});
  if (!k.s) fail_msg("%s\n%s", text, es_ctx_message(k.cx));
  k.record = record_runs(k.original);
  return k;
}

static subject loop_ir(void **state, const char *text) {
  return open_with(state, "kernel.te", text, false);
}

static const char *function_with(es_ctx *cx, const char *body) {
  return es_format(cx,
                   "#define FOR(i, a, b) for (long i = a; i < b; i++)\n"
                   "// everyshape: values d in 0 .. 10\n"
                   "void f(int m, int n, float x[m][n], float y[m][n], float u[m], float v[n],\n"
                   "       int d[n], float z[16]) {\n%s\n}",
                   body);
}

static subject kernel(void **state, const char *body) {
  return open_with(state, "kernel.c", function_with(*state, body), false);
}

static void done(subject k, es_step step) {
  if (!step.is_done) fail_msg("refused: %s", step.reason);
  const char *difference = difference_from(k.record, k.s);
  if (difference) fail_msg("%s", difference);
}

static void refused(subject k, es_step step, const char *words) {
  assert_false(step.is_done);
  assert_int_equal(es_ctx_status(k.cx), ES_OK);
  expect_substring(step.reason, words);
  assert_null(difference_from(k.record, k.s));
}

static void breaks(subject k, es_step step, es_hazard_kind kind, const char *name) {
  refused(k, step, name);
  assert_non_null(step.dependence);
  assert_int_equal(step.dependence->kind, kind);
  assert_string_equal(step.dependence->name, name);
  assert_true(step.dependence->has_witness && admits_witness(k.original, step.dependence));
}

static es_step swap(subject k, const char *outer, const char *inner) {
  return es_reorder(k.s, (es_strings){(const char *[]){inner, outer}, 2});
}

static const char *loops_of(subject k) {
  es_strings loops = es_schedule_loops(k.s);
  es_text text = {.arena = &k.cx->keep};
  for (size_t i = 0; i < loops.count; i++) es_text_printf(&text, "%s%s", i ? " " : "", loops.at[i]);
  return es_text_string(&text);
}

/* The transformations that NNC gets wrong */

static void a_square_is_computed_at_its_rows_and_elements(void **state) {
  const char *text =
      "int64_t n; float A[n, n]; float B[n, n]; float T[n, n]; { for (int64_t y = 0ll; "
      "y < n; y++) { for (int64_t x = 0ll; x < n; x++) { T[y, x] = (A[y, x]) * 2.f; } } "
      "for (int64_t i = 0ll; i < n; i++) { for (int64_t j = 0ll; j < n; j++) { B[i, j] "
      "= T[i, j]; } } }";
  for (size_t i = 0; i < 2; i++) {
    subject k = loop_ir(state, text);
    done(k, es_compute_at(k.s, "T", i ? "j" : "i"));
  }
}

static void stores_that_are_overwritten_in_part_stay(void **state) {
  subject k = loop_ir(
      state, "float B[4]; { for (int64_t i = 0ll; i < 4ll; i++) { B[i] = 1.f; } for (int64_t j "
             "= 0ll; j < 2ll; j++) { B[3ll * j] = 2.f; } }");
  refused(k, es_remove_dead_stores(k.s), "no store");
  k = loop_ir(state,
              "int64_t n; float B[2 * n + 2]; { for (int64_t i = 0ll; i < 2ll * n + 1ll; i++) { "
              "B[i] = 1.f; } for (int64_t j = 0ll; j < n + 2ll; j++) { B[j] = 2.f; } }");
  refused(k, es_remove_dead_stores(k.s), "no store");
}

static void a_reader_is_not_fused_ahead_of_the_last_write(void **state) {
  subject k = loop_ir(
      state, "float A[4]; float B[4]; float T[2]; { for (int64_t i = 0ll; i < 4ll; i++) { T[i "
             "/ 2ll] = A[i]; } for (int64_t j = 0ll; j < 4ll; j++) { B[j] = T[j / 2ll]; } }");
  breaks(k, es_fuse(k.s, "i", "j", 0), ES_READ_AFTER_WRITE, "T");
  done(k, es_fuse(k.s, "i", "j", 1));
  k = loop_ir(state,
              "float A[5]; float B[5]; float T[4]; { for (int64_t i = 0ll; i < 5ll; i++) { T[i "
              "% 4ll] = A[i]; } for (int64_t j = 0ll; j < 5ll; j++) { B[j] = T[2ll]; } }");
  breaks(k, es_fuse(k.s, "i", "j", 0), ES_READ_AFTER_WRITE, "T");
  done(k, es_fuse(k.s, "i", "j", 2));
}

static void a_slanted_dependence_is_reordered_only_after_a_skew(void **state) {
  subject k = loop_ir(
      state, "float A[3, 3]; { for (int64_t i = 1ll; i < 3ll; i++) { for (int64_t j = 0ll; j < "
             "2ll; j++) { A[i, j] = A[i - 1ll, j + 1ll]; } } }");
  breaks(k, swap(k, "i", "j"), ES_READ_AFTER_WRITE, "A");
  done(k, es_skew(k.s, "i", "j", 1));
  done(k, swap(k, "i", "j"));
}

/* What random steps seldom reach */

static void a_wavefront_runs_on_threads(void **state) {
  subject k = kernel(state, "FOR(i, 1, m) FOR(j, 1, n) y[i][j] = 3 * y[i - 1][j] - y[i][j - 1];");
  breaks(k, es_parallelise(k.s, "j"), ES_READ_AFTER_WRITE, "y");
  done(k, es_skew(k.s, "i", "j", 1));
  done(k, swap(k, "i", "j"));
  done(k, es_parallelise(k.s, "i"));
  breaks(k, swap(k, "j", "i"), ES_READ_AFTER_WRITE, "y");
}

static void a_skew_makes_tiles_legal(void **state) {
  subject k = kernel(state, "FOR(i, 1, m) FOR(j, 1, n) y[i][j - 1] = 3 * y[i - 1][j] + j;");
  breaks(k, es_tile(k.s, "i", "j", 2, 4), ES_READ_AFTER_WRITE, "y");
  done(k, es_skew(k.s, "i", "j", 1));
  done(k, es_tile(k.s, "i", "j", 2, 4));
  assert_string_equal(loops_of(k), "i_outer j_outer i_inner j_inner");
  assert_non_null(es_schedule_as_c(k.s));
}

static const char stencil[] = "float t[m + 1][n + 1];"
                              "FOR(a, 0, m) FOR(b, 0, n) t[a][b] = 2 * x[a][b] + a;"
                              "FOR(i, 1, m) FOR(j, 0, n - 1) y[i][j] = t[i - 1][j] - t[i][j + 1];";

static void a_producer_is_inlined_or_computed_in_windows(void **state) {
  subject k = kernel(state, stencil);
  done(k, es_inline(k.s, "t"));
  assert_string_equal(loops_of(k), "i j");
  k = kernel(state, stencil);
  done(k, es_tile(k.s, "i", "j", 2, 4));
  done(k, es_compute_at(k.s, "t", "j_outer"));
  assert_null(strstr(es_ir_print(es_schedule_program(k.s)), " t["));
  done(k, es_split(k.s, "j_outer", 2, ES_TAIL_LOOP));
  done(k, es_parallelise(k.s, "i_outer"));
}

static void a_producer_whose_inputs_change_stays(void **state) {
  subject k = kernel(state, "float t[n + 1]; FOR(a, 0, n) t[a] = v[a] + 1;"
                            "FOR(j, 1, n) v[j] = t[j - 1];");
  refused(k, es_inline(k.s, "t"), "`v` changes");
  refused(k, es_compute_at(k.s, "t", "j"), "`v` changes");
  k = kernel(state, "FOR(a, 1, n) v[a] = a; FOR(i, 0, m) FOR(j, 0, n) y[i][j] = v[j];");
  refused(k, es_inline(k.s, "v"), "has not written");
  refused(k, es_compute_at(k.s, "v", "i"), "has not written");
}

static void an_inlined_integer_is_a_test(void **state) {
  subject k = kernel(state, "long t[n + 1]; FOR(a, 0, n) t[a] = a;"
                            "FOR(j, 0, n) { if (t[j]) v[j] = 7; v[j] += t[j] ? 2.f : 3.f; }");
  done(k, es_inline(k.s, "t"));
  done(k, es_vectorise(k.s, "j", 4));
  k = loop_ir(state, "float B[4]; { int64_t T[4];"
                     "for (int64_t a = 0ll; a < 4ll; a++) { T[a] = a; }"
                     "for (int64_t j = 0ll; j < 4ll; j++) {"
                     "  if (T[j]) { B[j] = 7.f; } else { B[j] = 9.f; }"
                     "  B[j] = B[j] + IfThenElse(T[j], 2.f, 5.f); } }");
  done(k, es_inline(k.s, "T"));
  done(k, es_unroll_loop(k.s, "j", 0));
}

static void packing_reads_only_what_is_there(void **state) {
  subject k = kernel(state, "FOR(i, 0, m) FOR(j, 0, n) if (j > 0) y[i][j] = x[i][j - 1];");
  done(k, es_pack(k.s, "x", "i"));
  k = kernel(state, "FOR(i, 0, m) FOR(j, 0, n) if (j > 0 && d[j] > 3) y[i][j] = y[i][j - 1];");
  assert_false(es_pack(k.s, "y", "i").is_done);
  k = kernel(state, "FOR(i, 0, m) FOR(j, 0, n) y[i][j] = u[i] + v[0];");
  done(k, es_pack(k.s, "u", "i"));
  refused(k, es_pack(k.s, "v", "i"), "may leave alone");
}

static void elements_that_were_never_set_are_not_read_early(void **state) {
  const char *text = "float t[n + 2]; FOR(a, 0, n) t[a] = a;"
                     "FOR(i, 0, m) FOR(j, 0, n) y[i][j] = t[0];";
  subject k = kernel(state, text);
  refused(k, es_pack(k.s, "t", "i"), "may leave alone");
  k = kernel(state, "float t[n + 2]; FOR(a, 0, n) t[a] = a;"
                    "FOR(i, 0, m) if (i < n) u[i] = t[0];");
  done(k, es_vectorise(k.s, "i", 4));
  k = kernel(state, "float t[m + 1]; FOR(i, 0, m) { FOR(p, 0, 3) t[i] = z[p]; u[i] = t[i]; }");
  done(k, es_keep_in_register(k.s, "t", "i"));
}

static void an_overwritten_store_goes_unless_it_is_read(void **state) {
  subject k = kernel(state, "FOR(a, 0, n / 2) v[2 * a] = 1; FOR(j, 0, n) v[n - 1 - j] = j;");
  done(k, es_remove_dead_stores(k.s));
  assert_string_equal(loops_of(k), "j");
  k = kernel(state, "FOR(a, 0, n) v[a] = 1; FOR(j, 0, n) v[j] = v[n - 1] + 1;");
  refused(k, es_remove_dead_stores(k.s), "no store");
  k = kernel(state, "FOR(a, 0, n) v[a] = 1; FOR(j, 0, n) if (d[j] > 2) v[j] = 2;");
  refused(k, es_remove_dead_stores(k.s), "no store");
}

static void borders_that_overlap_are_peeled(void **state) {
  subject k = kernel(state, "FOR(j, 0, n) v[j] = 3 * v[j] + (j >= 2 ? d[j - 2] : 1) -"
                            "(j + 2 < n ? d[j + 2] : 5);");
  done(k, es_peel_borders(k.s, "j"));
  assert_string_equal(loops_of(k), "j_before j j_after");
  refused(k, es_peel_borders(k.s, "j"), "no test");
}

static void sums_of_floats_need_fast_math(void **state) {
  const char *text = "FOR(i, 0, m) { float s = 1, top = 2;"
                     "FOR(j, 0, n) { s -= x[i][j]; if (v[j] > top) top = v[j]; } u[i] = s * top; }";
  subject k = kernel(state, text);
  refused(k, es_vectorise(k.s, "j", 4), "fast-math");
  for (int32_t lanes = 2; lanes <= 16; lanes *= 2) {
    k = open_with(state, "kernel.c", function_with(*state, text), true);
    done(k, es_vectorise(k.s, "j", lanes));
  }
}

static void what_only_looks_like_a_sum_is_refused(void **state) {
  static const char *const updates[] = {"s = d[j] - s;", "s += d[j]; v[j] = s;",
                                        "s += d[j]; s *= d[j] & 1;", "if (s < 9) s += d[j];"};
  for (size_t i = 0; i < COUNT(updates); i++) {
    subject k =
        kernel(state, es_format(*state, "int s = 1; FOR(j, 0, n) { %s } z[0] = s;", updates[i]));
    refused(k, es_vectorise(k.s, "j", 4), "`s`");
  }
  subject k = loop_ir(state, "int64_t n; int A[n]; int B[1]; { int s = 0;"
                             "for (int64_t j = 0ll; j < n; j++) {"
                             "  s = IfThenElse(A[j] > s ? 1 : 2, A[j], s); } B[0ll] = s; }");
  refused(k, es_vectorise(k.s, "j", 4), "`s`");
}

static void a_sum_that_fits_may_overflow_in_a_lane(void **state) {
  subject k = kernel(state, "int s = 0; FOR(j, 0, n) s += (j % 2 ? -1 : 1) * 2000000000 + d[j];"
                            "z[0] = s;");
  done(k, es_vectorise(k.s, "j", 2));
}

static void lanes_of_a_sum_are_vectorised_again_with_a_mask(void **state) {
  subject k = kernel(state, "int s = 0; FOR(j, 0, n) s += d[j]; z[0] = s;");
  done(k, es_vectorise(k.s, "j", 2));
  done(k, es_vectorise(k.s, es_schedule_loops(k.s).at[0], 8));
}

static const char growing[] = "FOR(i, 0, m) FOR(j, 1, n) { float t[j]; FOR(p, 0, j) t[p] = v[p];"
                              "y[i][j] = t[j - 1] - t[j / 2]; }";

static void the_extent_of_a_local_follows_its_counter(void **state) {
  subject k = kernel(state, growing);
  done(k, es_skew(k.s, "i", "j", -1));
  done(k, es_split(k.s, "j", 2, ES_TAIL_LOOP));
  k = kernel(state, growing);
  refused(k, es_expand_scalar(k.s, "t", "i"), "the size of `t` depends on `j`");
  k = kernel(state, "FOR(i, 0, m) if (n > 2) { float t[n - 2]; t[0] = 4; u[i] = t[0]; }");
  done(k, es_expand_scalar(k.s, "t", "i"));
}

static void a_bound_that_divides_leaves_the_loop_that_guards_it(void **state) {
  const char *text = "FOR(j, 0, n) FOR(i, 0, m / n) y[i][j] += 1;";
  subject k = kernel(state, text);
  done(k, swap(k, "j", "i"));
  k = kernel(state, text);
  done(k, es_flatten(k.s, "j", "i"));
}

static void an_index_is_not_read_for_lanes_that_are_off(void **state) {
  subject k = kernel(state, "FOR(i, 0, m) if (i < n) u[i] = z[d[0]];");
  done(k, es_vectorise(k.s, "i", 4));
}

static void threads_and_lanes_are_proved_again(void **state) {
  subject k = kernel(state, "FOR(i, 0, m) { FOR(j, 0, n) { float t = x[i][j]; y[i][j] = t; } }");
  done(k, es_parallelise(k.s, "j"));
  breaks(k, es_expand_scalar(k.s, "t", "i"), ES_READ_AFTER_WRITE, "t");
  k = kernel(state, "FOR(i, 0, m) FOR(p, 0, 4) z[p] += u[i];");
  done(k, es_vectorise(k.s, "p", 4));
  refused(k, es_skew(k.s, "i", "p", 1), "lanes");
}

static void a_refusal_takes_no_names(void **state) {
  subject k = kernel(state, "FOR(j, 1, n) v[j] += v[j - 1];");
  breaks(k, es_vectorise(k.s, "j", 4), ES_READ_AFTER_WRITE, "v");
  done(k, es_split(k.s, "j", 4, ES_TAIL_LOOP));
  assert_string_equal(loops_of(k), "j_outer j_inner j_tail");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_CONTEXT(a_square_is_computed_at_its_rows_and_elements),
      WITH_CONTEXT(stores_that_are_overwritten_in_part_stay),
      WITH_CONTEXT(a_reader_is_not_fused_ahead_of_the_last_write),
      WITH_CONTEXT(a_slanted_dependence_is_reordered_only_after_a_skew),
      WITH_CONTEXT(a_wavefront_runs_on_threads),
      WITH_CONTEXT(a_skew_makes_tiles_legal),
      WITH_CONTEXT(a_producer_is_inlined_or_computed_in_windows),
      WITH_CONTEXT(a_producer_whose_inputs_change_stays),
      WITH_CONTEXT(an_inlined_integer_is_a_test),
      WITH_CONTEXT(packing_reads_only_what_is_there),
      WITH_CONTEXT(elements_that_were_never_set_are_not_read_early),
      WITH_CONTEXT(an_overwritten_store_goes_unless_it_is_read),
      WITH_CONTEXT(borders_that_overlap_are_peeled),
      WITH_CONTEXT(sums_of_floats_need_fast_math),
      WITH_CONTEXT(what_only_looks_like_a_sum_is_refused),
      WITH_CONTEXT(a_sum_that_fits_may_overflow_in_a_lane),
      WITH_CONTEXT(lanes_of_a_sum_are_vectorised_again_with_a_mask),
      WITH_CONTEXT(the_extent_of_a_local_follows_its_counter),
      WITH_CONTEXT(a_bound_that_divides_leaves_the_loop_that_guards_it),
      WITH_CONTEXT(an_index_is_not_read_for_lanes_that_are_off),
      WITH_CONTEXT(threads_and_lanes_are_proved_again),
      WITH_CONTEXT(a_refusal_takes_no_names)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
