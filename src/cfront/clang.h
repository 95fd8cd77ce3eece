/* libclang, loaded on first use: that takes longer than most checks. */
#ifndef ES_CFRONT_CLANG_H
#define ES_CFRONT_CLANG_H

#include <clang-c/Index.h>

#include "base/context.h"

// clang-format off
#define ES_CLANG_FUNCTIONS(X) \
  X(createIndex) X(disposeIndex) X(parseTranslationUnit2) X(disposeTranslationUnit) \
  X(getNumDiagnostics) X(getDiagnostic) X(disposeDiagnostic) X(getDiagnosticSeverity) \
  X(getDiagnosticLocation) X(getDiagnosticSpelling) X(getDiagnosticOption) \
  X(getCString) X(disposeString) X(getFile) X(getFileName) X(getFileContents) X(File_isEqual) \
  X(getFileLocation) X(getExpansionLocation) X(getRange) X(getRangeStart) X(getRangeEnd) \
  X(getLocationForOffset) X(equalRanges) X(getSkippedRanges) X(disposeSourceRangeList) \
  X(tokenize) X(disposeTokens) X(getTokenSpelling) X(getTokenLocation) \
  X(getTranslationUnitCursor) X(visitChildren) X(getCursorSpelling) X(getCursorKindSpelling) \
  X(getCursorLocation) X(getCursorExtent) X(getCursorType) X(getCursorReferenced) \
  X(getCursorDefinition) X(isCursorDefinition) X(getCursorLinkage) X(getCursorPrettyPrinted) \
  X(getCursorPrintingPolicy) X(PrintingPolicy_setProperty) X(PrintingPolicy_dispose) \
  X(hashCursor) X(equalCursors) X(isExpression) X(Cursor_isNull) X(Cursor_hasAttrs) \
  X(Cursor_getNumArguments) X(Cursor_getArgument) X(Cursor_getVarDeclInitializer) \
  X(Cursor_hasVarDeclGlobalStorage) \
  X(getCursorBinaryOperatorKind) X(getCursorUnaryOperatorKind) \
  X(Cursor_Evaluate) X(EvalResult_getKind) X(EvalResult_getAsLongLong) \
  X(EvalResult_getAsDouble) X(EvalResult_dispose) \
  X(getCanonicalType) X(getTypeSpelling) X(getPointeeType) X(getArrayElementType) \
  X(getArraySize) X(Type_getSizeOf) X(isConstQualifiedType) X(isVolatileQualifiedType) \
  X(Location_isInSystemHeader) X(getTypeDeclaration) X(getEnumDeclIntegerType) \
  X(Type_visitFields) X(Cursor_getOffsetOfField) X(Type_getOffsetOf) X(Cursor_isBitField) \
  X(getElementType) X(getNumElements) X(getCursorResultType) X(Cursor_isVariadic) \
  X(isFileMultipleIncludeGuarded) X(getCanonicalCursor) X(getCursorTLSKind) \
  X(Cursor_hasVarDeclExternalStorage) X(Cursor_isFunctionInlined) X(getClangVersion) \
  X(getInclusions)
// clang-format on

#define ES_CLANG_MEMBER(name) __typeof__(clang_##name) *(name);
typedef struct es_clang {
  ES_CLANG_FUNCTIONS(ES_CLANG_MEMBER)
  const char *headers; /* The folder of its own <stddef.h> and the like. */
} es_clang;

/* Looks where docs/install.md says. NULL, with ES_UNAVAILABLE, if none will do. */
const es_clang *es_clang_load(es_ctx *cx);

#endif
