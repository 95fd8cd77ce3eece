/* What the linker adds, and everyshape does not see. */
#include <stdint.h>

extern int shared;
void set_shared(void) { shared = 1; }
void set_at(uintptr_t address) { *(int *)address = 1; }
int default_slot(void) { return 1; }
int other_slot(void) { return 1; }
int absf(int k) { return -k; }
