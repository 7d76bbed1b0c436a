#!/usr/bin/env bash
# Compares the constants, struct sizes and member offsets of our headers with NVIDIA's, where those are installed.
# usage: agreement.sh CLANG OUR_INCLUDE_FOLDER
set -euo pipefail
export LC_ALL=C

readonly clang=$1 ours=$2 theirs=${CUDA_HOME:-/usr/local/cuda}/include
readonly skipped=77 fewest_facts=800
grep -qsE 'define +CUDART_VERSION +130' "$theirs/cuda_runtime_api.h" || exit $skipped

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
echo '#include <cuda_runtime_api.h>
#include <library_types.h>' >headers.c
if [[ -f $theirs/cublas_v2.h ]]; then echo '#include <cublas_v2.h>' >>headers.c; fi

constant_names() {
  "$clang" -w -x c -E -P -dD -I "$1" headers.c |
    grep -oP '\b(cuda[A-Z]|CUDA_[RC]_|CUBLAS_)\w+(?= *= *\w)|(?<=^#define )cuda\w+(?= +\d)' | sort -u
}

# Prints "name value" for each constant that both have, and for each size and offset.
facts() {
  {
    echo '#include <stdio.h>'
    cat headers.c
    echo 'int main(void) {'
    sed 's/.*/printf("& %lld\\n", (long long)&);/' common_names
    echo '}'
  } | "$clang" -w -x c -I "$1" -o probe -
  ./probe
  "$clang" -w -x c -fsyntax-only -Xclang -fdump-record-layouts-complete -I "$1" headers.c | awk -F ' [|] ' '
    $2 ~ /^(struct|union) / { record = $2 ~ /^[a-z]+ (cuda|CU)[A-Za-z0-9_]+$/ ? $2 : ""; sub(/.* /, "", record) }
    record && $2 ~ /^  [^ ]/ && $2 !~ /reserved|[ )]$/ { sub(/.* /, "", $2); print record "." $2, $1 + 0 }
    record && $2 ~ /^.sizeof/ { gsub(/ /, "", $2); print record, $2 }'
}

comm -12 <(constant_names "$ours") <(constant_names "$theirs") >common_names
facts "$ours" | sort >our_facts
facts "$theirs" | sort >their_facts
join our_facts their_facts | awk -v fewest=$fewest_facts '
  $2 != $3 { print $1 " is " $2 " here and " $3 " in the toolkit"; wrong = 1 }
  END { print NR " facts compared"; exit wrong || NR < fewest }'
