/* Random kernels under random steps equal their originals.
 *
 * Usage: test_random_schedules [COUNT [FIRST_SEED]] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "schedule/steps.h"
#include "schedule_kernels.h"
#include "schedule_runs.h"

#define KINDS(X) \
  X(SPLIT)       \
  X(TILE)        \
  X(REORDER)     \
  X(FUSE)        \
  X(DISTRIBUTE)  \
  X(FLATTEN)     \
  X(SKEW)        \
  X(UNROLL)      \
  X(JAM)         \
  X(EXPAND)      \
  X(REGISTER)    \
  X(PEEL)        \
  X(INLINE)      \
  X(COMPUTE_AT)  \
  X(PACK)        \
  X(DEAD_STORES) \
  X(VECTORISE)   \
  X(PARALLELISE) \
  X(AUTOMATIC)
#define AS_ENUM(id) id,
#define AS_NAME(id) #id,
typedef enum { KINDS(AS_ENUM) KIND_COUNT } step_kind;
static const char *const kind_names[] = {KINDS(AS_NAME)};

enum { DEFAULT_COUNT = 80, ATTEMPTS = 24, MAX_STEPS = 6, MAX_TOUCHES = 150 };

typedef struct {
  uint64_t count, first_seed;
  size_t scheduled, failures, witnesses, accepted[KIND_COUNT], refused[KIND_COUNT];
} campaign;

typedef struct {
  campaign *campaign;
  es_ctx *cx;
  es_random random;
  es_schedule *s;
  es_text story;
} trial;

/* What a step is applied to: an access, a loop around it, and the loops from there inwards. */
typedef struct {
  const char *array;
  const es_nest *loop;
  es_band band;
} site;

static int32_t between(trial *t, int32_t lowest, int32_t highest) {
  return lowest + (int32_t)es_random_below(&t->random, (uint64_t)(highest - lowest) + 1);
}

static bool suits(step_kind kind, const es_touch *touch) {
  if (kind == EXPAND) return touch->is_write && touch->is_private;
  if (kind == INLINE || kind == COMPUTE_AT)
    return !touch->is_write && touch->element->array->is_dead_after && touch->element->array->rank;
  return kind == REGISTER ? touch->is_write : kind != PACK || !touch->is_write;
}

static const es_nest *next_loop(const es_schedule *s, const es_nest *loop) {
  const es_nest *block = es_parent_of(s->body, loop);
  size_t next = es_position_of(block, loop) + 1;
  return next < block->parts.count && block->parts.at[next]->kind == ES_NEST_LOOP
             ? block->parts.at[next]
             : NULL;
}

static site some_site(trial *t, step_kind kind, es_touches touches) {
  for (int tries = 0; tries < 20; tries++) {
    const es_touch *touch = &touches.at[es_random_below(&t->random, touches.count)];
    site at = {touch->element->array->name};
    int32_t loops = 0;
    for (const es_trail *trail = touch->trail; trail; trail = trail->outer)
      if (es_loop_of(trail) && between(t, 0, loops++) == 0) at.loop = trail->nest;
    if (!at.loop || !suits(kind, touch)) continue;
    at.band = es_band_from(at.loop, (size_t)between(t, 2, 4));
    bool needs_band = kind == TILE || kind == REORDER || kind == FLATTEN || kind == SKEW;
    if ((!needs_band || at.band.count > 1) && (kind != FUSE || next_loop(t->s, at.loop)) &&
        (kind != DISTRIBUTE || at.loop->body->parts.count > 1))
      return at;
  }
  return (site){0};
}

static es_step reorder(trial *t, es_band band) {
  const char *names[ES_MAX_BAND];
  for (size_t i = 0; i < band.count; i++) {
    size_t other = es_random_below(&t->random, i ? i : 1);
    names[i] = i ? names[other] : NULL;
    names[other] = band.loops[i]->name;
  }
  for (size_t i = 0; i < band.count; i++) es_text_printf(&t->story, " %s", names[i]);
  return es_reorder(t->s, (es_strings){names, band.count});
}

static const es_nest *drop_threshold(es_editor *editor, const es_nest *old, const es_nest *n) {
  (void)old;
  es_nest shape = *n;
  shape.value = NULL;
  return n->mode == ES_ON_THREADS ? es_new_nest(editor->s, shape) : n;
}

static es_step take(trial *t, step_kind kind, site at) {
  es_schedule *s = t->s;
  const char *loop = at.loop->name, *inner = at.band.loops[at.band.count > 1]->name;
  int32_t a = between(t, 1, 4), b = between(t, 0, 3);
  es_text_printf(&t->story, "%s %s %s %d %d", kind_names[kind], loop, at.array, a, b);
  switch (kind) {
  case SPLIT: return es_split(s, loop, a, b % 2 ? ES_TAIL_MASK : ES_TAIL_LOOP);
  case TILE: return es_tile(s, loop, inner, a, b + 1);
  case REORDER: return reorder(t, at.band);
  case FUSE: return es_fuse(s, loop, next_loop(s, at.loop)->name, b - 1);
  case DISTRIBUTE: return es_distribute(s, loop, 1 + b % ((int32_t)at.loop->body->parts.count - 1));
  case FLATTEN: return es_flatten(s, loop, inner);
  case SKEW: return es_skew(s, loop, inner, b ? b : -1);
  case UNROLL: return es_unroll_loop(s, loop, b);
  case JAM: return es_unroll_and_jam(s, loop, a);
  case EXPAND: return es_expand_scalar(s, at.array, loop);
  case REGISTER: return es_keep_in_register(s, at.array, loop);
  case PEEL: return es_peel_borders(s, loop);
  case INLINE: return es_inline(s, at.array);
  case COMPUTE_AT: return es_compute_at(s, at.array, loop);
  case PACK: return es_pack(s, at.array, loop);
  case DEAD_STORES: return es_remove_dead_stores(s);
  case VECTORISE: return es_vectorise(s, loop, b ? 1 << b : 0);
  case PARALLELISE: return es_parallelise(s, loop);
  case AUTOMATIC:
  case KIND_COUNT: break;
  }
  es_schedule_automatically(s);
  /* Small sizes are too little work for threads, which would hide their races. */
  if (b) s->body = es_edit(&(es_editor){s, .nest = drop_threshold}, s->body);
  return (es_step){es_ctx_status(t->cx) == ES_OK};
}

