/* The words for a call that is refused. They need no context. */
#include <stdio.h>
#include <string.h>

#include "native/call.h"

void es_native_say(es_native_caller *c, const char *format, ...) {
  char *message = c->outcome->message;
  if (!*message) snprintf(message, sizeof c->outcome->message, "%s(): ", c->kernel->info.name);
  size_t used = strlen(message);
  va_list args;
  va_start(args, format);
  vsnprintf(message + used, sizeof c->outcome->message - used, format, args);
  va_end(args);
}

void es_native_say_integer(es_native_caller *c, es_wide value) {
  if (value < 0) es_native_say(c, "-");
  value = es_wide_abs(value);
  if (value >= 10) es_native_say_integer(c, value / 10);
  es_native_say(c, "%d", (int)(value % 10));
}

void es_native_say_shape(es_native_caller *c, size_t position) {
  const es_native_argument *argument = &c->arguments[position];
  es_native_say(c, "`%s` has shape (", c->parameters[position].name);
  for (size_t i = 0; i < argument->rank; i++)
    es_native_say(c, "%s%td", i ? ", " : "", argument->shape[i]);
  es_native_say(c, "%s)", argument->rank == 1 ? "," : "");
}

void es_native_say_values(es_native_caller *c, const char *before, es_native_set names) {
  for (size_t i = 0; i < c->kernel->info.parameter_count; i++) {
    if (!(names & c->known & es_native_only(i))) continue;
    es_native_say(c, "%s%s = ", before, c->parameters[i].name);
    es_native_say_integer(c, c->values[i]);
    if (c->solved & es_native_only(i))
      es_native_say(c, " (from `%s`)", c->parameters[c->solved_from[i]].name);
    before = ", ";
  }
}
