#define _DEFAULT_SOURCE // NOLINT: for madvise.
#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/context.h"

#if defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED __has_feature(address_sanitizer)
#else
#define IS_SANITIZED 0
#endif

#if IS_SANITIZED
#include <sanitizer/asan_interface.h>
enum { GAP = 16 }; /* Poisoned bytes after each block, so that the sanitizer sees overruns. */
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { GAP = 0 };
#endif

enum { FIRST_CHUNK = 4 << 10, LARGEST_CHUNK = 1 << 20, PAGE = 4 << 10 };

struct es_chunk {
  es_chunk *next; /* Chunks after the current one are empty and wait for reuse. */
  size_t size;
  alignas(max_align_t) unsigned char bytes[];
};

static void *out_of_memory(es_ctx *cx) {
  es_fail(cx, ES_NO_MEMORY, "out of memory");
  return NULL;
}

/* One call costs much less than a fault for each page. An arena this large will use them all. */
static void fetch_pages(es_chunk *chunk) {
#ifdef MADV_POPULATE_WRITE
  size_t skipped = -(uintptr_t)chunk->bytes % PAGE;
  if (chunk->size == LARGEST_CHUNK)
    madvise(chunk->bytes + skipped, chunk->size - PAGE, MADV_POPULATE_WRITE);
#else
  (void)chunk;
#endif
}

static es_chunk *next_chunk(es_arena *arena, size_t needed) {
  es_ctx *cx = arena->cx;
  es_chunk **link = arena->current ? &arena->current->next : &arena->first;
  while (*link && (*link)->size < needed) {
    es_chunk *small = *link;
    *link = small->next;
    cx->memory_held -= small->size;
    free(small);
  }
  if (*link) return *link;
  size_t size = arena->current ? 2 * arena->current->size : FIRST_CHUNK;
  if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
  if (size < needed) size = needed;
  if (cx->memory_held + size > cx->memory_limit) return NULL;
  es_chunk *chunk = malloc(sizeof *chunk + size);
  if (!chunk) return NULL;
  chunk->next = NULL;
  chunk->size = size;
  fetch_pages(chunk);
  ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
  cx->memory_held += size;
  *link = chunk;
  return chunk;
}

static void *take(es_arena *arena, size_t count, size_t size) {
  es_ctx *cx = arena->cx;
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) return out_of_memory(cx);
  if (cx->denies_allocation && cx->denies_allocation()) return out_of_memory(cx);
  size_t rounded = (bytes + GAP + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  if (!arena->current || arena->current->size - arena->used < rounded) {
    es_chunk *chunk = next_chunk(arena, rounded);
    if (!chunk) return out_of_memory(cx);
    arena->current = chunk;
    arena->used = 0;
  }
  void *block = arena->current->bytes + arena->used;
  arena->used += rounded;
  ASAN_UNPOISON_MEMORY_REGION(block, bytes);
  return block;
}

void *es_alloc(es_arena *arena, size_t count, size_t size) {
  void *block = take(arena, count, size);
  if (block) memset(block, 0, count * size);
  return block;
}

void *es_copy(es_arena *arena, const void *from, size_t count, size_t size) {
  void *block = take(arena, count, size);
  if (block && count) memcpy(block, from, count * size);
  return block;
}

const char *es_copy_text(es_arena *arena, const char *text, size_t length) {
  char *copy = take(arena, length + 1, 1);
  if (!copy) return "";
  if (length) memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

void *es_grow(es_arena *arena, const void *items, size_t *capacity, size_t size) {
  size_t larger = *capacity ? 2 * *capacity : size > 64 ? 2 : 8;
  void *block = take(arena, larger, size);
  if (!block) return NULL;
  if (*capacity) memcpy(block, items, *capacity * size);
  *capacity = larger;
  return block;
}

void es_arena_restore(es_arena *arena, es_arena_mark mark) {
#if IS_SANITIZED
  es_chunk *chunk = mark.chunk ? mark.chunk : arena->first;
  for (size_t from = mark.used; arena->current; chunk = chunk->next, from = 0) {
    bool last = chunk == arena->current;
    ASAN_POISON_MEMORY_REGION(chunk->bytes + from, (last ? arena->used : chunk->size) - from);
    if (last) break;
  }
#endif
  arena->current = mark.chunk;
  arena->used = mark.used;
}

void es_arena_free(es_arena *arena) {
  while (arena->first) {
    es_chunk *chunk = arena->first;
    arena->first = chunk->next;
    arena->cx->memory_held -= chunk->size;
    free(chunk);
  }
  arena->current = NULL;
  arena->used = 0;
}
