#!/bin/sh
# The command in a reproducer shows a race, an unset read or an unwritten element, and shows
# nothing once the kernel is mended. Without `tools/setup.sh clang`, it is skipped.
set -eu
program=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Older sanitizers cannot start under the address randomisation of newer kernels.
build_and_run() { setarch -R sh -c "$(sed -n 's|^// clang |clang-19 |p' THIS_FILE.c)" > log 2>&1; }

echo '// clang -fopenmp -fsanitize=thread THIS_FILE.c && ./a.out
int main(void) { return 0; }' > THIS_FILE.c
build_and_run || exit 77

shows() { # SANITIZER KIND KERNEL
  printf '#define MENDED 0\n%b\n' "$3" > k.c
  "$program" check k.c --repro THIS_FILE.c | grep -q "\[$2\]"
  build_and_run && exit 1
  grep -q "WARNING: $1" log || { cat log; exit 1; }
  sed -i 's/MENDED 0/MENDED 1/' k.c
  build_and_run || { cat log; exit 1; }
}

shows ThreadSanitizer race 'void f(int n, float x[n]) {
#pragma omp parallel for
for (int i = 0; i < n; i++) x[MENDED * i] += 1; }'
shows MemorySanitizer uninit 'void f(float y[1]) { float t[2]; t[MENDED] = 1; y[0] = t[1]; }'
shows MemorySanitizer unwritten '// everyshape: writes y
void f(int n, float y[n]) { for (int i = 1 - MENDED; i < n; i++) y[i] = 0; }'
