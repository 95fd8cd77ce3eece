#include "paths.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool has_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool has_suffix(const char *text, const char *suffix) {
  return strlen(text) >= strlen(suffix) &&
         strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

const char *folder_of(pool *memory, const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? pool_format(memory, "%.*s", (int)(slash - path) + 1, path) : "./";
}

/* The path as it is, if it does not exist. */
static const char *resolved(pool *memory, const char *path) {
  char *real = realpath(path, NULL);
  const char *copy = real ? pool_format(memory, "%s", real) : path;
  free(real);
  return copy;
}

/* A file that is a link keeps its place, as its #include lines are looked up from there. */
const char *usable_path(pool *memory, const char *folder, const char *path) {
  const char *whole = *path == '/' ? path : pool_format(memory, "%s/%s", folder, path);
  const char *name = strrchr(whole, '/'), *here = resolved(memory, ".");
  if (name[1 + strspn(name + 1, ".")] == '\0') name += strlen(name);
  const char *parent = resolved(memory, pool_format(memory, "%.*s", (int)(name - whole), whole));
  whole = pool_format(memory, "%s%s", parent, name);
  size_t length = strlen(here);
  if (strncmp(whole, here, length) != 0) return whole;
  if (!whole[length]) return ".";
  return whole[length] == '/' && whole[length + 1] != '-' ? whole + length + 1 : whole;
}

bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool names_descriptor(const char *path) {
  return has_prefix(path, "/dev/fd/") || has_prefix(path, "/proc/self/fd/");
}
