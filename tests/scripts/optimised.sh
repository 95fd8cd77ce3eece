#!/bin/sh
# The output of `opt` gives the results of its source, and runs the source's loops where it must.
set -eu
program=$1 compiler=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
kernels=tests/optimised/kernels
export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive ROUNDS=12
threads=-fopenmp
echo 'int main(void) { return 0; }' | "$compiler" -fopenmp -x c - -o "$work/probe" 2> /dev/null ||
  threads=-Wno-unknown-pragmas
strict="$compiler -std=c99 -Wall -Wextra -Werror -Wno-psabi $threads"
sanitized="$strict -fsanitize=address,undefined -fno-sanitize=vla-bound -fno-sanitize-recover=all"

compare() {
  echo "$*"
  tests/optimised/compare.sh "$program" "$@"
}

cat "$kernels/bench.c" bench/opt/kernels/*.c > "$work/bench.c"
compare "$strict -march=native" "$work/bench.c"
compare "$strict -march=native" "$work/bench.c" --fast-math --target avx2
compare "$sanitized" "$kernels/loops.c" --target neon
compare "$sanitized -march=native" "$kernels/values.c"
compare "$sanitized" "$kernels/fallbacks.c" --target sse2
compare "$sanitized -march=native" "$kernels/traps.c"
compare "$strict -march=native" "$kernels/plans.c" --target avx2
TWIN=$kernels/twin.te compare "$strict -O2" "$kernels/twin.c"

echo "a macro that only the compiler is given, in a file with a BOM and CRLF"
printf '\357\273\277' > "$work/scale.c"
sed 's/$/\r/' >> "$work/scale.c" << 'END'
#ifndef FACTOR
#define FACTOR 2
#endif
// KIND: scale(n, F(n))
void scale(int n, float y[n]) { for (int i = 0; i < n; i++) y[i] *= FACTOR; }
END
sed s/KIND/declines/ "$work/scale.c" > "$work/other.c"
compare "$compiler -w -Wno-psabi -DFACTOR=3" "$work/other.c"
sed s/KIND/fast/ "$work/scale.c" > "$work/same.c"
compare "$strict -DFACTOR=3" "$work/same.c" -DFACTOR=3

echo "a branch that only the compiler takes"
cat > "$work/branch.c" << 'END'
#ifdef _OPENMP
#include <omp.h>
#endif
// KIND: shift(n, F(n))
void shift(int n, float y[n]) {
  for (int i = 0; i < n; i++)
#if defined(__FAST_ONE__) /* #else */
    y[i] += 1;
#else
    y[i] += 2;
#endif
}
END
sed s/KIND/declines/ "$work/branch.c" > "$work/other.c"
compare "$compiler -w -Wno-psabi -D__FAST_ONE__" "$work/other.c"
sed s/KIND/fast/ "$work/branch.c" > "$work/same.c"
compare "$strict" "$work/same.c"

echo "long bodies: a chain of tests, many updates of one element, and many loops in a row"
repeat() { for k in $(seq "$1"); do echo "$2" | sed "s/K/$k/g"; done; }
cat > "$work/long.c" << END
// fast: chain(n, F(n), F(n))
void chain(int n, const float x[n], float y[n]) {
  for (int i = 0; i < n; i++) { $(repeat 24 'if (x[i] < K / 8.f - 1) { y[i] += K; continue; }') }
}
// fast: updates(n, F(n + 60), F(n))
void updates(int n, const float x[n + 60], float y[n]) {
  for (int i = 0; i < n; i++) { $(repeat 60 'y[i] += x[i + K] * K;') }
}
// fast: passes(n, F(n), F(n))
void passes(int n, const float x[n], float y[n]) {
  $(repeat 30 'for (int i = 0; i < n; i++) y[i] += x[i] * K;')
}
END
compare "$strict -O1" "$work/long.c" --target avx2
