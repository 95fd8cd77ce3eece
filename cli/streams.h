/* A file that the command line names. It may be a pipe, which can be read only once. */
#ifndef EVERYSHAPE_STREAMS_H
#define EVERYSHAPE_STREAMS_H

#include "everyshape/onnx.h"
#include "pool.h"

typedef struct {
  const char *path, *name; /* They differ for standard input. */
  es_language language;    /* ES_NO_LANGUAGE if nothing tells. */
  const char *bytes;       /* Of a pipe; NULL for a file that is left to the library. */
  size_t size;
  es_strings clang_flags;
} input_file;

/* `-` is standard input. ES_NO_LANGUAGE takes the language from the name, or else from what a pipe
 * holds. False after a message. */
bool open_input(pool *memory, const char *operand, es_language language, input_file *file);
const es_source *source_in(es_ctx *cx, const input_file *file);
es_onnx *model_in(es_ctx *cx, const input_file *file);

#endif
