/* What the fuzz targets share. A target aborts on an input that breaks one of its properties. */
#ifndef ES_TESTS_FUZZ_TARGET_H
#define ES_TESTS_FUZZ_TARGET_H

#include "everyshape/everyshape.h"

/* libFuzzer's entry, which each target defines. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A context without z3, and with limits on memory and time. */
es_ctx *limited_context(void);
/* Frees it. A failure must have a message, and a place in its source if it has any. */
void finish(es_ctx *cx);

/* Aborts unless `holds`, or `cx` has failed at a limit. `evidence` is shown with the property. */
void demand(es_ctx *cx, bool holds, const char *property, const char *evidence);

/* Verifies, prints and reads back the program, checks it, and runs what was proved. */
void try_program(es_ctx *cx, es_program *program);
/* Renders the result in each format. The JSON must be well formed. */
void try_reports(es_ctx *cx, const es_result *result);
void demand_json(es_ctx *cx, const char *text);

#endif
