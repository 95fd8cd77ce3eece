/* Which branches of `#if` clang takes. */
#include "base/scan.h"
#include "cfront/cfront.h"
#include "cfront/parse.h"
#include "cfront/project.h"

static void find_skipped(es_unit *unit, es_c_file *file) {
  const es_clang *clang = unit->clang;
  file->knows_skipped = true;
  if (!unit->preprocessed) unit->preprocessed = es_unit_preprocessed(unit);
  if (!unit->preprocessed) return;
  CXSourceRangeList *list = clang->getSkippedRanges(
      unit->preprocessed, clang->getFile(unit->preprocessed, file->source->name));
  for (unsigned i = 0; i < list->count; i++) {
    unsigned start = 0, end = 0;
    clang->getFileLocation(clang->getRangeStart(list->ranges[i]), NULL, NULL, NULL, &start);
    clang->getFileLocation(clang->getRangeEnd(list->ranges[i]), NULL, NULL, NULL, &end);
    ES_PUSH(&unit->arena, file->skipped, (es_byte_range){start, end});
  }
  clang->disposeSourceRangeList(list);
}

bool es_unit_skips(es_unit *unit, es_c_file *file, size_t offset) {
  if (!file->knows_skipped) find_skipped(unit, file);
  for (size_t i = 0; i < file->skipped.count; i++)
    if (file->skipped.at[i].start <= offset && offset < file->skipped.at[i].end) return true;
  return false;
}

/* `word` is the name of a line of the preprocessor. */
static bool changes_no_value(const char *word) {
  const char *rest = es_skip_blanks(word + es_word_length(word));
  if (es_starts_with(word, "include")) return es_starts_with(rest, "<omp.h>");
  return es_starts_with(word, "pragma") && !es_starts_with(rest, "pack") &&
         !es_starts_with(rest, "push_macro") && !es_starts_with(rest, "pop_macro");
}

static es_c_branches find_branches(es_ctx *cx, const char *text) {
  es_c_branches branches = {0};
  size_t depth = 0;
  bool is_marked = true;
  for (const char *at = es_skip_blanks(text), *next; *at; at = es_skip_blanks(next)) {
    next = *at == '#' ? es_end_of_logical_line(at) : es_skip_token(at);
    const char *word = *at == '#' ? es_skip_blanks(at + 1) : "";
    bool opens = es_starts_with(word, "if"), closes = es_starts_with(word, "endif");
    if (opens || closes || es_starts_with(word, "el")) {
      depth += (size_t)(opens - (closes && depth));
      is_marked = !depth;
    } else if (!is_marked && !changes_no_value(word)) {
      ES_PUSH(&cx->keep, branches, (es_c_branch){(size_t)(at - text)});
      is_marked = true;
    }
  }
  return branches;
}

es_c_branches es_c_branches_of(es_ctx *cx, const es_c_function *function) {
  es_c_branches branches = find_branches(cx, function->source->text);
  if (!branches.count) return branches;
  es_project project;
  es_project_open(&project, cx, function->source, &(es_read_options){0});
  es_unit unit = {cx, .project = &project, .source = function->source, .flags = function->flags};
  bool is_open = !es_failed(cx) && es_unit_open(&unit);
  for (size_t i = 0; is_open && i < branches.count; i++)
    branches.at[i].is_taken = !es_unit_skips(&unit, unit.files.at[0], branches.at[i].offset);
  es_unit_close(&unit);
  es_project_close(&project);
  return branches;
}
