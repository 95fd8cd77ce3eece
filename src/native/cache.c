/* An entry holds its checksum, a digest of its headers and its other strings, each with a NUL, and
 * then the object. */
#include "native/cache.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "base/path.h"
#include "base/scan.h"
#include "native/files.h"

#define WORKSHOP_PREFIX "everyshape-"
static const double abandoned_after_seconds = 24 * 60 * 60;
static const uint64_t workshop_bytes = 4 << 20; /* Well above what a kernel takes. */

/* NULL if there is none. */
static const char *cache_folder(es_ctx *cx) {
  const char *own = es_setting("EVERYSHAPE_CACHE"), *all = es_setting("XDG_CACHE_HOME");
  const char *home = es_setting("HOME");
  if (own) return es_format(cx, "%s%s", *own == '/' ? "" : "./", own);
  if (all && *all == '/') return es_format(cx, "%s/everyshape", all);
  return home ? es_format(cx, "%s/.cache/everyshape", home) : NULL;
}

static const char *path_of(es_ctx *cx, const es_digest *key) {
  const char *folder = cache_folder(cx);
  return folder ? es_format(cx, "%s/%s.kernel", folder, key->hex) : NULL;
}

static double seconds_of(struct timespec time) {
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double wall_clock(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_REALTIME, &now);
  return seconds_of(now);
}

/* False if one cannot be read. Unless `since` is NULL, also if one has changed since then. */
static bool digest_headers(es_ctx *cx, const char *paths, const double *since, es_digest *digest) {
  es_sha256 hash = es_sha256_new();
  bool is_sound = true;
  for (const char *end; is_sound && (end = strchr(paths, '\n')); paths = end + 1) {
    es_arena_mark mark = es_arena_save(&cx->scratch);
    const char *path = es_copy_text(&cx->scratch, paths, (size_t)(end - paths));
    es_text contents = {.arena = &cx->scratch};
    struct stat status;
    is_sound = es_load_file(path, &contents) && stat(path, &status) == 0;
    if (is_sound && since)
      is_sound = seconds_of(status.st_ctim) < *since || seconds_of(status.st_ctim) > wall_clock();
    es_sha256_add(&hash, &contents.length, sizeof contents.length);
    es_sha256_add(&hash, contents.bytes, contents.length);
    es_arena_restore(&cx->scratch, mark);
  }
  *digest = es_sha256_digest(hash);
  return is_sound;
}

/* Of all that follows it. With the key in it, an entry is of no use under another name. */
static es_digest checksum_of(const es_digest *key, const es_text *file) {
  es_sha256 hash = es_sha256_new();
  es_sha256_add_string(&hash, key->hex);
  es_sha256_add(&hash, file->bytes + sizeof(es_digest), file->length - sizeof(es_digest));
  return es_sha256_digest(hash);
}

/* An entry is code that will run, so one that another user may have written is passed over. */
static bool is_trusted(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
         (status.st_uid == geteuid() || status.st_uid == 0) &&
         !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool es_cache_find(es_ctx *cx, const es_digest *key, es_cache_entry *entry) {
  const char *path = path_of(cx, key), *recorded = NULL;
  es_text file = {.arena = &cx->keep};
  if (!path || !is_trusted(path) || !es_load_file(path, &file) || file.length < sizeof(es_digest))
    return false;
  es_digest digest = checksum_of(key, &file);
  if (memcmp(digest.hex, file.bytes, sizeof digest.hex) != 0) return false;
  const char **strings[] = {&recorded,         &entry->source, &entry->explanation,
                            &entry->directive, &entry->soname, &entry->headers};
  const char *at = file.bytes + sizeof digest, *end = file.bytes + file.length;
  for (size_t i = 0; i < ES_COUNT(strings); i++) {
    *strings[i] = at;
    at = memchr(at, '\0', (size_t)(end - at));
    if (!at) return false;
    at++;
  }
  entry->object = at;
  entry->object_size = (size_t)(end - at);
  return digest_headers(cx, entry->headers, NULL, &digest) && strcmp(digest.hex, recorded) == 0;
}

void es_cache_keep(es_ctx *cx, const es_digest *key, const es_cache_entry *entry,
                   es_workshop workshop) {
  const char *path = path_of(cx, key), *draft = es_format(cx, "%s/entry", workshop.path);
  es_digest digest;
  if (!path || !digest_headers(cx, entry->headers, &workshop.made_at, &digest)) return;
  const char *strings[] = {key->hex,         digest.hex,    entry->source, entry->explanation,
                           entry->directive, entry->soname, entry->headers};
  es_text file = {.arena = &cx->keep};
  for (size_t i = 0; i < ES_COUNT(strings); i++)
    es_text_add_bytes(&file, strings[i], strlen(strings[i]) + 1);
  es_text_add_bytes(&file, entry->object, entry->object_size);
  if (es_failed(cx)) return;
  digest = checksum_of(key, &file); /* It takes the place of the key. */
  memcpy(file.bytes, digest.hex, sizeof digest.hex);
  if (es_save_file(draft, file.bytes, file.length)) rename(draft, path);
}

/* Removes what processes that were killed have left. */
static void sweep(es_ctx *cx, const char *parent) {
  DIR *folder = opendir(parent);
  if (!folder) return;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (!es_starts_with(entry->d_name, WORKSHOP_PREFIX)) continue;
    const char *path = es_format(cx, "%s/%s", parent, entry->d_name);
    struct stat status;
    if (lstat(path, &status) == 0 &&
        wall_clock() - seconds_of(status.st_mtim) > abandoned_after_seconds)
      es_remove_folder(path);
  }
  closedir(folder);
}

static const char *new_folder_in(es_ctx *cx, const char *parent) {
  es_text path = {.arena = &cx->keep};
  es_text_printf(&path, "%s/" WORKSHOP_PREFIX "XXXXXX", parent);
  return es_failed(cx) ? NULL : mkdtemp(path.bytes);
}

/* A file system that tells no size is taken to have room. */
static bool is_full(const char *folder) {
  struct statvfs disk;
  return statvfs(folder, &disk) == 0 && disk.f_blocks &&
         (uint64_t)disk.f_bavail * disk.f_frsize < workshop_bytes;
}

es_workshop es_workshop_open(es_ctx *cx) {
  const char *cache = cache_folder(cx), *temporary = es_setting("TMPDIR");
  const char *parent = cache ? es_format(cx, "%s/unfinished", cache) : NULL;
  es_workshop workshop = {.made_at = wall_clock()};
  if (parent && es_make_folders(cx, parent)) {
    sweep(cx, parent);
    if (!is_full(parent)) workshop.path = new_folder_in(cx, parent);
  }
  if (workshop.path) return workshop;
  if (!temporary) temporary = "/tmp";
  workshop.path = new_folder_in(cx, temporary);
  if (!workshop.path)
    es_fail(cx, ES_UNAVAILABLE,
            "cannot write in the cache or in %s (%s); set EVERYSHAPE_CACHE to a folder that can be "
            "written",
            temporary, strerror(errno));
  return workshop;
}

void es_workshop_close(es_workshop workshop) {
  if (workshop.path) es_remove_folder(workshop.path);
}
