#!/usr/bin/env bash
# Plants faults in a scratch copy of the race detector and the rules that it relies on, one at a time, and
# requires test_oracle to notice each. Arguments go to the cmake call that configures the copy.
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
  local file=emu/$2 source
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

plant 'a fence ignores its scope' check/order/happens_before.cpp \
  'const bool block_scope = scope < Scope::device;' 'const bool block_scope = false;'
plant 'an exit orders' check/order/happens_before.cpp \
  'if (live != live_) {' 'if (false) {'
plant 'a store continues a release sequence' check/shadow/exact_check.cpp \
  'write.has(abi::access::reads) && history.sequence' 'history.sequence'
plant 'mixed sizes are morally strong' check/shadow/race_detector.cpp \
  '!= 0 ? site.size : 0' '!= 0 ? 4 : 0'
plant 'two readers of one warp stand for their block, despite __syncwarp' check/shadow/history.cpp \
  'orderings.warps ? warp_of(a.thread) != warp_of(b.thread) : a.thread != b.thread' 'a.thread != b.thread'
plant 'a read replaces the write before it' abi/cell_update.h \
  'return writes ? Update::replace : Update::none;' 'return plain ? Update::replace : Update::none;'
plant 'a second reader is forgotten' abi/cell_update.h \
  'Update::none : Update::pair;' 'Update::none : Update::keep;'
plant 'a barrier of part of a block sets no trait' compiler/analysis/traits.h \
  '(of_whole_block ? 0 : abi::trait::syncs_threads)' '(of_whole_block ? 0 : 0)'

((missed == 0)) || fail "test_oracle missed $missed of the faults"
