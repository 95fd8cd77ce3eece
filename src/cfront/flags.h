/* The flags that a file is read with. */
#ifndef ES_CFRONT_FLAGS_H
#define ES_CFRONT_FLAGS_H

#include "base/text.h"
#include "everyshape/check.h"

/* A copy that lives as long as the context. */
es_strings es_copy_flags(es_ctx *cx, es_strings flags);
/* If the word at `*at` is that flag, its value, which is attached or else is the next word. Then
 * `*at` moves to the value. NULL for any other word. */
const char *es_flag_value(es_strings flags, size_t *at, const char *flag);
/* The lines of C that repeat each -D and -U. */
void es_add_macro_flags(es_text *out, es_strings flags);

#endif
