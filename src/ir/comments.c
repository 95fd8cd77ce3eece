#include "ir/comments.h"

#include "base/scan.h"
#include "base/source.h"
#include "ir/directives.h"
#include "ir/markers.h"

typedef struct {
  es_arena *arena;
  const es_source *source;
  es_comments found;
  const char *counted, *line_start; /* How far lines have been counted, and the last of them. */
  uint32_t line, code_line;         /* The second is the last that had code. */
  size_t placed;                    /* The first silencer that lacks its line. */
  size_t comment_end;

  /* Of the last directive, for the lines directly below it. */
  uint32_t next_line; /* 0 once something else has come. */
  int brackets;
  bool is_unfinished, is_in_list; /* A marker that stands alone heads a list of clauses. */
} scanner;

static void count_lines(scanner *s, const char *to) {
  for (; s->counted < to; s->counted++) {
    if (*s->counted != '\n' && (*s->counted != '\r' || s->counted[1] == '\n')) continue;
    s->line++;
    s->line_start = s->counted + 1;
  }
}

static es_span span_of(const scanner *s, const char *at, const char *end) {
  return (es_span){s->source, s->line, (uint32_t)(at - s->line_start) + 1, (uint32_t)(end - at)};
}

static void refuse(scanner *s, es_span span, const char *error) {
  ES_PUSH(s->arena, s->found.lines,
          (es_directive_line){error, .span = span, .comment_end = s->comment_end});
  s->next_line = 0;
}

static const char *skip_spaces(const char *at, const char *end) {
  while (at < end && es_space_length(at)) at += es_space_length(at);
  return at;
}

static void refuse_kind(scanner *s, const char *at, const char *end) {
  es_ctx *cx = s->arena->cx;
  es_text kinds = {.arena = s->arena};
  for (es_kind kind = 0; kind < ES_KIND_MALFORMED; kind++)
    es_text_printf(&kinds, "%s%s", kind ? ", " : "", es_kind_name(kind));
  refuse(s, span_of(s, at, end),
         end > at ? es_format(cx, "`%.*s` is not a kind; `ignore` takes one of %s", (int)(end - at),
                              at, es_text_string(&kinds))
                  : es_format(cx, "`ignore` needs a kind: one of %s", es_text_string(&kinds)));
}

/* Reads `KIND REASON`. The reason may stand in brackets, or after a colon or a dash. */
static void add_silencer(scanner *s, const char *at, const char *end) {
  const char *word = skip_spaces(at, end);
  for (at = word; at < end && (es_is_word_byte(*at) || *at == '-');) at++;
  es_kind kind = 0;
  while (kind < ES_KIND_MALFORMED &&
         !es_is_nearly(word, (size_t)(at - word), es_kind_name(kind), 0))
    kind++;
  if (kind == ES_KIND_MALFORMED) {
    refuse_kind(s, word, at);
    return;
  }
  while (at < end && strchr(" \t:;-", *at)) at++;
  size_t brackets = at < end && *at == '[' && end[-1] == ']';
  ES_PUSH(s->arena, s->found.silencers,
          (es_silencer){kind, s->code_line == s->line ? s->line : 0, at + brackets,
                        (size_t)(end - at) - 2 * brackets, span_of(s, word, end)});
  if (s->code_line == s->line) s->placed = s->found.silencers.count;
  s->is_unfinished = false;
  s->next_line = s->is_in_list ? s->line + 1 : 0;
}

/* Adds a line to the last directive, and sees whether another must follow. */
static void extend(scanner *s, const char *at, const char *end) {
  es_directive_line *last = &s->found.lines.at[s->found.lines.count - 1];
  bool is_spliced = end > at && end[-1] == '\\';
  size_t start = last->text.length;
  es_add_clause_text(&last->text, at, (size_t)(end - at) - is_spliced);
  last->span.length = (uint32_t)last->text.length;
  last->comment_end = s->comment_end;
  es_lexer lexer = es_lexer_new(es_text_string(&last->text) + start,
                                (es_span){.length = (uint32_t)(last->text.length - start)});
  for (; lexer.token.kind != ES_TOKEN_END; es_lexer_advance(&lexer))
    s->brackets += !!strchr("([", *lexer.token.text) - !!strchr(")]", *lexer.token.text);
  s->is_unfinished =
      is_spliced || s->brackets > 0 ||
      (lexer.previous.kind == ES_TOKEN_SYMBOL && !strchr(")];", *lexer.previous.text));
  s->next_line = s->line + 1;
}

static void add_directive(scanner *s, const char *at, const char *end) {
  const char *word = skip_spaces(at, end);
  if (word == end) {
    s->is_in_list = true;
  } else if (es_is_nearly(word, es_word_length(word), "ignore", 0)) {
    add_silencer(s, word + es_word_length(word), end);
    return;
  }
  ES_PUSH(s->arena, s->found.lines,
          (es_directive_line){
              NULL, {s->arena}, span_of(s, at, end), .follows_code = s->code_line == s->line});
  s->brackets = 0;
  if (!es_failed(s->arena->cx)) extend(s, at, end);
}

static bool starts_with_operator(const char *at, const char *end) {
  es_lexer lexer = es_lexer_new(at, (es_span){.length = (uint32_t)(end - at)});
  if (lexer.token.kind != ES_TOKEN_SYMBOL || !strchr("&|+-<>=!,?", *at)) return false;
  es_lexer_advance(&lexer);
  bool has_operand = lexer.token.kind == ES_TOKEN_NUMBER || es_token_is(&lexer.token, "(") ||
                     es_token_is(&lexer.token, "!") ||
                     (lexer.token.kind == ES_TOKEN_NAME && *at != '-'); /* That is a bullet. */
  return has_operand && es_reads_as_code(at, end);
}

