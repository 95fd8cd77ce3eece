// everyshape: shape p[1]
void put(int n, int *p) { p[0] = n; }
