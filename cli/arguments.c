/* The command line. getopt would take a formula such as "-n < 0" for an option. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

typedef enum {
  FUNCTION,
  SHAPE,
  ASSUME,
  WRITES,
  CHECKS,
  STRICT,
  REPRO,
  FORMAT,
  TIMEOUT,
  LINE,
  ITERATION,
  BATCH,
  NO_Z3,
  CONTRACTS,
  LANGUAGE,
  DATABASE,
  THREADS,
  ALLOW_UNKNOWN,
  NO_ADVICE,
  DUMP_SMT,
  DIM,
  AT,
  OUTPUT,
  FAST_MATH,
  TARGET,
  EXPLAIN,
  HELP,
  OPTION_COUNT
} option;

enum { ALL = READERS | PROVE | SIMPLIFY | SHAPES };
enum { DEFAULT_CHECK_SECONDS = 60, MAX_THREADS = 1024 };

static const struct {
  const char *name;
  bool has_value;
  unsigned commands;
} options[OPTION_COUNT] = {
    [FUNCTION] = {"--function", true, READERS},
    [SHAPE] = {"--shape", true, READERS},
    [ASSUME] = {"--assume", true, ALL},
    [WRITES] = {"--writes", true, READERS},
    [CHECKS] = {"--checks", true, CHECK},
    [STRICT] = {"--strict", false, CHECK},
    [REPRO] = {"--repro", true, CHECK},
    [FORMAT] = {"--format", true, ALL & ~IR & ~OPT},
    [TIMEOUT] = {"--timeout", true, ALL & ~IR},
    [LINE] = {"--line", true, BOUNDS},
    [ITERATION] = {"--iteration", false, BOUNDS},
    [BATCH] = {"--batch", true, PROVE},
    [NO_Z3] = {"--no-z3", false, ALL & ~IR},
    [HELP] = {"--help", false, ALL},
    [CONTRACTS] = {"--contracts", true, READERS},
    [LANGUAGE] = {"--language", true, READERS},
    [DATABASE] = {"-p", true, READERS},
    [THREADS] = {"-j", true, CHECK},
    [ALLOW_UNKNOWN] = {"--allow-unknown", false, CHECK},
    [NO_ADVICE] = {"--no-advice", false, CHECK},
    [DUMP_SMT] = {"--dump-smt", true, CHECK | PROVE},
    [DIM] = {"--dim", true, CHECK | SHAPES},
    [AT] = {"--at", true, CHECK},
    [OUTPUT] = {"-o", true, SHAPES | OPT},
    [FAST_MATH] = {"--fast-math", false, OPT},
    [TARGET] = {"--target", true, OPT},
    [EXPLAIN] = {"--explain", false, OPT},
};

static void append(es_strings *list, const char *word) {
  ((const char **)list->at)[list->count++] = word;
}

static bool is_word(const char *word, size_t length, const char *name) {
  return strlen(name) == length && strncmp(word, name, length) == 0;
}

static bool parse_kinds(const char *list, es_kinds *kinds) {
  for (const char *name = list;; name++) {
    name += strspn(name, " ");
    size_t length = strcspn(name, ", ");
    int kind = 0;
    while (kind < ES_KIND_COUNT && !is_word(name, length, es_kind_name((es_kind)kind))) kind++;
    if (kind == ES_KIND_COUNT) {
      complain("--checks: `%.*s` is not a kind; the kinds are:", (int)length, name);
      for (kind = 0; kind < ES_KIND_COUNT; kind++)
        fprintf(stderr, "  %s\n", es_kind_name((es_kind)kind));
      return false;
    }
    *kinds |= ES_KIND_BIT(kind);
    name += length;
    if (!*name) return true;
  }
}

static bool parse_format(const char *name, command_bit bit, es_format_kind *format) {
  *format = strcmp(name, "json") == 0                    ? ES_AS_JSON
            : bit == DEPS && strcmp(name, "dot") == 0    ? ES_AS_DOT
            : bit == CHECK && strcmp(name, "sarif") == 0 ? ES_AS_SARIF
                                                         : ES_AS_TEXT;
  if (*format != ES_AS_TEXT || strcmp(name, "text") == 0) return true;
  complain("--format takes `text`%s `json`, not `%s`",
           bit == DEPS    ? ", `dot` or"
           : bit == CHECK ? ", `sarif` or"
                          : " or",
           name);
  return false;
}

static bool parse_threads(const char *value, uint32_t *threads) {
  char *end = NULL;
  long count = strtol(value, &end, 10);
  if (*end || !isdigit((unsigned char)*value) || count > MAX_THREADS) {
    complain("-j takes a number of threads up to %d, or 0 for one a core, not `%s`", MAX_THREADS,
             value);
    return false;
  }
  if (!count) count = sysconf(_SC_NPROCESSORS_ONLN);
  *threads = count > 0 ? (uint32_t)count : 1;
  return true;
}

static bool parse_target(const char *name, es_target *target) {
  for (int i = 0; i < ES_TARGET_COUNT; i++) {
    *target = (es_target)i;
    if (strcmp(name, es_target_name(*target)) == 0) return true;
  }
  complain("--target takes `native`, `sse2`, `avx2`, `avx512` or `neon`, not `%s`", name);
  return false;
}

static bool parse_language(const char *name, es_language *language) {
  *language = strcmp(name, "c") == 0      ? ES_LANGUAGE_C
              : strcmp(name, "te") == 0   ? ES_LANGUAGE_TE
              : strcmp(name, "onnx") == 0 ? ES_LANGUAGE_ONNX
                                          : ES_NO_LANGUAGE;
  if (!*language) complain("--language takes `c`, `te` or `onnx`, not `%s`", name);
  return *language != ES_NO_LANGUAGE;
}

static bool apply(option which, const char *value, command_bit bit, arguments *args) {
  char *end = NULL;
  switch (which) {
  case FUNCTION: append(&args->read.functions, value); break;
  case SHAPE: append(&args->read.shapes, value); break;
  case ASSUME: append(&args->read.assumptions, value); break;
  case WRITES: append(&args->read.writes, value); break;
  case CHECKS: return parse_kinds(value, &args->check.kinds);
  case STRICT: args->check.strict = true; break;
  case REPRO: args->repro = value; break;
  case FORMAT: return parse_format(value, bit, &args->format);
  case LINE:
    args->line = (uint32_t)strtoul(value, &end, 10);
    if (!*end && args->line && isdigit((unsigned char)*value) && strlen(value) < 10) break;
    complain("--line takes the number of a line, not `%s`", value);
    return false;
  case ITERATION: args->iteration = true; break;
  case TIMEOUT:
    args->timeout = strtod(value, &end);
    if (!*end && args->timeout > 0) break;
    complain("--timeout takes a positive number of seconds, not `%s`", value);
    return false;
  case BATCH: args->batch = value; break;
  case NO_Z3: args->no_z3 = true; break;
  case CONTRACTS: append(&args->read.contract_files, value); break;
  case LANGUAGE: return parse_language(value, &args->read.language);
  case DATABASE: args->database = value; break;
  case THREADS: return parse_threads(value, &args->threads);
  case ALLOW_UNKNOWN: args->allow_unknown = true; break;
  case NO_ADVICE: args->check.advice = false; break;
  case DUMP_SMT: args->smt_folder = value; break;
  case DIM: append(&args->ranges, value); break;
  case AT: args->at = value; break;
  case OUTPUT: args->output = value; break;
  case FAST_MATH: args->schedule.fast_math = true; break;
  case TARGET: return parse_target(value, &args->schedule.target);
  case EXPLAIN: args->explain = true; break;
  case HELP: args->help = true; break;
  case OPTION_COUNT: break;
  }
  return true;
}

/* Reads the option at words[*at], and its value. */
static bool parse_option(const char *command, command_bit bit, char **words, size_t count,
                         size_t *at, arguments *args) {
  const char *word = strcmp(words[*at], "-h") == 0 ? "--help" : words[*at];
  /* The value of a short option may be attached, as in -j4. */
  size_t length = word[1] && strchr("jop", word[1]) ? 2 : strcspn(word, "=");
  int which = 0;
  while (which < OPTION_COUNT && !is_word(word, length, options[which].name)) which++;
  if (which == OPTION_COUNT || !(options[which].commands & bit)) {
    complain("`%s` has no option `%.*s`; see `everyshape %s --help`", command, (int)length, word,
             command);
    return false;
  }
  const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
  if (options[which].has_value && !value && *at + 1 < count) value = words[++*at];
  if (options[which].has_value != (value != NULL)) {
    complain("%s %s", options[which].name, value ? "takes no value" : "needs a value");
    return false;
  }
  return apply((option)which, value ? value : "", bit, args);
}

