/* The wire format of Protocol Buffers. */
#ifndef ES_ONNX_WIRE_H
#define ES_ONNX_WIRE_H

#include "base/text.h"

typedef struct {
  const unsigned char *start, *end;
} es_bytes;

static inline size_t es_size_of(es_bytes bytes) { return (size_t)(bytes.end - bytes.start); }

typedef struct {
  es_ctx *cx;
  const char *name;
  es_bytes bytes;
  bool is_mapped;
} es_wire_file;

typedef enum { ES_VARINT = 0, ES_FIXED64 = 1, ES_DELIMITED = 2, ES_FIXED32 = 5 } es_wire_type;

typedef struct {
  uint32_t number;
  es_wire_type type;
  uint64_t integer; /* The bits of any type but ES_DELIMITED. */
  es_bytes payload, whole;
} es_field;

/* Records ES_BAD_INPUT, with the file's name and the offset of `place`. */
void es_wire_fail(const es_wire_file *file, const unsigned char *place, const char *cause);
/* Takes the next field off `message`. False at its end, and after any failure. */
bool es_next_field(const es_wire_file *file, es_bytes *message, es_field *field);
/* False, and a failure, unless the field has that type. */
bool es_expect_wire_type(const es_wire_file *file, const es_field *field, es_wire_type type);
/* Takes the next number off a field that is repeated, whether it is packed or not. */
bool es_next_number(const es_wire_file *file, es_field *field, es_wire_type type, uint64_t *bits);
/* Lets the system take back the pages of a mapped file, so that they do not count as our memory. */
void es_release_pages(const es_wire_file *file, es_bytes done);

/* Maps the file for as long as `cx` lives. */
bool es_wire_open(es_ctx *cx, const char *path, es_wire_file *file);
/* False, with ES_TOO_LARGE, past the limit. */
bool es_expect_model_size(es_ctx *cx, const char *name, size_t size);

void es_put_integer(es_text *out, uint32_t number, uint64_t value);
void es_put_header(es_text *out, uint32_t number, size_t length);
void es_put_bytes(es_text *out, uint32_t number, const char *bytes, size_t length);

#endif
