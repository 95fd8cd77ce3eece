#define _DEFAULT_SOURCE // NOLINT: POSIX's own advice to drop pages does nothing on Linux.
#include "onnx/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"

enum { MAX_FIELD_NUMBER = (1 << 29) - 1 };

void es_wire_fail(const es_wire_file *file, const unsigned char *place, const char *cause) {
  es_fail(file->cx, ES_BAD_INPUT, "%s is not a whole ONNX model: at byte %zu, %s", file->name,
          (size_t)(place - file->bytes.start), cause);
}

static inline bool take_varint(const es_wire_file *file, es_bytes *from, uint64_t *value) {
  const unsigned char *start = from->start;
  if (start < from->end && *start < 0x80) {
    *value = *from->start++;
    return true;
  }
  *value = 0;
  for (unsigned shift = 0; shift < 70 && from->start < from->end; shift += 7) {
    *value |= (uint64_t)(*from->start & 0x7fU) << shift;
    if (*from->start++ < 0x80) return true;
  }
  es_wire_fail(file, start, "a number has no end");
  return false;
}

static bool take_number(const es_wire_file *file, es_bytes *from, es_wire_type type,
                        uint64_t *bits) {
  if (type == ES_VARINT) return take_varint(file, from, bits);
  size_t size = type == ES_FIXED64 ? 8 : 4;
  if (es_size_of(*from) < size) {
    es_wire_fail(file, from->start, "a number is cut short");
    return false;
  }
  *bits = 0;
  for (size_t i = 0; i < size; i++) *bits |= (uint64_t)*from->start++ << 8 * i;
  return true;
}

bool es_next_field(const es_wire_file *file, es_bytes *message, es_field *field) {
  const unsigned char *start = message->start;
  uint64_t tag = 0;
  if (start == message->end || es_failed(file->cx) || !take_varint(file, message, &tag))
    return false;
  if (tag < 8 || tag >> 3 > MAX_FIELD_NUMBER || (tag % 8 > ES_DELIMITED && tag % 8 != ES_FIXED32)) {
    es_wire_fail(file, start, "no field starts here");
    return false;
  }
  *field =
      (es_field){(uint32_t)(tag >> 3), (es_wire_type)(tag % 8), .payload.start = message->start};
  bool has_length = field->type == ES_DELIMITED;
  if (!take_number(file, message, has_length ? ES_VARINT : field->type, &field->integer))
    return false;
  if (has_length && field->integer > es_size_of(*message)) {
    es_wire_fail(file, start,
                 es_format(file->cx, "a field of %llu bytes has only %zu left",
                           (unsigned long long)field->integer, es_size_of(*message)));
    return false;
  }
  if (has_length) {
    field->payload.start = message->start;
    message->start += field->integer;
  }
  field->payload.end = message->start;
  field->whole = (es_bytes){start, message->start};
  return true;
}

bool es_expect_wire_type(const es_wire_file *file, const es_field *field, es_wire_type type) {
  if (field->type != type) es_wire_fail(file, field->whole.start, "a field has the wrong type");
  return field->type == type;
}

bool es_next_number(const es_wire_file *file, es_field *field, es_wire_type type, uint64_t *bits) {
  return field->payload.start < field->payload.end && !es_failed(file->cx) &&
         (field->type == ES_DELIMITED || es_expect_wire_type(file, field, type)) &&
         take_number(file, &field->payload, type, bits);
}

void es_release_pages(const es_wire_file *file, es_bytes done) {
  if (!file->is_mapped) return;
  size_t slack = (size_t)(done.start - file->bytes.start) % (size_t)sysconf(_SC_PAGESIZE);
  madvise((void *)(done.start - slack), es_size_of(done) + slack, MADV_DONTNEED);
}

static void unmap(void *mapped) {
  const es_bytes *bytes = mapped;
  munmap((void *)bytes->start, es_size_of(*bytes));
}

bool es_expect_model_size(es_ctx *cx, const char *name, size_t size) {
  if (size > (uint64_t)ES_MAX_MODEL_MEBIBYTES << 20)
    es_fail(cx, ES_TOO_LARGE, "%s is larger than %d MiB", name, ES_MAX_MODEL_MEBIBYTES);
  return !es_failed(cx);
}

bool es_wire_open(es_ctx *cx, const char *path, es_wire_file *file) {
  es_bytes *bytes = ES_NEW(&cx->keep, es_bytes, 1);
  if (!bytes) return false;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status = {0};
  bool is_open = descriptor >= 0 && fstat(descriptor, &status) == 0;
  const char *cause = !is_open                   ? strerror(errno)
                      : !S_ISREG(status.st_mode) ? "it is not a regular file"
                      : !status.st_size          ? "it is empty"
                                                 : NULL;
  size_t size = (size_t)status.st_size;
  void *start = cause || !size || !es_expect_model_size(cx, path, size)
                    ? MAP_FAILED
                    : mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (start == MAP_FAILED)
    es_fail(cx, !cause && errno == ENOMEM ? ES_NO_MEMORY : ES_BAD_INPUT, "cannot read %s: %s", path,
            cause ? cause : strerror(errno));
  if (descriptor >= 0) close(descriptor);
  if (start == MAP_FAILED) return false;
  *bytes = (es_bytes){start, (const unsigned char *)start + size};
  *file = (es_wire_file){cx, es_format(cx, "%s", path), *bytes, true};
  return es_on_free(cx, unmap, bytes) && !es_failed(cx);
}

static void put_varint(es_text *out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) es_text_add_bytes(out, &(char){(char)(value | 0x80)}, 1);
  es_text_add_bytes(out, &(char){(char)value}, 1);
}

void es_put_integer(es_text *out, uint32_t number, uint64_t value) {
  put_varint(out, (uint64_t)number << 3 | ES_VARINT);
  put_varint(out, value);
}

void es_put_header(es_text *out, uint32_t number, size_t length) {
  put_varint(out, (uint64_t)number << 3 | ES_DELIMITED);
  put_varint(out, length);
}

void es_put_bytes(es_text *out, uint32_t number, const char *bytes, size_t length) {
  es_put_header(out, number, length);
  if (length) es_text_add_bytes(out, bytes, length);
}
