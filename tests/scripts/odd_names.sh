#!/bin/sh
# Whatever bytes a name, a path or a line of source has, each output holds it as mere text.
set -eu
program=$1 compiler=$2 root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C

# A colour, a change of direction, a byte that is not UTF-8, and what ends strings and comments.
odd=$(printf '\033[31m\342\200\256\377"\\ '\''$(:)??/*\n.')
folder=$(echo "$odd" | tr / _)
odd=$(printf '\033[31m\342\200\256\377"\\')

is_tame() { # FILE
  [ -s "$1" ] && ! grep -qaP '[\x00-\x09\x0b-\x1f\x7f\xff]|\xe2\x80\xae' "$1" && return
  echo "$call: $1 is empty, or holds raw bytes"
  cat -v "$1"
  exit 1
}

prints() { # STATUS ARGUMENTS...
  wanted=$1 status=0
  shift
  call=$*
  "$program" "$@" > log 2>&1 || status=$?
  [ "$status" = "$wanted" ] || { echo "exit $status"; cat -v log; exit 1; }
  is_tame log
}

prints_json() { # STATUS ARGUMENTS...
  prints "$@"
  python3 -X utf8 -m json.tool log > /dev/null
}

mkdir "$folder"
echo '#define STEP 1' > "$folder/step.h"
printf '#include "step.h"\nvoid f(int n, float x[n]) {\n  %s /* %s */\n}\n' \
  'for (int i = 0; i < n; i++) x[i + STEP] = x[i];' "$odd" > "$folder/k.c"
name=$(printf 'x\342\200\256\377')
printf 'float %s[n%s]; int n%s;\nfor (int i = 0; i < n%s; i++) { %s[i + 1] = %s[i]; }\n' \
  "$name" "$name" "$name" "$name" "$name" "$name" > "$folder/$name.te"
# Names of the same length leave a model whole.
sed 's/Concat_y/\x1b[1m"\\\xff{/; s/height/h"\xe2\x80\xae\x1b/g; s/down/\x1b"\n\xff/g' \
  "$root/tests/data/models/tiny_skip_concat.onnx" > "$folder/m.onnx"

for file in "$folder/k.c" "$folder/$name.te"; do
  prints 1 check "$file" --dump-smt scripts
  prints_json 1 check "$file" --format json
  prints_json 1 check "$file" --format sarif
  prints 0 deps "$file" --format dot
  prints 1 opt "$file"
  for command in bounds deps; do
    prints 0 $command "$file"
    prints_json 0 $command "$file" --format json
  done
done
for script in scripts/*; do
  is_tame "$script"
  [ "$(z3 "$script")" = "$(sed -n 's/^(set-info :status \(.*\))/\1/p' "$script")" ]
done

prints 1 check "$folder/m.onnx"
prints_json 1 check "$folder/m.onnx" --format json
prints_json 1 check "$folder/m.onnx" --format sarif
prints 0 shapes "$folder/m.onnx"
prints_json 0 shapes "$folder/m.onnx" --format json

prints 2 check "$folder/absent.c"
prints 2 check "$folder/k.c" --function "$odd"
prints 2 check "$folder/k.c" --assume "$odd"
prints 2 prove "$odd"
prints 2 "$odd"

reproduces() {
  sh -c "$(sed -n "s|^// cc |$compiler -Werror=trigraphs -Werror=comment |p" THIS_FILE.c)" > log 2>&1 &&
    exit 1
  grep -qa AddressSanitizer log || { cat -v log; exit 1; }
}
prints 1 check "$folder/k.c" --repro THIS_FILE.c "-DUNUSED=\\" && reproduces
prints 1 check - "-I$folder" --repro THIS_FILE.c < "$folder/k.c" && reproduces

sed 's/i + 1/i/' "$folder/$name.te" > "$folder/*.te"
"$program" opt "$folder/*.te" -o fast.c 2> log
is_tame fast.c
"$compiler" -fsyntax-only -fopenmp fast.c

# Code keeps its bytes, except on a terminal.
cp "$folder/*.te" plain.te
"$program" ir plain.te | grep -qa "$name"
call=terminal
script -qc "'$program' ir plain.te" /dev/null < /dev/null | tr -d '\r' > log
is_tame log
