/* What the linker adds, and everyshape does not see. */
void GOMP_barrier(void);

/* It forces an order that the threads may also take by chance. */
void meet(void) { GOMP_barrier(); }
