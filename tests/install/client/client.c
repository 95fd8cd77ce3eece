/* Prints the verdict of the one function in a file. It is both C and C++. */
#include <everyshape/everyshape.h>
#include <stdio.h>

int main(int argc, char **argv) {
  es_ctx *cx = argc == 2 ? es_ctx_new() : NULL;
  if (!cx) return 2;
  es_result result = es_check(es_read_one(cx, es_source_from_file(cx, argv[1]), NULL), NULL);
  bool has_failed = es_ctx_status(cx) != ES_OK;
  puts(has_failed ? es_ctx_message(cx) : es_check_verdict_name(result.verdict));
  es_ctx_free(cx);
  return has_failed;
}
