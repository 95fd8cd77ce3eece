/* The files of a call: its operands, and what -p says of them. */
#include "inputs.h"

#include <string.h>

#include "database.h"

static bool expect_one_standard_input(const arguments *args) {
  const es_strings lists[] = {
      args->operands, args->read.contract_files, {&args->database, args->database != NULL}};
  size_t uses = 0;
  for (size_t i = 0; i < COUNT(lists); i++)
    for (size_t j = 0; j < lists[i].count; j++) uses += strcmp(lists[i].at[j], "-") == 0;
  if (uses > 1) complain("`-` is given %zu times, but standard input can be read only once", uses);
  return uses <= 1;
}

static bool read_contracts(const arguments *args, input_files *inputs) {
  es_ctx *cx = new_context(args);
  input_file file;
  for (size_t i = 0; i < args->read.contract_files.count; i++) {
    if (!open_input(&inputs->memory, args->read.contract_files.at[i], ES_NO_LANGUAGE, &file)) break;
    const es_source *source = source_in(cx, &file);
    if (!source) break;
    POOL_PUSH(
        &inputs->memory, inputs->contracts,
        (es_source){file.name, pool_format(&inputs->memory, "%s", source->text), source->size});
  }
  if (es_ctx_status(cx) != ES_OK) report_failure(cx);
  es_ctx_free(cx);
  return inputs->contracts.count == args->read.contract_files.count;
}

static void choose_entry(input_files *inputs, es_project_file entry) {
  POOL_PUSH(&inputs->memory, inputs->chosen,
            (input_file){entry.path, entry.path, ES_LANGUAGE_C, .clang_flags = entry.clang_flags});
}

/* Chooses each way in which the database compiles the file; false if there is none. */
static bool choose_known(input_files *inputs, es_project_files known, const char *operand) {
  const char *path = known.count ? usable_path(&inputs->memory, ".", operand) : NULL;
  size_t before = inputs->chosen.count;
  for (size_t i = 0; i < known.count; i++)
    if (strcmp(known.at[i].path, path) == 0) choose_entry(inputs, known.at[i]);
  return inputs->chosen.count > before;
}

bool list_inputs(const arguments *args, input_files *inputs) {
  file_list project = {0};
  if (!expect_one_standard_input(args) || !read_contracts(args, inputs) ||
      (args->database && !read_database(args, &inputs->memory, &project)))
    return false;
  es_project_files known = {project.at, project.count};
  for (size_t i = 0; !args->operands.count && i < known.count; i++)
    choose_entry(inputs, known.at[i]);
  for (size_t i = 0; i < args->operands.count; i++) {
    input_file file;
    if (choose_known(inputs, known, args->operands.at[i])) continue;
    if (!open_input(&inputs->memory, args->operands.at[i], args->read.language, &file))
      return false;
    file.clang_flags = args->read.clang_flags;
    POOL_PUSH(&inputs->memory, inputs->chosen, file);
    if (file.bytes || !is_c_file(file.path)) continue;
    POOL_PUSH(&inputs->memory, project, (es_project_file){file.path, file.clang_flags});
    if (args->database) note("%s is not in the database, so it gets no flags from it", file.path);
  }
  inputs->is_applied = POOL_NEW(&inputs->memory, atomic_bool, count_clauses(args));
  inputs->project = (es_project_files){project.at, project.count};
  if (!inputs->chosen.count && args->database)
    complain("the database of %s has no C file", args->database);
  else if (!inputs->chosen.count)
    complain("no file was given");
  return inputs->chosen.count > 0;
}

exit_status expect_no_input_at(const arguments *args, const input_files *inputs, const char *option,
                               const char *path) {
  if (!path) return STATUS_PROVED;
  bool is_found = args->database && is_same_file(path, args->database);
  for (size_t i = 0; i < inputs->chosen.count; i++)
    is_found |= is_same_file(path, inputs->chosen.at[i].path);
  for (size_t i = 0; i < args->read.contract_files.count; i++)
    is_found |= is_same_file(path, args->read.contract_files.at[i]);
  for (size_t i = 0; i < inputs->project.count; i++)
    is_found |= is_same_file(path, inputs->project.at[i].path);
  return is_found ? complain("%s would overwrite %s, which is being read", option, path)
                  : STATUS_PROVED;
}

/* Without a database, a side file may be meant for more files than were given. */
static exit_status expect_contracts_used(const arguments *args, const input_files *inputs) {
  pool memory = {0};
  file_list all = {0};
  bool knows_all = true;
  for (size_t i = 0; i < inputs->project.count; i++) POOL_PUSH(&memory, all, inputs->project.at[i]);
  for (size_t i = 0; i < inputs->chosen.count; i++) {
    const input_file *file = &inputs->chosen.at[i];
    knows_all &= !file->bytes;
    if (file->language == ES_LANGUAGE_C && !is_c_file(file->path))
      POOL_PUSH(&memory, all, (es_project_file){file->path, file->clang_flags});
  }
  es_ctx *cx = new_context(args);
  if (knows_all)
    es_expect_contracts_used(
        cx, &(es_read_options){.project = {all.at, all.count},
                               .contracts = {inputs->contracts.at, inputs->contracts.count}});
  exit_status status = STATUS_PROVED;
  es_span place = es_ctx_place(cx);
  if (place.source && !args->database)
    note("%s:%u: %s", place.source->name, place.line, es_ctx_message(cx));
  else if (es_ctx_status(cx) != ES_OK)
    status = report_failure(cx);
  es_ctx_free(cx);
  pool_free(&memory);
  return status;
}

exit_status expect_functions(const arguments *args, const input_files *inputs, es_strings names) {
  const char *where = inputs->chosen.count == 1 ? inputs->chosen.at[0].name : "the files";
  for (size_t i = 0; i < args->read.functions.count; i++) {
    size_t at = 0;
    while (at < names.count && strcmp(names.at[at], args->read.functions.at[i]) != 0) at++;
    if (at == names.count)
      return complain("no function `%s` is defined in %s", args->read.functions.at[i], where);
  }
  if (names.count)
    return worse(expect_clauses_applied(args, inputs), expect_contracts_used(args, inputs));
  if (args->allow_unknown) return STATUS_PROVED;
  return complain("no function to check in %s; name a static one with --function", where);
}
