#include "jobs.h"

#include "base/context.h"

static void add(es_text *report, const char *text) { es_text_add(report, text ? text : ""); }

static es_program *read_program(es_ctx *cx, const job *j) {
  return es_read_one(cx, source_of(cx, j->file, j->text), NULL);
}

static void report_result(es_ctx *cx, const es_result *result, es_text *report) {
  if (es_failed(cx) && result->verdict != ES_CHECK_UNKNOWN) fail_msg("a verdict after a failure");
  add(report, es_report_text(cx, (es_results){result, 1}, true));
  add(report, es_report_json(cx, (es_results){result, 1}));
  add(report, es_report_sarif(cx, (es_results){result, 1}));
  add(report, result->reproducer);
}

static void check(es_ctx *cx, const job *j, es_text *report) {
  es_program *program = read_program(cx, j);
  es_result result = es_check(program, &(es_check_options){.reproducer = true, .advice = true});
  report_result(cx, &result, report);
  add(report, es_ir_print(program));
}

static void find_regions(es_ctx *cx, const job *j, es_text *report) {
  es_accesses *accesses = es_accesses_of(read_program(cx, j));
  es_bounds_list bounds = es_bounds_of(accesses, NULL);
  es_dependences dependences = es_dependences_of(accesses);
  es_region_report regions = {"", "", es_accesses_doubts(accesses), &bounds, &dependences};
  for (es_format_kind format = ES_AS_TEXT; format <= ES_AS_DOT; format++)
    add(report, es_report_regions(cx, &regions, 1, format));
}

static bool count_bytes(void *data, const void *bytes, size_t size) {
  (void)bytes;
  *(size_t *)data += size;
  return true;
}

static void check_model(es_ctx *cx, const job *j, es_text *report) {
  es_onnx *model = es_onnx_from_file(cx, j->file);
  es_result result = es_onnx_check(model, &(es_onnx_options){.at = j->text});
  report_result(cx, &result, report);
  es_onnx_shapes shapes = es_onnx_infer(model, NULL);
  add(report, es_report_shapes(cx, &shapes, 1, ES_AS_JSON));
  size_t written = 0;
  es_onnx_write(model, &shapes, (es_sink){count_bytes, &written});
  es_text_printf(report, "%zu bytes", written);
}

static void prove(es_ctx *cx, const job *j, es_text *report) {
  es_expr fact = condition(cx, "0 <= j < n and 0 <= i < 9"), sum = formula(cx, j->text);
  es_prover *prover = es_prover_new(cx);
  es_prover_push(prover);
  es_prover_assume(prover, fact);
  es_question question = {.given = fact, .claim = condition(cx, "i*j < n"), .shrink = true};
  es_answer answer = es_prover_decide(prover, &question);
  if (answer.truth != (es_failed(cx) ? ES_UNDECIDED : ES_SOMETIMES)) fail_msg("a wrong answer");
  add(report, es_question_as_smt(cx, &question, &answer));
  add(report, es_print(cx, es_simplify(cx, es_prover_given(prover, sum), sum)));
  add(report, es_print(cx, es_tight_bounds(cx, fact, sum).lowest));
  es_prover_pop(prover);
}

static void compare_boxes(es_ctx *cx, const job *j, es_text *report) {
  es_expr given = condition(cx, j->text), n = es_var(cx, "n"), k = es_var(cx, "k");
  es_interval whole = {es_const(cx, 0), n}, part = {es_const(cx, 1), k};
  es_box a = {(es_interval[]){whole, whole}, 2}, b = {(es_interval[]){part, part}, 2};
  es_text_printf(report, "%d %zu pieces", es_box_overlap(cx, given, b, a),
                 es_box_subtract(cx, given, a, b).count);
  const es_expr *extents = es_box_extents(cx, given, es_box_hull(cx, given, a, b));
  if (extents) add(report, es_print(cx, es_box_flatten(cx, b, extents).last));
}

static void broadcast(es_ctx *cx, const job *j, es_text *report) {
  (void)j;
  es_dim a[] = {es_dim_of_range(cx, "n", 1, 8), es_dim_of_int(cx, 8)};
  es_dim b[] = {es_dim_of_values(cx, "m", (int64_t[]){1, 4}, 2), es_dim_of_int(cx, 1)};
  es_broadcast both = es_shape_broadcast(cx, (es_shape){a, 2}, (es_shape){b, 2});
  add(report, es_print(cx, both.condition));
  es_text_printf(report, " in %d lanes", (int)es_vector_alignment(cx, both.shape, 2, 16));
}

