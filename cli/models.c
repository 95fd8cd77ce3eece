/* The command `shapes`, and what `check` does differently for a model. */
#include "inputs.h"
#include "output.h"
#include "paths.h"

es_onnx_options model_options(const arguments *args) {
  return (es_onnx_options){args->ranges, args->read.assumptions, args->at, args->check.kinds};
}

size_t count_models(const input_files *inputs) {
  size_t models = 0;
  for (size_t i = 0; i < inputs->chosen.count; i++)
    models += inputs->chosen.at[i].language == ES_LANGUAGE_ONNX;
  return models;
}

exit_status expect_options_to_fit(const arguments *args, const input_files *inputs) {
  size_t models = count_models(inputs);
  if (!models && (args->at || args->ranges.count))
    return complain("%s is for .onnx models", args->at ? "--at" : "--dim");
  if (models && args->check.kinds && !(args->check.kinds & ES_KIND_BIT(ES_KIND_SHAPE)))
    return complain("--checks must include `shape` for a model");
  if (models && models == inputs->chosen.count &&
      (args->read.shapes.count || args->read.writes.count || args->read.functions.count ||
       args->repro || args->smt_folder))
    return complain("--shape, --writes, --function, --repro and --dump-smt are not for models");
  return STATUS_PROVED;
}

typedef struct {
  es_onnx *model;
  const es_onnx_shapes *shapes;
} annotation;

static bool write_bytes(void *file, const void *bytes, size_t size) {
  return fwrite(bytes, 1, size, file) == size;
}

static bool write_model(FILE *file, const void *data) {
  const annotation *a = data;
  return es_onnx_write(a->model, a->shapes, (es_sink){write_bytes, file});
}

static exit_status write_copy(const arguments *args, input_files *inputs, annotation a) {
  const char *input = inputs->chosen.at[0].name;
  if (es_onnx_has_external_data(a.model) &&
      !is_same_file(folder_of(&inputs->memory, input), folder_of(&inputs->memory, args->output)))
    return complain("%s has weights in files beside it, so its copy must go into the same folder",
                    input);
  return write_file_with(args->output, write_model, &a);
}

static exit_status report_shapes(es_ctx *cx, const arguments *args, input_files *inputs) {
  if (expect_no_input_at(args, inputs, "-o", args->output) != STATUS_PROVED)
    return STATUS_BAD_INPUT;
  es_onnx_shapes *all = POOL_NEW(&inputs->memory, es_onnx_shapes, args->operands.count);
  es_onnx_options options = model_options(args);
  exit_status status = STATUS_PROVED;
  for (size_t i = 0; i < args->operands.count; i++) {
    es_ctx_limit_time(cx, args->timeout);
    es_onnx *model = model_in(cx, &inputs->chosen.at[i]);
    all[i] = es_onnx_infer(model, &options);
    if (es_ctx_status(cx) != ES_OK) return report_failure(cx);
    if (all[i].doubt_count) status = STATUS_UNKNOWN;
    if (args->output && write_copy(args, inputs, (annotation){model, &all[i]}) != STATUS_PROVED)
      return STATUS_BAD_INPUT;
  }
  const char *text = es_report_shapes(cx, all, args->operands.count, args->format);
  if (es_ctx_status(cx) != ES_OK) return report_failure(cx);
  print(text);
  return status;
}

exit_status run_shapes(const arguments *args) {
  if (!args->operands.count) return complain("no model was given");
  if (args->output && args->operands.count > 1) return complain("-o takes one model");
  es_ctx *cx = new_context(args);
  input_files inputs = {0};
  exit_status status =
      list_inputs(args, &inputs) ? report_shapes(cx, args, &inputs) : STATUS_BAD_INPUT;
  es_ctx_free(cx);
  pool_free(&inputs.memory);
  return status;
}
