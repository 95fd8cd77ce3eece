#include "ir/memory.h"

uint64_t es_memory_filler(const es_memory *memory, es_wide element) {
  es_scalar type = memory->var->type.scalar;
  if (memory->var->is_constant) {
    if (element >= (es_wide)memory->var->content_count) return 0;
    const es_ir_expr *literal = memory->var->contents[(size_t)element];
    return es_is_floating(type) ? es_float_to_bits(type, literal->real)
                                : (uint64_t)literal->integer;
  }
  es_fill fill = memory->fill;
  es_wide value = fill.first + fill.step * (fill.period ? element % fill.period : element);
  if (es_is_floating(type)) return es_float_to_bits(type, es_round_to(type, (double)value));
  value = type == ES_BOOL ? value != 0 : es_wrap_to(type, value);
  return (uint64_t)es_wide_clamp(value, memory->values.lo, memory->values.hi);
}

es_page *es_memory_page(es_memory *memory, es_wide offset) {
  uint64_t number = (uint64_t)offset / ES_PAGE_BYTES;
  const es_word *found = es_map_find(&memory->pages, number);
  if (found) return found->pointer;
  es_arena *arena = memory->pages.arena;
  es_page *page = ES_NEW(arena, es_page, 1);
  if (!page) return NULL;
  es_wide start = (es_wide)number * ES_PAGE_BYTES;
  int bytes = es_bytes_of(memory->var->type.scalar);
  for (int at = 0; at < ES_PAGE_BYTES && start + at < memory->size; at += bytes) {
    uint64_t bits = es_memory_filler(memory, (start + at) / bytes);
    for (int i = 0; i < bytes; i++) page->bytes[at + i] = (uint8_t)(bits >> 8 * i);
  }
  es_map_put(&memory->pages, number, (es_word){.pointer = page});
  ES_PUSH(arena, memory->page_starts, start);
  return page;
}

bool es_memory_is_padding(const es_memory *memory, es_wide offset) {
  const es_ir_var *buffer = memory->var;
  return buffer->is_field && offset >= 0 &&
         !buffer->is_field[offset % ((es_wide)buffer->record * es_bytes_of(buffer->type.scalar))];
}

uint64_t es_memory_read(es_memory *memory, es_wide offset, int bytes, bool *is_stored) {
  uint64_t bits = 0;
  const es_page *page = NULL;
  *is_stored = true;
  for (int i = 0; i < bytes; i++) {
    size_t at = (size_t)(offset + i) % ES_PAGE_BYTES;
    if (!page || !at) page = es_memory_page(memory, offset + i);
    if (!page) return 0;
    bits |= (uint64_t)page->bytes[at] << 8 * i;
    *is_stored &= page->stored[at];
  }
  return bits;
}

void es_memory_write(es_memory *memory, es_wide offset, int bytes, uint64_t bits,
                     bool counts_as_store) {
  es_page *page = NULL;
  for (int i = 0; i < bytes; i++) {
    size_t at = (size_t)(offset + i) % ES_PAGE_BYTES;
    if (!page || !at) page = es_memory_page(memory, offset + i);
    if (!page) return;
    page->bytes[at] = (uint8_t)(bits >> 8 * i);
    page->stored[at] |= counts_as_store;
  }
}

bool es_memory_is_opaque(es_memory *memory, es_wide offset, int bytes) {
  for (int i = 0; memory->has_opaque && i < bytes; i++) {
    const es_page *page = es_memory_page(memory, offset + i);
    if (page && page->opaque[(size_t)(offset + i) % ES_PAGE_BYTES]) return true;
  }
  return false;
}

void es_memory_set_opaque(es_memory *memory, es_wide offset, int bytes, bool is_opaque) {
  memory->has_opaque |= is_opaque;
  for (int i = 0; memory->has_opaque && i < bytes; i++) {
    es_page *page = es_memory_page(memory, offset + i);
    if (page) page->opaque[(size_t)(offset + i) % ES_PAGE_BYTES] = is_opaque;
  }
}
