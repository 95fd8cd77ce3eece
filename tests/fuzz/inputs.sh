#!/bin/sh
# Usage, from the root: inputs.sh NAME FOLDER. Copies a target's starting inputs out of the tests.
set -eu

one_file_a_line() { sort -u | split -l 1 -a 4 - "$1"; }

case $1 in
  formulas)
    {
      sed -n 's/.*"assume": \[\(.*\)\], "claim": "\([^"]*\)".*/\2; \1/p' \
        tests/data/questions/kernels.jsonl | sed 's/", "/ and /g; s/"//g; s/; $//'
      sed -n 's/^ *{"\([^"]*\)", *"\([^"]*\)", *["E].*/\2; \1/p' tests/unit/test_prover.c \
        tests/unit/test_simplify.c
      sed -n 's/^ *{"\([^"]*\)", *"\([^"]*\)", *"\([^"]*\)".*/(\1) == (\2); \3\n\1; \3/p' \
        src/simplify/rules.c
    } | sed 's/; $//' | one_file_a_line "$2/"
    ;;
  directives)
    sed -n 's/.*everyshape: //p' tests/kernels/*.c examples/*.c | one_file_a_line "$2/"
    one_file_a_line "$2/own_" < tests/fuzz/directives.txt
    sed 's/^/ /' tests/fuzz/directives.txt | one_file_a_line "$2/c_"
    ;;
  te) cp tests/kernels/*.te "$2" ;;
  onnx) find tests/data/models -name '*.onnx' -size -16k -exec cp -t "$2" {} + ;;
  *) echo "inputs.sh: there is no target \`$1\`" >&2; exit 2 ;;
esac
