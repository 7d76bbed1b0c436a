#!/usr/bin/env bash
# Compares our headers with NVIDIA's, where those are installed: that no public name of the runtime API, the driver API
# or NVRTC is missing, and that signatures, constants, struct sizes and member offsets agree.
# usage: agreement.sh CLANG OUR_INCLUDE_FOLDER
set -euo pipefail
export LC_ALL=C

readonly clang=$1 ours=$2 theirs=${CUDA_HOME:-/usr/local/cuda}/include
readonly skipped=77 fewest_facts=2000
grep -qsE 'define +CUDART_VERSION +130' "$theirs/cuda_runtime_api.h" || exit $skipped

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Writes an #include for each of these headers that the toolkit has.
include() {
  for header in "$@"; do
    if [[ -f $theirs/$header ]]; then echo "#include <$header>"; fi
  done
}

include cuda_runtime_api.h cuda.h cudaTypedefs.h nvrtc.h cublas_v2.h cublasLt.h cublasXt.h cusolverDn.h cusolverRf.h >complete.c
include cuda_runtime_api.h cuda.h nvrtc.h library_types.h cublas_v2.h cublasLt.h cublasXt.h cusolverDn.h cusolverRf.h >headers.c
# These libraries leave out rare names, so only what both sides have is compared.
include curand.h cufftXt.h cusparse.h nccl.h | tee partial.c >>headers.c
cat complete.c partial.c >functions.c

# The toolkit's own helpers, and its macros for functions that it does not have.
readonly not_public='Reserved[0-9]+$|_H$|^CUSOLVER_(CPP|DEPRECATED)|rotm?g_64$'

# Functions, types, enumerators and macros. Members and parameters are indented further, and so left out.
public_names() {
  {
    "$clang" -w -x c -E -P -dD -I "$1" complete.c | grep -oP '(?<=^#define )\w+'
    "$clang" -w -x c -fsyntax-only -fno-color-diagnostics -Xclang -ast-dump -I "$1" complete.c |
      grep -oP "(^.-\w+Decl|-EnumConstantDecl) .*? \K\w+(?= '| definition$|$)"
  } | grep -E '^(cu[A-Z]|cuda|cublas|cusolver|CU|PFN_|nvrtc|NVRTC_)' | grep -vE "$not_public" | sort -u
}

# The functions that we declare too, as NVIDIA's headers do. Clang rejects one that differs from ours.
their_signatures() {
  "$clang" -w -x c -fsyntax-only -fno-color-diagnostics -Xclang -ast-dump -I "$theirs" functions.c |
    sed -nE "s/^.-FunctionDecl .* ((cu|nvrtc|nccl)\w+) '([^']+)'.*/extern __typeof__(\3) \1;/p"
}

constant_names() {
  "$clang" -w -x c -E -P -dD -I "$1" headers.c |
    grep -oP '\b(cuda[A-Z]|CU[A-Z]*_|NVRTC_|nccl[A-Z])\w+(?= *= *\w)|(?<=^#define )(cuda|CU_|CUDA_)\w+(?= +\d)' | sort -u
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
    record == "CUtensorMap_st" { next }  # Its alignment differs; warpsan/driver/tensor_maps.h says why.
    record && $2 ~ /^.sizeof/ { gsub(/ /, "", $2); print record, $2 }'
}

public_names "$theirs" >their_names
comm -13 <(public_names "$ours") their_names >missing_names
sed 's/$/ is missing/' missing_names
echo "$(wc -l <missing_names) of $(wc -l <their_names) names are missing"

their_signatures >signatures.c
cat functions.c signatures.c | "$clang" -w -x c -fsyntax-only -I "$ours" -
echo "$(wc -l <signatures.c) signatures compared"

comm -12 <(constant_names "$ours") <(constant_names "$theirs") >common_names
facts "$ours" | sort >our_facts
facts "$theirs" | sort >their_facts
join our_facts their_facts | awk -v fewest=$fewest_facts '
  $2 != $3 { print $1 " is " $2 " here and " $3 " in the toolkit"; wrong = 1 }
  END { print NR " facts compared"; exit wrong || NR < fewest }'
[[ ! -s missing_names ]]
