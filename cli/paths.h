/* Paths, and the texts that spell them. */
#ifndef EVERYSHAPE_PATHS_H
#define EVERYSHAPE_PATHS_H

#include "pool.h"

bool has_prefix(const char *text, const char *prefix);
bool has_suffix(const char *text, const char *suffix);

/* With a slash at its end. */
const char *folder_of(pool *memory, const char *path);
/* `path` as seen from `folder`, with the links in its own folder resolved. It is relative if it
 * lies under the working directory. */
const char *usable_path(pool *memory, const char *folder, const char *path);
/* Whether both paths lead to one file or folder. */
bool is_same_file(const char *a, const char *b);
/* Such as /dev/fd/3. */
bool names_descriptor(const char *path);

#endif
