/* From a program to code that is loaded, by way of the cache. */
#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "cfront/cfront.h"
#include "ir/directives.h"
#include "native/compiler.h"
#include "native/files.h"
#include "native/kernel.h"
#include "native/machine.h"

typedef struct {
  es_ctx *cx;
  es_program *program;
  es_schedule_options options;
  const char *scheduled; /* The C of a schedule, or NULL if es_optimise makes it. */
  es_native *kernel;
  const char *trampoline;
  es_compiler compiler;
  es_digest key;
  es_cache_entry entry;
} job;

/* The entry itself says which headers the compiler read. The IR stands for the options and side
 * files of the contract, and for a header that has come to hide another. */
static es_digest key_of(const job *j) {
  es_sha256 hash = es_sha256_new();
  const es_program *program = j->program;
  es_identify_library(&hash);
  es_identify_processor(&hash);
  es_compiler_identify(&j->compiler, &hash);
  es_sha256_add_string(&hash, es_format(j->cx, "%d %d %d", (int)j->options.target,
                                        (int)es_native_target(), j->options.fast_math));
  es_sha256_add_string(&hash, es_program_file(program));
  es_sha256_add_string(&hash, program->origin ? program->origin->source->text : "");
  es_sha256_add_string(&hash, es_ir_print(j->program));
  for (size_t i = 0; i < program->parameters.count; i++)
    es_sha256_add(&hash, &program->parameters.at[i]->is_scratch, sizeof(bool));
  es_sha256_add_string(&hash, j->scheduled ? j->scheduled : "");
  es_sha256_add_string(&hash, j->trampoline);
  return es_sha256_digest(hash);
}

/* Returns NULL, or what has gone wrong. A private copy is loaded, so that nothing which happens to
 * the cache can reach running code. It is never unloaded, as OpenMP's threads outlive a call; by
 * its soname, it is loaded once. */
static const char *load(job *j) {
  void *object = dlopen(j->entry.soname, RTLD_NOW | RTLD_NOLOAD);
  const char *complaint = NULL;
  if (!object) {
    es_workshop workshop = es_workshop_open(j->cx);
    if (!workshop.path) return "";
    const char *path = es_format(j->cx, "%s/%s", workshop.path, j->entry.soname);
    bool is_saved = es_save_file(path, j->entry.object, j->entry.object_size);
    if (is_saved) object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!object)
      complaint = es_format(j->cx, "cannot load the code of `%s`: %s", j->program->name,
                            is_saved ? dlerror() : strerror(errno));
    es_workshop_close(workshop);
  }
  if (complaint) return complaint;
  void *symbol = dlsym(object, ES_TRAMPOLINE_NAME);
  memcpy((void *)&j->kernel->run, (const void *)&symbol, sizeof symbol);
  return symbol ? NULL : "the C compiler has left out " ES_TRAMPOLINE_NAME;
}

static const char *report_of(es_ctx *cx, es_result result) {
  return es_report_text(cx, (es_results){&result, 1}, false);
}

/* Fills in the entry's source, explanation and directive. Returns NULL, or the refusal. */
static const char *optimise(job *j) {
  es_optimised optimised = es_optimise(j->cx, (es_programs){&j->program, 1}, &j->options);
  if (es_failed(j->cx)) return "";
  const es_optimised_function *function = optimised.functions;
  es_check_verdict verdict = function->check.verdict;
  if (!optimised.text || (verdict != ES_CHECK_PROVED && verdict != ES_CHECK_CONDITIONAL))
    return report_of(j->cx, function->check);
  es_text lines = {.arena = &j->cx->keep};
  for (size_t i = 0; i < function->explanation.count; i++)
    es_text_printf(&lines, "%s\n", function->explanation.at[i]);
  if (function->why_left) es_text_printf(&lines, "left as it was: %s\n", function->why_left);
  j->entry.source = optimised.text;
  j->entry.explanation = es_text_string(&lines);
  if (function->check.directive) j->entry.directive = function->check.directive;
  return NULL;
}

