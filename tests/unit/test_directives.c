/* However a directive is written, it is followed or refused, and prose is neither. */
#include <string.h>

#include "base/text.h"
#include "support.h"

#define HEAD "float last(int n, const float x[n])"
#define BODY " { return x[n - 1]; }\n"
#define LOOP_IR "int n; float x[n];\n{ x[n - 1] = 0.f; }\n"

/* Each says that n is at least 1. */
static const char *const followed[] = {
    "//everyshape:assume n>=1\n",
    "\t//\teveryshape:\tassume\tn >= 1 \t\n",
    "// EveryShape: Assume n >= 1\n",
    "// EVERYSHAPE : ASSUME n >= 1;\r\n",
    "// everyshape:\302\240assume n\302\240>= 1\n",
    "// everyshape: assume n >= 1 // caf\xe9\n\n\n",
    "/// everyshape: assume n >= 1\n",
    "//! everyshape: assume n >= 1\n/* More words. */\n",
    "/* everyshape: assume n >= 1 */ ",
    "/** everyshape: assume n >= 1 **/\n",
    "/*!\r * @brief The last.\r * everyshape: assume n >= 1\r * @param n its length\r */\r",
    "/*********\n * everyshape: assume n >= 1   *\n *********/\n",
    "/* everyshape:\n     assume n < 9\n     assume n >= 1 */\n",
    "// everyshape: assume n < 9 &&\n//   n >= 1\n",
    "// everyshape: assume n < 9\n//   && n >= 1\n",
    "\xef\xbb\xbf// everyshape: assume n >= 1\n",
};

static const char *const refused[] = {
    "// everyshap: assume n >= 1\n",
    "// evreyshape: assume n >= 1\n",
    "// every-shape: assume n >= 1\n",
    "// everyshape assume n >= 1\n",
    "// everyshape; assume n >= 1\n",
    "// @everyshape assume n >= 1\n",
    "// everyshape: asume n >= 1\n",
    "// Everyshape: asume n >= 1\n",
    "// everyshape: n >= 1\n",
    "// everyshape:\n",
    "// Note everyshape: assume n > 0\n",
    "// everyshape: assume n < 9\n// assume n >= 1\n",
    "// everyshape: assume n >= 1 &&\n",
    "// everyshape: ignore\n",
};

static const char *const prose[] = {
    "// everyshape proves this function.\n",
    "// everyshape assumes nothing here\n",
    "// Checked with everyshape: see the manual.\n",
    "// Everyshape: a prover for tensor code.\n",
    "// Write `everyshape: assume n >= 1` to mend it.\n",
    "// Every shape is fine.\n",
    "// everyshape check last.c\n",
    "// // everyshape: assume n >= 1\n",
    "// everyshape: assume n < 9\n// - writes nothing\n",
    "// everyshape: assume n < 9\n// Assume that the caller knows.\n",
};

static void expect_outcome(const char *name, const char *before, const char *text,
                           const char *wanted) {
  es_ctx *cx = es_ctx_new();
  es_program *program =
      es_read_one(cx, source_of(cx, name, es_format(cx, "%s%s", before, text)), NULL);
  es_result result = es_check(program, NULL);
  const char *found = program ? outcome_of(cx, &result) : es_ctx_message(cx);
  bool is_refused = program ? strstr(found, "malformed") != NULL : es_ctx_place(cx).line > 0;
  if (wanted ? !strstr(found, wanted) : !is_refused) fail_msg("%s%s: %s", before, text, found);
  es_ctx_free(cx);
}

static void expect_of_all(const char *const *comments, size_t count, const char *wanted) {
  for (size_t i = 0; i < count; i++) {
    expect_outcome("k.c", comments[i], HEAD BODY, wanted);
    expect_outcome("k.te", comments[i], LOOP_IR, wanted);
  }
}

static void other_spellings_are_followed(void **state) {
  (void)state;
  expect_of_all(followed, COUNT(followed), "proved");
}

static void slips_are_refused(void **state) {
  (void)state;
  expect_of_all(refused, COUNT(refused), NULL);
}

static void prose_has_no_effect(void **state) {
  (void)state;
  expect_of_all(prose, COUNT(prose), "out-of-bounds n=0");
}

#define ASSUME "// everyshape: assume n >= 1\n"

static void a_directive_reaches_its_function(void **state) {
  (void)state;
  static const char *const ways[] = {
      ASSUME "__attribute__((noinline, section(\"a;b\")))\n",
      ASSUME "[[gnu::noinline]]\n",
      "__attribute__((noinline))\n" ASSUME,
      "#define API extern\n" ASSUME "API\n",
      ASSUME "#pragma GCC diagnostic ignored \"-Wall\"\n",
      ASSUME "#ifdef _MSC_VER\n__declspec(noinline)\n#else\n__attribute__((noinline))\n#endif\n",
      "#if 1\n" ASSUME "#else\n// everyshape: assume n < 0\n#endif\n",
      ASSUME HEAD ";\n",
      "// everyshape: assume n < 9, \\\n   n >= 1\n",
  };
  for (size_t i = 0; i < COUNT(ways); i++) expect_outcome("k.c", ways[i], HEAD BODY, "proved");
}

static void a_directive_reaches_no_other_function(void **state) {
  (void)state;
  static const char *const ways[] = {
      "#if 0\n" ASSUME "#endif\n",
      "#if 0\n" ASSUME "void old(int n) {}\n#endif\n",
      "/*\n" ASSUME "void old(int n) {}\n*/\n",
      ASSUME "void other(int n);\n",
      "const char *s = \"// everyshape: assume n >= 1\";\n",
  };
  for (size_t i = 0; i < COUNT(ways); i++)
    expect_outcome("k.c", ways[i], HEAD BODY, "out-of-bounds n=0");
}

static void a_directive_above_no_function_is_refused(void **state) {
  (void)state;
  static const char *const files[] = {
      HEAD BODY ASSUME,
      ASSUME "int global;\n" HEAD BODY,
      ASSUME "#include <stddef.h>\n" HEAD BODY,
      ASSUME "typedef struct { int n; } box;\n" HEAD BODY,
      ASSUME "#if 0\nvoid old(int n) {}\n#endif\n" HEAD BODY,
      "int global; " ASSUME HEAD BODY,
      HEAD "\n" ASSUME BODY,
      HEAD BODY "// everyshape: ignore out-of-bounds\n",
  };
  for (size_t i = 0; i < COUNT(files); i++) expect_outcome("k.c", "", files[i], "must stand");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(other_spellings_are_followed),
                                     cmocka_unit_test(slips_are_refused),
                                     cmocka_unit_test(prose_has_no_effect),
                                     cmocka_unit_test(a_directive_reaches_its_function),
                                     cmocka_unit_test(a_directive_reaches_no_other_function),
                                     cmocka_unit_test(a_directive_above_no_function_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
