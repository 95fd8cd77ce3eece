/* Running clang on a file. */
#include "cfront/parse.h"

#include "base/scan.h"
#include "base/text.h"
#include "cfront/comments.h"
#include "cfront/gauge.h"
#include "cfront/openmp.h"

#define STAND_INS "/everyshape-headers"

/* The C library's `assert` hides its condition in a different way under each set of flags. */
static const char assert_header[] = "#undef assert\n"
                                    "void __everyshape_assert(_Bool);\n"
                                    "#define assert(...) __everyshape_assert((__VA_ARGS__))\n"
                                    "#if __STDC_VERSION__ < 202311L && !defined static_assert\n"
                                    "#define static_assert _Static_assert\n"
                                    "#endif\n";

/* clang has no <omp.h> without its OpenMP library, and cannot read gcc's. */
static const char omp_header[] = "int omp_get_thread_num(void), omp_get_num_threads(void);\n"
                                 "int omp_get_max_threads(void), omp_get_num_procs(void);\n"
                                 "int omp_in_parallel(void);\n"
                                 "void omp_set_num_threads(int), omp_set_dynamic(int);\n"
                                 "double omp_get_wtime(void);\n";

/* clang's own takes half a second, nearly all of it for AVX-512. It is read if this falls short. */
static const char short_intrinsics_header[] =
    "#ifndef __IMMINTRIN_H\n#define __IMMINTRIN_H\n"
    "#include <nmmintrin.h>\n#include <avxintrin.h>\n#include <avx2intrin.h>\n"
    "#include <f16cintrin.h>\n#include <fmaintrin.h>\n#endif\n";
static const char short_intrinsics_path[] = STAND_INS "/immintrin.h";

static CXTranslationUnit parse(es_unit *unit, const char *text, unsigned options,
                               bool with_openmp) {
  static const char *const first[] = {"-x", "c", "-I", STAND_INS,
                                      "-Wno-error=implicit-function-declaration"};
  static const char *const last[] = {
      "-isystem",          ES_CLANG_HEADERS, "-Wsource-uses-openmp",
      "-Wunknown-pragmas", "-Wunsequenced",  "-Wimplicit-function-declaration"};
  ES_VECTOR(const char *) args = {0};
  for (size_t i = 0; i < ES_COUNT(first); i++) ES_PUSH(&unit->arena, args, first[i]);
  for (size_t i = 0; i < unit->flags.count; i++) {
    /* With OpenMP on, libclang hides the loops; with warnings off or fatal, it hides the
     * directives. */
    const char *flag = unit->flags.at[i];
    bool is_warning = es_starts_with(flag, "-W") && !es_starts_with(flag, "-Wp,") &&
                      !es_starts_with(flag, "-Wno-");
    if (!es_starts_with(flag, "-fopenmp") && strcmp(flag, "-w") != 0 && !is_warning)
      ES_PUSH(&unit->arena, args, flag);
  }
  for (size_t i = 0; i < ES_COUNT(last); i++) ES_PUSH(&unit->arena, args, last[i]);
  if (with_openmp || unit->text != unit->source->text)
    ES_PUSH(&unit->arena, args, with_openmp ? "-fopenmp" : "-D_OPENMP=202011");
  struct CXUnsavedFile files[] = {
      {unit->source->name, text, strlen(text)},
      {STAND_INS "/assert.h", assert_header, sizeof assert_header - 1},
      {STAND_INS "/omp.h", omp_header, sizeof omp_header - 1},
      {short_intrinsics_path, short_intrinsics_header, sizeof short_intrinsics_header - 1}};
  CXTranslationUnit tree = NULL;
  if (es_failed(unit->cx)) return NULL;
  enum CXErrorCode error = unit->clang->parseTranslationUnit2(
      unit->index, unit->source->name, args.at, (int)args.count, files,
      ES_COUNT(files) - unit->needs_all_intrinsics, options, &tree);
  if (error == CXError_Crashed)
    es_fail(unit->cx, ES_TOO_LARGE,
            "clang has crashed on %s, as it does when its stack or memory ends",
            unit->source->name);
  return tree;
}

