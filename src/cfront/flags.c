#include "cfront/flags.h"

#include "base/scan.h"

es_strings es_copy_flags(es_ctx *cx, es_strings flags) {
  const char **copy = ES_NEW(&cx->keep, const char *, flags.count);
  for (size_t i = 0; copy && i < flags.count; i++)
    copy[i] = es_copy_text(&cx->keep, flags.at[i], strlen(flags.at[i]));
  return (es_strings){copy, copy ? flags.count : 0};
}

const char *es_flag_value(es_strings flags, size_t *at, const char *flag) {
  if (!es_starts_with(flags.at[*at], flag)) return NULL;
  const char *attached = flags.at[*at] + strlen(flag);
  return *attached || *at + 1 == flags.count ? attached : flags.at[++*at];
}

/* As compilers do, it ends a value with its first line. */
void es_add_macro_flags(es_text *out, es_strings flags) {
  for (size_t i = 0; i < flags.count; i++) {
    const char *defined = es_flag_value(flags, &i, "-D");
    const char *macro = defined ? defined : es_flag_value(flags, &i, "-U");
    if (macro) es_text_printf(out, "#undef %.*s\n", (int)strcspn(macro, "=(\r\n"), macro);
    if (!defined) continue;
    int head = (int)strcspn(defined, "=\r\n");
    const char *value = defined[head] == '=' ? defined + head + 1 : "1";
    int length = (int)(es_end_of_line(value) - value);
    es_text_printf(out, "#define %.*s %.*s%s\n", head, defined, length, value,
                   length && value[length - 1] == '\\' ? "/**/" : "");
  }
}
