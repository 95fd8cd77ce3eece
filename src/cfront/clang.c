#define _GNU_SOURCE /* For dladdr. */
#include "cfront/clang.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

#define AS_ENTRY(name) {"clang_" #name, offsetof(es_clang, name)},
static const struct {
  const char *symbol;
  size_t offset;
} entries[] = {ES_CLANG_FUNCTIONS(AS_ENTRY)};

typedef struct {
  es_ctx *cx;
  es_clang *clang;
  const char *flaw; /* Why the first library that was there would not do, or NULL. */
} search;

/* Returns NULL, or a function that the library lacks. */
static const char *bind_functions(es_clang *clang, void *library) {
  for (size_t i = 0; i < ES_COUNT(entries); i++) {
    void *function = dlsym(library, entries[i].symbol);
    if (!function) return entries[i].symbol;
    memcpy((char *)clang + entries[i].offset, (const void *)&function, sizeof function);
  }
  return NULL;
}

static int major_version(const es_clang *clang) {
  CXString words = clang->getClangVersion();
  const char *at = strstr(clang->getCString(words), "version ");
  long version = at ? strtol(at + strlen("version "), NULL, 10) : 0;
  clang->disposeString(words);
  return (int)version;
}

static bool holds_headers(es_ctx *cx, const char *folder) {
  return access(es_format(cx, "%s/stddef.h", folder), R_OK) == 0;
}

/* The folder of <stddef.h> and the intrinsics, which must be those of the same version; or NULL. */
static const char *find_headers(es_ctx *cx, void *library, int version) {
  const char *chosen = es_setting("EVERYSHAPE_CLANG_HEADERS");
  if (chosen) return holds_headers(cx, chosen) ? es_format(cx, "%s", chosen) : NULL;
  if (version == ES_LIBCLANG_VERSION && holds_headers(cx, ES_CLANG_HEADERS))
    return ES_CLANG_HEADERS;
  Dl_info object;
  char real[PATH_MAX];
  if (!dladdr(dlsym(library, entries[0].symbol), &object) || !realpath(object.dli_fname, real))
    return NULL;
  *strrchr(real, '/') = '\0';
  const char *parents[] = {real, es_format(cx, "%s/../lib", real), "/usr/lib",
                           es_format(cx, "/usr/lib/llvm-%d/lib", version)};
  for (size_t i = 0; i < ES_COUNT(parents); i++) {
    const char *folder = es_format(cx, "%s/clang/%d/include", parents[i], version);
    if (holds_headers(cx, folder)) return folder;
  }
  return NULL;
}

/* One that is taken is never unloaded: it starts threads and registers handlers that outlive a
 * context. */
static bool try_library(search *s, const char *name) {
  es_ctx *cx = s->cx;
  void *library = es_failed(cx) ? NULL : dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  if (!library) return false;
  const char *lacked = bind_functions(s->clang, library);
  int version = lacked ? 0 : major_version(s->clang);
  s->clang->headers = lacked ? NULL : find_headers(cx, library, version);
  if (s->clang->headers) return true;
  if (!s->flaw && lacked) s->flaw = es_format(cx, "%s lacks %s", name, lacked);
  if (!s->flaw)
    s->flaw = es_format(cx,
                        "the headers of %s were not found (libclang-common-%d-dev has them, and "
                        "EVERYSHAPE_CLANG_HEADERS may name their folder)",
                        name, version);
  dlclose(library);
  return false;
}

/* The one that the build found, and then the names that distributions give it. */
static bool try_usual_libraries(search *s) {
  static const int versions[] = {ES_LIBCLANG_VERSION, 19, 20, 21, 22, 18, 17};
  static const struct {
    const char *before, *after;
  } names[] = {{"libclang-", ".so.1"}, {"libclang.so.", ".1"}, {"libclang.so.", ""}};
  if (try_library(s, ES_LIBCLANG)) return true;
  for (size_t i = 0; i < ES_COUNT(versions); i++)
    for (size_t j = 0; j < ES_COUNT(names); j++) {
      char name[32];
      snprintf(name, sizeof name, "%s%d%s", names[j].before, versions[i], names[j].after);
      if (try_library(s, name)) return true;
    }
  /* 13 numbers the interface, and is the soname of all later versions in some builds. */
  return try_library(s, "libclang.so.13") || try_library(s, "libclang.so");
}

/* The first index registers LLVM's targets, which two threads must not do at once. It also
 * installs libclang's handler of crashes, which needs a thread's spare stack if its own is full. */
static void register_targets(const es_clang *clang) {
  static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&turn);
  clang->disposeIndex(clang->createIndex(0, 0));
  struct sigaction action;
  if (sigaction(SIGSEGV, NULL, &action) == 0 && !(action.sa_flags & SA_ONSTACK)) {
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, NULL);
  }
  pthread_mutex_unlock(&turn);
}

const es_clang *es_clang_load(es_ctx *cx) {
  if (cx->clang) return cx->clang;
  search s = {cx, ES_NEW(&cx->keep, es_clang, 1)};
  const char *chosen = es_setting("EVERYSHAPE_LIBCLANG");
  if (!s.clang) return NULL;
  if (chosen ? try_library(&s, chosen) : try_usual_libraries(&s)) {
    register_targets(s.clang);
    return es_failed(cx) ? NULL : (cx->clang = s.clang);
  }
  if (es_failed(cx)) return NULL;
  if (!s.flaw)
    s.flaw = chosen ? es_format(cx, "it cannot be loaded (%s)", dlerror()) : "none was found";
  es_fail(cx, ES_UNAVAILABLE,
          "reading C needs libclang 17 or newer, but %s: install the packages libclang1-%d and "
          "libclang-common-%d-dev, or set EVERYSHAPE_LIBCLANG to the library",
          s.flaw, ES_LIBCLANG_VERSION, ES_LIBCLANG_VERSION);
  return NULL;
}
