#!/bin/sh
# Files as people save them give the clean file's result, for each command and kind of input.
set -eu
program=$1 root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C

run() { # ARGUMENTS...
  status=0
  "$program" "$@" > log 2>&1 || status=$?
}

expect() { # STATUS TEXT ARGUMENTS...
  wanted=$1 text=$2
  shift 2
  run "$@"
  [ "$status" = "$wanted" ] && grep -qF -- "$text" log && return
  echo "$*: exit $status, where $wanted and \"$text\" were expected"
  cat log
  exit 1
}

# What a call prints, without the names of the file and the program.
result() { # ARGUMENTS...
  run "$@"
  sed -E 's/"(file|name)": "[^"]*"//g; s/(es_plain|es_fast|kernel)_[A-Za-z_]*/\1/g' log |
    sed -z 's/,\n  */, /g' # Where a line of C is broken depends on those names.
  echo "exit $status"
}

same() { # ARGUMENTS...
  result "$@" | diff clean - || { echo "differs: $*"; exit 1; }
}

crlf() { sed 's/$/\r/' "$1"; }
cr() { tr '\n' '\r' < "$1"; }
mark() { printf '\357\273\277'; cat "$1"; }
unended() { printf '%s' "$(cat "$1")"; }
latin() { sed '1s/$/ caf\xe9/' "$1"; }
windows() { mark "$1" | sed 's/$/\r/' | head -c -2; }

odd='a folder é 名'
mkdir "$odd"

for original in examples/blur.c tests/kernels/bad_small_allocation.te; do
  ending=${original##*.} original=$root/$original
  copy="$odd/a copy é.$(echo "$ending" | tr a-z A-Z)"
  result check "$original" --format json > clean
  grep -q '"verdict": "failed"' clean
  for variant in crlf cr mark unended latin; do
    $variant "$original" > "$copy"
    same check "$copy" --format json
  done
  windows "$original" > "$copy"
  for command in check bounds deps; do
    result $command "$original" --format json > clean
    same $command "$copy" --format json
    cat "$copy" | same $command - --format json
  done
  same deps /dev/stdin --format json < "$copy"
  cat "$copy" | same deps /dev/fd/3 --format json 3<&0
  cp "$copy" other.txt && same deps other.txt --language "$ending" --format json
  iconv -t UTF-16 "$original" > "$copy" && expect 2 "UTF-16" check "$copy"
  expect 2 "UTF-16" check - < "$copy"
  : > "$copy" && expect 2 "is empty" check "$copy"
done

for original in examples/matmul.c tests/kernels/matmul_plain.te; do
  copy="$odd/copy.${original##*.}"
  windows "$root/$original" > "$copy"
  for command in ir opt; do
    result $command "$root/$original" > clean
    grep -q 'exit 0' clean
    same $command - < "$copy"
  done
done

# A header has the contract, and a side file the precondition.
printf '%s\n' '// The last.' '/** everyshape: shape x[n] */' 'float last(int n, const float *x);' > h
printf '%s\n' '# Callers see to it.' 'last: assume n >= 1  # never empty' > side
printf '%s\n' '#include "LAST.H"' 'float last(int n, const float *x) { return x[n - 1]; }' \
  > "$odd/LAST.C"
for variant in crlf cr unended latin windows; do
  $variant h > "$odd/LAST.H"
  $variant side > "$odd/side"
  expect 0 'last: proved' check "$odd/LAST.C" --contracts "$odd/side"
done
cat side | expect 0 '2 proved' check "$odd/LAST.C" "$odd/LAST.C" --contracts -
echo 'lats: assume n >= 1' | expect 2 'but there is `last`' check "$odd/LAST.C" --contracts -
echo 'other: asume n >= 1' | expect 2 'not `asume`' check "$odd/LAST.C" --contracts -
echo 'other: assume n >= 1' >> side
expect 0 'note: side:3: no file mentions a function `other`' check "$odd/LAST.C" --contracts side

printf '[\n\t{"directory": "%s", "file": "LAST.C", "command": "cc @flags -c LAST.C"}\n]\n' "$odd" > list
printf '\r\n' > "$odd/flags"
windows list > compile_commands.json
expect 0 'last: proved' check -p . --contracts "$odd/side"
cat compile_commands.json | expect 0 'last: proved' check -p - --contracts "$odd/side"
expect 2 'no file mentions a function `other`' check -p . --contracts side

questions=$root/tests/golden/questions.jsonl
result prove --batch - < "$questions" > clean
for variant in crlf unended windows; do
  $variant "$questions" | same prove --batch -
done
iconv -t UTF-16 "$questions" | expect 2 "UTF-16" prove --batch -

model=$root/tests/data/models/unet_ts.onnx
cp "$model" "$odd/MODEL é.ONNX"
for command in check shapes; do
  result $command "$model" --format json > clean
  same $command "$odd/MODEL é.ONNX" --format json
  cat "$model" | same $command - --format json
done
expect 0 'tensor' shapes "$model" -o first.onnx
cat "$model" | expect 0 'tensor' shapes - -o "$odd/second.onnx"
cmp first.onnx "$odd/second.onnx"
head -c 100 "$model" | expect 2 '<stdin>' check -

expect 2 "<stdin> is empty" check - < /dev/null
expect 2 "only once" check - - < /dev/null
expect 2 "binary" check /dev/zero
yes '// more' | expect 2 "larger than" check -
expect 2 "must end in" check other.txt
expect 2 '--language takes' check other.txt --language rust
mkdir folder.c && expect 2 "directory" check folder.c
