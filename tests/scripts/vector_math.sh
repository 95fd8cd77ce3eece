#!/bin/sh
# The vector exp, log, tanh and erf of `opt --fast-math` get the special values right, and keep
# their bound on the error, for every target.
set -eu
program=$1 compiler=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
functions='exp log tanh erf'

kernel() { # TYPE FUNCTION
  echo "void all_$2(int n, const $1 x[n], $1 y[n]) { for (int i = 0; i < n; i++) y[i] = $2(x[i]); }"
}

{
  echo '#include <math.h>'
  for name in $functions; do
    kernel float "${name}f"
    kernel double "$name"
  done
} > "$work/k.c"
"$compiler" -O1 -c tests/optimised/vector_math.c -o "$work/driver.o"

for target in sse2 avx2 avx512 neon; do
  echo "$target:"
  "$program" opt "$work/k.c" -o "$work/out.c" --fast-math --target "$target"
  # Calls of the C library would pass too.
  for name in $functions; do
    for bits in 32 64; do
      grep -q "es_${name}_f${bits}x" "$work/out.c" || { echo "no vector $name of f$bits"; exit 1; }
    done
  done
  "$compiler" -O1 -Wno-psabi "$work/out.c" "$work/driver.o" -lm -o "$work/driver"
  "$work/driver"
done