/* The claim that a transpose can be flattened without a copy. */
static es_path_outcome flatten_transpose(es_explorer *x, void *data) {
  (void)data;
  es_ctx *cx = es_explorer_ctx(x);
  es_layout in = {2, {es_var(cx, "m"), es_var(cx, "n")}}, turned = {0}, out = {0};
  for (size_t i = 0; i < in.rank; i++) es_declare(x, in.sizes[i], es_const(cx, 0), NULL);
  es_lay_out_contiguous(cx, &in);
  es_layout_permute(cx, &in, (int64_t[]){1, 0}, &turned);
  es_elementwise_layout(x, &turned, 1, &out);
  es_layout flat = {1, {es_mul(cx, in.sizes[0], in.sizes[1])}};
  return es_layout_reshape(x, &out, &flat) == ES_VIEW ? ES_PATH_HOLDS : ES_PATH_FAILS;
}

static void explore(es_ctx *cx, const job *j, es_text *report) {
  (void)j;
  es_explored found = es_explore(cx, &(es_exploration){.run = flatten_transpose});
  if (found.verdict != (es_failed(cx) ? ES_UNKNOWN : ES_REFUTED)) fail_msg("a wrong verdict");
  for (size_t i = 0; i < found.variable_count; i++)
    es_text_printf(report, "%s=%s ", es_print(cx, found.variables[i]),
                   es_print(cx, found.values[i]));
}

static void take_every_step(es_ctx *cx, const job *j, es_text *report) {
  es_schedule *s = es_schedule_new(read_program(cx, j), &(es_schedule_options){ES_TARGET_SSE2});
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
  add(report, es_ir_print(es_schedule_program(s)));
}

static void optimise(es_ctx *cx, const job *j, es_text *report) {
  es_program *program = read_program(cx, j);
  add(report, es_optimise(cx, (es_programs){&program, program != NULL},
                          &(es_schedule_options){ES_TARGET_SSE2, true})
                  .text);
}

static void compile_and_call(es_ctx *cx, const job *j, es_text *report) {
  const es_native *kernel = es_compile(read_program(cx, j), NULL).kernel;
  float x[] = {1, 2, 3};
  es_native_argument arguments[] = {
      {.is_left_out = true}, {{.data = x}, .type = ES_FLOAT, .rank = 1, .shape = (ptrdiff_t[]){3}}};
  if (kernel && es_native_call(kernel, arguments, &(es_native_outcome){0}))
    es_text_printf(report, "%g %g %g", x[0], x[1], x[2]);
}

static const char loop_ir[] = "int n; float A[n, 2]; int I[n]; assume n > 1;\n"
                              "{ Allocate(T); // dtype=float, dims=[n]\n"
                              "  for (int i = 0; i < n; i++) /* parallel */ {\n"
                              "    T[i] = IfThenElse(i>0 ? 1 : 0, A[i - 1, I[i] % 2], 0.f); }\n"
                              "  A = f(buf_args={T}, args={1}) Free(T); }";

static const char threads[] =
    "// everyshape: shape x[n]\n"
    "// everyshape: writes x\n"
    "void f(unsigned n, float *x) {\n"
    "  int k = 0, t[2] = {1};\n"
    "#pragma omp parallel for reduction(+ : k) if (n > 1)\n"
    "  for (unsigned i = 0; i < n; i++) { if (x[i] > 0 && t[0]) continue; k++; }\n"
    "  x[k] = 0;\n"
    "}\n";

static const char advice[] = "void f(int n, int k, float *x, float y[k]) {\n"
                             "  x[0] = 4 / k; // everyshape: ignore div-by-zero\n"
                             "  for (int i = 0; i < n; i += 2) y[i + 1] = 0;\n"
                             "}\n";

