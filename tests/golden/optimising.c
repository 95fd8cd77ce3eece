// run: opt optimising.c --function overrun
// run: opt optimising.c --function noisy -o /dev/null
// run: opt optimising.c --function unproved -o /dev/null
// run: opt optimising.c --function running_sums --explain --target avx2 -o /dev/null
// run: opt optimising.c --function huge -o /dev/null
// run: opt optimising.c --target mmx
// run: opt optimising.c --function absent
// run: opt optimising.c -o optimising.c
// run: opt optimising.c faults.c
// run: opt
// run: opt --help
#include <stdio.h>

void overrun(int n, float y[n]) {
  for (int i = 0; i <= n; i++) y[i] = 0;
}

void noisy(int n, float y[n]) {
  for (int i = 0; i < n; i++) y[i] = 0;
  puts("cleared");
}

void unproved(int n, volatile float y[n]) {
  for (int i = 0; i < n; i++) y[i] = 0;
}

void running_sums(int m, int n, float y[m][n]) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < m; i++) y[i][j] += y[i - 1][j];
  for (int i = 1; i < m; i++)
    for (int j = 0; j < n - 1; j++) y[i][j] += y[i - 1][j + 1];
}

// Every plan is tried in turn, as none is for such sizes.
// everyshape: assume n >= 5000000000
void huge(long n, float y[n]) {
  for (long i = 0; i < n; i++) y[i] *= 2;
}
