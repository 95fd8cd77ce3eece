/* The context that owns every object of the library, and how failures are reported.
 *
 * Every function of every header keeps these conventions, unless its own comment says otherwise.
 *
 * Ownership. What a call returns belongs to the context and lives until es_ctx_free. Nothing else
 * is ever freed. A call copies what it needs of the caller's strings and arrays. Objects of
 * different contexts must not meet.
 *
 * Failure. A call that fails records the cause in the context, and returns NULL, "", zeroed memory,
 * an invalid term or an undecided answer. Such a result may be passed on, so read es_ctx_status
 * once, before trusting the last result. Any call may fail with ES_NO_MEMORY, or with ES_TOO_LARGE
 * past a limit of docs/limits.md. A spent budget of steps or time is no failure: it is an undecided
 * answer.
 *
 * NULL. The context is never NULL, nor is a string or a struct that a call reads or fills in. An
 * array may be NULL if its count is 0. A struct of options that is zeroed gives the defaults.
 *
 * Threads. A context, with all that was made from it, is for one thread at a time. Contexts share
 * nothing. The library never prints, exits or aborts. */
#ifndef EVERYSHAPE_CONTEXT_H
#define EVERYSHAPE_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What stands between these has C linkage, and is all that the shared library exports. */
// clang-format off
#ifdef __cplusplus
#define ES_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define ES_END_API } _Pragma("GCC visibility pop")
#else
#define ES_BEGIN_API _Pragma("GCC visibility push(default)")
#define ES_END_API _Pragma("GCC visibility pop")
#endif
// clang-format on

ES_BEGIN_API

/* Owns everything made from it, and remembers its first failure. */
typedef struct es_ctx es_ctx;

/* Why a context has failed. */
typedef enum {
  ES_OK,
  ES_NO_MEMORY,
  ES_BAD_INPUT,   /* An argument, or the text or file that it names, is not as it must be. */
  ES_TOO_LARGE,   /* The input passes one of the limits in docs/limits.md. */
  ES_UNAVAILABLE, /* A library, a program or a folder that the call needs is not there. */
} es_status;

/* A named text: a file, or the value of an option. `text` ends with a NUL after `size` bytes. */
typedef struct {
  const char *name, *text;
  size_t size;
  const struct es_call *call; /* NULL, unless this is a callee's text as one call runs it. */
} es_source;

/* A place in a source. Lines and columns count from 1, columns in bytes; line 0 is no place. */
typedef struct {
  const es_source *source;
  uint32_t line, column, length;
} es_span;

/* A call of a C function whose body is checked as a part of its caller. */
typedef struct es_call {
  es_span span; /* Its source leads to the calls further out. */
  const char *caller, *callee;
} es_call;

/* The release, as "major.minor.patch". The string is static. */
const char *es_version(void);

/* A context with no limit on memory or time. NULL if memory ran out. */
es_ctx *es_ctx_new(void);
/* Frees the context and all that was made from it. Accepts NULL. */
void es_ctx_free(es_ctx *cx);

/* The first failure since the context was made or cleared. While it is not ES_OK, calls return
 * invalid objects and undecided answers, so a chain of calls needs one check, at its end. */
es_status es_ctx_status(const es_ctx *cx);
/* The cause of that failure ("" if there is none), valid until the context is cleared. */
const char *es_ctx_message(const es_ctx *cx);
/* The place of that failure, or zeroed memory if it has none. */
es_span es_ctx_place(const es_ctx *cx);
/* Forgets the failure. Objects made before it stay valid. */
void es_ctx_clear(es_ctx *cx);

/* Makes allocations fail, as ES_NO_MEMORY, once the context holds `bytes`; SIZE_MAX lifts the
 * limit. The memory of libclang, isl and child processes is not counted. */
void es_ctx_limit_memory(es_ctx *cx, size_t bytes);
/* Makes every question undecided from `seconds` after this call. 0 lifts the limit. */
void es_ctx_limit_time(es_ctx *cx, double seconds);

/* A copy of `size` bytes of `text`, which need no NUL, under `name`. NULL on failure. */
const es_source *es_source_from_text(es_ctx *cx, const char *name, const char *text, size_t size);
/* The text file at `path`, without a byte-order mark and with "\n" ending each line. NULL, with
 * ES_BAD_INPUT, if it is missing, empty or binary. */
const es_source *es_source_from_file(es_ctx *cx, const char *path);
/* The bytes of a text file that has been read already, taken as es_source_from_file takes them. */
const es_source *es_source_from_bytes(es_ctx *cx, const char *name, const void *bytes, size_t size);
/* `text` with an escape for whatever is not UTF-8 or could steer a terminal, newlines included. */
const char *es_printable(es_ctx *cx, const char *text);

ES_END_API
#endif
