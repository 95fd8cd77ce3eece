// run: check two_contracts.c project/put.c --no-advice

// everyshape: assume n > 0
void put(int n, int *p);

void caller(int x[1]) { put(0, x); }
