# What `./dev` builds with where the distribution has no LLVM 22.
channels: [conda-forge, nodefaults]
dependencies:
  - clang=22
  - clangxx=22
  - clangdev=22
  - llvmdev=22
  - lld=22
  - llvm-openmp=22
  - cmake
  - ninja
  - cli11
  - fmt
  - libboost-devel
  - nlohmann_json
  - tbb-devel
  - cccl=3
  - fftw
  - libopenblas
