/* Finding a callee in the other files of a project. A file is parsed only if its text seems to
 * define it. */
#include "cfront/project.h"

#include <sys/stat.h>

#include "base/scan.h"
#include "base/source.h"
#include "cfront/flags.h"

typedef struct es_other_file {
  bool is_read, is_parsed, compiles;
  es_unit unit;
} other_file;

void es_project_open(es_project *project, es_ctx *cx, const es_source *source,
                     const es_read_options *options) {
  *project = (es_project){cx, {.cx = cx}, source, options->project};
  for (size_t i = 0; i < options->contract_files.count && !es_failed(cx); i++)
    es_read_side_file(project, es_source_from_file(cx, options->contract_files.at[i]));
  for (size_t i = 0; i < options->contracts.count && !es_failed(cx); i++)
    es_read_side_file(project, es_source_plain(cx, &options->contracts.at[i]));
  project->others = ES_NEW(&project->arena, other_file, project->files.count);
}

void es_project_close(es_project *project) {
  for (size_t i = 0; project->others && i < project->files.count; i++)
    if (project->others[i].is_parsed) es_unit_close(&project->others[i].unit);
  es_arena_free(&project->arena);
}

/* A file that cannot be read is reported where it is checked itself. */
static void forgive_bad_input(es_ctx *cx) {
  if (es_ctx_status(cx) == ES_BAD_INPUT || es_ctx_status(cx) == ES_TOO_LARGE) es_ctx_clear(cx);
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/* The name and a list in parentheses, and then a brace or a word. */
static bool seems_to_define(const char *text, const char *name) {
  for (const char *at = es_find_word(text, name); at; at = es_find_word(at + strlen(name), name)) {
    const char *after = es_skip_blanks(at + strlen(name));
    if (*after++ != '(') continue;
    for (int depth = 1; *after && depth; after = es_skip_blanks(after + 1))
      depth += (*after == '(') - (*after == ')');
    if (*after == '{' || *after == '#' || es_is_word_byte(*after)) return true;
  }
  return false;
}

/* "" for the file that is being read, and for one that cannot be. */
static const char *text_of(es_project *project, size_t index) {
  other_file *other = &project->others[index];
  const char *path = project->files.at[index].path;
  if (!other->is_read && !(project->source && is_same_file(path, project->source->name))) {
    other->unit.source = es_source_from_file(project->cx, path);
    forgive_bad_input(project->cx);
  }
  other->is_read = true;
  return other->unit.source ? other->unit.source->text : "";
}

static bool compiles(es_project *project, size_t index) {
  other_file *other = &project->others[index];
  if (!other->is_parsed && *text_of(project, index)) {
    other->unit =
        (es_unit){project->cx, .project = project, .source = other->unit.source,
                  .flags = es_copy_flags(project->cx, project->files.at[index].clang_flags)};
    other->is_parsed = true;
    other->compiles = es_unit_open(&other->unit);
    forgive_bad_input(project->cx);
  }
  return other->compiles;
}

bool es_project_mentions(es_project *project, const char *name) {
  for (size_t i = 0; i < project->files.count && !es_failed(project->cx); i++)
    if (es_find_word(text_of(project, i), name)) return true;
  for (size_t i = 0; i < project->files.count && !es_failed(project->cx); i++)
    if (compiles(project, i) && es_unit_declarations(&project->others[i].unit, name).count)
      return true;
  return false;
}

es_unit *es_project_find(es_project *project, const char *name, CXCursor *definition) {
  es_unit *found = NULL;
  for (size_t i = 0; i < project->files.count && !es_failed(project->cx); i++) {
    es_unit *unit = &project->others[i].unit;
    bool may_define = seems_to_define(text_of(project, i), name) && compiles(project, i);
    es_cursors named = may_define ? es_unit_declarations(unit, name) : (es_cursors){0};
    for (size_t j = 0; j < named.count; j++) {
      if (!unit->clang->isCursorDefinition(named.at[j]) ||
          unit->clang->getCursorLinkage(named.at[j]) != CXLinkage_External)
        continue;
      if (found) return NULL;
      found = unit;
      *definition = named.at[j];
    }
  }
  return found;
}
