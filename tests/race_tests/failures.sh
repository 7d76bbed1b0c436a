#!/usr/bin/env bash
# failures.sh PROGRAM: however a check of checks.cu fails, its finding is shown once, and counts in the run.
set -euo pipefail
readonly program=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect TEST-CASE TEXT...
expect() {
  local status=0 text
  WARPSAN_OPTIONS="--seed 7 --json '$work/found.json'" "$program" "$1" >"$work/shown" 2>&1 || status=$?
  cat "$work/shown"
  ((status == 66))
  grep -q '"kind": "data-race"' "$work/found.json"
  for text in "${@:2}" '[data-race]' '*word = threadIdx.x;' 'replay: warpsan run --seed 7'; do
    [[ $(grep -cF -- "$text" "$work/shown") == 1 ]]
  done
}

expect 'fails: not clean' 'not clean under seed 7'
expect 'fails: an assertion inside' 'REQUIRE( 1 == 2 )'
expect 'fails: the program ends inside'
