#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "paths.h"

enum { MAX_NAME = 200, MAX_LINKS = 40 };

static const int interrupt_numbers[] = {SIGINT, SIGTERM, SIGHUP};

/* What is being written, for the handler of signals. */
static _Atomic(const char *) draft_path;
static _Atomic(off_t) print_start = -1;

static void take_back_unfinished(void) {
  const char *draft = draft_path;
  if (draft) unlink(draft);
  off_t start = print_start;
  if (start >= 0 && ftruncate(STDOUT_FILENO, start) == 0) lseek(STDOUT_FILENO, start, SEEK_SET);
}

/* Child processes end by themselves: see base/process.c. */
static void interrupt(int number) {
  static const char message[] = "\neveryshape: interrupted\n";
  take_back_unfinished();
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  signal(number, SIG_DFL);
  raise(number);
}

sigset_t interrupts(void) {
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < COUNT(interrupt_numbers); i++) sigaddset(&set, interrupt_numbers[i]);
  return set;
}

void guard_output(void) {
  struct sigaction action = {.sa_handler = interrupt, .sa_mask = interrupts()}, before;
  for (size_t i = 0; i < COUNT(interrupt_numbers); i++)
    if (sigaction(interrupt_numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction(interrupt_numbers[i], &action, NULL);
  /* These two become errors of the write. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

void flush_output(void) {
  if (!ferror(stdout) && fflush(stdout) == 0) return;
  const char *cause = strerror(errno);
  take_back_unfinished();
  fprintf(stderr, "everyshape: error: cannot write the output: %s\n", cause);
  _Exit(STATUS_BAD_INPUT);
}

/* -1 unless it is a file that ends where we write, and that no one else may be adding to. */
static off_t end_of_own_output(void) {
  struct stat about;
  bool is_own = fstat(STDOUT_FILENO, &about) == 0 && S_ISREG(about.st_mode) &&
                !(fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND) &&
                lseek(STDOUT_FILENO, 0, SEEK_CUR) == about.st_size;
  return is_own ? about.st_size : -1;
}

void print(const char *text) {
  flush_output();
  print_start = end_of_own_output();
  fputs(text, stdout);
  flush_output();
  print_start = -1;
}

void print_code(es_ctx *cx, const char *text) {
  if (!isatty(STDOUT_FILENO)) {
    print(text);
    return;
  }
  pool memory = {0};
  while (*text) {
    size_t length = strcspn(text, "\n");
    puts(es_printable(cx, pool_format(&memory, "%.*s", (int)length, text)));
    text += length + (text[length] != '\0');
  }
  pool_free(&memory);
}

/* The file that writing to `path` would change or make. NULL if that cannot be replaced. */
static const char *file_behind(pool *memory, const char *path) {
  struct stat about;
  for (int links = 0; lstat(path, &about) == 0; links++) {
    if (S_ISREG(about.st_mode)) break;
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length < 0 || links == MAX_LINKS || names_descriptor(path)) return NULL;
    path = pool_format(memory, "%s%.*s", *target == '/' ? "" : folder_of(memory, path), (int)length,
                       target);
  }
  return path;
}

static FILE *open_draft(pool *memory, const char *target) {
  const char *path = NULL;
  FILE *file = NULL;
  for (int attempt = 0; !file && (!path || errno == EEXIST); attempt++) {
    path = pool_format(memory, "%s.everyshape-%ld-%d.tmp", folder_of(memory, target),
                       (long)getpid(), attempt);
    draft_path = path;
    file = fopen(path, "wxe");
  }
  struct stat old;
  if (file && stat(target, &old) == 0) fchmod(fileno(file), old.st_mode & 0777);
  return file;
}

exit_status write_file_with(const char *path, bool (*fill)(FILE *, const void *),
                            const void *data) {
  pool memory = {0};
  const char *target = file_behind(&memory, path);
  FILE *file = target ? open_draft(&memory, target) : fopen(path, "ae");
  bool is_written = file && fill(file, data);
  int error = errno;
  if (file && (fclose(file) != 0 || (is_written && target && rename(draft_path, target) != 0))) {
    error = errno;
    is_written = false;
  }
  if (!is_written) take_back_unfinished();
  draft_path = NULL;
  pool_free(&memory);
  return is_written ? STATUS_PROVED : complain("cannot write %s: %s", path, strerror(error));
}

static bool put_text(FILE *file, const void *text) { return fputs(text, file) >= 0; }

exit_status write_file(const char *path, const char *text) {
  return write_file_with(path, put_text, text);
}

exit_status write_script(const char *folder, const char *name, size_t number, const char *script) {
  if (mkdir(folder, 0777) != 0 && errno != EEXIST)
    return complain("cannot make the folder %s: %s", folder, strerror(errno));
  pool memory = {0};
  char *stem = pool_format(&memory, "%.*s", MAX_NAME, name);
  for (char *c = stem; *c; c++)
    if (*c == '/' || (unsigned char)*c < ' ') *c = '_';
  exit_status status =
      write_file(pool_format(&memory, "%s/%s-%04zu.smt2", folder, stem, number), script);
  pool_free(&memory);
  return status;
}
