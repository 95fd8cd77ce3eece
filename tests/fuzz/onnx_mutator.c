/* Changes one field of a model, and mends the lengths around it. Few changes of bare bytes get past
 * the reader, so only some are left to libFuzzer. */
#include <string.h>

#include "base/random.h"
#include "onnx/wire.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

enum { MAX_DEPTH = 12, SPARES = 256, LARGEST_SPARE = 512, GROWTH = 32 };

/* Fields of earlier inputs, by a hash of their path. They carry operators and attributes over. */
static struct {
  char bytes[LARGEST_SPARE];
  size_t size;
} spares[SPARES];

typedef struct {
  es_wire_file file;
  es_random random;
} mutator;

static void add(es_text *out, const unsigned char *start, const unsigned char *end) {
  es_text_add_bytes(out, (const char *)start, (size_t)(end - start));
}

static uint64_t other_integer(mutator *m, uint64_t old) {
  static const uint64_t edges[] = {32, 256, 1U << 31, 1ULL << 32, 1ULL << 62, 1ULL << 63};
  uint64_t nudge = es_random_below(&m->random, 9) - 4, way = es_random_below(&m->random, 4);
  if (way == 0) return edges[es_random_below(&m->random, ES_COUNT(edges))] + nudge / 4;
  return way == 1 ? old + nudge : way == 2 ? nudge : es_random_below(&m->random, 24);
}

static void mutate_bytes(mutator *m, es_bytes old, es_text *out) {
  size_t size = es_size_of(old);
  uint8_t *bytes = ES_NEW(out->arena, uint8_t, size + GROWTH);
  memcpy(bytes, old.start, size);
  if (size && size % sizeof(uint64_t) == 0 && es_random_below(&m->random, 4)) {
    uint64_t *element = (uint64_t *)bytes + es_random_below(&m->random, size / sizeof(uint64_t));
    *element = other_integer(m, *element);
  } else {
    size = LLVMFuzzerMutate(bytes, size, size + GROWTH);
  }
  add(out, bytes, bytes + size);
}

/* Longer fields are likelier. False if the bytes are no message. */
static bool pick_field(mutator *m, es_bytes message, es_field *picked) {
  size_t total = 0;
  for (es_field f; es_next_field(&m->file, &message, &f);) {
    size_t weight = es_size_of(f.whole) + 4;
    total += weight;
    if (es_random_below(&m->random, total) < weight) *picked = f;
  }
  bool is_message = total && !es_failed(m->file.cx);
  es_ctx_clear(m->file.cx);
  return is_message;
}

static void mutate_message(mutator *m, es_bytes message, uint64_t path, int depth, es_text *out) {
  es_field f = {0};
  if (depth == MAX_DEPTH || !pick_field(m, message, &f)) {
    mutate_bytes(m, message, out);
    return;
  }
  path = es_hash_mix(path, f.number);
  __typeof__(*spares) *spare = &spares[path % SPARES];
  add(out, message.start, f.whole.start);
  uint64_t way = es_random_below(&m->random, depth ? 12 : 100);
  if (way == 0) add(out, f.whole.start, f.whole.end);
  if (way <= 2) es_text_add_bytes(out, spare->bytes, spare->size);
  if (way > 3 && f.type == ES_DELIMITED) {
    es_text inner = {.arena = out->arena};
    mutate_message(m, f.payload, path, depth + 1, &inner);
    es_put_bytes(out, f.number, inner.bytes, inner.length);
  } else if (way > 3) {
    es_put_integer(out, f.number, other_integer(m, f.integer));
  }
  add(out, f.whole.end, message.end);
  if (es_size_of(f.whole) > LARGEST_SPARE) return;
  spare->size = es_size_of(f.whole);
  memcpy(spare->bytes, f.whole.start, spare->size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  if (seed % 8 == 0) return LLVMFuzzerMutate(data, size, room);
  es_ctx *cx = es_ctx_new();
  mutator m = {{cx, "", {data, data + size}}, {seed}};
  es_text out = {.arena = &cx->keep};
  mutate_message(&m, m.file.bytes, 0, 0, &out);
  if (out.length <= room) memcpy(data, es_text_string(&out), size = out.length);
  es_ctx_free(cx);
  return size;
}
