/* The inside of a context. */
#ifndef ES_BASE_CONTEXT_H
#define ES_BASE_CONTEXT_H

#include <stdarg.h>

#include "base/arena.h"

#define ES_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct es_cleanup es_cleanup;

struct es_ctx {
  es_status status;
  es_span place;
  char message[512];

  es_arena keep;    /* Lives as long as the context. */
  es_arena scratch; /* Whoever saves a mark restores it before returning. */
  size_t memory_held, memory_limit;
  bool (*denies_allocation)(void); /* For tests; may be NULL. */
  double deadline;                 /* On es_now's clock; 0 is none. */
  int64_t *work_left;              /* Unless NULL, each call of es_out_of_time takes 1 from it. */
  uintptr_t stack_start;           /* The lowest address of the stack that it was last used on. */
  size_t stack_size;
  bool z3_forbidden;
  es_cleanup *cleanups;

  /* State of the layers, each made on first use. */
  struct es_big_table *bigs;
  struct es_term_table *terms;
  struct es_map *patterns;
  struct isl_ctx *isl;
  struct es_clang *clang;
};

/* Records a failure unless there is one already: the first cause is the useful one. */
void es_fail(es_ctx *cx, es_status why, const char *format, ...) ES_PRINTF(3);
void es_fail_at(es_ctx *cx, es_status why, es_span place, const char *format, ...) ES_PRINTF(4);
static inline bool es_failed(const es_ctx *cx) { return cx->status != ES_OK; }

/* Calls `release(data)` when the context is freed; if memory has run out, now, and is false. */
bool es_on_free(es_ctx *cx, void (*release)(void *), void *data);

/* Seconds on a monotonic clock. */
double es_now(void);
/* Every long search asks this at each step, so the calls measure work the same on any machine. */
static inline bool es_out_of_time(const es_ctx *cx) {
  if (cx->work_left && --*cx->work_left < 0) return true;
  return cx->deadline != 0 && es_now() >= cx->deadline;
}

#endif
