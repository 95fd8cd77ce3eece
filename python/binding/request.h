/* What opt, compile and Schedule are asked to work on. */
#ifndef BINDING_REQUEST_H
#define BINDING_REQUEST_H

#include "everyshape/native.h"
#include "reader.h"

typedef struct {
  const es_source *source; /* NULL if it has raised. */
  es_read_options read;
  es_schedule_options options;
} loop_request;

/* From the tuple that everyshape._request makes. */
loop_request read_request(reader *r, PyObject *tuple);
/* Raises everyshape.Error with a report. Returns NULL. */
PyObject *raise_report(const char *text);
PyObject *new_strings(es_strings strings);
/* An everyshape._core.Native that keeps the reader's context; or it raises the refusal. */
PyObject *new_native(reader *r, es_compiled compiled);

#endif
