#!/usr/bin/env bash
# Builds the runtime library with each sanitizer, and runs test programs against it on four workers.
# Usage, after `./dev build`: tests/sanitizers/run.sh [thread] [address]
set -euo pipefail
cd "$(dirname "$0")/../.."
(($#)) || set -- thread address

# The exit status that warpsan must give, the source under tests/, and the program's arguments.
runs=(
  "0 sanitizers/contention.cu"
  "66 sanitizers/contention.cu races"
  "66 sanitizers/contention.cu fails"
  "0 programs/races/handovers.cu"
  "66 programs/races/in_place_neighbours.cu"
  "66 programs/sync/flag_without_reader_fence.cu"
  "66 programs/memory/wild_writes.cu"
  "66 programs/language/failed_assertion.cu"
  "66 programs/waiting/lock_never_released.cu"
  "0 programs/streams/ordered.cu"
  "66 programs/streams/unordered.cu"
)
for name in sums append ranks lock last_block print_and_allocate two_streams; do
  runs+=("0 unit/command/atomics.cu $name")
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TSAN_OPTIONS="suppressions='$PWD/tests/sanitizers/tbb.supp' ${TSAN_OPTIONS:-}"
failed=0

for sanitizer; do
  cmake --preset "$sanitizer" >/dev/null
  cmake --build --preset "$sanitizer"
  for run in "${runs[@]}"; do
    read -r expected source argument <<<"$run"
    stem=$work/$(basename "$source" .cu)
    [[ -e $stem.o ]] || build/bin/warpsan cc -c "tests/$source" -o "$stem.o"
    [[ -e $stem.$sanitizer ]] || clang++-22 -fuse-ld=lld "-fsanitize=$sanitizer" "$stem.o" \
      "$PWD/build-$sanitizer/lib/warpsan/lib/libwarpsan_runtime.so" -o "$stem.$sanitizer"
    for engine in auto fibers; do
      status=0
      WARPSAN_OPTIONS="--jobs 4 --engine $engine --timeout 120" "$stem.$sanitizer" ${argument:+"$argument"} \
        >/dev/null 2>"$work/errors" || status=$?
      # ThreadSanitizer's exit status is warpsan's too, so the text decides.
      if ((status == expected)) && ! grep -qE 'Sanitizer|ASan' "$work/errors"; then
        echo "ok: $sanitizer, $engine: $source $argument"
      else
        echo "FAILED with status $status: $sanitizer, $engine: $source $argument"
        cat "$work/errors"
        failed=1
      fi
    done
  done
done
exit "$failed"
