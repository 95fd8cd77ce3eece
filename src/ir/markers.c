#include "ir/markers.h"

#include "base/scan.h"
#include "ir/directives.h"

static const char name[] = "everyshape";
enum { NAME_LENGTH = sizeof name - 1, MOST_SLIPS = 2 };

#define AS_TEXT(keyword) #keyword,
static const char *const keywords[] = {ES_CLAUSES(AS_TEXT) "ignore"};

static const char *skip_any(const char *at, const char *end, const char *bytes) {
  while (at < end && strchr(bytes, *at)) at++;
  return at;
}

static const char *skip_letters(const char *at, const char *end) {
  while (at < end && es_is_letter(*at)) at++;
  return at;
}

static bool has_any(const char *at, const char *end, const char *bytes) {
  while (at < end && !strchr(bytes, *at)) at++;
  return at < end;
}

static bool is_operand(const es_token *token) {
  return token->kind == ES_TOKEN_NUMBER ||
         (token->kind == ES_TOKEN_NAME && !es_token_is(token, "in") && !es_token_is(token, "and") &&
          !es_token_is(token, "or"));
}

bool es_reads_as_code(const char *at, const char *end) {
  es_lexer lexer = es_lexer_new(at, (es_span){.length = (uint32_t)(end - at)});
  if (lexer.token.kind == ES_TOKEN_END) return false;
  for (; lexer.token.kind != ES_TOKEN_END; es_lexer_advance(&lexer)) {
    const es_token *token = &lexer.token;
    bool ends_sentence = token->text[token->span.length - 1] == '.' && !es_token_is(token, "..");
    if (ends_sentence || (is_operand(token) && is_operand(&lexer.previous))) return false;
  }
  return true;
}

/* The keyword that the word at `at` is, or nearly is; NULL if there is none. */
static const char *keyword_at(const char *at, const char *end, size_t slips) {
  size_t length = (size_t)(skip_letters(at, end) - at);
  for (size_t i = 0; i < ES_COUNT(keywords); i++)
    if (es_is_nearly(at, length, keywords[i], slips)) return keywords[i];
  return NULL;
}

bool es_starts_like_clause(const char *at, const char *end) {
  return keyword_at(skip_any(at, end, " \t"), end, MOST_SLIPS) != NULL;
}

static bool starts_with_kind(const char *at) {
  for (es_kind kind = 0; kind < ES_KIND_MALFORMED; kind++)
    if (es_starts_with(at, es_kind_name(kind)) && !es_is_letter(at[strlen(es_kind_name(kind))]))
      return true;
  return false;
}

/* A longer word, such as `assumes`, makes a sentence. */
bool es_reads_as_clause(const char *at, const char *end) {
  at = skip_any(at, end, " \t");
  const char *keyword = keyword_at(at, end, 1), *word_end = skip_letters(at, end);
  const char *rest = skip_any(word_end, end, " \t");
  if (!keyword || (size_t)(word_end - at) > strlen(keyword) || rest == end) return false;
  if (strcmp(keyword, "ignore") == 0) return starts_with_kind(rest);
  const char *needed = strcmp(keyword, "shape") == 0    ? "["
                       : strcmp(keyword, "values") == 0 ? "."
                                                        : NULL;
  return (es_is_word_byte(*rest) || strchr("(!-", *rest)) && es_reads_as_code(rest, end) &&
         (!needed || has_any(rest, end, needed));
}

static bool is_name(const char *at, const char *end, size_t slips) {
  return es_is_nearly(at, (size_t)(end - at), name, slips);
}

/* The end of the name at `at`, however it is spelt or split; NULL if it is not there. */
static const char *skip_misspelt_name(const char *at, const char *end) {
  const char *first = skip_letters(at, end);
  const char *second = first < end && first > at ? skip_letters(first + 1, end) : first;
  return is_name(at, first, MOST_SLIPS) ? first : is_name(at, second, MOST_SLIPS) ? second : NULL;
}

static es_marker marker_at_start(const char *at, const char *end) {
  const char *word = at;
  while (word < end && !es_is_letter(*word) && !strchr("`'\"", *word)) word++;
  const char *after = skip_misspelt_name(word, end);
  if (!after) return (es_marker){ES_PROSE};
  const char *colon = skip_any(after, end, " \t"), *rest = colon;
  while (rest < end && !es_is_letter(*rest)) rest++;
  bool is_label = word == at && colon < end && *colon == ':' && after == skip_letters(at, end);
  bool is_meant = es_starts_like_clause(rest, end);
  if (is_label && is_name(at, after, 0) &&
      (es_starts_with(at, "everyshape:") || is_meant || rest == end || has_any(rest, end, "[<>=")))
    return (es_marker){ES_MARKED, at, colon + 1};
  if (!(is_label && is_meant) && !es_reads_as_clause(rest, end)) return (es_marker){ES_PROSE};
  return (es_marker){ES_MISMARKED, word, colon < end && *colon == ':' ? colon + 1 : after};
}

/* One that is quoted is only spoken of. */
static es_marker marker_inside(const char *at, const char *end) {
  for (const char *colon = at; (colon = memchr(colon, ':', (size_t)(end - colon))); colon++) {
    if (colon - at < NAME_LENGTH || !is_name(colon - NAME_LENGTH, colon, 0)) continue;
    if (has_any(at, colon, "`\"") || !es_reads_as_clause(colon + 1, end)) break;
    return (es_marker){ES_MISMARKED, colon - NAME_LENGTH, colon + 1};
  }
  return (es_marker){ES_PROSE};
}

es_marker es_marker_in(const char *at, const char *end) {
  es_marker marker = marker_at_start(at, end);
  return marker.marking == ES_PROSE ? marker_inside(at, end) : marker;
}
