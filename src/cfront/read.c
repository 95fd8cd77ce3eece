/* Choosing the functions of a C file. */
#include <string.h>

#include "cfront/flags.h"
#include "cfront/lower.h"
#include "cfront/project.h"
#include "ir/operators.h"

/* Functions of <math.h> are left out: a weak reference would not bring in their library. */
static es_strings find_undefined(es_unit *unit, es_cursors all) {
  ES_VECTOR(const char *) names = {0};
  for (size_t i = 0; i < all.count; i++) {
    CXCursor cursor = all.at[i];
    if ((cursor.kind != CXCursor_FunctionDecl &&
         !(cursor.kind == CXCursor_VarDecl &&
           unit->clang->Cursor_hasVarDeclExternalStorage(cursor) == 1)) ||
        !unit->clang->Cursor_isNull(unit->clang->getCursorDefinition(cursor)) ||
        unit->clang->Location_isInSystemHeader(unit->clang->getCursorLocation(cursor)) ||
        unit->clang->getCursorLinkage(cursor) != CXLinkage_External)
      continue;
    const char *name = es_unit_name(unit, cursor);
    bool is_math = es_intrinsic_named(name, strlen(name)) ||
                   (*name && es_intrinsic_named(name, strlen(name) - 1));
    if (!is_math && *name != '_') ES_PUSH(&unit->cx->keep, names, name);
  }
  return (es_strings){names.at, names.count};
}

static bool is_named(es_strings names, const char *name) {
  for (size_t i = 0; i < names.count; i++)
    if (strcmp(names.at[i], name) == 0) return true;
  return false;
}

es_programs es_read_c(es_ctx *cx, const es_source *source, const es_read_options *options,
                      es_option_clauses *clauses) {
  es_project project;
  es_project_open(&project, cx, source, options);
  es_unit unit = {cx, .project = &project, .source = source,
                  .flags = es_copy_flags(cx, options->clang_flags)};
  ES_VECTOR(es_program *) programs = {0};
  es_cursors all = !es_failed(cx) && es_unit_open(&unit) ? unit.top : (es_cursors){0};
  unit.undefined = find_undefined(&unit, all);
  if (!es_failed(cx)) es_expect_side_names_spelt(&unit);
  for (size_t i = 0; i < all.count && !es_failed(cx); i++) {
    CXCursor cursor = all.at[i];
    if (cursor.kind != CXCursor_FunctionDecl || !unit.clang->isCursorDefinition(cursor)) continue;
    bool is_chosen =
        options->functions.count && is_named(options->functions, es_unit_name(&unit, cursor));
    if (!is_chosen && (options->functions.count || !es_unit_holds(&unit, cursor, &(size_t){0})))
      continue;
    es_program *program = es_lower_function(&unit, cursor, is_chosen, clauses);
    if (program) ES_PUSH(&cx->keep, programs, program);
  }
  for (size_t i = 0; i < programs.count; i++)
    ((es_c_function *)programs.at[i]->origin)->silencers = project.silencers;
  es_unit_close(&unit);
  es_project_close(&project);
  return (es_programs){programs.at, programs.count};
}
