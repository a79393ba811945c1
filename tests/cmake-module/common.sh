# shellcheck shell=bash
# What the package tests share. It leaves the script in an empty folder whose name has a space.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d -t 'watchdog guard.XXXXXX')
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WATCHDOG_GUARD_STATE_DIR="$scratch/state"
unset WATCHDOG_GUARD_REQUIRE_GPU

fail() {
  cat log
  echo "FAILED: $*"
  exit 1
}

# Both keep the command's output in ./log.
succeeds() { "$@" >log 2>&1 || fail "$* failed"; }
fails() { ! "$@" >log 2>&1 || fail "$* succeeded"; }

# The log has, or lacks, a match for each pattern.
shows() { for pattern; do grep -Eq -- "$pattern" log || fail "no '$pattern'"; done; }
lacks() { for pattern; do ! grep -Eq -- "$pattern" log || fail "unexpected '$pattern'"; done; }

# CTest gave each named test the result $1.
result() { for name in "${@:2}"; do shows "Test +#[0-9]+: $name \.+[ *]*$1"; done; }

configure() { "$CMAKE" -S "$here/$1" -B build "${@:2}"; }
run_ctest() { "$CTEST" --test-dir build -C Debug --output-on-failure "$@"; }

# A project with the CMake code $1 does not configure, and says $2.
refuses() {
  fails configure projects/call -DCALL="$1"
  tr -s ' \n' ' ' <log | grep -Fq -- "$2" || fail "no '$2'"
}

skip() {
  echo "Skipped: $*"
  exit 77
}

need_nvcc() { [[ -x ${CUDACXX:-} ]] || skip "no nvcc"; }
need_generator() { command -v "$([[ $1 == Ninja* ]] && echo ninja || echo make)" >/dev/null || skip "no tool for $1"; }