static const char *compile_and_load(job *j, es_workshop workshop, bool with_openmp) {
  const char *text = es_format(j->cx, "%s%s", j->entry.source, j->trampoline);
  const char *complaint = es_compiler_run(&j->compiler, text, with_openmp, workshop, &j->entry);
  return complaint || es_failed(j->cx) ? complaint : load(j);
}

/* Returns NULL, or the refusal. A compiler may fail once for want of memory or disk, so it takes
 * two failures to put code for one thread in the cache. */
static const char *compile_with_any_threads(job *j, es_workshop workshop) {
  for (int attempt = 0; attempt < 2; attempt++)
    if (!compile_and_load(j, workshop, true)) return NULL;
  j->entry.explanation = es_format(j->cx, "%sit runs on one thread: `%s -fopenmp` does not work\n",
                                   j->entry.explanation, j->compiler.command.at[0]);
  return compile_and_load(j, workshop, false);
}

/* Returns NULL, or the refusal. */
static const char *build(job *j) {
  es_workshop workshop = es_workshop_open(j->cx);
  j->entry = (es_cache_entry){j->scheduled, "", ""};
  const char *refusal = j->scheduled ? NULL : optimise(j);
  if (!refusal && !es_failed(j->cx)) refusal = compile_with_any_threads(j, workshop);
  if (!refusal && !es_failed(j->cx)) es_cache_keep(j->cx, &j->key, &j->entry, workshop);
  es_workshop_close(workshop);
  return refusal;
}

/* What es_optimise would have left in the program. */
static void restore_extents(job *j) {
  const char *colon = strchr(j->entry.directive, ':');
  if (!colon) return;
  es_span span = {NULL, 1, 1, (uint32_t)strlen(colon + 1)};
  const char *error =
      es_apply_directive(&(es_directive_scope){j->program}, NULL, colon + 1, span).error;
  if (error)
    es_fail(j->cx, ES_BAD_INPUT, "the cached extents of `%s`: %s", j->program->name, error);
}

static es_compiled compile(es_program *program, const char *scheduled,
                           const es_schedule_options *options) {
  es_ctx *cx = program->cx;
  job j = {cx, program, options ? *options : (es_schedule_options){0}, scheduled,
           ES_NEW(&cx->keep, es_native, 1)};
  es_native_expect_callable(program);
  if (!es_failed(cx)) j.trampoline = es_native_trampoline(j.kernel, program);
  if (!es_failed(cx)) j.compiler = es_compiler_for(program, j.options);
  if (!es_failed(cx)) j.key = key_of(&j);
  if (es_failed(cx)) return (es_compiled){0};
  bool was_cached = es_cache_find(cx, &j.key, &j.entry) && !load(&j);
  if (was_cached) restore_extents(&j);
  const char *refusal = was_cached || es_failed(cx) ? NULL : build(&j);
  if (!refusal && !es_failed(cx)) es_native_describe(j.kernel, program);
  if (es_failed(cx)) return (es_compiled){0};
  if (refusal) return (es_compiled){.refusal = refusal};
  j.kernel->info.source = j.entry.source;
  j.kernel->info.explanation = j.entry.explanation;
  j.kernel->info.was_cached = was_cached;
  return (es_compiled){j.kernel};
}

es_compiled es_compile(es_program *program, const es_schedule_options *options) {
  if (!program || es_failed(program->cx)) return (es_compiled){0};
  if (!es_ir_verify(program).count) return compile(program, NULL, options);
  const char *refusal = report_of(program->cx, es_check(program, NULL));
  return (es_compiled){.refusal = es_failed(program->cx) ? NULL : refusal};
}

es_compiled es_compile_schedule(es_program *program, es_schedule *schedule,
                                const es_schedule_options *options) {
  if (!program || !schedule || es_failed(program->cx)) return (es_compiled){0};
  const char *text = es_schedule_as_c(schedule);
  return es_failed(program->cx) ? (es_compiled){0} : compile(program, text, options);
}
