/* The exact spelling of users' text in each format. */
#include <string.h>

#include "base/escape.h"
#include "support.h"

static void add_printable(es_text *out, const char *text) {
  es_text_add(out, es_printable(out->arena->cx, text));
}

static void text_stays_text(void **state) {
  static const struct {
    void (*add)(es_text *, const char *);
    const char *given, *wanted;
  } rows[] = {
      {add_printable, "é名\\", "é名\\"},
      {add_printable, "\033[1m\r\n\x7f", "\\x1b[1m\\x0d\\x0a\\x7f"},
      {add_printable, "\xc2\x9b\xe2\x80\xa8\xe2\x80\x8f", "\\u009b\\u2028\\u200f"},
      {add_printable, "\xc0\x80\xed\xa0\x80\xe2\x80", "\\xc0\\x80\\xed\\xa0\\x80\\xe2\\x80"},
      {add_printable, "名\tx", "名      x"},
      {es_text_add_json, "\"\\\n\t\xff\xe2\x80\x8fé", "\"\\\"\\\\\\n\\u0009\\ufffd\\u200fé\""},
      {es_text_add_dot, "\"\\N&mu; a && b\n", "\\\"\\\\N&amp;mu; a && b\\\\x0a"},
      {es_text_add_comment, "*/*?\?/\n\\", "* / *? ?/\\x0a\\."},
      {es_text_add_c_string, "a\"\\?\n1", "\"a\\042\\134\\077\\0121\""},
      {es_text_add_shell_word, "-Ia/b.c", "-Ia/b.c"},
      {es_text_add_shell_word, "a $b", "'a $b'"},
      {es_text_add_shell_word, "'%\n.", "\"$(printf -- '\\047\\045\\012.')\""},
  };
  es_ctx *cx = *state;
  for (size_t i = 0; i < COUNT(rows); i++) {
    es_text out = {.arena = &cx->keep};
    rows[i].add(&out, rows[i].given);
    assert_string_equal(es_text_string(&out), rows[i].wanted);
  }
}

static void a_caret_stands_under_its_place(void **state) {
  es_ctx *cx = *state;
  const char *line = "名\033 x";
  es_fail_at(cx, ES_BAD_INPUT, (es_span){source_of(cx, "k", line), 1, (uint32_t)strlen(line), 1},
             "no");
  expect_substring(es_report_failure(cx, false), "| 名\\x1b x\n      |        ^\n");
}

static void text_is_cut_between_characters(void **state) {
  (void)state;
  static const size_t starts[] = {0, 1, 1, 1, 4, 5};
  for (size_t i = 0; i < COUNT(starts); i++)
    assert_int_equal(es_start_of_character("a名\x80z", i), starts[i]);
}

int main(void) {
  const struct CMUnitTest tests[] = {WITH_CONTEXT(text_stays_text),
                                     WITH_CONTEXT(a_caret_stands_under_its_place),
                                     cmocka_unit_test(text_is_cut_between_characters)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
