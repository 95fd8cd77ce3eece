#!/bin/sh
# Usage: compare.sh PROGRAM 'COMPILER AND FLAGS' KERNELS [OPTIONS OF OPT]
# Compares the output of `opt` with its source, in the calls that the source's comments give:
#   // fast: CALL       the new loops must run at some size
#   // declines: CALL   there are new loops, and they must never run
#   // starved: CALL    the new loops must ask for memory, and get none
#   // left: CALL       the function must be left as it is
# ROUNDS is the number of sizes. WORK is a folder in which to keep the files. TWIN is a .te file
# to optimise instead, which means what the source does.
# shellcheck disable=SC2086 # The compiler's flags are split on purpose.
set -eu
program=$1 compiler=$2 kernels=$3
shift 3
here=$(dirname "$0")
work=${WORK:-$(mktemp -d)}
[ -n "${WORK:-}" ] || trap 'rm -rf "$work"' EXIT
case "$*" in *--fast-math*) tolerance=1e-3 ;; *) tolerance=0 ;; esac

status=0
"$program" opt "${TWIN:-$kernels}" -o "$work/out.c" "$@" 2> "$work/said" || status=$?
[ "$status" = 0 ] || [ "$status" = 3 ] || { cat "$work/said"; exit 1; }

calls=$(tr -d '\r' < "$kernels" | sed -nE 's,^// (fast|declines|starved|left): ,\1 ,p')
status=0
for name in $(echo "$calls" | sed -nE 's/^left (returned\()?(\w+).*/\2/p'); do
  grep -q "^$name is left as it is" "$work/said" || { echo "$name is not left"; status=1; }
done
for name in $(echo "$calls" | sed -nE '/^left /d; s/^\w+ (returned\()?(\w+).*/\2/p'); do
  if grep "^$name is left as it is" "$work/said"; then status=1; fi
done

build() { # SIDE
  {
    echo '#include "driver.h"'
    cat
    echo '#define SIZES int m = es.m, n = es.n, k = es.k, p = es.p, q = es.q'
    echo "$calls" | awk -v side="$1" '
      { kind[NR] = $1; sub(/^[a-z]+ /, ""); text[NR] = $0
        print "static void call_" NR "(sizes es) { SIZES; (void)(m + n + k + p + q); " $0 "; }" }
      END { print "const call " side "_calls[] = {"
            for (i = 1; i <= NR; i++) print "{\"" text[i] "\", EXPECT_" kind[i] ", call_" i "},"
            print "{0}};" }'
  } > "$work/$1.c"
  $compiler -ffp-contract=off -I"$here" -c "$work/$1.c" -o "$work/$1.o"
  objcopy --keep-global-symbol="$1_calls" "$work/$1.o"
}
sed '1s/^\xef\xbb\xbf//' "$kernels" | build source
sed -E '/^static int es[0-9]*_fast/,/^}/ {
  s/^  return 1;$/  return note_run();/; s/__builtin_malloc/scratch_malloc/; }' "$work/out.c" |
  build output
$compiler -Wno-unknown-pragmas "$here/driver.c" "$work/source.o" "$work/output.o" -lm \
  -o "$work/driver"
"$work/driver" "${ROUNDS:-24}" "$tolerance"
exit "$status"
