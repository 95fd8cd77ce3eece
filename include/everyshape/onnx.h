/* ONNX models: the shape of every tensor as a formula, and the input sizes at which they run. */
#ifndef EVERYSHAPE_ONNX_H
#define EVERYSHAPE_ONNX_H

#include "everyshape/check.h"
#include "everyshape/expr.h"

ES_BEGIN_API

/* A model that has been read. NULL stands for one that could not be, and every function accepts
 * it. */
typedef struct es_onnx es_onnx;

/* Maps the file until the context is freed, and reads no weights. NULL, with ES_BAD_INPUT, unless
 * it is a regular file that holds a model. */
es_onnx *es_onnx_from_file(es_ctx *cx, const char *path);
/* The same for bytes in memory. They are not copied, and must last as long as the context is
 * used. */
es_onnx *es_onnx_from_bytes(es_ctx *cx, const char *name, const void *bytes, size_t size);

/* Whether some tensor is in another file, whose path is relative to the model's folder. */
bool es_onnx_has_external_data(const es_onnx *model);

/* The sizes to admit. Zeroed, or NULL, it takes each dimension of the inputs to be at least 1. A
 * text that cannot be read is ES_BAD_INPUT, and so are assumptions that contradict each other. */
typedef struct {
  es_strings ranges;      /* Each like "past=0..", "seq=1..512" or "batch=1". */
  es_strings assumptions; /* Formulas in the dimensions. */
  const char *at;         /* For a check, or NULL: only this size, like "height=500,width=333". */
  es_kinds kinds;         /* For a check: the warnings to give; 0 is all. */
} es_onnx_options;

/* What is known of one tensor. */
typedef struct {
  const char *name;
  const char *op; /* That makes it; NULL for an input or an initializer. */
  bool is_input;
  const char *dtype; /* As NumPy spells it, or NULL. */
  bool has_shape;
  const es_expr *dims; /* NULL for one that is not known. */
  size_t rank;
  const char *unknown; /* Why it has no shape, or NULL. */
} es_tensor_shape;

/* A size that depends on the data. A bound may be NULL. */
typedef struct {
  const char *name, *node;
  es_expr lowest, highest;
} es_data_dim;

/* The shapes of a model. The formulas hold at the sizes at which it runs. */
typedef struct {
  const char *file, *name;
  es_strings dims;
  /* Of the main graph: inputs, initializers, then the outputs of nodes. */
  const es_tensor_shape *tensors;
  size_t tensor_count;
  const es_data_dim *data_dims;
  size_t data_dim_count;
  es_strings assumed;
  const es_doubt *doubts; /* The nodes from which on shapes are missing. */
  size_t doubt_count;
} es_onnx_shapes;

/* The type and shape of every tensor. A node that is not understood is a doubt, not a failure. On
 * failure there are no tensors. */
es_onnx_shapes es_onnx_infer(es_onnx *model, const es_onnx_options *options);
/* The shapes of `count` models, as text or JSON. */
const char *es_report_shapes(es_ctx *cx, const es_onnx_shapes *shapes, size_t count,
                             es_format_kind format);

/* ES_CHECK_PROVED if the model runs at every size that the options admit. An `at` outside those
 * sizes is ES_BAD_INPUT. On failure the verdict is ES_CHECK_UNKNOWN. */
es_result es_onnx_check(es_onnx *model, const es_onnx_options *options);

/* Where bytes go, in order. They are valid only during the call. */
typedef struct {
  bool (*write)(void *data, const void *bytes, size_t size); /* False stops the writing. */
  void *data;
} es_sink;

/* Writes a copy of the model that declares the shapes, which es_onnx_infer has given for it. False
 * unless all of it was written. */
bool es_onnx_write(es_onnx *model, const es_onnx_shapes *shapes, es_sink sink);

ES_END_API
#endif
