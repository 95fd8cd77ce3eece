#!/bin/sh
# Prints the path of an OpenBLAS library: PEERS_OPENBLAS, or one that it installs.
# Debian's is older, and with two threads it is up to three times slower on small products.
set -eu
cd "$(dirname "$0")/.."

library=${PEERS_OPENBLAS:-$PWD/build-peers/openblas/lib/libopenblas.so.0}
if [ -z "${PEERS_OPENBLAS:-}" ] && [ ! -e "$library" ]; then
  installer=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "setup: put micromamba or conda on the PATH, or set PEERS_OPENBLAS to the library." >&2
    exit 1
  }
  echo "setup: installing OpenBLAS into build-peers/openblas" >&2
  "$installer" create -q -y -p "$PWD/build-peers/openblas" --override-channels -c conda-forge \
    'libopenblas=0.3.34=pthreads*' >&2
fi
echo "$library"