bool parse_arguments(const char *command, command_bit bit, char **words, size_t count, pool *memory,
                     arguments *parsed) {
  es_strings *lists[] = {&parsed->operands,
                         &parsed->read.functions,
                         &parsed->read.shapes,
                         &parsed->read.writes,
                         &parsed->read.assumptions,
                         &parsed->read.clang_flags,
                         &parsed->read.contract_files,
                         &parsed->ranges};
  for (size_t i = 0; i < COUNT(lists); i++) lists[i]->at = POOL_NEW(memory, const char *, count);
  parsed->threads = 1;
  parsed->check.advice = true;
  if (bit & (CHECK | SHAPES | OPT)) parsed->timeout = DEFAULT_CHECK_SECONDS;
  bool reads_files = bit & READERS;
  for (size_t at = 0; at < count; at++) {
    const char *word = words[at];
    if (strcmp(word, "--") == 0) {
      while (++at < count)
        append(reads_files ? &parsed->read.clang_flags : &parsed->operands, words[at]);
    } else if (reads_files && word[0] == '-' && word[1] && strchr("DIU", word[1])) {
      append(&parsed->read.clang_flags, word);
      if (!word[2] && at + 1 < count) append(&parsed->read.clang_flags, words[++at]);
    } else if (word[0] == '-' && word[1] &&
               (reads_files || bit == SHAPES || strcmp(word, "-h") == 0 ||
                (word[1] == '-' && isalpha((unsigned char)word[2])))) {
      if (!parse_option(command, bit, words, count, &at, parsed)) return false;
    } else {
      append(&parsed->operands, word);
    }
  }
  return true;
}
