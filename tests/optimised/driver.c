/* Usage: driver ROUNDS TOLERANCE. Makes each call of a file of kernels at many sizes, in the source
 * and in the output of `opt`, and compares all that they leave. A tolerance of 0 asks for the same
 * bits, of infinities and zeros too; any NaN equals any other. */
#include "driver.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 16 };

typedef struct {
  char *start;
  contents kind;
  size_t bytes, count;
} block;

typedef struct {
  block blocks[SLOTS];
  float *shared;
  double result;
} outcome;

extern const call source_calls[], output_calls[];

static outcome *current;
static int round_number, runs, starvations;
static bool is_starved;
static double tolerance;

static uint64_t next_random(uint64_t *state) {
  uint64_t x = *state += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

static double real_from(uint64_t bits) {
  static const double special[] = {0.0, -0.0, 0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, 1e-40};
  bool is_special = tolerance == 0 && round_number % 4 == 3 && bits % 8 == 0;
  return is_special ? special[(bits >> 3) % 10] : (double)(bits >> 11) / 0x1p52 - 1;
}

void *buffer(int slot, contents kind, size_t bytes, long count, long lowest, long range) {
  block *b = &current->blocks[slot % SLOTS];
  *b = (block){NULL, kind, bytes, count > 0 ? (size_t)count : 0};
  b->start = malloc(b->count * bytes); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */
  uint64_t state = (uint64_t)round_number << 40 | (uint64_t)slot << 20;
  for (size_t i = 0; i < b->count; i++) {
    uint64_t bits = next_random(&state);
    if (kind == INDICES) bits = (uint64_t)lowest + bits % (uint64_t)range;
    if (kind == INDICES || kind == INTEGERS)
      memcpy(b->start + i * bytes, &bits, bytes); /* The low bytes come first. */
    else if (kind == DOUBLES)
      ((double *)b->start)[i] = real_from(bits);
    else
      ((float *)b->start)[i] = (float)real_from(bits);
  }
  return b->start;
}

void *shared_floats(long count) {
  if (!current->shared) current->shared = buffer(0, FLOATS, sizeof(float), count, 0, 0);
  return current->shared;
}

void returned(double value) { current->result = value; }

int note_run(void) {
#pragma omp atomic
  runs++;
  return 1;
}

void *scratch_malloc(size_t bytes) {
  if (!is_starved) return malloc(bytes);
  starvations++;
  return NULL;
}

static bool are_alike(double a, double b) {
  if (isnan(a) || isnan(b)) return isnan(a) && isnan(b);
  if (tolerance == 0) return a == b && !signbit(a) == !signbit(b);
  return a == b || fabs(a - b) <= tolerance * (1 + fabs(a));
}

static double element_of(const block *b, size_t i) {
  return b->kind == DOUBLES ? ((double *)b->start)[i] : ((float *)b->start)[i];
}

static bool blocks_agree(const block *a, const block *b) {
  if (!a->count || a->kind == UNCOMPARED || memcmp(a->start, b->start, a->count * a->bytes) == 0)
    return true;
  if (a->kind == INDICES || a->kind == INTEGERS) return false;
  for (size_t i = 0; i < a->count; i++) {
    if (are_alike(element_of(a, i), element_of(b, i))) continue;
    printf("element %zu is %a, not %a\n", i, element_of(b, i), element_of(a, i));
    return false;
  }
  return true;
}

static sizes sizes_of_round(void) {
  static const sizes first[] = {{0, 0, 0, 0, 0},      {1, 1, 1, 1, 1},    {67, 131, 70, 2, 3},
                                {13, 35, 1100, 1, 2}, {9, 2101, 5, 2, 1}, {1030, 17, 9, 1, 1},
                                {3, 0, 5, 2, 0},      {0, 18, 3, 1, 2},   {17, 33, 0, 0, 2}};
  static const int awkward[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 47, 49, 64, 65};
  if ((size_t)round_number < sizeof first / sizeof *first) return first[round_number];
  uint64_t state = (uint64_t)round_number, count = sizeof awkward / sizeof *awkward;
  int drawn[5];
  for (int i = 0; i < 5; i++) drawn[i] = awkward[next_random(&state) % (i < 3 ? count : 5)];
  return (sizes){drawn[0], drawn[1], drawn[2], drawn[3], drawn[4]};
}

static bool round_agrees(const call *source, const call *output) {
  sizes given = sizes_of_round();
  static outcome old, new;
  old = new = (outcome){0};
  current = &old;
  source->run(given);
  current = &new;
  output->run(given);
  bool agrees = are_alike(old.result, new.result);
  for (size_t i = 0; i < SLOTS; i++) {
    agrees = agrees && blocks_agree(&old.blocks[i], &new.blocks[i]);
    free(old.blocks[i].start);
    free(new.blocks[i].start);
  }
  if (!agrees)
    printf("%s differs at m=%d n=%d k=%d p=%d q=%d\n", source->text, given.m, given.n, given.k,
           given.p, given.q);
  return agrees;
}

static bool call_passes(const call *source, const call *output, long rounds) {
  is_starved = source->expected == EXPECT_starved;
  runs = starvations = 0;
  for (round_number = 0; round_number < rounds; round_number++)
    if (!round_agrees(source, output)) return false;
  const char *fault = is_starved                        ? (starvations ? NULL : "never allocated")
                      : source->expected == EXPECT_fast ? (runs ? NULL : "never ran")
                      : runs                            ? "ran"
                                                        : NULL;
  if (fault) printf("%s: the new loops %s\n", source->text, fault);
  return !fault;
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  setvbuf(stdout, NULL, _IOLBF, 0);
  tolerance = strtod(arguments[2], NULL);
  bool passes = source_calls->text != NULL;
  for (size_t i = 0; source_calls[i].text; i++)
    passes &= call_passes(&source_calls[i], &output_calls[i], strtol(arguments[1], NULL, 10));
  return !passes;
}
