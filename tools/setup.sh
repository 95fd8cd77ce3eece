#!/bin/sh
# Installs the Debian packages that a job needs and the machine lacks.
# Usage: setup.sh JOB...
set -eu

packages_of() {
  case $1 in
    build) echo build-essential cmake ninja-build pkg-config libclang-19-dev \
                libclang-common-19-dev libisl-dev libgmp-dev libjansson-dev z3 ;;
    python) echo python3-dev python3-venv ;;
    test) echo libcmocka-dev ;;
    deb) echo dpkg-dev file ;;
    install) echo git man-db zsh fish ;;
    clang) echo clang-19 libclang-rt-19-dev libomp-19-dev ;;
    lint) echo clang-format-19 clang-tidy-19 ;;
    bench) echo libjemalloc2 ;;
    *) echo "setup.sh: there is no job \`$1\`" >&2; exit 2 ;;
  esac
}

wanted=
for job in "$@"; do wanted="$wanted $(packages_of "$job")"; done

if ! command -v dpkg-query > /dev/null; then
  # shellcheck disable=SC2086 # Splitting puts the list on one line.
  echo "setup: this is not Debian, so nothing is installed. The build needs the like of:" $wanted
  exit 0
fi

missing=
for package in $wanted; do
  dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' ||
    missing="$missing $package"
done
[ -n "$missing" ] || exit 0

give_up() {
  echo "setup: $1. As root, run:" >&2
  echo "  apt-get update && apt-get install$missing" >&2
  exit 1
}

as_root=
if [ "$(id -u)" != 0 ]; then
  command -v sudo > /dev/null || give_up "packages are missing, and there is no sudo"
  if [ -t 0 ]; then as_root=sudo; else as_root="sudo -n"; fi
fi

echo "setup: installing$missing"
$as_root apt-get -qq update || give_up "the package lists could not be updated"
# shellcheck disable=SC2086 # One word for each package.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends \
  install $missing > /dev/null || give_up "the packages could not be installed"
