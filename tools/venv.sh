#!/bin/sh
# Makes build-venv and installs the Python packages that a job needs.
# Usage: venv.sh test|lint|bench|onnx|opt|halide
set -eu
cd "$(dirname "$0")/.."

case $1 in
  test) packages="pytest==8.* onnx==1.24.*" ;;
  lint) packages="ruff==0.14.* mypy==1.18.*" ;;
  bench) packages="z3-solver crosshair-tool" ;;
  onnx) packages="pytest==8.* onnx==1.24.* onnxruntime==1.24.* sympy huggingface_hub" ;;
  opt) packages="numpy" ;;
  halide) packages="halide==21.*" ;;
  *) echo "venv.sh: \`$1\` is not one of test, lint, bench, onnx, opt and halide" >&2; exit 2 ;;
esac

build-venv/bin/python -c 'import pip' 2> /dev/null || python3 -m venv --clear build-venv
[ "$(cat "build-venv/$1.installed" 2> /dev/null)" != "$packages" ] || exit 0
echo "setup: installing $packages into build-venv"
set -f
# shellcheck disable=SC2086 # One word for each package.
build-venv/bin/python -m pip install -q --disable-pip-version-check $packages
echo "$packages" > "build-venv/$1.installed"
