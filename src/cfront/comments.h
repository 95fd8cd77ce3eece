/* Which declaration each directive of a C file belongs to. */
#ifndef ES_CFRONT_COMMENTS_H
#define ES_CFRONT_COMMENTS_H

#include "ir/comments.h"

struct es_unit;

/* Fills in the directives of the main file and its headers, and adds their silencers to the
 * project. One that cannot be read, or stands above no function, is ES_BAD_INPUT, unless the
 * preprocessor passes over it. */
void es_attach_directives(struct es_unit *unit);

#endif
