/* Contracts for code that must stay untouched: lines of the form `FUNCTION: DIRECTIVE`. */
#include "base/scan.h"
#include "base/source.h"
#include "cfront/project.h"

static size_t name_length(const char *at) {
  size_t length = 0;
  while (es_is_word_byte(at[length]) || at[length] == '$' ||
         (at[length] & 0x80 && !es_space_length(at + length)))
    length++;
  return length;
}

static void read_line(es_project *project, const char *line, es_span span) {
  const char *name = line, *end = line + span.length;
  while (es_space_length(name)) name += es_space_length(name);
  if (name == end || *name == '#' || es_starts_with(name, "//")) return;
  size_t length = name_length(name);
  const char *colon = name + length;
  while (es_space_length(colon)) colon += es_space_length(colon);
  if (!length || *colon != ':') {
    es_fail_at(
        project->cx, ES_BAD_INPUT, span,
        "expected the name of a function, a colon and a directive, as in `scale: shape x[n]`");
    return;
  }
  es_span name_span = {span.source, span.line, (uint32_t)(name - line) + 1, (uint32_t)length};
  span.column += (uint32_t)(colon + 1 - line);
  span.length = (uint32_t)strcspn(colon + 1, "#\n");
  es_text text = {.arena = &project->arena};
  es_add_clause_text(&text, colon + 1, span.length);
  if (es_failed(project->cx)) return;
  es_directive_outcome outcome = es_check_keyword(project->cx, text.bytes, span);
  if (outcome.error) es_fail_at(project->cx, ES_BAD_INPUT, outcome.span, "%s", outcome.error);
  ES_PUSH(&project->arena, project->directives,
          (es_side_directive){es_copy_text(&project->arena, name, length), text.bytes, span,
                              name_span});
}

void es_read_side_file(es_project *project, const es_source *source) {
  uint32_t number = 1;
  for (const char *line = source ? source->text : ""; *line && !es_failed(project->cx); number++) {
    const char *end = es_end_of_line(line);
    read_line(project, line, (es_span){source, number, 1, (uint32_t)(end - line)});
    line = es_skip_line_break(end);
  }
}

/* Letters that are changed or added at the ends may name a sibling, as `sgemm` and `gemm_nt` do. */
static bool is_slip_for(const char *written, const char *name) {
  size_t length = strlen(written), own = strlen(name);
  if (es_is_nearly(written, length, name, 0)) return true;
  if (own < 4 || !es_is_nearly(written, length, name, 1)) return false;
  size_t same = 0;
  while (written[same] == name[same]) same++;
  if (length == own) return written[same + 1] != name[same + 1];
  return same > 0 && (length < own || same < own) && !es_is_digit(name[same]);
}

static const char *function_meant_by(es_unit *unit, const char *written) {
  for (size_t i = 0; i < unit->top.count; i++) {
    if (unit->top.at[i].kind != CXCursor_FunctionDecl ||
        !es_unit_holds(unit, unit->top.at[i], &(size_t){0}))
      continue;
    const char *name = es_unit_name(unit, unit->top.at[i]);
    if (is_slip_for(written, name)) return name;
  }
  return NULL;
}

void es_expect_side_names_spelt(es_unit *unit) {
  es_project *project = unit->project;
  for (size_t i = 0; i < project->directives.count && !es_failed(unit->cx); i++) {
    es_side_directive d = project->directives.at[i];
    const char *meant =
        es_unit_declarations(unit, d.function).count ? NULL : function_meant_by(unit, d.function);
    if (meant && !es_find_word(unit->source->text, d.function) &&
        !es_project_mentions(project, d.function))
      es_fail_at(unit->cx, ES_BAD_INPUT, d.name_span,
                 "there is no function `%s`, but there is `%s`", d.function, meant);
  }
}

void es_expect_contracts_used(es_ctx *cx, const es_read_options *options) {
  es_project project;
  es_project_open(&project, cx, NULL, options);
  for (size_t i = 0; i < project.directives.count && !es_failed(cx); i++) {
    es_side_directive d = project.directives.at[i];
    if (!es_project_mentions(&project, d.function))
      es_fail_at(cx, ES_BAD_INPUT, d.name_span, "no file mentions a function `%s`", d.function);
  }
  es_project_close(&project);
}
