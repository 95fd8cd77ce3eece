#include "cfront/gauge.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/scan.h"
#include "base/source.h"
#include "base/stack.h"

/* In proportion to the stack that clang needs for one of each. */
enum { OPERATOR = 1, ASSIGNMENT = 3, STATEMENT = 5, PREFIX = 50 };

typedef struct {
  const char *at, *end;
} stretch;

/* The weight of what is open between two brackets, at the token that is being read. */
typedef struct {
  char bracket;
  int outside, statements, statements_at_if, commas, operators, prefixes;
} level;

typedef struct {
  es_ctx *cx;
  const es_source *source;
  const char *place; /* In the source: the token, or the macro that it comes from. */
  int limit;
  size_t expanded_tokens;
  ES_VECTOR(level) levels;
  bool follows_operand, follows_statement;

  size_t disabled; /* The depth of conditions within an `#if 0`, which may hold any text. */
  es_names macros;
  es_names types;  /* The weight of each typedef and tag: those that it is made of count too. */
  int type_weight; /* Of the declaration of a type that is being read; else 0. */
  stretch tag; /* The first new name in it. A tag comes before the fields that give its weight. */
} gauge;

static bool is(stretch token, const char *text) {
  return *token.at == *text && (size_t)(token.end - token.at) == strlen(text) &&
         es_starts_with(token.at, text);
}

static bool is_among(stretch token, const char *words) {
  size_t length = (size_t)(token.end - token.at);
  for (const char *at = words; *at && length; at++)
    if (*at == *token.at && (at == words || at[-1] == ' ') && !strncmp(at, token.at, length) &&
        (at[length] == ' ' || !at[length]))
      return true;
  return false;
}

static bool is_name(stretch token) { return es_is_word_byte(*token.at) && !es_is_digit(*token.at); }

/* Takes the next token off the text. At the end it is empty. */
static stretch take(stretch *text) {
  const char *at = text->at < text->end ? es_skip_blanks(text->at) : text->end;
  while (*at == '\\' && at < text->end) at = es_skip_blanks(at + 1);
  if (at >= text->end) return (stretch){text->end, text->at = text->end};
  const char *end = es_skip_token(at);
  while (es_is_digit(*at) && (*end == '.' || es_is_word_byte(*end))) end++;
  if (strchr("=!<>&|+-", *at) &&
      is_among((stretch){at, at + 2}, "== != <= >= && || << >> -> ++ --"))
    end++;
  return (stretch){at, text->at = end};
}

static es_word *find(const es_names *names, stretch name) {
  return names->count ? es_names_find(names, name.at, (size_t)(name.end - name.at)) : NULL;
}

static void put(es_names *names, stretch name, es_word value) {
  es_names_put(names, es_copy_text(names->map.arena, name.at, (size_t)(name.end - name.at)), value);
}

static void refuse(gauge *g, const char *what) {
  if (es_failed(g->cx)) return;
  es_fail_at(g->cx, ES_TOO_LARGE, es_span_at(g->source, (size_t)(g->place - g->source->text), 1),
             "%s for the C parser", what);
}

static level *innermost(const gauge *g) { return &g->levels.at[g->levels.count - 1]; }

/* The commas of an initialiser do not nest. */
static int weight_of(const level *l) {
  return l->outside + l->statements + l->operators + l->prefixes +
         (l->bracket == '{' ? 0 : l->commas);
}

static void open_bracket(gauge *g, char bracket) {
  int outside = weight_of(innermost(g)) + (bracket == '{' ? STATEMENT : PREFIX);
  ES_PUSH(&g->cx->scratch, g->levels, (level){bracket, outside});
}

/* The branches of an #if may leave brackets open. A brace in the first column closes them all. */
static void close_bracket(gauge *g, stretch token) {
  bool closes_all = *token.at == '}' && token.at > g->source->text && token.at[-1] == '\n';
  if (g->levels.count > 1) g->levels.count = closes_all ? 1 : g->levels.count - 1;
  if (*token.at == ')') innermost(g)->prefixes += PREFIX; /* It may have been a cast. */
  if (*token.at == ']') innermost(g)->operators += OPERATOR;
}

