#include "database.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>

#include "streams.h"

enum { MAX_RESPONSE_FILES = 64 };

typedef struct {
  es_ctx *cx; /* Holds the texts of files. */
  pool *memory;
  const char *path, *folder; /* Of the database. */
  size_t entry;              /* From 1. */
  flag_filter filter;
  json_t *seen; /* A key for each file with its flags. */
} reader;

bool is_c_file(const char *path) { return has_suffix(path, ".c") || has_suffix(path, ".C"); }

static bool refuse(const reader *r, const char *cause) {
  complain("%s: entry %zu: %s", r->path, r->entry, cause);
  return false;
}

static bool read_words(const reader *r, const json_t *entry, word_list *words) {
  const json_t *list = json_object_get(entry, "arguments");
  const char *command = json_string_value(json_object_get(entry, "command"));
  if (!list && !command) return refuse(r, "it has neither `arguments` nor a `command` string");
  if (!list)
    return split_command(r->memory, command, words) ||
           refuse(r, "a quote in its `command` is never closed");
  for (size_t i = 0; i < json_array_size(list); i++) {
    const char *word = json_string_value(json_array_get(list, i));
    if (word) POOL_PUSH(r->memory, *words, pool_format(r->memory, "%s", word));
  }
  return (json_is_array(list) && words->count == json_array_size(list)) ||
         refuse(r, "its `arguments` are not a list of strings");
}

/* Copies the words, with those of FILE in place of each @FILE. */
static bool expand(const reader *r, word_list words, const char *folder, int *files_left,
                   word_list *all) {
  for (size_t i = 0; i < words.count; i++) {
    if (*words.at[i] != '@') {
      POOL_PUSH(r->memory, *all, words.at[i]);
      continue;
    }
    if (--*files_left < 0) return refuse(r, "its response files include each other without end");
    const char *path = usable_path(r->memory, folder, words.at[i] + 1);
    const es_source *source = es_source_from_file(r->cx, path);
    if (!source && has_suffix(es_ctx_message(r->cx), " is empty")) {
      es_ctx_clear(r->cx);
      continue;
    }
    word_list inner = {0};
    if (!source) return refuse(r, es_ctx_message(r->cx));
    if (!split_command(r->memory, source->text, &inner))
      return refuse(r, pool_format(r->memory, "a quote in %s is never closed", path));
    if (!expand(r, inner, folder, files_left, all)) return false;
  }
  return true;
}

static bool is_new(const reader *r, es_project_file file) {
  size_t size = strlen(file.path) + 1;
  for (size_t i = 0; i < file.clang_flags.count; i++) size += strlen(file.clang_flags.at[i]) + 1;
  char *key = POOL_NEW(r->memory, char, size), *end = stpcpy(key, file.path);
  for (size_t i = 0; i < file.clang_flags.count; i++)
    end = stpcpy(stpcpy(end, "\n"), file.clang_flags.at[i]);
  if (json_object_get(r->seen, key)) return false;
  if (json_object_set_new_nocheck(r->seen, key, json_true()) != 0) run_out_of_memory();
  return true;
}

static bool read_entry(reader *r, const json_t *entry, file_list *files) {
  const char *file = json_string_value(json_object_get(entry, "file")),
             *folder = json_string_value(json_object_get(entry, "directory"));
  if (!file || !folder) return refuse(r, "it must have the strings `file` and `directory`");
  if (!is_c_file(file)) return true;
  folder = usable_path(r->memory, r->folder, folder);
  word_list words = {0}, command = {0};
  if (!read_words(r, entry, &words) ||
      !expand(r, words, folder, &(int){MAX_RESPONSE_FILES}, &command))
    return false;
  if (!compiles_c(strings_of(command))) return true;
  word_list flags = flags_of_command(&r->filter, strings_of(command), folder);
  for (size_t i = 0; i < r->filter.given.count; i++)
    POOL_PUSH(r->memory, flags, r->filter.given.at[i]);
  es_project_file found = {usable_path(r->memory, folder, file), strings_of(flags)};
  if (is_new(r, found)) POOL_PUSH(r->memory, *files, found);
  return true;
}

static bool read_entries(reader *r, file_list *files) {
  input_file file;
  if (!open_input(r->memory, r->path, ES_NO_LANGUAGE, &file)) return false;
  r->path = file.name;
  r->folder = file.bytes ? "." : folder_of(r->memory, r->path);
  const es_source *source = source_in(r->cx, &file);
  if (!source) {
    report_failure(r->cx);
    return false;
  }
  json_error_t error;
  json_t *entries = json_loadb(source->text, source->size, 0, &error);
  bool is_read = json_is_array(entries);
  if (!entries)
    complain("%s:%d:%d: %s", r->path, error.line, error.column, error.text);
  else if (!is_read)
    complain("%s: a compilation database is a list of entries, not an object", r->path);
  for (r->entry = 1; is_read && r->entry <= json_array_size(entries); r->entry++)
    is_read = read_entry(r, json_array_get(entries, r->entry - 1), files);
  json_decref(entries);
  return is_read;
}

bool read_database(const arguments *args, pool *memory, file_list *files) {
  reader r = {new_context(args), memory, args->database, .filter = {memory, args->read.clang_flags},
              .seen = json_object()};
  if (!r.seen) run_out_of_memory();
  struct stat about;
  if (stat(r.path, &about) == 0 && S_ISDIR(about.st_mode))
    r.path = pool_format(memory, "%s%scompile_commands.json", r.path,
                         has_suffix(r.path, "/") ? "" : "/");
  bool is_read = read_entries(&r, files);
  json_decref(r.seen);
  es_ctx_free(r.cx);
  return is_read;
}
