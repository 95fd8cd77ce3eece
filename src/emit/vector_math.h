/* The C text of exp, log, tanh and erf on vectors, which --fast-math output calls.
 *
 * With or without fused multiply-adds, each is within 3 units of the last place. NaN, infinities,
 * signed zeros and denormals are treated as in the C library; errno and the exception flags are
 * not. All this assumes rounding to nearest, and a compiler that is not itself given -ffast-math;
 * one that is still gets close results for ordinary arguments. */
#ifndef ES_EMIT_VECTOR_MATH_H
#define ES_EMIT_VECTOR_MATH_H

#include "everyshape/ir.h"

/* `function` is named as for doubles, whatever the type: "exp", never "expf". */
bool es_has_vector_math(const char *function, es_scalar type);

/* A template that defines `ES_INLINE es_$V es_<function>_$V(es_$V x)`, or NULL if there is none.
 * $V stands for the suffix of the vector type (f32x16), and $I and $U for those of the signed and
 * unsigned integer vectors of its shape. It uses ES_INLINE, these three types, es_select_$V and
 * es_splat_$V. */
const char *es_vector_math_text(const char *function, es_scalar type);

#endif
