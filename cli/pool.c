#include "pool.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

struct pool_block {
  struct pool_block *older;
  alignas(max_align_t) char bytes[];
};

/* Other threads may be at work, so no handler is run. */
void run_out_of_memory(void) {
  fputs("everyshape: error: out of memory\n", stderr);
  _Exit(STATUS_BAD_INPUT);
}

void *pool_take(pool *memory, size_t count, size_t size) {
  struct pool_block *block =
      count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
  if (!block) run_out_of_memory();
  block->older = memory->newest;
  memory->newest = block;
  return block->bytes;
}

void *pool_resize_newest(pool *memory, size_t size) {
  struct pool_block *block = realloc(memory->newest, sizeof *block + size);
  if (!block) run_out_of_memory();
  memory->newest = block;
  return block->bytes;
}

char *pool_vformat(pool *memory, const char *format, va_list args) {
  va_list measured;
  va_copy(measured, args);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  if (length < 0) run_out_of_memory();
  char *text = POOL_NEW(memory, char, (size_t)length + 1);
  vsnprintf(text, (size_t)length + 1, format, args);
  return text;
}

char *pool_format(pool *memory, const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *text = pool_vformat(memory, format, args);
  va_end(args);
  return text;
}

void *pool_grow(pool *memory, const void *items, size_t *capacity, size_t size) {
  size_t count = *capacity;
  *capacity = count ? 2 * count : 8;
  void *larger = pool_take(memory, *capacity, size);
  return count ? memcpy(larger, items, count * size) : larger;
}

void pool_free(pool *memory) {
  while (memory->newest) {
    struct pool_block *block = memory->newest;
    memory->newest = block->older;
    free(block);
  }
}