/* A line with no marker, directly below a directive. */
static void read_sequel(scanner *s, const char *at, const char *end) {
  es_directive_line *last =
      s->found.lines.count ? &s->found.lines.at[s->found.lines.count - 1] : NULL;
  bool is_heading = last && !last->error && !*es_skip_blanks(es_text_string(&last->text));
  if (s->is_in_list && !s->is_unfinished && (is_heading || es_starts_like_clause(at, end))) {
    s->found.lines.count -= is_heading;
    add_directive(s, at, end);
  } else if (last && (s->is_unfinished || starts_with_operator(at, end))) {
    es_text_printf(&last->text, "\n%*s", (int)(at - s->line_start), "");
    extend(s, at, end);
  } else if (es_reads_as_clause(at, end)) {
    refuse(s, span_of(s, at, end),
           "this reads as a directive, but `everyshape:` does not start it");
  }
}

static void read_line(scanner *s, const char *at, const char *end) {
  es_marker marker = es_marker_in(at, end);
  if (marker.marking == ES_MARKED) {
    s->is_in_list = false;
    add_directive(s, marker.end, end);
  } else if (marker.marking == ES_MISMARKED) {
    refuse(s, span_of(s, marker.start, marker.end),
           "a directive must start its line of a comment with `everyshape:`");
  } else if (s->line == s->next_line && at < end) {
    read_sequel(s, at, end);
  }
}

/* Without the blanks at the end, and the stars that frame a comment. */
static const char *trim(const char *at, const char *end, bool closes) {
  const char *text_end = end;
  while (text_end > at && strchr(" \t", text_end[-1])) text_end--;
  const char *stars = text_end;
  while (stars > at && stars[-1] == '*') stars--;
  if (closes || (stars - at >= 2 && stars[-2] == ' ' && stars[-1] == ' ')) text_end = stars;
  while (text_end > at && strchr(" \t", text_end[-1])) text_end--;
  return text_end;
}

/* A comment inside a comment has been commented out, as has a `//` line in a block with code. */
static void read_comment(scanner *s, const char *at, const char *end) {
  bool is_block = at[1] == '*',
       is_closed = is_block && end - at >= 4 && es_starts_with(end - 2, "*/");
  s->comment_end = (size_t)(end - s->source->text);
  end -= is_closed ? 2 : 0;
  bool holds_code = is_block && memchr(at, '{', (size_t)(end - at));
  for (const char *line = at; line < end && !es_failed(s->arena->cx);) {
    const char *stop = line;
    while (stop < end && *stop != '\r' && *stop != '\n') stop++;
    const char *leader = skip_spaces(line, stop), *text = leader;
    while (text < stop && strchr("/*!", *text)) text++;
    text = skip_spaces(text + (text > leader && text < stop && *text == '<'), stop);
    count_lines(s, line);
    if (!es_starts_with(text, "//") && !es_starts_with(text, "/*") &&
        !(holds_code && es_starts_with(leader, "//")))
      read_line(s, text, trim(text, stop, is_block && stop == end));
    line = stop < end ? es_skip_line_break(stop) : end;
  }
}

static void note_code(scanner *s, const char *at) {
  count_lines(s, at);
  s->code_line = s->line;
  s->next_line = 0;
  for (; s->placed < s->found.silencers.count; s->placed++)
    s->found.silencers.at[s->placed].line = s->line;
}

static void check_keywords(scanner *s) {
  for (size_t i = 0; i < s->found.lines.count && !es_failed(s->arena->cx); i++) {
    es_directive_line *line = &s->found.lines.at[i];
    if (line->error) continue;
    es_directive_outcome outcome =
        es_check_keyword(s->arena->cx, es_text_string(&line->text), line->span);
    line->error = outcome.error;
    if (outcome.error) line->span = outcome.span;
  }
}

es_comments es_read_comments(es_arena *arena, const es_source *source) {
  const char *at = es_skip_byte_order_mark(source->text), *pragma_end = at;
  scanner s = {arena, source, .counted = source->text, .line_start = source->text, .line = 1};
  while (*(at += strspn(at, " \t\r\n\f\v")) && !es_failed(arena->cx)) {
    const char *end = es_skip_comment(at);
    if (end > at) {
      read_comment(&s, at, end);
      at = end;
      continue;
    }
    if (*at == '#' && at >= pragma_end && es_starts_with(at + 1 + strspn(at + 1, " \t"), "pragma"))
      pragma_end = es_end_of_logical_line(at);
    if (at >= pragma_end) note_code(&s, at);
    at = es_skip_token(at);
  }
  if (s.placed < s.found.silencers.count)
    refuse(&s, s.found.silencers.at[s.placed].span, "`ignore` must stand after code, or above it");
  check_keywords(&s);
  return s.found;
}

static void add_syntax_error(es_program *program, es_span span, const char *message) {
  ES_PUSH(&program->cx->keep, program->syntax_errors,
          (es_finding){.kind = ES_KIND_MALFORMED, .span = span, .message = message});
}

void es_apply_comments(es_program *program, const es_source *source) {
  es_comments comments = es_read_comments(&program->cx->keep, source);
  for (size_t i = 0; i < comments.lines.count && !es_failed(program->cx); i++) {
    const es_directive_line *line = &comments.lines.at[i];
    es_directive_outcome outcome = {line->error, line->span};
    if (!line->error)
      outcome = es_apply_directive(&(es_directive_scope){program}, NULL,
                                   es_text_string(&line->text), line->span);
    if (outcome.error) add_syntax_error(program, outcome.span, outcome.error);
  }
  for (size_t i = 0; i < comments.silencers.count; i++)
    add_syntax_error(program, comments.silencers.at[i].span, "`ignore` works only in C");
}
