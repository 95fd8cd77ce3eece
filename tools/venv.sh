#!/bin/sh
# Makes build-venv and installs the Python packages that each job needs.
# Usage: venv.sh JOB...
set -eu
cd "$(dirname "$0")/.."

packages_of() {
  case $1 in
    test) echo "pytest==8.* onnx==1.24.*" ;;
    coverage) echo "gcovr==8.*" ;;
    lint) echo "ruff==0.14.* mypy==1.18.*" ;;
    bench) echo "z3-solver crosshair-tool" ;;
    onnx) echo "pytest==8.* onnx==1.24.* onnxruntime==1.24.* sympy huggingface_hub" ;;
    opt) echo "numpy" ;;
    halide) echo "halide==21.*" ;;
    *) echo "venv.sh: there is no job \`$1\`" >&2; exit 2 ;;
  esac
}

build-venv/bin/python -c 'import pip' 2> /dev/null || python3 -m venv --clear build-venv
set -f
for job in "$@"; do
  packages=$(packages_of "$job")
  [ "$(cat "build-venv/$job.installed" 2> /dev/null)" != "$packages" ] || continue
  echo "setup: installing $packages into build-venv"
  # shellcheck disable=SC2086 # One word for each package.
  build-venv/bin/python -m pip install -q --disable-pip-version-check $packages
  echo "$packages" > "build-venv/$job.installed"
done
