/* From a compiler's command to flags for libclang. Only what is listed here is passed on, so a
 * database can neither make clang write a file nor load a plugin. */
#include <string.h>
#include <unistd.h>

#include "database.h"

static const char blanks[] = " \t\r\n";

/* libclang splits commands only for a file of one name, and gives no place for an error in it. */
bool split_command(pool *memory, const char *at, word_list *words) {
  char *out = POOL_NEW(memory, char, strlen(at) + 1), quote = 0;
  for (at += strspn(at, blanks); *at; at += strspn(at, blanks)) {
    POOL_PUSH(memory, *words, out);
    for (; *at && (quote || !strchr(blanks, *at)); at++) {
      if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
        *out++ = *++at;
      else if (*at == quote)
        quote = 0;
      else if (!quote && (*at == '"' || *at == '\''))
        quote = *at;
      else
        *out++ = *at;
    }
    out++;
  }
  return !quote;
}

/* The value of the flag at `*at`, attached or in the next word; NULL if it is another flag. */
static const char *value_of(es_strings words, size_t *at, const char *flag) {
  if (!has_prefix(words.at[*at], flag)) return NULL;
  const char *attached = words.at[*at] + strlen(flag);
  if (!*attached) return *at + 1 < words.count ? words.at[++*at] : NULL;
  return attached + (has_prefix(flag, "--") && *attached == '=');
}

bool compiles_c(es_strings command) {
  bool is_c = true, has_flags = false;
  for (size_t i = 0; i < command.count; i++) {
    has_flags |= *command.at[i] == '-';
    const char *language = value_of(command, &i, "-x");
    if (language)
      is_c = strcmp(language, "c") == 0 || strcmp(language, "none") == 0;
    else if (!has_flags && has_suffix(command.at[i], "++"))
      is_c = false;
  }
  return is_c;
}

typedef enum { PLAIN, FOLDER, HEADER, IF_KNOWN, DROPPED } treatment;

/* The first that fits counts. */
static const struct {
  const char *flag;
  treatment how;
  bool has_value;
} rules[] = {
    {"-D", PLAIN, true},
    {"-U", PLAIN, true},
    {"-I", FOLDER, true},
    {"-isystem", FOLDER, true},
    {"-iquote", FOLDER, true},
    {"-idirafter", FOLDER, true},
    {"-isysroot", FOLDER, true},
    {"--sysroot", FOLDER, true},
    {"-include-pch", DROPPED, true},
    {"-include", HEADER, true},
    {"-imacros", HEADER, true},
    {"-target", PLAIN, true},
    {"--target="},
    {"-ansi"},
    {"-pthread"},
    {"-nostdinc"},
    {"-Wno-"},
    {"-Xlinker", DROPPED, true},
    {"-Xassembler", DROPPED, true},
    {"-mllvm", DROPPED, true},
    {"-std=", IF_KNOWN},
    {"--std=", IF_KNOWN},
    {"-m", IF_KNOWN},
    {"-fsigned-char", IF_KNOWN},
    {"-funsigned-char", IF_KNOWN},
    {"-fno-signed-char", IF_KNOWN},
    {"-fno-unsigned-char", IF_KNOWN},
    {"-fshort-enums", IF_KNOWN},
    {"-fshort-wchar", IF_KNOWN},
    {"-fpack-struct", IF_KNOWN},
    {"-ffreestanding", IF_KNOWN},
    {"-ffast-math", IF_KNOWN},
    {"-fgnu89-inline", IF_KNOWN},
    {"-fms-extensions", IF_KNOWN},
    {"-flax-vector-conversions", IF_KNOWN},
};

static bool is_listed(word_list list, const char *word) {
  for (size_t i = 0; i < list.count; i++)
    if (strcmp(list.at[i], word) == 0) return true;
  return false;
}

static const char *target_in(es_strings words, const char *otherwise) {
  for (size_t i = 0; i < words.count; i++) {
    const char *target = value_of(words, &i, "--target");
    if (!target) target = value_of(words, &i, "-target");
    if (target) otherwise = target;
  }
  return otherwise;
}

/* Asks clang itself, as gcc has hundreds of -m flags of its own. `target` may be NULL. */
static bool clang_knows(flag_filter *filter, const char *flag, const char *target) {
  static const char probe[] = "int probe;\n";
  const char *key = pool_format(filter->memory, "%s %s", flag, target ? target : "");
  if (is_listed(filter->known, key)) return true;
  if (is_listed(filter->unknown, key)) return false;
  es_ctx *cx = new_context(&(arguments){0});
  const char *flags[] = {flag, "-target", target};
  es_read(cx, es_source_from_text(cx, "probe.c", probe, strlen(probe)),
          &(es_read_options){.clang_flags = {flags, target ? 3 : 1}});
  bool is_known = es_ctx_status(cx) != ES_BAD_INPUT;
  es_ctx_free(cx);
  word_list *list = is_known ? &filter->known : &filter->unknown;
  POOL_PUSH(filter->memory, *list, key);
  return is_known;
}

/* Without the wrappers that hand a flag to one stage of the compiler. */
static es_strings unwrapped(pool *memory, es_strings command) {
  word_list words = {0};
  for (size_t i = 0; i < command.count; i++) {
    const char *word = command.at[i];
    if (has_prefix(word, "-Wp,")) {
      char *rest = NULL, *list = pool_format(memory, "%s", word + strlen("-Wp,"));
      for (char *one = strtok_r(list, ",", &rest); one; one = strtok_r(NULL, ",", &rest))
        POOL_PUSH(memory, words, one);
    } else if (strcmp(word, "-Xclang") != 0 && strcmp(word, "-Xpreprocessor") != 0) {
      POOL_PUSH(memory, words, word);
    }
  }
  return strings_of(words);
}

static const char *treated(pool *memory, treatment how, const char *value, const char *folder) {
  if (how == PLAIN || *value == '=') return value;
  const char *path = usable_path(memory, folder, value);
  /* A header that is not beside the compiler is looked for like any other. */
  return how == FOLDER || access(path, F_OK) == 0 ? path : value;
}

word_list flags_of_command(flag_filter *filter, es_strings command, const char *folder) {
  pool *memory = filter->memory;
  es_strings words = unwrapped(memory, command);
  const char *target = target_in(filter->given, target_in(words, NULL));
  word_list flags = {0};
  for (size_t i = 1; i < words.count; i++) {
    size_t rule = 0, rule_count = COUNT(rules);
    while (rule < rule_count && !has_prefix(words.at[i], rules[rule].flag)) rule++;
    if (rule == rule_count) continue;
    treatment how = rules[rule].how;
    const char *value = rules[rule].has_value ? value_of(words, &i, rules[rule].flag) : NULL;
    if (value && how != DROPPED) {
      POOL_PUSH(memory, flags, rules[rule].flag);
      POOL_PUSH(memory, flags, treated(memory, how, value, folder));
    } else if (!rules[rule].has_value &&
               (how == PLAIN || clang_knows(filter, words.at[i], target))) {
      POOL_PUSH(memory, flags, words.at[i]);
    }
  }
  return flags;
}
