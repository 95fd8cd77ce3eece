/* Running out of memory never crashes, and never gives a wrong verdict. */
#include "base/context.h"
#include "support.h"

static void report_regions(es_ctx *cx, es_program *program) {
  es_accesses *accesses = es_accesses_of(program);
  es_bounds_list bounds = es_bounds_of(accesses, NULL);
  es_dependences dependences = es_dependences_of(accesses);
  es_region_report report = {"", "", es_accesses_doubts(accesses), &bounds, &dependences};
  for (es_format_kind format = ES_AS_TEXT; format <= ES_AS_DOT; format++)
    es_report_regions(cx, &report, 1, format);
}

/* Fails one allocation after another, ever further apart, until a run gets through. */
static void fail_allocations(const char *name, const char *text, size_t spacing) {
  size_t failures = 0;
  for (size_t nth = 1;; nth += 1 + nth / spacing, failures++) {
    es_ctx *cx = es_ctx_new();
    es_allow_z3(cx, false);
    cx->allocations_until_failure = nth;
    es_programs programs = es_read(cx, source_of(cx, name, text), NULL);
    es_result result =
        programs.count
            ? es_check(programs.at[0], &(es_check_options){.reproducer = true, .advice = true})
            : (es_result){0};
    assert_int_equal(result.verdict, es_failed(cx) ? ES_CHECK_UNKNOWN : ES_CHECK_FAILED);
    if (!es_failed(cx)) es_report_json(cx, (es_results){&result, 1});
    if (!es_failed(cx)) es_ir_print(programs.at[0]);
    if (!es_failed(cx)) report_regions(cx, programs.at[0]);
    bool got_through = cx->allocations_until_failure > 0;
    assert_int_equal(es_ctx_status(cx), got_through ? ES_OK : ES_NO_MEMORY);
    es_ctx_free(cx);
    if (got_through) break;
  }
  assert_true(failures > 100);
}

static void loop_ir_survives_failed_allocations(void **state) {
  (void)state;
  fail_allocations(
      "f.te",
      "int n; float A[n, 2]; int I[n]; assume n > 1;\n{ Allocate(T); // dtype=float, dims=[n]\n"
      "for (int i = 0; i < n; i++) /* parallel */ { T[i] = IfThenElse(i>0 ? 1 : 0, A[i - 1, I[i] % "
      "2], 0.f); }\n"
      "A = f(buf_args={T}, args={1}) Free(T); }",
      1000);
}

static void c_survives_failed_allocations(void **state) {
  (void)state;
  fail_allocations(
      "f.c",
      "// everyshape: shape x[n]\n// everyshape: writes x\nvoid f(unsigned n, float *x) {\n"
      "  int k = 0, t[2] = {1};\n"
      "#pragma omp parallel for reduction(+ : k) if (n > 1)\n"
      "  for (unsigned i = 0; i < n; i++) { if (x[i] > 0 && t[0]) continue; k++; }\n  x[k] = "
      "0;\n}\n",
      60);
}

static void advice_survives_failed_allocations(void **state) {
  (void)state;
  fail_allocations("f.c",
                   "void f(int n, int k, float *x, float y[k]) {\n"
                   "  x[0] = 4 / k; // everyshape: ignore div-by-zero\n"
                   "  for (int i = 0; i < n; i += 2) y[i + 1] = 0;\n}\n",
                   60);
}

static void calls_and_structs_survive_failed_allocations(void **state) {
  (void)state;
  fail_allocations(
      "f.c",
      "void *calloc(unsigned long, unsigned long), *memset(void *, int, unsigned long), free(void "
      "*);\n"
      "typedef float quad __attribute__((vector_size(16)));\n"
      "typedef struct { int n[1]; float *x, **rows; } job;\n"
      "static const int order[2] = {1, 0};\n"
      "// everyshape: shape x[n]\n"
      "void clear(int n, float *x);\n"
      "static int find(job j) { for (int i = 0; i < j.n[0]; i++) if (j.x[i] > 0) return i; return "
      "0; }\n"
      "// everyshape: shape j->x[j->n[0]]\n"
      "void f(job *j, int k) {\n"
      "  float *t[2] = {calloc(4, 4), j->x};\n"
      "  if (!t[0]) goto end;\n"
      "  switch (k) { case 0: *(quad *)t[0] = (quad){1}; break; default: clear(1, *j->rows); }\n"
      "  memset(t[order[k & 1]] + find(*j), 0, 4);\n"
      "end:\n"
      "  free(t[0]);\n"
      "}\n",
      60);
}

