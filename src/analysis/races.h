#ifndef ES_ANALYSIS_RACES_H
#define ES_ANALYSIS_RACES_H

#include "analysis/analysis.h"

/* One for each pair of accesses that may conflict in a parallel loop. */
void es_add_race_obligations(es_analysis *analysis);

#endif
