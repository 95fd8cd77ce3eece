/* Reading a source that must hold one program. */
#include "everyshape/check.h"

#include "base/text.h"
#include "ir/node.h"

es_program *es_read_one(es_ctx *cx, const es_source *source, const es_read_options *options) {
  es_programs programs = es_read(cx, source, options);
  if (es_failed(cx) || !source) return NULL;
  if (programs.count == 1) return programs.at[0];
  es_text names = {.arena = &cx->keep};
  for (size_t i = 0; i < programs.count; i++)
    es_text_printf(&names, "%s`%s`", i ? ", " : "", programs.at[i]->name);
  if (programs.count)
    es_fail(cx, ES_BAD_INPUT, "%s has several functions, so name one: %s", source->name,
            es_text_string(&names));
  else if (options && options->functions.count)
    es_fail(cx, ES_BAD_INPUT, "no function `%s` is defined in %s", options->functions.at[0],
            source->name);
  else
    es_fail(cx, ES_BAD_INPUT, "%s has no function, or only static ones, which must be named",
            source->name);
  return NULL;
}
