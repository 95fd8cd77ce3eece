#include "base/source.h"

#include <errno.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/scan.h"
#include "base/text.h"

const es_source *es_source_from_text(es_ctx *cx, const char *name, const char *text, size_t size) {
  es_source *source = ES_NEW(&cx->keep, es_source, 1);
  if (!source) return NULL;
  source->name = es_copy_text(&cx->keep, name, strlen(name));
  source->text = es_copy_text(&cx->keep, text, size);
  source->size = size;
  return es_failed(cx) ? NULL : source;
}

const char *es_skip_byte_order_mark(const char *text) {
  return es_starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

static bool expect_text(es_ctx *cx, const char *name, const char *bytes, size_t size) {
  const char *nul = memchr(bytes, '\0', size);
  if (nul)
    es_fail(cx, ES_BAD_INPUT, "%s is binary or UTF-16, not plain text: byte %zu is 0", name,
            (size_t)(nul - bytes));
  if (size > ES_MAX_SOURCE_BYTES)
    es_fail(cx, ES_TOO_LARGE, "%s is larger than %d MiB", name, ES_MAX_SOURCE_BYTES >> 20);
  return !es_failed(cx);
}

static const es_source *plain_copy(es_ctx *cx, const char *name, const char *bytes, size_t size) {
  es_source *source = (es_source *)es_source_from_text(cx, name, bytes, size);
  if (!source) return NULL;
  char *out = (char *)source->text;
  for (const char *at = es_skip_byte_order_mark(out); *at; at++)
    if (*at != '\r' || at[1] != '\n') *out++ = (char)(*at == '\r' ? '\n' : *at);
  *out = '\0';
  source->size = (size_t)(out - source->text);
  return source;
}

const es_source *es_source_plain(es_ctx *cx, const es_source *source) {
  if (!source || !expect_text(cx, source->name, source->text, source->size)) return NULL;
  const char *text = source->text;
  bool is_plain = es_skip_byte_order_mark(text) == text && !strchr(text, '\r');
  return is_plain ? source : plain_copy(cx, source->name, text, source->size);
}

const es_source *es_source_from_bytes(es_ctx *cx, const char *name, const void *bytes,
                                      size_t size) {
  if (!size) bytes = "";
  const es_source *source =
      expect_text(cx, name, bytes, size) ? plain_copy(cx, name, bytes, size) : NULL;
  if (source && !source->text[strspn(source->text, " \t\n")])
    es_fail(cx, ES_BAD_INPUT, "%s is empty", name);
  return es_failed(cx) ? NULL : source;
}

/* Stops early at what cannot be a source. */
static void read_all(es_ctx *cx, const char *path, es_text *text) {
  FILE *file = fopen(path, "rbe");
  if (!file) {
    es_fail(cx, ES_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    return;
  }
  char block[16 << 10];
  while (!feof(file) && !ferror(file) && !es_failed(cx) && text->length <= ES_MAX_SOURCE_BYTES) {
    size_t length = fread(block, 1, sizeof block, file);
    if (ferror(file)) es_fail(cx, ES_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    es_text_add_bytes(text, block, length);
    if (memchr(block, '\0', length)) break;
  }
  fclose(file);
}

const es_source *es_source_from_file(es_ctx *cx, const char *path) {
  es_arena_mark mark = es_arena_save(&cx->scratch);
  es_text text = {.arena = &cx->scratch};
  read_all(cx, path, &text);
  const es_source *source = es_source_from_bytes(cx, path, text.bytes, text.length);
  es_arena_restore(&cx->scratch, mark);
  return source;
}

es_span es_span_at(const es_source *source, size_t offset, size_t length) {
  es_span span = {source, 1, 1, (uint32_t)length};
  for (size_t i = 0; i < offset && i < source->size; i++) {
    char c = source->text[i];
    bool new_line = c == '\n' || (c == '\r' && i + 1 < source->size && source->text[i + 1] != '\n');
    span.line += new_line;
    span.column = new_line ? 1 : span.column + 1;
  }
  return span;
}

const char *es_span_line(es_span span, size_t *length) {
  if (!span.source || !span.line) return NULL;
  const char *line = span.source->text;
  for (uint32_t number = 1; number < span.line; number++) {
    line = es_end_of_line(line);
    if (!*line) return NULL;
    line = es_skip_line_break(line);
  }
  *length = (size_t)(es_end_of_line(line) - line);
  return line;
}