/* clang drops the statements that it cannot read, so one error spoils the whole file. */
static void read_diagnostic(es_unit *unit, CXDiagnostic diagnostic) {
  const es_clang *clang = unit->clang;
  bool is_error = clang->getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
  const char *option = es_unit_text(unit, clang->getDiagnosticOption(diagnostic, NULL));
  CXSourceLocation location = clang->getDiagnosticLocation(diagnostic);
  es_span span = es_unit_locate(unit, location).span;
  if (is_error)
    es_fail_at(unit->cx, ES_BAD_INPUT, span, "%s",
               es_unit_text(unit, clang->getDiagnosticSpelling(diagnostic)));
  if (strcmp(option, "-Wsource-uses-openmp") == 0) unit->hidden_pragma = span;
  if (strcmp(option, "-Wunknown-pragmas") == 0 && unit->text != unit->source->text &&
      es_omp_is_misspelt(unit, location))
    ES_PUSH(&unit->arena, unit->pragmas, es_unit_locate(unit, location));
  if (strcmp(option, "-Wunsequenced") == 0) ES_PUSH(&unit->arena, unit->unsequenced, span);
}

static bool lacks_intrinsics(es_unit *unit) {
  const es_clang *clang = unit->clang;
  CXFile header =
      unit->needs_all_intrinsics ? NULL : clang->getFile(unit->tree, short_intrinsics_path);
  bool lacks = false;
  for (unsigned i = header && clang->isFileMultipleIncludeGuarded(unit->tree, header)
                        ? clang->getNumDiagnostics(unit->tree)
                        : 0;
       i-- > 0;) {
    CXDiagnostic diagnostic = clang->getDiagnostic(unit->tree, i);
    lacks |= clang->getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error ||
             strstr(es_unit_text(unit, clang->getDiagnosticOption(diagnostic, NULL)),
                    "implicit-function");
    clang->disposeDiagnostic(diagnostic);
  }
  return lacks;
}

/* The system's headers are large, and seldom have a directive. */
static void open_header(CXFile header, CXSourceLocation *includers, unsigned count,
                        CXClientData data) {
  (void)includers;
  (void)count;
  es_unit *unit = data;
  const es_clang *clang = unit->clang;
  CXSourceLocation start = clang->getLocationForOffset(unit->tree, header, 0);
  const char *text = clang->getFileContents(unit->tree, header, NULL);
  if (text && (!clang->Location_isInSystemHeader(start) || strstr(text, "everyshape")))
    es_unit_locate(unit, start);
  unit->has_openmp_in_header |= text && es_omp_is_in(text);
}

bool es_unit_open(es_unit *unit) {
  unit->arena = (es_arena){.cx = unit->cx};
  unit->clang = es_clang_load(unit->cx);
  if (!unit->clang || !es_expect_parsable(unit->cx, unit->source)) return false;
  unit->index = unit->clang->createIndex(0, 0);
  const char *misspelt = es_omp_misspell(&unit->arena, unit->source->text);
  unit->text = misspelt ? misspelt : unit->source->text;
  unit->needs_all_intrinsics = strstr(unit->text, "_mm512") || strstr(unit->text, "__mmask");
  unit->tree = parse(unit, unit->text, 0, false);
  if (unit->tree && lacks_intrinsics(unit)) {
    unit->clang->disposeTranslationUnit(unit->tree);
    unit->needs_all_intrinsics = true;
    unit->tree = parse(unit, unit->text, 0, false);
  }
  if (!unit->tree) {
    es_fail(unit->cx, ES_BAD_INPUT, "clang cannot read %s; check the flags that it is given",
            unit->source->name);
    return false;
  }
  es_c_file *main_file = ES_NEW(&unit->arena, es_c_file, 1);
  if (!main_file) return false;
  *main_file =
      (es_c_file){unit->clang->getFile(unit->tree, unit->source->name), .source = unit->source};
  ES_PUSH(&unit->arena, unit->files, main_file);
  unsigned count = unit->clang->getNumDiagnostics(unit->tree);
  for (unsigned i = 0; i < count && !es_failed(unit->cx); i++) {
    CXDiagnostic diagnostic = unit->clang->getDiagnostic(unit->tree, i);
    read_diagnostic(unit, diagnostic);
    unit->clang->disposeDiagnostic(diagnostic);
  }
  unit->top = es_unit_children(unit, unit->clang->getTranslationUnitCursor(unit->tree));
  unit->clang->getInclusions(unit->tree, open_header, unit);
  if (!es_failed(unit->cx)) es_attach_directives(unit);
  return !es_failed(unit->cx);
}

