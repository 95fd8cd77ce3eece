/* Dimensions that may be dynamic, and the shapes that they make. An axis may count from the end, as
 * in Python; one out of range is ES_BAD_INPUT. Static means proved to have one value. */
#ifndef EVERYSHAPE_SHAPE_H
#define EVERYSHAPE_SHAPE_H

#include "everyshape/prove.h"

ES_BEGIN_API

/* Any formula is a dimension, together with the domains of the dimensions that it is made of. */
typedef struct {
  es_expr size;
  es_expr domain; /* What is known of its variables. NULL is nothing. */
} es_dim;

/* A dimension for each axis, from the outermost. */
typedef struct {
  const es_dim *at;
  size_t rank;
} es_shape;

#define ES_NO_LIMIT INT64_MAX

/* A static dimension. A negative size is ES_BAD_INPUT, here and below. */
es_dim es_dim_of_int(es_ctx *cx, int64_t size);
/* A variable from `lowest` to `highest` or ES_NO_LIMIT; a constant if they are equal. An empty
 * range is ES_BAD_INPUT. */
es_dim es_dim_of_range(es_ctx *cx, const char *name, int64_t lowest, int64_t highest);
/* A variable with just these values. One distinct value is a constant, and none is ES_BAD_INPUT. */
es_dim es_dim_of_values(es_ctx *cx, const char *name, const int64_t *values, size_t count);
/* The same for the range from the least of the values to the greatest. */
es_dim es_dim_spanning(es_ctx *cx, const char *name, const int64_t *values, size_t count);
/* A formula over the dimensions of `from`. */
es_dim es_dim_of_formula(es_ctx *cx, es_expr size, es_shape from);

/* Its least and greatest value where the prover can find them, else wider bounds. */
es_bounds es_dim_bounds(es_ctx *cx, es_dim dim);
/* Its one value as a constant, or NULL if it is not proved to be static. */
es_expr es_dim_value(es_ctx *cx, es_dim dim);
/* That value. 0, with ES_BAD_INPUT, if it is dynamic, and with ES_TOO_LARGE if it does not fit. */
int64_t es_dim_to_int(es_ctx *cx, es_dim dim);
/* Whether it is proved to be 1. */
bool es_dim_is_singleton(es_ctx *cx, es_dim dim);

/* The conjunction of the domains. */
es_expr es_shape_domain(es_ctx *cx, es_shape shape);
/* Whether that dimension is static, under the domains of all of them. */
bool es_axis_is_static(es_ctx *cx, es_shape shape, int64_t axis);
/* Whether all dimensions from `axis` on are. The rank is an axis too. */
bool es_shape_is_static(es_ctx *cx, es_shape shape, int64_t axis);
/* Whether they have one rank and the same sizes, wherever the domains of both hold. */
es_truth es_shape_equal(es_ctx *cx, es_shape a, es_shape b);

/* The shape that two broadcast to, and where they do. */
typedef struct {
  es_shape shape;    /* Its domains include the condition. Empty if that is false. */
  es_expr condition; /* The sizes at which the two broadcast, simplified under their domains. */
} es_broadcast;

/* By NumPy's rule. Shapes that never broadcast are no failure: the condition is false. */
es_broadcast es_shape_broadcast(es_ctx *cx, es_shape a, es_shape b);

/* These look at the last `count` dimensions, or at all if there are fewer. */

/* The number of elements in the run of static dimensions at the end, as a constant. */
es_expr es_static_elements(es_ctx *cx, es_shape shape, size_t count);
/* The largest power of two, up to `widest`, that is proved to divide their number of elements. A
 * `widest` below 1 is ES_BAD_INPUT. */
int64_t es_vector_alignment(es_ctx *cx, es_shape shape, size_t count, int64_t widest);

/* The product of the dimensions after `axis`, as a constant; NULL if one of them is dynamic. */
es_expr es_static_stride(es_ctx *cx, es_shape shape, int64_t axis);

/* A scalar tensor that holds a size, such as the result of x.size(0). */
typedef struct {
  es_dim dim;
  const void *handle; /* The caller's own. */
} es_size_tensor;

/* An entry of a list of sizes: `tensor` unless that is NULL, else `dim` if it has a size, else
 * `integer`. */
typedef struct {
  int64_t integer;
  es_dim dim;
  const es_size_tensor *tensor;
} es_size_item;

/* The shape with those sizes. Zeroed on failure. */
es_shape es_shape_of_items(es_ctx *cx, const es_size_item *items, size_t count);
/* The way back: an item for each axis, or NULL on failure. A dynamic dimension gets the first of
 * the tensors that is proved to hold it, if there is one, as a pointer into `tensors`. */
const es_size_item *es_items_of_shape(es_ctx *cx, es_shape shape, const es_size_tensor *tensors,
                                      size_t tensor_count);

ES_END_API
#endif
