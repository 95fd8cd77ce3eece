/* What is known of a tensor, or of a sequence of them. */
#ifndef ES_INFER_VALUE_H
#define ES_INFER_VALUE_H

#include "base/limits.h"
#include "onnx/format.h"
#include "sym/bits.h"

/* Tensors up to these sizes are evaluated, element by element. */
enum { ES_MAX_INTEGER_ELEMENTS = 256, ES_MAX_REAL_ELEMENTS = 16 };

typedef struct {
  int rank;
  es_expr at[ES_MAX_RANK];
} es_dims;

typedef enum {
  ES_EXACT,
  ES_ROUNDED,   /* Rounded once, so that its floor and its ceiling are still the ratio's. */
  ES_ROUNDED_UP /* Only its floor is. */
} es_accuracy;

/* An integer is `top`, and a bool is 0 or 1. A floating-point number is `real` if `top` is NULL,
 * and else the ratio of `top` and a positive `bottom`. */
typedef struct {
  es_expr top, bottom;
  es_accuracy accuracy;
  double real;
} es_number;

/* Bounds of each element, in terms of its position. Either may be NULL. For floating point they are
 * whole numbers, and `lowest` says nothing where it is negative. */
typedef struct {
  es_expr lowest, highest;
  bool is_tight; /* The least of `lowest` and the greatest of `highest` are values of elements. */
} es_element_bounds;

typedef struct es_value es_value;
struct es_value {
  const char *unknown; /* Unless NULL, the reason that nothing else here holds. */
  int64_t type;
  es_dims shape;  /* Of a sequence: of each item, in terms of its number. -1 is the rank of none. */
  es_expr length; /* NULL unless it is a sequence. */
  es_expr presence; /* NULL unless it is an optional. */

  bool is_data;   /* Its elements depend on those of an input, or on chance. */
  bool has_sizes; /* Sizes or positions have gone into them. */
  es_number *elements;
  es_element_bounds bounds;
  es_value *twin;        /* Unless NULL, an earlier value with its zeros in the same places. */
  es_expr nonzero_count; /* Once it has been asked for. */

  const char *name;
  const es_onnx_node *maker; /* NULL for an input or an initializer. */
  es_value *const *operands;
  int operand_count;
  bool is_stored; /* An initializer, or the output of a Constant. */
};

static inline bool es_is_integer_type(int64_t type) {
  return (type >= ES_ONNX_UINT8 && type <= ES_ONNX_INT64) || type == ES_ONNX_BOOL ||
         type == ES_ONNX_UINT32 || type == ES_ONNX_UINT64;
}
/* Those whose arithmetic is followed. The others wrap around too soon. */
static inline bool es_is_index_type(int64_t type) {
  return type == ES_ONNX_INT64 || type == ES_ONNX_INT32 || type == ES_ONNX_BOOL;
}

/* Whether it is a constant, of at most 62 bits. */
static inline bool es_is_small(es_expr e, int64_t *value) {
  *value = e->constant.bits / 2;
  return es_is_const(e) && es_int_is_small(e->constant);
}
static inline bool es_is_one(es_expr e) { return es_is_const(e) && es_int_is(e->constant, 1); }
static inline es_expr es_last(const es_dims *dims, int from_end) {
  return dims->at[dims->rank - 1 - from_end];
}

es_expr es_product_of(es_ctx *cx, const es_dims *dims, int first, int end);
/* The number of the element at those positions, in row-major order. */
es_expr es_offset_in(es_ctx *cx, const es_dims *dims, const es_expr *positions);
/* That one of the dimensions is 0. */
es_expr es_has_no_elements(es_ctx *cx, const es_dims *dims);
/* The number of elements if they are few enough to evaluate, and else -1. */
int es_few_elements(const es_value *v);
/* Sets the elements of a value that has its type and shape. NULL unless they are few. */
es_number *es_new_elements(es_ctx *cx, es_value *v);
/* `to` gets all but the name and the maker. */
void es_copy_value(es_value *to, es_value *from);
/* The earliest value that is known to have its zeros in the same places; it may be `v`. */
static inline es_value *es_first_twin(es_value *v) { return v->twin ? v->twin : v; }
/* Fills in a value from the file. */
void es_load_value(const es_onnx *model, const es_onnx_tensor *tensor, const es_expr *positions,
                   es_value *v);
/* The same from the bits of its elements, for a value that has its type and a constant shape. */
void es_load_elements(es_ctx *cx, const uint64_t *bits, size_t count, const es_expr *positions,
                      es_value *v);

#endif
