#include "streams.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "paths.h"

/* The second is where the format of ONNX ends. */
static const size_t first_bytes = 1 << 16, max_model_bytes = (size_t)1 << 31;

/* Whether the library would refuse it as text, whatever followed. */
static bool is_past_text(const input_file *file) {
  es_ctx *cx = new_context(&(arguments){0});
  es_source_from_bytes(cx, file->name, file->bytes, file->size);
  bool is_too_large = es_ctx_status(cx) == ES_TOO_LARGE;
  es_ctx_free(cx);
  return is_too_large || memchr(file->bytes, '\0', file->size);
}

/* Returns why it cannot, or NULL. */
static const char *read_stream(pool *memory, int descriptor, input_file *file) {
  size_t capacity = first_bytes;
  char *bytes = POOL_NEW(memory, char, capacity);
  for (ssize_t count = 1; count;) {
    file->bytes = bytes;
    if (file->size == capacity) {
      if (es_language_of_bytes(bytes, first_bytes) != ES_LANGUAGE_ONNX && is_past_text(file)) break;
      if (capacity == max_model_bytes) return "a model is smaller than 2 GiB";
      file->bytes = bytes = pool_resize_newest(memory, capacity *= 2);
    }
    count = read(descriptor, bytes + file->size, capacity - file->size);
    if (count < 0) return strerror(errno);
    file->size += (size_t)count;
  }
  return NULL;
}

static bool is_stream(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 && !S_ISDIR(about.st_mode) &&
         (!S_ISREG(about.st_mode) || names_descriptor(path));
}

bool open_input(pool *memory, const char *operand, es_language language, input_file *file) {
  bool is_standard = strcmp(operand, "-") == 0 || strcmp(operand, "/dev/stdin") == 0;
  *file = (input_file){is_standard ? "/dev/stdin" : operand, is_standard ? "<stdin>" : operand,
                       language ? language : es_language_of_name(operand)};
  if (!is_standard && !is_stream(operand)) return true;
  int descriptor = is_standard ? STDIN_FILENO : open(operand, O_RDONLY | O_CLOEXEC);
  const char *cause = descriptor < 0 ? strerror(errno) : read_stream(memory, descriptor, file);
  if (!is_standard && descriptor >= 0) close(descriptor);
  if (cause)
    complain("cannot read %s: %s", file->name, cause);
  else if (!file->language)
    file->language = es_language_of_bytes(file->bytes, file->size);
  return !cause;
}

const es_source *source_in(es_ctx *cx, const input_file *file) {
  return file->bytes ? es_source_from_bytes(cx, file->name, file->bytes, file->size)
                     : es_source_from_file(cx, file->path);
}

es_onnx *model_in(es_ctx *cx, const input_file *file) {
  return file->bytes ? es_onnx_from_bytes(cx, file->name, file->bytes, file->size)
                     : es_onnx_from_file(cx, file->path);
}
