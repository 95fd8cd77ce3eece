/* An input is an ONNX model. */
#include "base/text.h"
#include "target.h"

static bool append(void *text, const void *bytes, size_t size) {
  es_text_add_bytes(text, bytes, size);
  return true;
}

static void try_shapes(es_ctx *cx, es_onnx *model) {
  es_onnx_shapes shapes = es_onnx_infer(model, NULL);
  if (es_failed(cx)) return;
  es_report_shapes(cx, &shapes, 1, ES_AS_TEXT);
  demand_json(cx, es_report_shapes(cx, &shapes, 1, ES_AS_JSON));
  es_text copy = {.arena = &cx->keep};
  if (!es_onnx_write(model, &shapes, (es_sink){append, &copy})) {
    demand(cx, es_failed(cx), "a copy that is not written has a cause", "");
    return;
  }
  demand(cx, es_onnx_from_bytes(cx, "copy.onnx", copy.bytes, copy.length), "a copy reads back", "");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  es_ctx *cx = limited_context();
  es_onnx *model = es_onnx_from_bytes(cx, "input.onnx", data, size);
  demand(cx, !model == es_failed(cx), "a model is read or refused", "");
  if (model) {
    es_result result = es_onnx_check(model, NULL);
    try_reports(cx, &result);
    try_shapes(cx, model);
  }
  finish(cx);
  return 0;
}
