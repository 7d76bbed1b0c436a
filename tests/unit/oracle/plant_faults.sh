#!/usr/bin/env bash
# Plants faults in a scratch copy of the race detector, one at a time, and requires test_oracle to notice each.
# Arguments go to the cmake call that configures the copy.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$(dirname "$0")/../../.."
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$scratch"
cd "$scratch"

fail() {
  echo "plant_faults: $1" >&2
  exit 1
}

quietly() {
  "$@" >log 2>&1 || fail "$(cat log)"$'\n'"failed: $*"
}

build() { quietly cmake --build build --target test_oracle; }

missed=0

# plant DESCRIPTION FILE RIGHT WRONG
plant() {
  local file=emu/check/$2 source
  [[ $(grep -cF -- "$3" "$file") == 1 ]] || fail "$file no longer has exactly one line with: $3"
  source=$(<"$file")
  printf '%s\n' "${source/"$3"/"$4"}" >"$file"
  build
  # A crash is not a verdict: RapidCheck must have found a program on which the two disagree.
  if ! build/tests/unit/test_oracle >log 2>&1 && grep -q Falsifiable log; then
    echo "noticed: $1 ($(grep -om1 'after [0-9]* tests' log))"
  else
    echo "MISSED:  $1"
    ((++missed))
  fi
  printf '%s\n' "$source" >"$file"
}

quietly cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release "$@"
build
quietly build/tests/unit/test_oracle

plant 'a fence ignores its scope' order/happens_before.cpp \
  'const bool block_scope = scope < Scope::device;' 'const bool block_scope = false;'
plant 'an exit orders' order/happens_before.cpp \
  'if (live != live_) {' 'if (false) {'
plant 'a store continues a release sequence' shadow/race_detector.cpp \
  'write.has(abi::access::reads) && history.sequence' 'history.sequence'
plant 'mixed sizes are morally strong' shadow/race_detector.cpp \
  '!= 0 ? site.size : 0' '!= 0 ? 4 : 0'
plant 'two readers of one warp stand for their block, despite __syncwarp' shadow/history.cpp \
  'orderings.warps ? warp_of(a.thread) != warp_of(b.thread) : a.thread != b.thread' 'a.thread != b.thread'

((missed == 0)) || fail "test_oracle missed $missed of the faults"