static bool discard(void *data, const void *bytes, size_t size) {
  (void)bytes;
  *(size_t *)data += size;
  return true;
}

static void fail_allocations_in_model(const char *path, const char *at, es_check_verdict verdict) {
  size_t nth = 1, written = 0;
  for (bool got_through = false; !got_through; nth += 1 + nth / 60) {
    es_ctx *cx = es_ctx_new();
    es_allow_z3(cx, false);
    cx->allocations_until_failure = nth;
    es_onnx *model = es_onnx_from_file(cx, path);
    es_result result = es_onnx_check(model, &(es_onnx_options){.at = at});
    assert_int_equal(result.verdict, es_failed(cx) ? ES_CHECK_UNKNOWN : verdict);
    es_report_text(cx, (es_results){&result, 1}, false);
    es_onnx_shapes shapes = es_onnx_infer(model, NULL);
    es_report_shapes(cx, &shapes, 1, ES_AS_JSON);
    es_onnx_write(model, &shapes, (es_sink){discard, &written});
    got_through = cx->allocations_until_failure > 0;
    assert_int_equal(es_ctx_status(cx), got_through ? ES_OK : ES_NO_MEMORY);
    es_ctx_free(cx);
  }
  assert_true(nth > 100 && written > 0);
}

static void models_survive_failed_allocations(void **state) {
  (void)state;
  fail_allocations_in_model("data/models/if_loop_ts.onnx", NULL, ES_CHECK_PROVED);
  fail_allocations_in_model("data/models/detect_ts.onnx", "height=8,width=8", ES_CHECK_FAILED);
  fail_allocations_in_model("data/models/llama_kv_dy.onnx", NULL, ES_CHECK_FAILED);
  fail_allocations_in_model("data/models/tiny_squeeze_all.onnx", NULL, ES_CHECK_FAILED);
}

static void the_prover_survives_failed_allocations(void **state) {
  (void)state;
  size_t nth = 1;
  for (bool got_through = false; !got_through; nth += 1 + nth / 300) {
    es_ctx *cx = es_ctx_new();
    es_allow_z3(cx, false);
    es_expr fact = condition(cx, "0 <= j < n and 0 <= i < 9"), claim = condition(cx, "i*j < n");
    es_expr sum = formula(cx, "(i*n + j) // n + min(j, n) // 2 // 2");
    cx->allocations_until_failure = nth;
    es_prover *prover = es_prover_new(cx);
    es_prover_push(prover);
    es_prover_assume(prover, fact);
    es_question question = {.given = fact, .claim = claim, .shrink = true};
    es_answer answer = es_prover_decide(prover, &question);
    assert_int_equal(answer.truth, es_failed(cx) ? ES_UNDECIDED : ES_SOMETIMES);
    es_question_as_smt(cx, &question, &answer);
    es_expr simpler = es_simplify(cx, es_prover_given(prover, sum), sum);
    es_bounds bounds = es_tight_bounds(cx, fact, sum);
    es_prover_pop(prover);
    got_through = cx->allocations_until_failure > 0;
    assert_int_equal(es_ctx_status(cx), got_through ? ES_OK : ES_NO_MEMORY);
    cx->allocations_until_failure = 0;
    if (got_through) assert_string_equal(es_print(cx, simpler), "i + j // 4");
    if (got_through) assert_string_equal(es_print(cx, bounds.lowest), "0");
    es_ctx_free(cx);
  }
  assert_true(nth > 100);
}

