#include "native/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool es_load_file(const char *path, es_text *contents) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  struct stat status;
  ssize_t count = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? 1 : -1;
  while (count > 0 && !es_failed(contents->arena->cx)) {
    char block[16 << 10];
    do count = read(file, block, sizeof block);
    while (count < 0 && errno == EINTR);
    if (count > 0) es_text_add_bytes(contents, block, (size_t)count);
  }
  close(file);
  return count == 0;
}

bool es_save_file(const char *path, const char *bytes, size_t length) {
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
  if (file < 0) return false;
  size_t done = 0;
  while (done < length) {
    ssize_t count = write(file, bytes + done, length - done);
    if (count < 0 && errno != EINTR) break;
    if (count > 0) done += (size_t)count;
  }
  return close(file) == 0 && done == length;
}

bool es_make_folders(es_ctx *cx, const char *path) {
  for (const char *at = path; *at && (at = strchr(at + 1, '/'));)
    mkdir(es_copy_text(&cx->keep, path, (size_t)(at - path)), 0700);
  return mkdir(path, 0700) == 0 || errno == EEXIST;
}

void es_remove_folder(const char *path) {
  int handle = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (handle < 0) return;
  DIR *folder = fdopendir(handle);
  if (!folder) {
    close(handle);
    return;
  }
  for (const struct dirent *entry; (entry = readdir(folder));) unlinkat(handle, entry->d_name, 0);
  closedir(folder);
  rmdir(path);
}
