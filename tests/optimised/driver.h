/* What the calls in the comments of a file of kernels may use. */
#ifndef DRIVER_H
#define DRIVER_H

#include <stddef.h>

typedef enum { FLOATS, DOUBLES, INTEGERS, INDICES, UNCOMPARED } contents;
typedef enum { EXPECT_fast, EXPECT_left, EXPECT_declines, EXPECT_starved } expectation;

/* From 0 up. One of m, n and k may be in the thousands; p and q are at most 5. */
typedef struct {
  int m, n, k, p, q;
} sizes;

typedef struct {
  const char *text;
  expectation expected;
  void (*run)(sizes given);
} call;

/* Exactly so many elements, the same in each run. An integer lies in [lowest, lowest + range). */
void *buffer(int slot, contents kind, size_t bytes, long count, long lowest, long range);
/* The first buffer that this gave in the call. */
void *shared_floats(long count);
void returned(double value);

/* The new loops are edited to call these. */
int note_run(void);
void *scratch_malloc(size_t bytes);

#define F(count) buffer(__COUNTER__, FLOATS, sizeof(float), count, 0, 0)
#define D(count) buffer(__COUNTER__, DOUBLES, sizeof(double), count, 0, 0)
#define SCRATCH(count) buffer(__COUNTER__, UNCOMPARED, sizeof(float), count, 0, 0)
#define BITS(type, count) buffer(__COUNTER__, INTEGERS, sizeof(type), count, 0, 0)
#define SMALL(type, count) buffer(__COUNTER__, INDICES, sizeof(type), count, -100, 201)
#define BELOW(type, count, limit) buffer(__COUNTER__, INDICES, sizeof(type), count, 0, limit)

#endif
