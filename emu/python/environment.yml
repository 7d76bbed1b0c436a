# The frameworks that warpsan is tested with. `./dev python` makes this environment, and adds PyCUDA to it.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pytorch=2.13=cpu_generic*
  - triton=3.6.0
  - numba=0.62.1
  - numba-cuda=0.5.0
  - cuda-core=0.6.0
  - ninja
  - pytest
  - pytest-xdist
  - mypy
  # What PyCUDA needs. Its own package asks for CUDA 12, and cuda-core for CUDA 13.
  - appdirs
  - libboost=1.86
  - libboost-python=1.86
  - libcurand
  - mako
  - pytools
