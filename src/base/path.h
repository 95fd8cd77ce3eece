/* What the environment names: settings, and programs on PATH. */
#ifndef ES_BASE_PATH_H
#define ES_BASE_PATH_H

#include <limits.h>
#include <stdbool.h>

typedef struct {
  char text[PATH_MAX];
} es_path;

/* The value of a variable; NULL if it is unset or empty. */
const char *es_setting(const char *name);
/* Sets `*path` to the file that a shell would run for `name`. False if there is none. */
bool es_find_program(const char *name, es_path *path);

#endif
