/* The formats of one report of `bounds` or `deps`. */
#ifndef ES_REPORT_REGIONS_H
#define ES_REPORT_REGIONS_H

#include "base/text.h"
#include "everyshape/regions.h"

void es_regions_as_text(es_text *out, const es_region_report *report);
void es_regions_as_json(es_text *out, const es_region_report *report);
void es_regions_as_dot(es_text *out, const es_region_report *report);

/* "RAW", "WAR" or "WAW". */
const char *es_hazard_name(es_hazard_kind kind);
/* A number, or as much as is known of its sign: "+", "0+", "-", "0-" or "*". */
const char *es_distance_text(es_ctx *cx, es_distance distance);

#endif
