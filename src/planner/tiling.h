/* One way to run a contraction: tiles of results in registers, over a panel of one operand. */
#ifndef ES_PLANNER_TILING_H
#define ES_PLANNER_TILING_H

#include "planner/planner.h"

enum { ES_TILED_WORK_TO_WAKE = 1 << 20 }; /* The multiply-adds that pay for waking threads. */

typedef struct {
  es_planner *p;
  es_schedule *s;
  es_contraction c;
  es_band outer, inner; /* The other loops: those that change the panel, and those that share it. */
  int32_t lanes, vectors, rows;
  bool packs;
} es_tiling;

/* tiles.c */
/* Gives threads to up to `count` loops that lie directly inside each other. */
const es_nest *es_with_team(es_tiling *t, const es_path *at, const es_nest *n, size_t count);
/* `strip` has the lanes, and inside it are the inner loops and then the rows. */
const es_nest *es_register_tiles(es_tiling *t, const es_path *at, const es_nest *strip,
                                 int32_t rows);

/* panels.c */
/* The whole contraction, or NULL. */
const es_nest *es_tiled(es_tiling *t, const es_path *at);

#endif
