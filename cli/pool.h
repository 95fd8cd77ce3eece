/* Memory that is freed all at once. If there is none, the program ends with a message. */
#ifndef EVERYSHAPE_POOL_H
#define EVERYSHAPE_POOL_H

#include <stdarg.h>

#include "everyshape/check.h"

/* Starts zeroed. One thread at a time. */
typedef struct {
  struct pool_block *newest;
} pool;

/* Zeroed memory. */
void *pool_take(pool *memory, size_t count, size_t size);
#define POOL_NEW(memory, type, count) ((type *)pool_take(memory, count, sizeof(type)))
char *pool_format(pool *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *pool_vformat(pool *memory, const char *format, va_list args);
/* Moves what was taken last. The bytes that it gains are not zeroed. */
void *pool_resize_newest(pool *memory, size_t size);
void pool_free(pool *memory);
_Noreturn void run_out_of_memory(void);

/* A growing array. It starts zeroed. */
#define POOL_LIST(type)     \
  struct {                  \
    type *at;               \
    size_t count, capacity; \
  }

/* A larger copy of a list's items. */
void *pool_grow(pool *memory, const void *items, size_t *capacity, size_t size);

#define POOL_PUSH(memory, list, ...)                                                          \
  do {                                                                                        \
    if ((list).count == (list).capacity)                                                      \
      (list).at = (__typeof__((list).at))pool_grow(                                           \
          memory, (const void *)(list).at, &(list).capacity, sizeof(__typeof__(*(list).at))); \
    (list).at[(list).count++] = __VA_ARGS__;                                                  \
  } while (0)

typedef POOL_LIST(const char *) word_list;
static inline es_strings strings_of(word_list words) { return (es_strings){words.at, words.count}; }

#endif
