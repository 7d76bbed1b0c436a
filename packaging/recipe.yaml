# The conda package. docs/how-to/installing.md says how to build it.
package:
  name: warpsan
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake --preset default -B build-conda -DWARPSAN_TESTS=OFF -DCMAKE_PREFIX_PATH="$PREFIX"
    - cmake --build build-conda --parallel "$CPU_COUNT"
    - cmake --install build-conda --prefix "$PREFIX"
    # A package has no empty folders, and CMake knows a CUDA toolkit by some of these.
    - find "$PREFIX/lib/warpsan" -type d -empty -exec touch {}/.keep ';'

requirements:
  build:
    - cmake
    - ninja
  # The clang that builds warpsan is the one that it runs later, and that loads its plugin.
  host:
    - clang 22.*
    - clangxx 22.*
    - clangdev 22.*
    - llvmdev 22.*
    - lld 22.*
    - llvm-openmp 22.*
    - cli11
    - fmt
    - libboost-devel
    - nlohmann_json
    - tbb-devel
  run:
    - ${{ pin_compatible("clangxx", upper_bound="x.x") }}
    - lld 22.*
    - llvm-tools 22.*
    - llvm-openmp
    - cccl 3.*
    - fftw
    - libopenblas

tests:
  - script:
      - warpsan doctor
      - warpsan run --strict kernels/histogram.cu
      - warpsan run kernels/histogram_broken.cu 2>&1 | grep data-race
    files:
      source:
        - kernels/

about:
  summary: Runs CUDA programs on the CPU and finds their races and memory bugs
