/* Source texts, and places in them. */
#ifndef ES_BASE_SOURCE_H
#define ES_BASE_SOURCE_H

#include "base/context.h"

const char *es_skip_byte_order_mark(const char *text);
/* The source without a byte-order mark, and with `\n` ending each line. NULL, with a failure, if
 * it is binary or too large. */
const es_source *es_source_plain(es_ctx *cx, const es_source *source);

/* The place of `length` bytes at `offset`. Takes time in proportion to `offset`. */
es_span es_span_at(const es_source *source, size_t offset, size_t length);
/* The line that `span` starts on, without its ending, or NULL if it names none. */
const char *es_span_line(es_span span, size_t *length);

#endif
