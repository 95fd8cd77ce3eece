/* A thread reads a file into a context of its own, and takes its functions one by one. When no file
 * is left to start, it reads one that another thread is still checking, and shares the rest. */
#include "crew.h"

#include <pthread.h>
#include <string.h>

#include "output.h"

enum { STACK_BYTES = 32 << 20 }; /* Walks over terms and statements recurse. */
enum { MEMORY_OF_A_THREAD = 1 << 30 };

typedef struct {
  bool is_read;
  bool is_shared; /* False if a second reading has not matched the first. */
  size_t readers;
  outcome *outcomes; /* One that has no text is not done. */
  size_t count, taken;
} file_job;

struct crew {
  const arguments *args;
  const input_files *inputs;
  es_report_style style;
  bool colours_complaints;
  POOL_LIST(pthread_t) threads;

  pthread_mutex_t lock; /* Of all that follows. */
  pthread_cond_t changed;
  pool memory;
  file_job *files;
  size_t started; /* The count of files that have a reader. */
};

/* The file with the most work for one more reader; NULL if none is worth reading again. */
static file_job *busiest_file(const crew *w, bool *may_come) {
  file_job *best = NULL;
  for (file_job *job = w->files; job < w->files + w->started; job++) {
    *may_come |= !job->is_read;
    size_t left = job->is_shared ? job->count - job->taken : 0;
    if (left > job->readers &&
        (!best || left * best->readers > (best->count - best->taken) * job->readers))
      best = job;
  }
  return best;
}

static file_job *take_file(crew *w, bool *is_first) {
  pthread_mutex_lock(&w->lock);
  *is_first = w->started < w->inputs->chosen.count;
  file_job *job = *is_first ? &w->files[w->started++] : NULL;
  for (bool may_come = true; !job && may_come;) {
    may_come = false;
    job = busiest_file(w, &may_come);
    if (!job && may_come) pthread_cond_wait(&w->changed, &w->lock);
  }
  if (job) job->readers++;
  pthread_mutex_unlock(&w->lock);
  return job;
}

static const char *kept(crew *w, const char *text) {
  return text ? pool_format(&w->memory, "%s", text) : NULL;
}

static void deliver(crew *w, outcome *place, outcome one) {
  pthread_mutex_lock(&w->lock);
  one.part.text = kept(w, one.part.text);
  one.complaint = kept(w, one.complaint);
  one.name = kept(w, one.name);
  one.reproducer = kept(w, one.reproducer);
  const char **scripts = POOL_NEW(&w->memory, const char *, one.scripts.count);
  for (size_t i = 0; i < one.scripts.count; i++) scripts[i] = kept(w, one.scripts.at[i]);
  one.scripts.at = scripts;
  *place = one;
  pthread_cond_broadcast(&w->changed);
  pthread_mutex_unlock(&w->lock);
}

static outcome outcome_of_failure(const crew *w, es_ctx *cx, const char *name) {
  es_report_part part = es_part_of_failure(cx, w->style);
  return (outcome){part, es_report_failure(cx, w->colours_complaints), name};
}

static outcome outcome_of(const crew *w, es_ctx *cx, es_result result) {
  es_ctx_limit_memory(cx, SIZE_MAX);
  es_doubt no_memory = {result.span, "the memory for one function, at most 1 GiB, has run out"};
  if (es_ctx_status(cx) == ES_NO_MEMORY) {
    es_ctx_clear(cx);
    result.doubts = &no_memory;
    result.doubt_count = 1;
  }
  es_report_part part = es_part_of_result(cx, &result, w->style);
  if (es_ctx_status(cx) != ES_OK) return outcome_of_failure(w, cx, result.name);
  return (outcome){part,
                   NULL,
                   result.name,
                   result.verdict,
                   result.silenced_count,
                   result.reproducer,
                   {result.scripts, result.script_count}};
}

static void set_limits(const crew *w, es_ctx *cx) {
  es_ctx_limit_time(cx, w->args->timeout);
  es_ctx_limit_memory(cx, MEMORY_OF_A_THREAD);
}

static outcome check_program(const crew *w, es_ctx *cx, es_program *program) {
  es_check_options options = w->args->check;
  options.reproducer = w->args->repro != NULL;
  options.scripts = w->args->smt_folder != NULL;
  set_limits(w, cx);
  return outcome_of(w, cx, es_check(program, &options));
}

