/* What attributes and pragmas say of a declaration. libclang shows few, so they are read off text.
 */
#include "base/scan.h"
#include "cfront/unit.h"

/* Without a body. Empty if it has no attribute. */
static const char *print_of(es_unit *unit, CXCursor declaration) {
  const es_clang *clang = unit->clang;
  if (!clang->Cursor_hasAttrs(declaration)) return "";
  CXPrintingPolicy policy = clang->getCursorPrintingPolicy(declaration);
  clang->PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const char *text = es_unit_text(unit, clang->getCursorPrettyPrinted(declaration, policy));
  clang->PrintingPolicy_dispose(policy);
  return text;
}

bool es_unit_has_attribute(es_unit *unit, CXCursor declaration, const char *start) {
  const char *text = print_of(unit, declaration);
  for (const char *at = strstr(text, start); at; at = strstr(at + 1, start))
    if (at - text >= 2 && (es_starts_with(at - 2, "((") || es_starts_with(at - 2, "::") ||
                           es_starts_with(at - 2, "[[")))
      return true;
  return false;
}

bool es_unit_is_alias(es_unit *unit, CXCursor declaration) {
  return es_unit_has_attribute(unit, declaration, "alias(") ||
         (declaration.kind == CXCursor_VarDecl && strstr(print_of(unit, declaration), " asm("));
}

/* `#pragma weak NAME`, in any file that is not the system's. */
static bool is_weak_by_pragma(const es_unit *unit, const char *name) {
  for (size_t i = 0; i < unit->files.count; i++)
    for (const char *at = unit->files.at[i]->source->text; (at = es_find_word(at, "weak"));) {
      at = es_skip_blanks(at + strlen("weak"));
      if (es_starts_with(at, name) && es_word_length(at) == strlen(name)) return true;
    }
  return false;
}

bool es_unit_is_replaceable(es_unit *unit, CXCursor definition) {
  const char *name = es_unit_name(unit, definition);
  es_cursors declarations = es_unit_declarations(unit, name);
  for (size_t i = 0; i < declarations.count; i++)
    if (es_unit_has_attribute(unit, declarations.at[i], "weak")) return true;
  return es_unit_has_attribute(unit, definition, "weak") ||
         es_unit_has_attribute(unit, unit->clang->getCanonicalCursor(definition), "weak") ||
         es_unit_is_alias(unit, definition) ||
         (unit->clang->getCursorLinkage(definition) == CXLinkage_External &&
          is_weak_by_pragma(unit, name));
}

bool es_unit_never_returns(es_unit *unit, CXCursor function) {
  static const char mark[] = " __attribute__((noreturn))";
  const es_clang *clang = unit->clang;
  if (!clang->Cursor_isNull(clang->getCursorDefinition(function))) return false;
  const char *type = es_unit_text(unit, clang->getTypeSpelling(clang->getCursorType(function)));
  bool returns_void = clang->getCursorResultType(function).kind == CXType_Void;
  return (returns_void && strlen(type) > strlen(mark) &&
          strcmp(type + strlen(type) - strlen(mark), mark) == 0) ||
         es_find_word(print_of(unit, function), "_Noreturn") ||
         es_unit_has_attribute(unit, function, "noreturn]]");
}
