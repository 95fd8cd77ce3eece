#!/bin/sh
# Usage, from the root: replay.sh NAME PROGRAM. Gives a target its starting inputs.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/inputs"
tests/fuzz/inputs.sh "$1" "$folder/inputs"
"$2" "$folder"/inputs/* 2> "$folder/log" || { tail -n 80 "$folder/log"; exit 1; }
