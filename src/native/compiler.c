#include "native/compiler.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/process.h"
#include "base/scan.h"
#include "cfront/cfront.h"
#include "native/files.h"

static void add(es_compiler *c, const char *word) { ES_PUSH(&c->cx->keep, c->command, word); }

static void add_words(es_compiler *c, const char *text) {
  for (size_t length; text += strspn(text, " \t"), (length = strcspn(text, " \t")); text += length)
    add(c, es_copy_text(&c->cx->keep, text, length));
}

static void add_target(es_compiler *c, es_target target) {
  static const char *const flags[ES_TARGET_COUNT] = {
      [ES_TARGET_NATIVE] = "-march=native",
      [ES_TARGET_SSE2] = "-msse2",
      [ES_TARGET_AVX2] = "-mavx2 -mfma",
      [ES_TARGET_AVX512] = "-mavx512f -mavx512vl -mavx512bw -mavx512dq -mfma",
      [ES_TARGET_NEON] = "-march=armv8-a"};
  es_target widest = es_native_target();
  if ((size_t)target >= ES_TARGET_COUNT)
    es_fail(c->cx, ES_BAD_INPUT, "%d is no target", (int)target);
  else if (target && (widest == ES_TARGET_NEON ? target != widest : target > widest))
    es_fail(c->cx, ES_BAD_INPUT, "code for %s would not run on this machine, which has %s",
            es_target_name(target), es_target_name(widest));
  else
    add_words(c, flags[target]);
}

/* Of the flags that clang read the source with, those that decide what it means. */
static void add_source_flags(es_compiler *c, const es_c_function *origin) {
  static const char *const with_value[] = {"-I",      "-D",         "-U",       "-isystem",
                                           "-iquote", "-idirafter", "-include", "-imacros"};
  static const char *const alone[] = {"-std=",
                                      "-m",
                                      "-Wp,",
                                      "-fsigned-char",
                                      "-funsigned-char",
                                      "-fno-signed-char",
                                      "-fshort-enums",
                                      "-fwrapv",
                                      "-fms-extensions"};
  const char *name = origin->source->name, *slash = strrchr(name, '/');
  add(c, "-iquote");
  add(c, slash ? es_copy_text(&c->cx->keep, name, (size_t)(slash - name) + 1) : ".");
  for (size_t i = 0; i < origin->flags.count; i++) {
    const char *flag = origin->flags.at[i];
    for (size_t j = 0; j < ES_COUNT(alone); j++)
      if (es_starts_with(flag, alone[j])) add(c, flag);
    for (size_t j = 0; j < ES_COUNT(with_value); j++) {
      if (!es_starts_with(flag, with_value[j])) continue;
      add(c, flag);
      if (!flag[strlen(with_value[j])] && i + 1 < origin->flags.count)
        add(c, origin->flags.at[++i]);
    }
  }
}

es_compiler es_compiler_for(const es_program *program, es_schedule_options options) {
  es_compiler c = {program->cx};
  const char *chosen = getenv("CC");
  add_words(&c, chosen ? chosen : "");
  if (!c.command.count) add(&c, "cc");
  c.own_words = c.command.count;
  if (!es_failed(c.cx) && !es_find_program(c.command.at[0], &(es_path){0}))
    es_fail(c.cx, ES_UNAVAILABLE,
            "the C compiler `%s` was not found: install the package gcc (on Debian and Ubuntu, "
            "`apt install gcc libc6-dev`), or set CC to another",
            c.command.at[0]);
  /* Hidden names cannot be taken for those of the process. Functions that the kernel does not call
   * are dropped, so they may use what is not defined. */
  add_words(&c, "-O3 -w -pipe -shared -fPIC -fvisibility=hidden -ffunction-sections "
                "-fdata-sections -Wl,--gc-sections");
  add(&c, options.fast_math ? "-ffp-contract=fast" : "-ffp-contract=off");
  add_target(&c, options.target);
  if (program->origin) add_source_flags(&c, program->origin);
  return c;
}

void es_compiler_identify(const es_compiler *c, es_sha256 *hash) {
  static const char *const variables[] = {"CPATH",         "C_INCLUDE_PATH",  "LIBRARY_PATH",
                                          "COMPILER_PATH", "GCC_EXEC_PREFIX", "SDKROOT"};
  for (size_t i = 0; i < c->command.count; i++) {
    struct stat status;
    es_sha256_add_string(hash, c->command.at[i]);
    es_path path;
    if (i >= c->own_words || !es_find_program(c->command.at[i], &path) ||
        stat(path.text, &status) != 0)
      continue;
    const int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    es_sha256_add_string(hash, path.text);
    es_sha256_add(hash, stamp, sizeof stamp);
  }
  for (size_t i = 0; i < ES_COUNT(variables); i++) {
    const char *value = getenv(variables[i]);
    es_sha256_add_string(hash, value ? value : "");
  }
}