static outcome check_model(const crew *w, es_ctx *cx, es_onnx *model) {
  es_onnx_options options = model_options(w->args);
  for (size_t i = 0; i < options.assumptions.count; i++)
    w->inputs->is_applied[w->args->read.shapes.count + i] = true;
  set_limits(w, cx);
  return outcome_of(w, cx, es_onnx_check(model, &options));
}

/* Tells the others what a reading has found. False if this thread cannot check functions by it. */
static bool announce(crew *w, file_job *job, bool is_first, bool has_failed, size_t count) {
  pthread_mutex_lock(&w->lock);
  if (is_first) {
    job->is_read = job->is_shared = true;
    job->count = has_failed ? 1 : count;
    job->outcomes = POOL_NEW(&w->memory, outcome, job->count);
  }
  bool is_usable = !has_failed && count == job->count;
  job->is_shared &= is_usable;
  pthread_cond_broadcast(&w->changed);
  pthread_mutex_unlock(&w->lock);
  return is_usable;
}

static bool take_function(crew *w, file_job *job, size_t *index) {
  pthread_mutex_lock(&w->lock);
  *index = job->taken;
  bool is_left = job->taken < job->count;
  job->taken += is_left;
  pthread_mutex_unlock(&w->lock);
  return is_left;
}

static void check_file(crew *w, file_job *job, bool is_first) {
  es_ctx *cx = new_context(&(arguments){.no_z3 = w->args->no_z3});
  size_t index = (size_t)(job - w->files);
  const input_file *file = &w->inputs->chosen.at[index];
  bool is_model = file->language == ES_LANGUAGE_ONNX;
  es_onnx *model = is_model ? model_in(cx, file) : NULL;
  es_programs programs =
      is_model ? (es_programs){.count = 1} : read_input(cx, w->args, w->inputs, index);
  if (announce(w, job, is_first, es_ctx_status(cx) != ES_OK, programs.count)) {
    for (size_t i = 0; take_function(w, job, &i);)
      deliver(w, &job->outcomes[i],
              model ? check_model(w, cx, model) : check_program(w, cx, programs.at[i]));
  } else if (is_first) {
    deliver(w, job->outcomes, outcome_of_failure(w, cx, NULL));
  }
  es_ctx_free(cx);
}

static void *work(void *data) {
  keep_spare_stack();
  bool is_first = false;
  for (file_job *job; (job = take_file(data, &is_first));) check_file(data, job, is_first);
  return NULL;
}

/* Makes do with fewer threads than were asked for. Returns the error that stopped it, or 0. */
static int start_threads(crew *w) {
  pthread_attr_t attributes;
  int error = pthread_attr_init(&attributes);
  if (error) return error;
  error = pthread_attr_setstacksize(&attributes, STACK_BYTES);
  sigset_t before, blocked = interrupts();
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  pthread_mutex_lock(&w->lock);
  while (!error && w->threads.count < w->args->threads) {
    pthread_t thread;
    error = pthread_create(&thread, &attributes, work, w);
    if (!error) POOL_PUSH(&w->memory, w->threads, thread);
  }
  pthread_mutex_unlock(&w->lock);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return error;
}

crew *crew_start(const arguments *args, const input_files *inputs) {
  pool memory = {0};
  crew *w = POOL_NEW(&memory, crew, 1);
  file_job *files = POOL_NEW(&memory, file_job, inputs->chosen.count);
  *w = (crew){args,
              inputs,
              {args->format, wants_colour(stdout), inputs->chosen.count > 1},
              wants_colour(stderr),
              .memory = memory,
              .files = files};
  if (pthread_mutex_init(&w->lock, NULL) != 0 || pthread_cond_init(&w->changed, NULL) != 0)
    run_out_of_memory();
  int error = start_threads(w);
  if (w->threads.count) return w;
  complain("cannot start a thread: %s", strerror(error));
  crew_free(w);
  return NULL;
}

const outcome *crew_await(crew *workers, size_t file, size_t index) {
  const file_job *job = &workers->files[file];
  pthread_mutex_lock(&workers->lock);
  while (!job->is_read || (index < job->count && !job->outcomes[index].part.text))
    pthread_cond_wait(&workers->changed, &workers->lock);
  pthread_mutex_unlock(&workers->lock);
  return index < job->count ? &job->outcomes[index] : NULL;
}

void crew_free(crew *workers) {
  for (size_t i = 0; i < workers->threads.count; i++) pthread_join(workers->threads.at[i], NULL);
  pthread_cond_destroy(&workers->changed);
  pthread_mutex_destroy(&workers->lock);
  pool memory = workers->memory;
  pool_free(&memory);
}
