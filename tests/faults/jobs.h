/* A job for each part of the API. None checks the status between its calls. */
#ifndef ES_TESTS_JOBS_H
#define ES_TESTS_JOBS_H

#include "base/text.h"
#include "support.h"

typedef struct job {
  const char *name;
  const char *shows; /* A part of what it reports. */
  void (*run)(es_ctx *cx, const struct job *job, es_text *report);
  const char *file, *text;
} job;

extern const job jobs[];
extern const size_t job_count;

/* All that the job reports. It lives as long as the context. */
const char *report_of(es_ctx *cx, const job *job);

#endif
