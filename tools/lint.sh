#!/bin/sh
# Usage: lint.sh BUILD_DIR   checks the layout, the layers and the code
#        lint.sh --format    rewrites the layout
# shellcheck disable=SC2086 # The list of folders is split on purpose.
set -eu
cd "$(dirname "$0")/.."

python_folders="python tests bench examples"

own_files() {
  find include src cli python tests bench/prover examples/elementwise_strides.c -name "$1" \
    -not -path 'tests/golden/*' -not -path 'tests/kernels/*' \
    -not -path 'tests/traps/c/*' -not -path 'tests/optimised/kernels/*' | sort
}

if [ "$1" = --format ]; then
  own_files '*.[ch]' | xargs clang-format-19 -i bench/*.[ch] bench/*.cpp
  build-venv/bin/ruff check -q --no-cache --select I --fix $python_folders
  build-venv/bin/ruff format -q --no-cache $python_folders
  exit
fi

own_files '*.[ch]' | xargs clang-format-19 --dry-run --Werror bench/*.[ch] bench/*.cpp
own_files '*.[ch]' | xargs awk 'length > 100 { print FILENAME ":" FNR ": over 100 columns"; bad = 1 }
                                END { exit bad }'
tools/layers.sh
build-venv/bin/ruff format -q --no-cache --diff $python_folders
build-venv/bin/ruff check -q --no-cache $python_folders
build-venv/bin/mypy --no-error-summary --cache-dir "$1/mypy"
own_files '*.c' | xargs -n 4 -P "$(nproc)" clang-tidy-19 -p "$1" --quiet 2> "$1/tidy.log" ||
  { grep -v 'warnings* generated' "$1/tidy.log"; exit 1; }
clang-tidy-19 --quiet bench/*.c -- -std=c11 -D_XOPEN_SOURCE=700 -Iinclude 2> "$1/tidy.log"
echo "lint: clean"