static void take_every_step(es_schedule *s) {
  es_compute_at(s, "T", "i");
  es_inline(s, "T_part");
  es_expand_scalar(s, "t", "j");
  es_distribute(s, "j", 1);
  es_fuse(s, "j", "j_1", 1);
  es_peel_borders(s, "j");
  es_pack(s, "A", "i");
  es_keep_in_register(s, "B", "j");
  es_vectorise(s, "k", 2);
  es_unroll_and_jam(s, "j", 2);
  es_parallelise(s, "i");
  es_reorder(s, (es_strings){(const char *[]){"q", "p"}, 2});
  es_skew(s, "p", "q", 1);
  es_tile(s, "p", "q", 2, 2);
  es_split(s, "q_inner", 2, ES_TAIL_MASK);
  es_unroll_loop(s, "q_inner_inner", 0);
  es_flatten(s, "u", "v");
  es_vectorise(s, "u_flat", 4);
  es_remove_dead_stores(s);
  es_schedule_loops(s);
  es_schedule_program(s);
}

static void schedules_survive_failed_allocations(void **state) {
  (void)state;
  size_t nth = 1;
  for (bool got_through = false; !got_through; nth += 1 + nth / 100) {
    es_ctx *cx = es_ctx_new();
    es_allow_z3(cx, false);
    es_program *program = program_of(
        cx, "f.te",
        "int n; int A[n, 4]; int B[n, n]; { int T[n];"
        "for (int a = 0; a < n; a++) { T[a] = A[a, 0] + 1; }"
        "for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) {"
        "  int t = IfThenElse(j > 0 ? 1 : 0, T[j - 1], 0); B[i, j] = t;"
        "  for (int k = 0; k < 4; k++) { B[i, j] = B[i, j] + A[j, k]; } } }"
        "for (int p = 1; p < n; p++) { for (int q = 1; q < n; q++) { B[p, q - 1] = B[p - 1, q]; } }"
        "for (int u = 0; u < n; u++) { for (int v = 0; v < 4; v++) { A[u, v] = u; } } }");
    cx->allocations_until_failure = nth;
    take_every_step(es_schedule_new(program, &(es_schedule_options){ES_TARGET_SSE2}));
    got_through = cx->allocations_until_failure > 0;
    assert_string_equal(got_through ? es_ctx_message(cx) : "", "");
    assert_int_equal(es_ctx_status(cx), got_through ? ES_OK : ES_NO_MEMORY);
    es_ctx_free(cx);
  }
  assert_true(nth > 100);
}

static void fail_allocations_in_optimiser(const char *text) {
  size_t nth = 1;
  for (bool got_through = false; !got_through; nth += 1 + nth / 20) {
    es_ctx *cx = es_ctx_new();
    es_allow_z3(cx, false);
    es_program *program = program_of(cx, "f.te", text);
    cx->allocations_until_failure = nth;
    es_optimised result =
        es_optimise(cx, (es_programs){&program, 1}, &(es_schedule_options){ES_TARGET_SSE2, true});
    got_through = cx->allocations_until_failure > 0;
    assert_int_equal(es_ctx_status(cx), got_through ? ES_OK : ES_NO_MEMORY);
    if (got_through) assert_true(result.text && !result.functions->why_left);
    es_ctx_free(cx);
  }
  assert_true(nth > 100);
}

static void the_optimiser_survives_failed_allocations(void **state) {
  (void)state;
  fail_allocations_in_optimiser(
      "int n; float A[n, n]; float B[n, n]; {"
      "for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { float t = 0.f;"
      "  for (int k = 0; k < n; k++) { t = t + A[i, k] * A[k, j]; } B[i, j] = t; } } }");
  fail_allocations_in_optimiser(
      "int n; float A[n, n]; float B[n, n]; float C[n]; { float T[n, n];"
      "for (int a = 0; a < n; a++) { for (int b = 0; b < n; b++) { T[a, b] = A[b, a]; } }"
      "for (int i = 1; i < n; i++) { for (int j = 0; j < n; j++) { B[i, j] = T[i - 1, j]; } }"
      "for (int p = 0; p < n; p++) { for (int q = 0; q < n; q++) { C[p] = C[p] + A[p, q]; } } }");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(loop_ir_survives_failed_allocations),
                                     cmocka_unit_test(c_survives_failed_allocations),
                                     cmocka_unit_test(advice_survives_failed_allocations),
                                     cmocka_unit_test(calls_and_structs_survive_failed_allocations),
                                     cmocka_unit_test(models_survive_failed_allocations),
                                     cmocka_unit_test(the_prover_survives_failed_allocations),
                                     cmocka_unit_test(schedules_survive_failed_allocations),
                                     cmocka_unit_test(the_optimiser_survives_failed_allocations)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
