/* What goes to standard error. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "output.h"

bool is_terminal(FILE *stream) {
  const char *terminal = getenv("TERM");
  return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool wants_colour(FILE *stream) {
  const char *no_colour = getenv("NO_COLOR");
  return is_terminal(stream) && !(no_colour && *no_colour);
}

void print_to_stderr(const char *text) {
  flush_output();
  fputs(text, stderr);
}

static void say(const char *severity, const char *format, va_list args) {
  pool memory = {0};
  es_ctx *cx = new_context(&(arguments){0});
  const char *message = es_printable(cx, pool_vformat(&memory, format, args));
  print_to_stderr(pool_format(&memory, "everyshape: %s: %s\n", severity, message));
  es_ctx_free(cx);
  pool_free(&memory);
}

exit_status complain(const char *format, ...) {
  va_list args;
  va_start(args, format);
  say("error", format, args);
  va_end(args);
  return STATUS_BAD_INPUT;
}

void note(const char *format, ...) {
  va_list args;
  va_start(args, format);
  say("note", format, args);
  va_end(args);
}

exit_status report_failure(es_ctx *cx) {
  print_to_stderr(es_report_failure(cx, wants_colour(stderr)));
  return STATUS_BAD_INPUT;
}

void report_result(es_ctx *cx, const es_result *result) {
  print_to_stderr(es_report_text(cx, (es_results){result, 1}, wants_colour(stderr)));
}
