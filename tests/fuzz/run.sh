#!/bin/sh
# Usage, from the root: run.sh [SECONDS [NAME...]]. Fuzzes each target under ASan and UBSan.
# What it learns and finds stays in build-fuzz/NAME. build-fuzz/tests/fuzz/fuzz_NAME FILE replays.
set -eu
seconds=${1:-1200}
[ $# -lt 1 ] || shift
[ $# -gt 0 ] || set -- formulas directives te onnx

CC=clang-19 cmake -G Ninja --log-level=WARNING -B build-fuzz -DEVERYSHAPE_TESTS=ON \
  -DEVERYSHAPE_FUZZ=ON -DEVERYSHAPE_SANITIZE=ON -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link

export ASAN_OPTIONS=allow_addr2line=1 UBSAN_OPTIONS=allow_addr2line=1:print_stacktrace=1

for name in "$@"; do
  cmake --build build-fuzz --target "fuzz_$name" everyshape
  work=build-fuzz/$name
  mkdir -p "$work/inputs"
  tests/fuzz/inputs.sh "$name" "$work/inputs"
  cp "tests/fuzz/$name.dict" "$work/words"
  case $name in
    formulas | directives) longest=400 ;;
    te)
      longest=2000
      for file in tests/kernels/*.c; do
        build-fuzz/everyshape ir "$file" > "$work/inputs/${file##*/}.te"
      done
      ;;
    onnx)
      longest=4000
      PYTHONPATH=build/python:tests/support:tests/runtime build-venv/bin/python -B \
        tests/fuzz/operator_models.py "$work/inputs"
      sed -n 's/^ *{\("[A-Z][A-Za-z]*"\),.*/\1/p' src/operators/table.c >> "$work/words"
      ;;
  esac
  "build-fuzz/tests/fuzz/fuzz_$name" "$work/inputs" -dict="$work/words" -max_len=$longest \
    -max_total_time="$seconds" -timeout=20 -artifact_prefix="$work/" -print_final_stats=1 \
    -print_funcs=0
done