static const char calls_and_structs[] =
    "void *calloc(unsigned long, unsigned long), free(void *);\n"
    "void *memset(void *, int, unsigned long);\n"
    "typedef float quad __attribute__((vector_size(16)));\n"
    "typedef struct { int n[1]; float *x, **rows; } job;\n"
    "static const int order[2] = {1, 0};\n"
    "// everyshape: shape x[n]\n"
    "void clear(int n, float *x);\n"
    "static int find(job j) {\n"
    "  for (int i = 0; i < j.n[0]; i++) if (j.x[i] > 0) return i;\n"
    "  return 0;\n"
    "}\n"
    "// everyshape: shape j->x[j->n[0]]\n"
    "void f(job *j, int k) {\n"
    "  float *t[2] = {calloc(4, 4), j->x};\n"
    "  if (!t[0]) goto end;\n"
    "  switch (k) { case 0: *(quad *)t[0] = (quad){1}; break; default: clear(1, *j->rows); }\n"
    "  memset(t[order[k & 1]] + find(*j), 0, 4);\n"
    "end:\n"
    "  free(t[0]);\n"
    "}\n";

static const char schedule[] =
    "int n; int A[n, 4]; int B[n, n]; { int T[n];"
    "for (int a = 0; a < n; a++) { T[a] = A[a, 0] + 1; }"
    "for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) {"
    "  int t = IfThenElse(j > 0 ? 1 : 0, T[j - 1], 0); B[i, j] = t;"
    "  for (int k = 0; k < 4; k++) { B[i, j] = B[i, j] + A[j, k]; } } }"
    "for (int p = 1; p < n; p++) { for (int q = 1; q < n; q++) { B[p, q - 1] = B[p - 1, q]; } }"
    "for (int u = 0; u < n; u++) { for (int v = 0; v < 4; v++) { A[u, v] = u; } } }";

static const char product[] =
    "int n; float A[n, n]; float B[n, n]; {"
    "for (int i = 0; i < n; i++) { for (int j = 0; j < n; j++) { float t = 0.f;"
    "  for (int k = 0; k < n; k++) { t = t + A[i, k] * A[k, j]; } B[i, j] = t; } } }";

static const char pipeline[] =
    "int n; float A[n, n]; float B[n, n]; float C[n]; { float T[n, n];"
    "for (int a = 0; a < n; a++) { for (int b = 0; b < n; b++) { T[a, b] = A[b, a]; } }"
    "for (int i = 1; i < n; i++) { for (int j = 0; j < n; j++) { B[i, j] = T[i - 1, j]; } }"
    "for (int p = 0; p < n; p++) { for (int q = 0; q < n; q++) { C[p] = C[p] + A[p, q]; } } }";

static const char doubling[] =
    "void f(int n, float x[n]) { for (int i = 0; i < n; i++) x[i] *= 2; }";

#define MODEL(name) check_model, "data/models/" name ".onnx"

const job jobs[] = {
    {"loop IR", "\"failed\"", check, "f.te", loop_ir},
    {"regions", "digraph", find_regions, "f.te", loop_ir},
    {"a model with subgraphs", "\"proved\"", MODEL("if_loop_ts")},
    {"a model at a size", "\"failed\"", MODEL("detect_ts"), "height=8,width=8"},
    {"a transformer", "\"failed\"", MODEL("llama_kv_dy")},
    {"a model with cases", "\"failed\"", MODEL("tiny_squeeze_all")},
    {"the prover", "i + j // 4", prove, .text = "(i*n + j) // n + min(j, n) // 2 // 2"},
    {"boxes", "4 pieces", compare_boxes, .text = "1 <= k < n"},
    {"shapes", "in 8 lanes", broadcast},
    {"exploring", "m=2 n=2", explore},
    {"a schedule", "Broadcast", take_every_step, "f.te", schedule},
    {"optimising a product", "es_fast", optimise, "f.te", product},
    {"optimising a pipeline", "es_fast", optimise, "f.te", pipeline},
    /* Those that load libclang come last, as it makes a fork slow. */
    {"C with threads", "\"failed\"", check, "f.c", threads},
    {"advice", "\"failed\"", check, "f.c", advice},
    {"calls and structs", "\"failed\"", check, "f.c", calls_and_structs},
    {"compiling", "2 4 6", compile_and_call, "f.c", doubling},
};
const size_t job_count = COUNT(jobs);

const char *report_of(es_ctx *cx, const job *j) {
  es_text report = {.arena = &cx->keep};
  es_allow_z3(cx, false);
  j->run(cx, j, &report);
  return es_text_string(&report);
}
