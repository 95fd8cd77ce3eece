#include "cfront/comments.h"

#include "base/scan.h"
#include "cfront/parse.h"
#include "cfront/project.h"

typedef struct {
  es_unit *unit;
  es_c_file *file;
  ES_VECTOR(size_t) names; /* Where the file names the functions that it declares. */
} attacher;

static size_t offset_of(const es_clang *clang, CXSourceLocation location, CXFile *file) {
  unsigned offset = 0;
  clang->getFileLocation(location, file, NULL, NULL, &offset);
  return offset;
}

static bool is_skipped(attacher *a, size_t offset) {
  return es_unit_skips(a->unit, a->file, offset);
}

/* A line of the preprocessor that may stand for code. */
static bool may_be_meant(const char *word, const char *end) {
  return es_starts_with(word, "include") ||
         (es_starts_with(word, "define") && memchr(word, '{', (size_t)(end - word)));
}

/* The code after `from`, up to its first `;` or brace. It is empty if a directive at `from` may be
 * meant for code that the preprocessor leaves out. */
static es_byte_range head_after(attacher *a, size_t from) {
  const char *text = a->file->source->text;
  bool has_branched = false, has_passed_code = false;
  size_t start = 0;
  for (const char *at = es_skip_blanks(text + from), *next; *at; at = es_skip_blanks(next)) {
    size_t offset = (size_t)(at - text);
    bool is_live = !has_branched || !is_skipped(a, offset);
    next = *at == '#' ? es_end_of_logical_line(at) : es_skip_token(at);
    const char *word = *at == '#' ? at + 1 + strspn(at + 1, " \t") : "";
    if (is_live && (strchr(";{}", *at) || may_be_meant(word, next)))
      return (es_byte_range){start, start ? offset : 0};
    if (is_live && !start && *at != '#') start = offset;
    has_passed_code |= *at == ';' || *at == '}';
    has_branched |= es_starts_with(word, "if") || *word == 'e';
    if (has_branched && is_skipped(a, from - 1)) break;
    if (has_passed_code && !start && es_starts_with(word, "endif") &&
        !is_skipped(a, (size_t)(es_skip_line_break(next) - text)))
      break;
  }
  return (es_byte_range){0};
}

static void find_names(attacher *a) {
  const es_unit *unit = a->unit;
  for (size_t i = 0; i < unit->top.count; i++) {
    if (unit->top.at[i].kind != CXCursor_FunctionDecl) continue;
    CXFile file = NULL;
    size_t offset = offset_of(unit->clang, unit->clang->getCursorLocation(unit->top.at[i]), &file);
    if (file && unit->clang->File_isEqual(file, a->file->handle))
      ES_PUSH(&a->unit->arena, a->names, offset);
  }
}

static bool names_function(const attacher *a, es_byte_range head) {
  for (size_t i = 0; i < a->names.count; i++)
    if (head.start <= a->names.at[i] && a->names.at[i] < head.end) return true;
  return false;
}

static void attach_in(attacher *a, es_c_file *file) {
  es_unit *unit = a->unit;
  es_comments comments = es_read_comments(&unit->arena, file->source);
  *a = (attacher){unit, file};
  for (size_t i = 0; i < comments.silencers.count; i++)
    ES_PUSH(&unit->cx->keep, unit->project->silencers, comments.silencers.at[i]);
  if (comments.lines.count) find_names(a);
  size_t blank_until = 0; /* Directives with nothing between them share their head. */
  es_byte_range head = {0};
  for (size_t i = 0; i < comments.lines.count && !es_failed(unit->cx); i++) {
    const es_directive_line *line = &comments.lines.at[i];
    if (line->comment_end > blank_until) {
      const char *text = file->source->text;
      blank_until = (size_t)(es_skip_blanks(text + line->comment_end) - text);
      head = head_after(a, line->comment_end);
    }
    if (!line->error && !line->follows_code && names_function(a, head))
      ES_PUSH(&unit->arena, file->directives,
              (es_comment_directive){es_text_string(&line->text), line->span,
                                     .code_start = head.start, .code_end = head.end});
    else if (!is_skipped(a, line->comment_end - 1))
      es_fail_at(unit->cx, ES_BAD_INPUT, line->span, "%s",
                 line->error
                     ? line->error
                     : "a directive must stand on a line of its own, directly above a function");
  }
}

void es_attach_directives(es_unit *unit) {
  attacher a = {unit};
  for (size_t i = 0; i < unit->files.count && !es_failed(unit->cx); i++)
    attach_in(&a, unit->files.at[i]);
}
