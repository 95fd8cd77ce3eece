/* The comment at the top of a reproducer: the fault, and the command that shows it. */
#include <stdlib.h>

#include "base/escape.h"
#include "base/scan.h"
#include "cfront/flags.h"
#include "check/reproducer.h"

/* What can see a kind of fault. */
typedef struct {
  const char *compiler, *flags, *environment, *caveat;
} watcher;

static watcher watcher_of(const es_repro_writer *w) {
  const es_fault *fault = &w->witness->fault;
  if (fault->cause == ES_FAULT_RACE)
    return (watcher){"clang", "-g -fopenmp -fsanitize=thread",
                     "OMP_NUM_THREADS=16 TSAN_OPTIONS=ignore_noninstrumented_modules=1 ",
                     "ThreadSanitizer sees it only between two threads, so not in a `simd` loop."};
  if (es_repro_is_about_unset_memory(w))
    return (watcher){"clang", "-g -fsanitize=memory -fsanitize-memory-track-origins", "",
                     fault->cause == ES_FAULT_UNWRITTEN
                         ? NULL
                         : "MemorySanitizer sees it only if the value reaches a test, an index or "
                           "a result."};
  bool leaves_row = fault->cause == ES_FAULT_INDEX && fault->dimension > 0 && !fault->var->is_table;
  return (watcher){
      "cc", "-g -fsanitize=address,undefined -fno-sanitize=vla-bound -fno-sanitize-recover=all", "",
      leaves_row
          ? "The index leaves its row. Sanitizers see that only where all subscripts are written."
          : NULL};
}

const char *es_repro_absolute(es_ctx *cx, const char *path) {
  char *resolved = realpath(path, NULL);
  const char *copy = resolved ? es_format(cx, "%s", resolved) : path;
  free(resolved);
  return copy;
}

static void add_word(es_repro_writer *w, const char *before, const char *word) {
  es_text_add(&w->text, before);
  es_text_add_shell_word(&w->text, word);
}

static void add_flags(es_repro_writer *w, es_strings flags, bool with_macros) {
  for (size_t i = 0; i < flags.count; i++) {
    if (!with_macros && (es_flag_value(flags, &i, "-D") || es_flag_value(flags, &i, "-U")))
      continue;
    const char *folder = es_flag_value(flags, &i, "-I");
    add_word(w, folder ? " -I" : " ", folder ? es_repro_absolute(w->c->cx, folder) : flags.at[i]);
  }
}

static void add_other_file(es_repro_writer *w, const char *compiler, size_t index) {
  es_project_file file = w->origin->other_files.at[index];
  es_text_printf(&w->text, "%s -Dmain=repro_main_%zu", compiler, index);
  for (size_t i = 0; w->witness->failing_allocation && i < ES_COUNT(es_repro_allocators); i++)
    es_text_printf(&w->text, " -D%s=repro_%s", es_repro_allocators[i], es_repro_allocators[i]);
  add_flags(w, file.clang_flags, true);
  add_word(w, " -UNDEBUG -ffunction-sections -x c -c ", es_repro_absolute(w->c->cx, file.path));
  es_text_printf(&w->text, " -o repro_%zu.o && ", index);
}

/* Text that is copied in must still find the headers beside its file. */
static void add_folder_of_source(es_repro_writer *w) {
  es_ctx *cx = w->c->cx;
  const char *name = w->origin->source->name, *slash = strrchr(name, '/');
  if (es_repro_can_include(es_repro_absolute(cx, name))) return;
  const char *folder = slash ? es_copy_text(&cx->keep, name, (size_t)(slash - name) + 1) : ".";
  add_word(w, " -iquote ", es_repro_absolute(cx, folder));
}

static void add_command(es_repro_writer *w, watcher tool) {
  const es_c_function *origin = w->origin;
  const char *compiler = es_format(w->c->cx, "%s%s %s", tool.compiler,
                                   origin->uses_vectors ? " -march=native" : "", tool.flags);
  es_text_add(&w->text, "// ");
  for (size_t i = 0; i < origin->other_files.count; i++) add_other_file(w, compiler, i);
  es_text_add(&w->text, compiler);
  add_folder_of_source(w);
  add_flags(w, origin->flags, false);
  es_text_add(&w->text, " THIS_FILE.c");
  for (size_t i = 0; i < origin->other_files.count; i++)
    es_text_printf(&w->text, " repro_%zu.o", i);
  es_text_printf(&w->text, "%s -lm && %s./a.out\n",
                 origin->other_files.count ? " -Wl,--gc-sections" : "", tool.environment);
}

void es_repro_add_heading(es_repro_writer *w) {
  es_ctx *cx = w->c->cx;
  const es_fault *fault = &w->witness->fault;
  const es_source *source = fault->span.source ? fault->span.source : w->origin->source;
  watcher tool = watcher_of(w);
  es_text_add(&w->text, "// ");
  es_text_add_comment(&w->text, es_format(cx, "%s:%u: %s [%s]", source->name, fault->span.line,
                                          es_fault_message(cx, fault),
                                          es_kind_name(es_kind_of_fault(fault->cause))));
  es_text_add(&w->text, "\n");
  if (tool.caveat) es_text_printf(&w->text, "// %s\n", tool.caveat);
  add_command(w, tool);
  es_add_macro_flags(&w->text, w->origin->flags);
}