void es_unit_close(es_unit *unit) {
  if (unit->tree) unit->clang->disposeTranslationUnit(unit->tree);
  if (unit->openmp_tree) unit->clang->disposeTranslationUnit(unit->openmp_tree);
  if (unit->preprocessed) unit->clang->disposeTranslationUnit(unit->preprocessed);
  if (unit->index) unit->clang->disposeIndex(unit->index);
  es_arena_free(&unit->arena);
}

/* NULL if there is none. */
static const char *first_error(const es_unit *unit, CXTranslationUnit tree) {
  const char *error = NULL;
  for (unsigned i = unit->clang->getNumDiagnostics(tree); i-- > 0;) {
    CXDiagnostic diagnostic = unit->clang->getDiagnostic(tree, i);
    if (unit->clang->getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
      error = es_unit_text(unit, unit->clang->getDiagnosticSpelling(diagnostic));
    unit->clang->disposeDiagnostic(diagnostic);
  }
  return error;
}

CXTranslationUnit es_unit_with_openmp(es_unit *unit) {
  if (!unit->openmp_tree && !unit->openmp_error) {
    unit->openmp_tree = parse(unit, unit->source->text, 0, true);
    unit->openmp_error = unit->openmp_tree ? first_error(unit, unit->openmp_tree) : "clang fails";
  }
  return unit->openmp_error ? NULL : unit->openmp_tree;
}

bool es_unit_constant(es_unit *unit, const char *name, size_t offset, es_wide *value) {
  static const char probe_name[] = "__everyshape_value";
  const es_clang *clang = unit->clang;
  es_text text = {.arena = &unit->arena};
  es_text_add_bytes(&text, unit->text, offset);
  es_text_printf(&text, "\n\nconst __typeof__((%s) + 0) %s = (%s);\n%s", name, probe_name, name,
                 unit->text + offset);
  CXTranslationUnit tree =
      parse(unit, es_text_string(&text), CXTranslationUnit_SkipFunctionBodies, false);
  if (!tree) return false;
  es_cursors all = first_error(unit, tree)
                       ? (es_cursors){0}
                       : es_unit_children(unit, clang->getTranslationUnitCursor(tree));
  bool is_known = false;
  for (size_t i = all.count; i-- > 0 && !is_known;) {
    if (all.at[i].kind != CXCursor_VarDecl ||
        strcmp(es_unit_name(unit, all.at[i]), probe_name) != 0)
      continue;
    es_scalar type = es_c_type_of(unit, all.at[i]);
    CXEvalResult result = es_is_integer(type) ? clang->Cursor_Evaluate(all.at[i]) : NULL;
    is_known = result && clang->EvalResult_getKind(result) == CXEval_Int;
    if (is_known) *value = es_wrap_to(type, clang->EvalResult_getAsLongLong(result));
    if (result) clang->EvalResult_dispose(result);
  }
  clang->disposeTranslationUnit(tree);
  return is_known;
}

CXTranslationUnit es_unit_preprocessed(es_unit *unit) {
  return parse(unit, unit->text, CXTranslationUnit_DetailedPreprocessingRecord, false);
}
