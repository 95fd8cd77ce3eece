/* Whole files and folders. A call that is false leaves the cause in `errno`. */
#ifndef ES_NATIVE_FILES_H
#define ES_NATIVE_FILES_H

#include "base/text.h"

/* Appends what a regular file holds. */
bool es_load_file(const char *path, es_text *contents);
/* The file must be new. Only its owner can write it. */
bool es_save_file(const char *path, const char *bytes, size_t length);
/* With those above it. The ones that it makes are private. */
bool es_make_folders(es_ctx *cx, const char *path);
/* For one that holds only files. */
void es_remove_folder(const char *path);

#endif
