/* A parsed C file: its cursors, places and types. */
#ifndef ES_CFRONT_UNIT_H
#define ES_CFRONT_UNIT_H

#include "base/map.h"
#include "cfront/cfront.h"
#include "cfront/clang.h"

typedef ES_VECTOR(CXCursor) es_cursors;

/* A line of a comment that starts with `everyshape:`. */
typedef struct {
  const char *text; /* After the colon. */
  es_span span;
  size_t code_start, code_end; /* The head of the declaration that it stands above. */
} es_comment_directive;

typedef struct {
  size_t start, end;
} es_byte_range;

typedef struct {
  CXFile handle;
  const es_source *source;
  ES_VECTOR(es_comment_directive) directives;
  bool knows_skipped;
  ES_VECTOR(es_byte_range) skipped; /* By the preprocessor. */
} es_c_file;

typedef struct {
  es_c_file *file; /* NULL if it lies in none. */
  size_t offset;
  es_span span;
} es_c_location;

typedef struct es_unit {
  es_ctx *cx;
  const es_clang *clang;
  es_arena arena;
  struct es_project *project;
  es_cursors top;      /* The declarations at file scope. */
  es_map declarations; /* Of functions, by the hash of their names. */
  const es_source *source;
  es_strings flags;
  CXIndex index;
  CXTranslationUnit tree;
  bool needs_all_intrinsics;
  ES_VECTOR(es_c_file *) files;
  const char *text;                 /* That clang reads: with its OpenMP directives misspelt. */
  ES_VECTOR(es_c_location) pragmas; /* Of those. */
  es_span hidden_pragma;            /* One that could not be misspelt. */
  bool has_openmp_in_header;
  CXTranslationUnit openmp_tree, preprocessed; /* Made when they are first needed. */
  es_names openmp_bodies; /* Of functions, as clang prints them from that tree. */
  const char *openmp_error;
  es_strings undefined; /* What the file declares for another to define. */
  ES_VECTOR(es_span) unsequenced;
} es_unit;

/* False if the file does not compile. It must be closed either way. */
bool es_unit_open(es_unit *unit);
void es_unit_close(es_unit *unit);
/* A second tree, with OpenMP on; NULL, with an `openmp_error`, if that does not compile. */
CXTranslationUnit es_unit_with_openmp(es_unit *unit);
/* The value of a macro, an enumerator or a constant, at a byte between two declarations. */
bool es_unit_constant(es_unit *unit, const char *name, size_t offset, es_wide *value);

/* Inside a macro: where the argument is written, or else where the macro is used. */
es_c_location es_unit_locate(es_unit *unit, CXSourceLocation location);
es_span es_unit_span(es_unit *unit, CXCursor cursor);
/* What the source says there, on one line. It lives as long as the context. */
const char *es_text_at(es_ctx *cx, es_span span);
/* Disposes of the string, and gives a copy that lives as long as the context. */
const char *es_unit_text(const es_unit *unit, CXString string);
const char *es_unit_name(const es_unit *unit, CXCursor cursor);
es_cursors es_unit_children(es_unit *unit, CXCursor cursor);
/* Those of them that are expressions. */
es_cursors es_unit_operands(es_unit *unit, CXCursor cursor);
/* The expression inside any parentheses, `__extension__` and implicit conversions. */
CXCursor es_unit_bare(es_unit *unit, CXCursor cursor);
bool es_unit_is_implicit_cast(es_unit *unit, CXCursor cursor);

/* Whether the cursor's place lies in the main file, and at which byte. */
bool es_unit_holds(const es_unit *unit, CXCursor cursor, size_t *offset);
/* Those at file scope of the function with that name. */
es_cursors es_unit_declarations(es_unit *unit, const char *name);

/* attributes.c */
/* One whose text begins with `start`. */
bool es_unit_has_attribute(es_unit *unit, CXCursor declaration, const char *start);
/* Whether it may be a second name for something else. */
bool es_unit_is_alias(es_unit *unit, CXCursor declaration);
/* Whether the linker may put something else behind its name. */
bool es_unit_is_replaceable(es_unit *unit, CXCursor definition);
/* Whether it has no body here, and is declared not to return. */
bool es_unit_never_returns(es_unit *unit, CXCursor function);

/* types.c */
/* Arrays count as pointers. ES_NO_TYPE for what the IR lacks, and for what is volatile. */
es_scalar es_c_scalar(const es_unit *unit, CXType type);
es_scalar es_c_type_of(const es_unit *unit, CXCursor cursor);
bool es_c_is_array(const es_unit *unit, CXType type);
/* What a pointer points to, or an array holds. */
CXType es_c_pointee(const es_unit *unit, CXType type);
bool es_c_has_variable_length(const es_unit *unit, CXType type);
/* The same as es_c_scalar, but for vectors too. Lanes of 64-bit integers are held as halves, as an
 * intrinsic's vector of integers has them whatever it is used for. */
es_type es_c_value_type(const es_unit *unit, CXType type);
bool es_c_is_vector(const es_unit *unit, CXType type);
bool es_c_is_record(const es_unit *unit, CXType type);
bool es_c_is_union(const es_unit *unit, CXType type);
bool es_c_holds_pointer(es_unit *unit, CXType type);
es_cursors es_c_fields(es_unit *unit, CXType record);
/* Whether they are one type, but for qualifiers, in one file or in two. */
bool es_c_are_alike(es_unit *unit, CXType a, CXType b);
/* How a buffer holds a value that is no array. */
typedef struct {
  es_scalar element; /* ES_NO_TYPE if it cannot. */
  int32_t record;    /* As in es_ir_var. */
  CXType type;       /* Of a record. */
} es_c_storage;
es_c_storage es_c_storage_of(es_unit *unit, CXType type);
/* Which bytes are no padding, whichever member a union holds; NULL stands for all. */
const bool *es_c_field_bytes(es_unit *unit, CXType type);
/* Tells the buffer how its elements make up records. */
void es_c_describe_records(es_unit *unit, es_ir_var *buffer, es_c_storage storage);
es_scalar es_c_integer_of_size(long long bytes, bool is_signed);
es_scalar es_c_promoted(es_scalar type);
/* By the usual arithmetic conversions. */
es_scalar es_c_common_type(es_scalar a, es_scalar b);

#endif
