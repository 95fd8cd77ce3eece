/* The pieces of JSON that all reports use. */
#ifndef ES_REPORT_JSON_H
#define ES_REPORT_JSON_H

#include "base/escape.h"
#include "everyshape/findings.h"

void es_json_add_strings(es_text *out, const char *const *strings, size_t count);
/* `, "key": {...}` */
void es_json_add_values(es_text *out, const char *key, es_named_values values);
/* `, "key": "text"`, or nothing for NULL. */
void es_json_add_text(es_text *out, const char *key, const char *text);
/* The members that give the witness of a finding and its advice, each after a comma. */
void es_json_add_evidence(es_text *out, const es_finding *finding);
/* `"unknown": [...]` */
void es_json_add_doubts(es_text *out, const es_doubt *doubts, size_t count, const char *file);
static inline const char *es_json_boolean(bool value) { return value ? "true" : "false"; }

#endif
