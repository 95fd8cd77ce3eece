/* Where a function's directives stand, and what they say. */
#include <ctype.h>
#include <string.h>

#include "base/scan.h"
#include "base/text.h"
#include "cfront/openmp.h"

static const char misspelt[] = "omq", printed[] = "#pragma omp ";

/* After `#pragma`, or at the start of what `_Pragma` or a macro for it is given. */
static bool is_pragma_name(const char *text, const char *at) {
  const char *before = at;
  while (before > text && strchr(" \t\\\r\n", before[-1])) before--;
  bool follows_pragma = before < at && before - text >= 6 && strncmp(before - 6, "pragma", 6) == 0;
  while (before > text && strchr("\" \t", before[-1])) before--;
  const char *next = at + 3 + strspn(at + 3, " \t\\\r\n");
  return (follows_pragma || (before > text && before[-1] == '(')) && next > at + 3 &&
         isalpha((unsigned char)*next);
}

/* Directives are found by the warnings that they draw, so the text must not turn those off. */
static void keep_warnings_on(char *text) {
  static const char *const groups[] = {"unknown-pragmas\"", "all\"", "most\"", "everything\""};
  for (char *at = strstr(text, "ignored"); at; at = strstr(at + 1, "ignored")) {
    char *option = at + strlen("ignored");
    option += strspn(option, " \t\\\"");
    for (size_t i = 0; i < ES_COUNT(groups) && es_starts_with(option, "-W"); i++)
      if (es_starts_with(option + 2, groups[i])) option[2] = 'q';
  }
}

const char *es_omp_misspell(es_arena *arena, const char *text) {
  char *copy = NULL;
  for (const char *at = strstr(text, "omp"); at; at = strstr(at + 3, "omp")) {
    if (!is_pragma_name(text, at)) continue;
    if (!copy) copy = es_copy(arena, text, strlen(text) + 1, 1);
    if (copy) copy[at + 2 - text] = misspelt[2];
  }
  if (copy) keep_warnings_on(copy);
  return copy;
}

/* <math.h> has `declare simd`, which starts no threads. */
bool es_omp_is_in(const char *text) {
  for (const char *at = strstr(text, "omp"); at; at = strstr(at + 3, "omp"))
    if (is_pragma_name(text, at) && !es_starts_with(at, "omp declare")) return true;
  return false;
}

bool es_omp_is_misspelt(es_unit *unit, CXSourceLocation pragma_name) {
  CXToken *tokens = NULL;
  unsigned count = 0;
  unit->clang->tokenize(unit->tree, unit->clang->getRange(pragma_name, pragma_name), &tokens,
                        &count);
  bool is_ours =
      !count || strcmp(es_unit_text(unit, unit->clang->getTokenSpelling(unit->tree, tokens[0])),
                       misspelt) == 0;
  unit->clang->disposeTokens(unit->tree, tokens, count);
  return is_ours;
}

/* The body of the function, as clang prints it with OpenMP on; NULL if it does not compile so. */
static const char *print_with_openmp(es_unit *unit, const char *name) {
  const es_clang *clang = unit->clang;
  const es_word *known = es_names_find(&unit->openmp_bodies, name, strlen(name));
  if (known) return known->constant;
  CXTranslationUnit tree = es_unit_with_openmp(unit);
  es_cursors all =
      tree ? es_unit_children(unit, clang->getTranslationUnitCursor(tree)) : (es_cursors){0};
  const char *body = NULL;
  for (size_t i = all.count; i-- > 0 && !body;)
    if (all.at[i].kind == CXCursor_FunctionDecl && clang->isCursorDefinition(all.at[i]) &&
        strcmp(es_unit_name(unit, all.at[i]), name) == 0)
      body = strchr(es_unit_text(unit, clang->getCursorPrettyPrinted(all.at[i], NULL)), '{');
  unit->openmp_bodies.map.arena = &unit->arena;
  es_names_put(&unit->openmp_bodies, name, (es_word){.constant = body});
  return body;
}

void es_omp_find(es_lowering *l, CXCursor definition) {
  es_unit *unit = l->unit;
  CXSourceRange range = l->clang->getCursorExtent(definition);
  es_c_location start = es_unit_locate(unit, l->clang->getCursorLocation(definition));
  es_c_location end = es_unit_locate(unit, l->clang->getRangeEnd(range));
  if (unit->hidden_pragma.line)
    es_omp_doubt(l, unit->hidden_pragma, "a directive that a header spells is not supported");
  for (size_t i = 0; i < unit->pragmas.count; i++) {
    es_c_location at = unit->pragmas.at[i];
    if (at.file == start.file && at.offset >= start.offset && at.offset < end.offset)
      ES_PUSH(&unit->arena, l->pragmas, (es_c_pragma){at});
  }
  /* A header can keep a directive from drawing its warning, so they are counted in any case. */
  if (unit->text == unit->source->text && !unit->has_openmp_in_header) return;
  const char *body = print_with_openmp(unit, es_unit_name(unit, definition));
  size_t count = 0;
  for (const char *at = body ? strstr(body, printed) : NULL; at;
       at = strstr(at + 1, printed), count++) {
    const char *text = at + strlen(printed);
    if (count < l->pragmas.count)
      l->pragmas.at[count].text = es_copy_text(&unit->arena, text, strcspn(text, "\n"));
  }
  if (count == l->pragmas.count) return;
  es_omp_doubt(l, l->pragmas.count ? l->pragmas.at[0].location.span : start.span,
               body ? "the directives cannot be matched with their places"
                    : es_format(l->cx, "with OpenMP on, %s", unit->openmp_error));
  l->pragmas.count = 0;
}