static void weigh_type(gauge *g, stretch name) {
  bool is_outside = g->levels.count == 1;
  if (is_outside && !g->type_weight && is_among(name, "typedef struct union"))
    g->type_weight = STATEMENT;
  if (!g->type_weight) return;
  const es_word *known = find(&g->types, name);
  if (known && known->number >= g->type_weight) g->type_weight = (int)known->number + STATEMENT;
  if (known || !is_outside || is_among(name, "typedef struct union")) return;
  put(&g->types, name, (es_word){.number = g->type_weight});
  if (!g->tag.at) g->tag = name;
}

static void end_type(gauge *g) {
  if (g->tag.at) put(&g->types, g->tag, (es_word){.number = g->type_weight});
  g->type_weight = 0;
  g->tag = (stretch){0};
}

static void weigh_word(gauge *g, level *l, stretch word) {
  if (is_among(word, "sizeof _Alignof __extension__ __real__ __imag__")) {
    l->prefixes += PREFIX;
    return;
  }
  l->prefixes = 0;
  if (is_among(word, "if for while do switch")) l->statements += STATEMENT;
  if (is(word, "if")) l->statements_at_if = l->statements;
  g->follows_operand = true;
  if (is_name(word)) weigh_type(g, word);
}

static void weigh(gauge *g, stretch token) {
  level *l = innermost(g);
  if (g->follows_statement) {
    int still_open = is(token, "else") ? l->statements_at_if : 0;
    *l = (level){l->bracket, l->outside, still_open, still_open};
  }
  char c = *token.at;
  bool is_binary = g->follows_operand;
  g->follows_operand = c == ')' || c == ']';
  g->follows_statement = c == ';' || c == '}';
  if (es_is_word_byte(c) || c == '"' || c == '\'' || c & 0x80) {
    weigh_word(g, l, token);
  } else if (strchr("([{", c)) {
    open_bracket(g, c);
  } else if (strchr(")]}", c)) {
    close_bracket(g, token);
  } else if (c == ',') {
    *l = (level){l->bracket, l->outside, l->statements, l->statements_at_if, l->commas + OPERATOR};
  } else if (c == ';') {
    l->operators += l->bracket == '{' ? l->commas : 0;
    if (g->levels.count == 1) end_type(g);
  } else if (is_binary || c == ':' || c == '=') {
    l->prefixes = 0;
    l->operators += c == ':' ? STATEMENT : is(token, "=") ? ASSIGNMENT : OPERATOR;
  } else {
    l->prefixes += PREFIX;
  }
  if (weight_of(innermost(g)) > g->limit) refuse(g, "this is too long or nests too deep");
  if (g->type_weight > g->limit) refuse(g, "this type nests too deep");
}

typedef struct {
  stretch parameters; /* NULL if it has no brackets. */
  stretch body;
} macro;

typedef struct expansion {
  const macro *macro;
  stretch arguments;
  const struct expansion *outer; /* Where the arguments are written. */
} expansion;

static stretch take_counted(gauge *g, stretch *text) {
  if (++g->expanded_tokens > ES_MAX_MACRO_TOKENS) refuse(g, "macros expand to too many tokens");
  if (es_failed(g->cx)) text->at = text->end;
  return take(text);
}

/* Takes the text up to a closing bracket, or to a comma too, and then that. */
static stretch take_until(gauge *g, stretch *text, bool stops_at_comma) {
  const char *start = text->at;
  for (size_t open = 0;;) {
    stretch token = take_counted(g, text);
    if (token.at == token.end ||
        (!open && (*token.at == ')' || (stops_at_comma && *token.at == ','))))
      return (stretch){start, token.at};
    open += *token.at == '(';
    open -= *token.at == ')';
  }
}

