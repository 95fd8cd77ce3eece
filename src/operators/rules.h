/* The rules of the operators. Each gives the shapes of the outputs, and what the inputs need. The
 * required inputs are there, and the outputs have the types of the table. */
#ifndef ES_OPERATORS_RULES_H
#define ES_OPERATORS_RULES_H

#include "infer/numbers.h"
#include "infer/signature.h"

typedef void es_rule(es_site *s);
enum { ES_LAST_AXIS = 1, ES_SOFTMAX_AXIS };

/* attention.c */
es_rule es_rule_attention, es_rule_fused_attention, es_rule_multi_head_attention,
    es_rule_group_query_attention, es_rule_linear_attention, es_rule_rotary, es_rule_fused_rotary,
    es_rule_embed_and_normalize;
/* branches.c */
es_rule es_rule_if;
/* elementwise.c */
es_rule es_rule_unary, es_rule_broadcast, es_rule_clip, es_rule_where, es_rule_cast,
    es_rule_identity, es_rule_same_shape, es_rule_same_shape_unless_empty,
    es_rule_batch_normalization, es_rule_dropout;
/* quantizing.c */
es_rule es_rule_quantize, es_rule_pack;
/* indexing.c */
es_rule es_rule_gather, es_rule_gather_quantized, es_rule_along_axis, es_rule_gather_nd,
    es_rule_scatter_nd, es_rule_tensor_scatter, es_rule_non_zero, es_rule_non_max_suppression,
    es_rule_compress, es_rule_unique, es_rule_top_k, es_rule_reverse_sequence;
/* loops.c */
es_rule es_rule_loop, es_rule_scan, es_rule_sequence_map;
/* makers.c */
es_rule es_rule_constant, es_rule_constant_of_shape, es_rule_shape, es_rule_size, es_rule_range,
    es_rule_filled, es_rule_window, es_rule_mel_matrix, es_rule_one_hot, es_rule_affine_grid;
/* products.c */
es_rule es_rule_matrix_product, es_rule_gemm, es_rule_grouped_product, es_rule_einsum,
    es_rule_recurrent, es_rule_experts;
/* reductions.c */
es_rule es_rule_reduce, es_rule_arg_extreme, es_rule_cumulative, es_rule_layer_normalization,
    es_rule_group_normalization, es_rule_skip_normalization, es_rule_mean_variance, es_rule_loss;
/* resampling.c */
es_rule es_rule_resize, es_rule_fourier, es_rule_short_time_fourier, es_rule_grid_sample;
/* reshaping.c */
es_rule es_rule_reshape, es_rule_flatten, es_rule_squeeze, es_rule_unsqueeze, es_rule_transpose,
    es_rule_expand, es_rule_tile;
/* sequences.c */
es_rule es_rule_sequence, es_rule_sequence_at, es_rule_sequence_insert, es_rule_sequence_erase,
    es_rule_sequence_length, es_rule_split_to_sequence, es_rule_concat_from_sequence,
    es_rule_optional, es_rule_optional_has_element, es_rule_optional_element;
/* slicing.c */
es_rule es_rule_slice, es_rule_split, es_rule_concat, es_rule_pad, es_rule_center_crop_pad;
/* texts.c */
es_rule es_rule_split_strings, es_rule_normalize_strings, es_rule_count_ngrams,
    es_rule_decode_image;
/* windows.c */
es_rule es_rule_convolution, es_rule_fused_convolution, es_rule_deformable_convolution,
    es_rule_transposed_convolution, es_rule_pool, es_rule_unpool, es_rule_columns_to_image,
    es_rule_roi_pool, es_rule_roi_align;

/* For a positive divisor. */
static inline es_expr es_ceiling_div(const es_site *s, es_expr a, es_expr b) {
  return es_div(s->cx, es_plus(s->cx, es_add(s->cx, a, b), -1), b);
}
/* Appends the sizes, and needs them not to be negative. */
void es_take_sizes(es_site *s, es_exprs sizes, es_dims *shape);
es_dims es_item_at(es_site *s, const es_dims *items, es_expr number);

#endif
