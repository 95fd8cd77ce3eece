/* Which elements are sure to have been written at a point of the program. */
#ifndef ES_ANALYSIS_COVERAGE_H
#define ES_ANALYSIS_COVERAGE_H

#include "analysis/analysis.h"

/* Of more stores than this before a read, the first is tried alone. */
enum { ES_FEW_STORES = 3 };

/* Adds an obligation for each read of a local buffer. */
void es_add_uninit_obligations(es_analysis *analysis);
/* Adds one for each exit and each buffer that must be written. */
void es_add_unwritten_obligations(es_analysis *analysis);

#endif
