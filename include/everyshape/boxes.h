/* Ranges and boxes with symbolic ends. Every answer is for all values at which the condition
 * `given` holds, so one that never holds makes any claim true. An end that is not an integer, such
 * as NULL, is ES_BAD_INPUT. */
#ifndef EVERYSHAPE_BOXES_H
#define EVERYSHAPE_BOXES_H

#include "everyshape/ir.h"
#include "everyshape/prove.h"

ES_BEGIN_API

/* Both ends are included. It is empty where first > last. */
typedef struct {
  es_expr first, last;
} es_interval;

/* An interval for each dimension. Boxes of different ranks in one call are ES_BAD_INPUT. */
typedef struct {
  const es_interval *at;
  size_t rank;
} es_box;

/* A list of boxes. */
typedef struct {
  const es_box *at;
  size_t count;
} es_boxes;

/* How two boxes lie to each other. One that is empty is disjoint from any other. */
typedef enum {
  ES_OVERLAP_UNKNOWN,
  ES_DISJOINT,
  ES_INSIDE,   /* Every point of the first is in the second. */
  ES_CONTAINS, /* The reverse. */
  ES_PARTIAL,  /* Each of the three is seen to fail at some size. */
} es_overlap;

/* Whether `x relation y` holds for every x in `a` and y in `b` (ES_ALWAYS), or for none (ES_NEVER).
 * Sizes at which either is empty do not count. */
es_truth es_interval_compare(es_ctx *cx, es_expr given, es_interval a, es_relation relation,
                             es_interval b);
/* Whether they have the same points. All empty boxes do. */
es_truth es_box_equal(es_ctx *cx, es_expr given, es_box a, es_box b);
/* The first of disjoint, inside and contains that holds at every size. */
es_overlap es_box_overlap(es_ctx *cx, es_expr given, es_box a, es_box b);
/* The same for a box within a row-major buffer, and a range of flat offsets. `extents` has the
 * buffer's size along each dimension of the box. */
es_overlap es_box_overlap_flat(es_ctx *cx, es_expr given, es_box a, const es_expr *extents,
                               es_interval b);
/* The offsets of the first and the last point of such a box. */
es_interval es_box_flatten(es_ctx *cx, es_box a, const es_expr *extents);

/* Disjoint boxes that hold exactly the points of `a` outside `b`. Some may be empty at some sizes.
 * There are none on failure, too. */
es_boxes es_box_subtract(es_ctx *cx, es_expr given, es_box a, es_box b);
/* The least box that holds the points of both. Zeroed on failure. */
es_box es_box_hull(es_ctx *cx, es_expr given, es_box a, es_box b);
/* The number of points along each dimension, which is never negative. NULL on failure. */
const es_expr *es_box_extents(es_ctx *cx, es_expr given, es_box a);

ES_END_API
#endif
