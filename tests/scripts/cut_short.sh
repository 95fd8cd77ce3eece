#!/bin/sh
# A full disk, a closed pipe or an interrupt gets a message, and leaves no part of a file and no
# child process.
set -eu
. "$(dirname "$0")/../support/processes.sh"
program=$1 compiler=$2 root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir out
blur=$root/examples/blur.c loop=$root/tests/kernels/matmul_plain.te model=$root/examples/unet.onnx

# The signal comes when all is written, but not yet in its place.
cat > late.c << 'C'
#include <signal.h>
#include <stdlib.h>
int rename(const char *from, const char *to) { return raise(atoi(getenv("SIGNAL"))) - 1; }
C
"$compiler" -shared -fPIC late.c -o late.so

plainly() { "$@"; }
with_full_disk() { (ulimit -f 0 && exec "$@"); }
with_little_room() { (ulimit -f 1 && exec "$@"); }
with_signal() {
  env --default-signal LD_PRELOAD="$work/late.so" SIGNAL=$signal \
    ASAN_OPTIONS=verify_asan_link_order=0 "$@"
}

expect() { # STATUS TEXT HOW OUTPUT ARGUMENTS...
  wanted=$1 text=$2 how=$3 output=$4
  shift 4
  status=0
  said=$($how "$program" "$@" 2>&1 > "$output") || status=$?
  case $status:$said in "$wanted":*"$text"*) return ;; esac
  echo "$how $*: exit $status, where $wanted and \"$text\" were expected: $said"
  exit 1
}

keeps_old_files() { # STATUS TEXT HOW
  expect "$@" /dev/null opt "$loop" -o out/old
  expect "$@" /dev/null opt "$loop" -o out/link
  expect "$@" /dev/null shapes "$model" -o out/new
  expect "$@" /dev/null check "$blur" --repro out/old
  expect "$@" /dev/null check "$loop" --dump-smt out
  expect "$@" /dev/null prove 'n < n + 1' --dump-smt out
  [ "$(ls -A out | xargs)" = 'link old' ] && [ "$(cat out/old)" = precious ]
}

echo precious > out/old
ln -s old out/link
keeps_old_files 2 'cannot write out/' with_full_disk
for signal in 2 15; do keeps_old_files $((128 + signal)) interrupted with_signal; done

chmod 600 out/old
expect 0 '' plainly /dev/null opt "$loop" -o out/link
[ -L out/link ] && [ "$(stat -c %a out/old)" = 600 ] && grep -q kernel_ out/old || exit 1
"$program" opt "$loop" -o /dev/stdout | cmp - out/old
expect 2 'No space left' plainly /dev/null opt "$loop" -o /dev/full
expect 2 'No such file' plainly /dev/null opt "$loop" -o absent/fast.c

takes_back() { # ARGUMENTS...
  expect 2 'cannot write the output: No space left' plainly /dev/full "$@"
  expect 2 'cannot write the output' with_little_room document "$@"
  [ ! -s document ]
}
takes_back check "$model" --format sarif
takes_back shapes "$model" --format json
takes_back opt "$loop"

# With no end to its input, only the closed pipe can stop it.
yes '{"claim": "n < n + 1"}' | { "$program" prove --batch - 2> log || echo "exit $?" >> log; } |
  head -1 > /dev/null
grep -q 'cannot write the output: Broken pipe' log
grep -q 'exit 2' log

mkdir bin
printf '#!/bin/sh\nsleep 600 & echo $! > id; wait\n' > bin/z3
chmod +x bin/z3
for signal in INT TERM; do
  rm -f id
  PATH=$work/bin:$PATH env --default-signal "$program" prove 'x*x*x + y*y*y != z*z*z or x*y*z == 0' \
    2> log &
  wait_until test -s id
  kill -s $signal $!
  wait $! && exit 1
  grep -q interrupted log
  wait_until has_ended
done
