#!/usr/bin/env bash
# new_project.sh BUILD-FOLDER PAGE: the two files at the top of the page, built against an installed copy, have a
# race test that fails, and that passes after the fix that the page gives.
set -euo pipefail
readonly build=$1 page=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$build" --prefix "$work/a prefix" >/dev/null
mkdir "$work/a project"
cd "$work/a project"

first_block_in() { awk -v start='```'"$1" '$0 == "```" && inside { exit } inside; $0 == start { inside = 1 }' "$page"; }
first_block_in cmake >CMakeLists.txt
first_block_in cuda >mirror_test.cu

cmake -B build -DCMAKE_PREFIX_PATH="$work/a prefix" -DWARPSAN_GPU=OFF
cmake --build build
if ctest --test-dir build --output-on-failure | tee shown; then exit 1; fi
grep -q 'not clean under seed 1' shown
grep -qF '[data-race]' shown

sed -i 's|// __syncthreads();.*|__syncthreads();|' mirror_test.cu
cmake --build build
ctest --test-dir build --output-on-failure --no-tests=error