/* NULL unless the name is a parameter. */
static stretch argument_named(gauge *g, const expansion *e, stretch name) {
  size_t position = 0, length = (size_t)(name.end - name.at);
  stretch parameters = e->macro->parameters, arguments = e->arguments;
  while (parameters.at != parameters.end) {
    stretch token = take(&parameters);
    position += is(token, ",");
    bool is_rest = is(token, ".") && is(name, "__VA_ARGS__");
    if (!is_rest &&
        ((size_t)(token.end - token.at) != length || memcmp(token.at, name.at, length) != 0))
      continue;
    while (position--) take_until(g, &arguments, true);
    return take_until(g, &arguments, !is_rest);
  }
  return (stretch){0};
}

static void read_tokens(gauge *g, stretch text, const expansion *within, size_t depth);

/* False unless `name` is a macro or a parameter. It takes the arguments off `rest`. */
static bool expand(gauge *g, stretch name, stretch *rest, const expansion *within, size_t depth) {
  if (!is_name(name) || es_is_too_deep(g->cx, depth)) return false;
  stretch argument = within ? argument_named(g, within, name) : (stretch){0};
  if (argument.at) {
    read_tokens(g, argument, within->outer, depth + 1);
    return true;
  }
  const es_word *found = find(&g->macros, name);
  expansion e = {found ? found->constant : NULL, .outer = within};
  for (const expansion *open = within; open && e.macro; open = open->outer)
    if (open->macro == e.macro) return false;
  if (!e.macro) return false;
  if (e.macro->parameters.at) {
    stretch after = *rest;
    if (!is(take(&after), "(")) return false;
    e.arguments = take_until(g, &after, false);
    *rest = after;
  }
  read_tokens(g, e.macro->body, &e, depth + 1);
  return true;
}

static void read_tokens(gauge *g, stretch text, const expansion *within, size_t depth) {
  for (stretch token; token = take_counted(g, &text), token.at != token.end;)
    if (!expand(g, token, &text, within, depth)) weigh(g, token);
}

static void define(gauge *g, stretch line) {
  stretch name = take(&line);
  macro *m = ES_NEW(&g->cx->scratch, macro, 1);
  if (!m) return;
  if (*name.end == '(') {
    take(&line);
    m->parameters = take_until(g, &line, false);
  }
  m->body = line;
  put(&g->macros, name, (es_word){.constant = m});
}

static void read_preprocessor_line(gauge *g, stretch line) {
  stretch keyword = take(&line), rest = line;
  if (g->disabled) {
    g->disabled += is_among(keyword, "if ifdef ifndef");
    g->disabled -= is_among(keyword, g->disabled == 1 ? "else elif endif" : "endif");
    return;
  }
  g->disabled = is(keyword, "if") && is(take(&rest), "0") && es_skip_blanks(rest.at) >= rest.end;
  if (is(keyword, "define")) define(g, line);
  if (is(keyword, "undef")) put(&g->macros, take(&line), (es_word){0});
  if (!is_among(keyword, "if elif")) return;
  size_t count = g->levels.count;
  open_bracket(g, '(');
  read_tokens(g, line, NULL, 1);
  if (g->levels.count > count) g->levels.count = count;
}

bool es_expect_parsable(es_ctx *cx, const es_source *source) {
  es_arena_mark mark = es_arena_save(&cx->scratch);
  gauge g = {cx, source, .macros.map.arena = &cx->scratch, .types.map.arena = &cx->scratch};
  g.limit = (int)(ES_MAX_C_WEIGHT * es_nesting_limit(cx) / ES_MAX_NESTING);
  ES_PUSH(&cx->scratch, g.levels, (level){'{'});
  stretch text = {source->text, source->text + strlen(source->text)};
  for (stretch token; !es_failed(cx) && (token = take(&text), token.at != token.end);) {
    g.place = token.at;
    if (is(token, "#")) {
      text.at = es_end_of_logical_line(token.at);
      read_preprocessor_line(&g, (stretch){token.end, text.at});
    } else if (!g.disabled && !expand(&g, token, &text, NULL, 0)) {
      weigh(&g, token);
    }
  }
  es_arena_restore(&cx->scratch, mark);
  return !es_failed(cx);
}