/* The words of a rule for `make`, one on each line, but for its target and its first source. */
static const char *headers_in(es_ctx *cx, const char *rule) {
  es_text paths = {.arena = &cx->keep};
  size_t words = 0;
  for (const char *at = rule; *(at += strspn(at, " \t\n"));) {
    if (es_starts_with(at, "\\\n")) {
      at += 2;
      continue;
    }
    for (words++; *at && !strchr(" \t\n", *at); at++) {
      at += es_starts_with(at, "\\ ") || es_starts_with(at, "\\#") || es_starts_with(at, "$$");
      if (words > 2) es_text_add_bytes(&paths, at, 1);
    }
    if (words > 2) es_text_add(&paths, "\n");
  }
  return es_text_string(&paths);
}

/* NULL if it succeeds, and else all that it has printed. */
static const char *run(const es_compiler *c, es_workshop workshop, const char *const *more,
                       size_t count) {
  /* Only a shell gives the status and the standard error. A compiler that is killed leaves its
   * temporary files, so they go where they will be swept away. */
  const char *const shell[] = {"/bin/sh", "-c",
                               "export TMPDIR=\"$1\"; shift; \"$@\" 2>&1; echo \"exit status $?\"",
                               "sh", workshop.path};
  static const char success[] = "exit status 0\n";
  es_compiler whole = {c->cx};
  for (size_t i = 0; i < ES_COUNT(shell); i++) add(&whole, shell[i]);
  for (size_t i = 0; i < c->command.count; i++) add(&whole, c->command.at[i]);
  for (size_t i = 0; i < count; i++) add(&whole, more[i]);
  add(&whole, NULL);
  es_text output = {.arena = &c->cx->keep};
  if (es_failed(c->cx) || !es_run_program(whole.command.at, &(es_text){0}, &output, INFINITY))
    return "it could not be run";
  size_t length = strlen(success);
  bool is_done =
      output.length >= length && strcmp(output.bytes + output.length - length, success) == 0;
  return is_done ? NULL : es_text_string(&output);
}

static es_digest unique_name(const char *text, es_workshop workshop) {
  es_sha256 hash = es_sha256_new();
  es_sha256_add_string(&hash, text);
  es_sha256_add_string(&hash, workshop.path);
  es_sha256_add(&hash, &workshop.made_at, sizeof workshop.made_at);
  return es_sha256_digest(hash);
}

const char *es_compiler_run(const es_compiler *c, const char *text, bool with_openmp,
                            es_workshop workshop, es_cache_entry *entry) {
  es_ctx *cx = c->cx;
  es_digest name = unique_name(text, workshop);
  const char *stem = es_format(cx, "%s/%s", workshop.path, with_openmp ? "threaded" : "serial");
  const char *source = es_format(cx, "%s-%.8s.c", stem, name.hex);
  const char *object = es_format(cx, "%s.so", stem), *rule = es_format(cx, "%s.d", stem);
  unlink(source); /* That of an earlier attempt. */
  if (!es_save_file(source, text, strlen(text)))
    return es_format(cx, "cannot write %s: %s", source, strerror(errno));
  entry->soname = es_format(cx, "everyshape-%s.so", name.hex);
  const char *soname = es_format(cx, "-Wl,-soname,%s", entry->soname);
  const char *more[] = {soname, "-MD",  "-MT",  "kernel", "-MF",     rule,
                        "-o",   object, source, "-lm",    "-fopenmp"};
  const char *complaint = run(c, workshop, more, ES_COUNT(more) - !with_openmp);
  es_text code = {.arena = &cx->keep}, needs = {.arena = &cx->keep};
  if (!complaint && !(es_load_file(object, &code) && es_load_file(rule, &needs)))
    complaint = "it has written no object, or no list of headers";
  if (complaint)
    return es_format(cx, "the C compiler `%s` has failed:\n%s", c->command.at[0], complaint);
  entry->object = code.bytes;
  entry->object_size = code.length;
  entry->headers = headers_in(cx, es_text_string(&needs));
  /* The folder that the text is compiled in is searched before that of its source. */
  const char *stray = strstr(entry->headers, es_format(cx, "%s/..", strrchr(workshop.path, '/')));
  if (!stray) return NULL;
  stray = strchr(stray + 1, '/') + 1;
  return es_format(cx,
                   "the header `%.*s` would be taken from around %s; set EVERYSHAPE_CACHE to "
                   "another folder",
                   (int)strcspn(stray, "\n"), stray, workshop.path);
}
