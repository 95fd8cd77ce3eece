/* The interpreter's memory. It is sparse, so a buffer costs only what a run touches. */
#ifndef ES_IR_MEMORY_H
#define ES_IR_MEMORY_H

#include "base/map.h"
#include "everyshape/interpret.h"
#include "ir/node.h"

enum { ES_PAGE_BYTES = 256 };

/* An access inside a parallel loop. */
typedef struct {
  uint32_t time;  /* On the machine's clock; 0 is never. */
  uint32_t locks; /* A bit for each that was held. */
} es_touch;

/* By whether it writes, and by whether it holds a lock. */
typedef struct {
  es_touch by[2][2];
} es_touches;

typedef struct {
  uint8_t bytes[ES_PAGE_BYTES];
  bool stored[ES_PAGE_BYTES], opaque[ES_PAGE_BYTES];
  es_touches *touches; /* Of each byte; NULL until it is needed. */
} es_page;

typedef struct {
  const es_ir_var *var; /* The buffer that it was made for. */
  const es_wide *extents;
  es_wide size; /* In bytes; with no extents, the most that any buffer has. */
  es_fill fill;
  es_range values; /* Of its integers, before any is stored. */
  bool is_dead, has_opaque;
  es_map pages;
  ES_VECTOR(es_wide) page_starts;
} es_memory;

/* The page of the byte at `offset`, which is inside; NULL if memory has run out. */
es_page *es_memory_page(es_memory *memory, es_wide offset);
/* What the element holds at first. */
uint64_t es_memory_filler(const es_memory *memory, es_wide element);
uint64_t es_memory_read(es_memory *memory, es_wide offset, int bytes, bool *is_stored);
void es_memory_write(es_memory *memory, es_wide offset, int bytes, uint64_t bits,
                     bool counts_as_store);

/* Whether any of the bytes has a value that is not known. */
bool es_memory_is_opaque(es_memory *memory, es_wide offset, int bytes);
void es_memory_set_opaque(es_memory *memory, es_wide offset, int bytes, bool is_opaque);
/* Whether no field of its struct is sure to cover that byte. */
bool es_memory_is_padding(const es_memory *memory, es_wide offset);

#endif
