/* The threads that check files. What they find does not depend on how many they are. */
#ifndef EVERYSHAPE_CREW_H
#define EVERYSHAPE_CREW_H

#include "inputs.h"

/* What came of one function, or of a file that cannot be read. */
typedef struct {
  es_report_part part;
  const char *complaint; /* For standard error, if the part is a failure. */
  const char *name;      /* NULL for a file. */
  es_check_verdict verdict;
  size_t silenced_count;
  const char *reproducer;
  es_strings scripts;
} outcome;

typedef struct crew crew;

/* NULL after a message. */
crew *crew_start(const arguments *args, const input_files *inputs);
/* Waits for that outcome of that file; NULL if it has no more. It lives as long as the crew. */
const outcome *crew_await(crew *workers, size_t file, size_t index);
/* Waits for the threads to end. */
void crew_free(crew *workers);

#endif
