/* An input is a .te file. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  es_ctx *cx = limited_context();
  try_program(cx, es_ir_parse(cx, es_source_from_text(cx, "input.te", (const char *)data, size)));
  finish(cx);
  return 0;
}
