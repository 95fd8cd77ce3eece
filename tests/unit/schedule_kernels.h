/* Random loop nests as .te text. They stay in bounds, and the order of their statements shows. */
#ifndef ES_TESTS_SCHEDULE_KERNELS_H
#define ES_TESTS_SCHEDULE_KERNELS_H

#include "base/random.h"

/* The sizes are m and n. `S` is written before it is read, so it may be made scratch. */
const char *random_kernel(es_ctx *cx, es_random *random);

#endif
