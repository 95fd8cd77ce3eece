#!/bin/sh
# Installs the package beside a CPU build of PyTorch, and runs the tests and the manual's
# examples that need it.
set -eu
cd "$(dirname "$0")/.."

python=$(tools/pytorch.sh)
rm -rf build-peers/package
"$python" -m pip install -q --disable-pip-version-check --root-user-action=ignore \
  --target build-peers/package --config-settings=build-dir=build-peers/wheel .
# The manual's examples install what is in build/, and leave their folder.
PYTHONPATH=$PWD/build-peers/package exec "$python" -m pytest tests/peers tests/docs
