/* What the linker adds, and everyshape does not see. */
#include <stdlib.h>

void give_up(void) { exit(0); }