static const char *flaw_of_refusal(trial *t, es_step step, const char *before) {
  if (es_ctx_status(t->cx) != ES_OK) return es_ctx_message(t->cx);
  if (!step.reason || !*step.reason) return "the refusal has no reason";
  if (strcmp(before, es_ir_print(es_schedule_program(t->s))) != 0) return "the refusal has effects";
  if (!step.dependence || !step.dependence->has_witness) return NULL;
  t->campaign->witnesses++;
  return admits_witness(t->s->program, step.dependence) ? NULL : "the witness is not admitted";
}

/* Producers are tried first, before other steps have cut them up. */
static step_kind some_kind(trial *t, int attempt) {
  if (attempt == 0 && between(t, 0, 4) == 0) return AUTOMATIC;
  if (attempt < 3 && between(t, 0, 2) > 0) return between(t, 0, 2) ? COMPUTE_AT : INLINE;
  return (step_kind)between(t, 0, between(t, 0, 2) ? AUTOMATIC - 1 : AUTOMATIC);
}

static const char *flaw_of_steps(trial *t, const run_record *record) {
  const char *flaw = difference_from(record, t->s), *before = NULL;
  for (int attempt = 0, steps = 0; !flaw && attempt < ATTEMPTS && steps < MAX_STEPS; attempt++) {
    es_touches touches = es_touches_of(t->s, t->s->body);
    if (!touches.count || touches.count > MAX_TOUCHES) break;
    step_kind kind = some_kind(t, attempt);
    site at = some_site(t, kind, touches);
    if (!at.loop) continue;
    if (!before) before = es_ir_print(es_schedule_program(t->s));
    es_step step = take(t, kind, at);
    es_text_printf(&t->story, ": %s\n", step.reason ? step.reason : "done");
    (step.is_done ? t->campaign->accepted : t->campaign->refused)[kind]++;
    flaw = step.is_done ? difference_from(record, t->s) : flaw_of_refusal(t, step, before);
    steps += step.is_done;
    if (step.is_done) before = NULL;
  }
  return flaw;
}

static void try_seed(campaign *c, uint64_t seed) {
  es_ctx *cx = es_ctx_new();
  es_allow_z3(cx, false);
  trial t = {c, cx, {seed << 24}, .story.arena = &cx->keep};
  const char *text = random_kernel(cx, &t.random);
  es_program *program = program_of(cx, "kernel.te", text);
  for (size_t i = 0; i < program->parameters.count; i++)
    program->parameters.at[i]->is_scratch = strcmp(program->parameters.at[i]->name, "S") == 0;
  es_target target = (es_target)between(&t, ES_TARGET_SSE2, ES_TARGET_NEON);
  t.s = es_schedule_new(program, &(es_schedule_options){target});
  if (isatty(STDERR_FILENO)) fprintf(stderr, "seed %lu\r", (unsigned long)seed);
  c->scheduled += t.s != NULL;
  const char *flaw = t.s ? flaw_of_steps(&t, record_runs(program)) : NULL;
  if (flaw) printf("%s%sseed %lu: %s\n", text, es_text_string(&t.story), (unsigned long)seed, flaw);
  c->failures += flaw != NULL;
  es_ctx_free(cx);
}

static void accepted_steps_keep_the_results(void **state) {
  campaign *c = *state;
  for (uint64_t i = 0; i < c->count; i++) try_seed(c, c->first_seed + i);
  printf("%zu kernels, %zu witnesses\n", c->scheduled, c->witnesses);
  for (size_t i = 0; i < KIND_COUNT; i++)
    printf("%-12s %6zu accepted %6zu refused\n", kind_names[i], c->accepted[i], c->refused[i]);
  assert_int_equal(c->failures, 0);
  if (c->count < DEFAULT_COUNT) return;
  assert_true(c->scheduled >= c->count * 3 / 4);
  assert_true(c->witnesses >= c->count / 4);
  for (size_t i = 0; i < KIND_COUNT; i++) {
    assert_true(c->accepted[i] >= c->count / 40);
    assert_true(i == SPLIT || i == AUTOMATIC || c->refused[i] >= c->count / 80);
  }
}

int main(int argc, char **argv) {
  campaign c = {argc > 1 ? strtoull(argv[1], NULL, 10) : DEFAULT_COUNT,
                argc > 2 ? strtoull(argv[2], NULL, 10) : 0};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(accepted_steps_keep_the_results, &c)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
