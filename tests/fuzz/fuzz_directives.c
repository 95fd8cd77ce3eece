/* An input is lines of directives, without their marker. They are tried as comments above a
 * program of loop IR and as options. If the first byte is a space, the program is C instead. */
#include <string.h>

#include "base/text.h"
#include "ir/comments.h"
#include "target.h"

static const char loop_ir[] =
    "for (int i = 0; i < n; i++) { y[i] = x[i * lda + k] + a[int64_t(ids[i]), m]; }\n";
static const char c_before[] = "#define TILE 8\n"
                               "enum { LANES = 4 };\n"
                               "int vocab;\n"
                               "typedef struct { int rows, dims[2]; float *data; } tensor;\n";
static const char c_function[] =
    "void f(int n, unsigned k, long lda, short m, float *x, float *y, float a[][4], int *ids,\n"
    "       tensor *t, tensor v, float **b, void *tmp) {\n"
    "  y[0] = x[lda] + a[m][0] + t->data[ids[n]] + b[k][0];\n"
    "}\n";

/* The marker goes before each line. A lone carriage return ends one too. */
static void add_comments(es_text *text, const char *lines) {
  for (const char *line = lines; *line;) {
    size_t length = strcspn(line, "\r\n");
    es_text_printf(text, "// everyshape: %.*s\n", (int)length, line);
    line += length + (line[length] != '\0');
  }
}

static void try_source(const char *name, const char *lines, bool as_option) {
  es_ctx *cx = limited_context();
  bool is_c = strcmp(name, "input.c") == 0;
  es_text text = {.arena = &cx->keep};
  if (is_c) es_text_add(&text, c_before);
  if (!as_option) add_comments(&text, lines);
  es_text_add(&text, "\n");
  es_text_add(&text, is_c ? c_function : loop_ir);
  es_read_options options = {0};
  es_strings *lists[] = {&options.shapes, &options.assumptions, &options.writes};
  const char *clause = strchr(lines, ' ') ? strchr(lines, ' ') : lines;
  if (as_option) *lists[*lines == 'a' ? 1 : *lines == 'w' ? 2 : 0] = (es_strings){&clause, 1};
  es_programs programs =
      es_read(cx, es_source_from_text(cx, name, es_text_string(&text), text.length), &options);
  demand(cx, programs.count == 1 || es_failed(cx), "the program is read or refused", lines);
  if (programs.count) try_program(cx, programs.at[0]);
  finish(cx);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  es_ctx *cx = limited_context();
  const es_source *source = es_source_from_text(cx, "input.c", (const char *)data, size);
  es_read_comments(&cx->keep, source); /* This gets the bytes as they are. */
  if (*source->text == ' ') {
    try_source("input.c", source->text, false);
  } else {
    try_source("input.te", source->text, false);
    try_source("input.te", source->text, true);
  }
  finish(cx);
  return 0;
}
