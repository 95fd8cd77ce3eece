#!/bin/sh
# A Z3 that is missing, dies or hangs gives `unknown`, and leaves no process behind.
set -eu
. "$(dirname "$0")/../support/processes.sh"
program=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
claim='x*x*x + y*y*y != z*z*z or x*y*z == 0'

expect_unknown() {
  status=0
  PATH=$work "$program" prove "$claim" > "$work/out" || status=$?
  [ "$status" = 3 ] || { cat "$work/out"; exit 1; }
}

fake() {
  printf '#!/bin/sh\nPATH=%s\n%s\n' "'$PATH'" "$1" > "$work/z3"
  chmod +x "$work/z3"
}

expect_unknown
for behaviour in 'kill -SEGV $$' 'echo "(error x)"; echo unsat' 'cat > /dev/null; echo sat' 'yes'; do
  fake "$behaviour"
  expect_unknown
done

fake "sleep 600 & echo \$! > '$work/id'; wait"
expect_unknown
wait_until has_ended

rm "$work/id"
PATH=$work "$program" prove "$claim" > /dev/null &
wait_until test -s "$work/id"
kill -KILL $!
wait_until has_ended
