/* The places, names and children of cursors. */
#include <string.h>

#include "base/source.h"
#include "base/stack.h"
#include "base/text.h"
#include "cfront/unit.h"

const char *es_unit_text(const es_unit *unit, CXString string) {
  const char *text = unit->clang->getCString(string);
  const char *copy = text ? es_copy_text(&unit->cx->keep, text, strlen(text)) : "";
  unit->clang->disposeString(string);
  return copy;
}

const char *es_unit_name(const es_unit *unit, CXCursor cursor) {
  return es_unit_text(unit, unit->clang->getCursorSpelling(cursor));
}

static es_c_file *file_of(es_unit *unit, CXFile handle) {
  if (!handle) return NULL;
  for (size_t i = 0; i < unit->files.count; i++)
    if (unit->files.at[i]->handle == handle) return unit->files.at[i];
  size_t size = 0;
  const char *text = unit->clang->getFileContents(unit->tree, handle, &size);
  es_c_file *file = ES_NEW(&unit->arena, es_c_file, 1);
  if (!file) return NULL;
  file->handle = handle;
  file->source = es_source_from_text(unit->cx, es_unit_text(unit, unit->clang->getFileName(handle)),
                                     text ? text : "", size);
  if (!file->source) return NULL;
  ES_PUSH(&unit->arena, unit->files, file);
  return file;
}

es_c_location es_unit_locate(es_unit *unit, CXSourceLocation location) {
  CXFile handle = NULL;
  unsigned line = 0, column = 0, offset = 0;
  unit->clang->getFileLocation(location, &handle, &line, &column, &offset);
  es_c_file *file = file_of(unit, handle);
  return (es_c_location){file, offset, {file ? file->source : NULL, line, column, 1}};
}

es_span es_unit_span(es_unit *unit, CXCursor cursor) {
  CXSourceRange range = unit->clang->getCursorExtent(cursor);
  es_c_location start = es_unit_locate(unit, unit->clang->getRangeStart(range));
  es_c_location end = es_unit_locate(unit, unit->clang->getRangeEnd(range));
  if (start.file == end.file && end.offset > start.offset)
    start.span.length = (uint32_t)(end.offset - start.offset);
  return start.span;
}

typedef struct {
  es_unit *unit;
  bool only_expressions;
  es_cursors found;
} collector;

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  collector *c = data;
  if (!c->only_expressions || c->unit->clang->isExpression(cursor.kind))
    ES_PUSH(&c->unit->arena, c->found, cursor);
  return CXChildVisit_Continue;
}

static es_cursors children_of(es_unit *unit, CXCursor cursor, bool only_expressions) {
  collector c = {.unit = unit, .only_expressions = only_expressions};
  if (es_expect_stack(unit->cx)) unit->clang->visitChildren(cursor, collect, &c);
  return es_failed(unit->cx) ? (es_cursors){0} : c.found;
}

es_cursors es_unit_children(es_unit *unit, CXCursor cursor) {
  return children_of(unit, cursor, false);
}
es_cursors es_unit_operands(es_unit *unit, CXCursor cursor) {
  return children_of(unit, cursor, true);
}

/* libclang exposes no kind for these. Others that it does not expose have tokens of their own. */
bool es_unit_is_implicit_cast(es_unit *unit, CXCursor cursor) {
  if (cursor.kind != CXCursor_UnexposedExpr) return false;
  es_cursors children = es_unit_children(unit, cursor);
  return children.count == 1 && unit->clang->isExpression(children.at[0].kind) &&
         unit->clang->equalRanges(unit->clang->getCursorExtent(cursor),
                                  unit->clang->getCursorExtent(children.at[0]));
}

CXCursor es_unit_bare(es_unit *unit, CXCursor cursor) {
  while (cursor.kind == CXCursor_ParenExpr ||
         (cursor.kind == CXCursor_UnaryOperator &&
          unit->clang->getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Extension) ||
         es_unit_is_implicit_cast(unit, cursor)) {
    es_cursors inner = es_unit_operands(unit, cursor);
    if (!inner.count) break;
    cursor = inner.at[0];
  }
  return cursor;
}

bool es_unit_holds(const es_unit *unit, CXCursor cursor, size_t *offset) {
  CXFile file = NULL;
  unsigned at = 0;
  unit->clang->getExpansionLocation(unit->clang->getCursorLocation(cursor), &file, NULL, NULL, &at);
  *offset = at;
  return file && unit->clang->File_isEqual(file, unit->files.at[0]->handle);
}

static uint64_t hash_of_name(const es_unit *unit, CXCursor cursor) {
  CXString name = unit->clang->getCursorSpelling(cursor);
  const char *text = unit->clang->getCString(name);
  uint64_t hash = text ? es_hash_bytes(text, strlen(text)) >> 1 : 0;
  unit->clang->disposeString(name);
  return hash;
}

static void index_declarations(es_unit *unit) {
  unit->declarations.arena = &unit->arena;
  for (size_t i = 0; i < unit->top.count; i++) {
    if (unit->top.at[i].kind != CXCursor_FunctionDecl) continue;
    uint64_t hash = hash_of_name(unit, unit->top.at[i]);
    const es_word *found = es_map_find(&unit->declarations, hash);
    es_cursors *list = found ? found->pointer : ES_NEW(&unit->arena, es_cursors, 1);
    if (!list) return;
    ES_PUSH(&unit->arena, *list, unit->top.at[i]);
    es_map_put(&unit->declarations, hash, (es_word){.pointer = list});
  }
}

es_cursors es_unit_declarations(es_unit *unit, const char *name) {
  if (!unit->declarations.arena) index_declarations(unit);
  const es_word *found = es_map_find(&unit->declarations, es_hash_bytes(name, strlen(name)) >> 1);
  const es_cursors *alike = found ? found->constant : NULL;
  es_cursors named = {0};
  for (size_t i = 0; alike && i < alike->count; i++)
    if (strcmp(es_unit_name(unit, alike->at[i]), name) == 0)
      ES_PUSH(&unit->arena, named, alike->at[i]);
  return named;
}

const char *es_text_at(es_ctx *cx, es_span span) {
  size_t length = 0;
  const char *line = es_span_line(span, &length);
  if (!line || !span.column || span.column > length) return "";
  const char *start = line + span.column - 1;
  es_text text = {.arena = &cx->keep};
  for (size_t i = 0; i < span.length && start[i]; i++)
    es_text_add_bytes(&text, (unsigned char)start[i] < ' ' ? " " : start + i, 1);
  return es_text_string(&text);
}
