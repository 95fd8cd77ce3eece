/* The layouts of strided tensors, by the rules of eager PyTorch. Sizes and strides are taken to be
 * at least 0, and a negative constant is ES_BAD_INPUT. A rule that takes an explorer forks on them;
 * es_summarise makes formulas of it. After a failure, a layout that was to be set has no
 * meaning. */
#ifndef EVERYSHAPE_STRIDES_H
#define EVERYSHAPE_STRIDES_H

#include "everyshape/explore.h"

ES_BEGIN_API

enum { ES_LAYOUT_RANK = 32 }; /* The most that a layout has; more is ES_TOO_LARGE. */

/* It is the caller's. Strides and the offset count elements. */
typedef struct {
  size_t rank;
  es_expr sizes[ES_LAYOUT_RANK], strides[ES_LAYOUT_RANK];
  es_expr offset; /* NULL is 0. */
} es_layout;

/* Conditions */

/* Row-major with no gaps, or empty. The stride along an axis of size 1 does not matter. */
es_expr es_is_contiguous(es_ctx *cx, const es_layout *layout);
/* NHWC at rank 4 and NDHWC at rank 5; false at other ranks. */
es_expr es_is_channels_last(es_ctx *cx, const es_layout *layout);
/* Non-overlapping and dense: contiguous in some order of the axes. */
es_expr es_is_dense(es_ctx *cx, const es_layout *layout);
/* Equal sizes, and equal strides along each axis that is longer than 1, unless they are empty. */
es_expr es_same_significant_strides(es_ctx *cx, const es_layout *a, const es_layout *b);

/* These set the strides from the sizes. Axes may count from the end. */

/* Row-major. */
void es_lay_out_contiguous(es_ctx *cx, es_layout *layout);
/* NHWC or NDHWC. ES_BAD_INPUT unless the rank is 4 or 5. */
void es_lay_out_channels_last(es_ctx *cx, es_layout *layout);
/* `order` names each axis once, from the outermost in memory, or it is ES_BAD_INPUT. */
void es_lay_out_permuted(es_ctx *cx, es_layout *layout, const int64_t *order);

/* Views. The result may not be the input. A returned condition says where the view exists. */

/* Axis i of `out` is axis axes[i] of `in`. `axes` names each once, or it is ES_BAD_INPUT. */
void es_layout_permute(es_ctx *cx, const es_layout *in, const int64_t *axes, es_layout *out);
/* To the rank and sizes that `out` has. A size of -1 keeps the input's. */
es_expr es_layout_expand(es_ctx *cx, const es_layout *in, es_layout *out);
/* in[start:stop:step] along an axis. NULL is an omitted part. It exists where step > 0. */
es_expr es_layout_slice(es_ctx *cx, const es_layout *in, int64_t axis, es_expr start, es_expr stop,
                        es_expr step, es_layout *out);

/* What comes of a new shape. ES_MISMATCH is another number of elements, or a failure. */
typedef enum { ES_MISMATCH, ES_COPY, ES_VIEW } es_reshaping;

/* To the rank and sizes that `out` has, one of which may be -1. ES_COPY is where `reshape` gives
 * a contiguous copy, and `view` fails. */
es_reshaping es_layout_reshape(es_explorer *x, const es_layout *in, es_layout *out);

/* Elementwise operators. These are false if the operands do not broadcast, and on failure. To have
 * none is ES_BAD_INPUT. */

/* The axes of the output from the outermost in memory, by the general rule alone. `order` needs
 * room for the highest rank. */
bool es_elementwise_order(es_explorer *x, const es_layout *operands, size_t count, int64_t *order);
/* The layout of the output, fast paths included. */
bool es_elementwise_layout(es_explorer *x, const es_layout *operands, size_t count, es_layout *out);

ES_END_API
#endif
