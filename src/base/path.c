#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *es_setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

/* `length` is what snprintf has returned for the path. */
static bool is_program(const es_path *path, int length) {
  struct stat status;
  return length < PATH_MAX && stat(path->text, &status) == 0 && S_ISREG(status.st_mode) &&
         access(path->text, X_OK) == 0;
}

bool es_find_program(const char *name, es_path *path) {
  if (strchr(name, '/')) return is_program(path, snprintf(path->text, PATH_MAX, "%s", name));
  const char *folders = getenv("PATH");
  for (const char *at = folders ? folders : "/usr/bin:/bin";; at++) {
    int length = (int)strcspn(at, ":");
    if (is_program(path, snprintf(path->text, PATH_MAX, "%.*s/%s", length ? length : 1,
                                  length ? at : ".", name)))
      return true;
    at += length;
    if (!*at) return false;
  }
}
