# The programs of kernels/, built by NVIDIA's nvcc where it is installed: `cmake --build build --target gpu_kernels`.
find_program(NVIDIA_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
if(NOT NVIDIA_NVCC)
  return()
endif()
set(WARPSAN_GPU_ARCH sm_80 CACHE STRING "The GPU that nvcc builds kernels/ for")

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cu)
set(programs)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(
    OUTPUT ${program}
    COMMAND ${NVIDIA_NVCC} -O2 -lineinfo -arch=${WARPSAN_GPU_ARCH} -MD -MF ${program}.d -o ${program} ${source}
    DEPENDS ${source}
    DEPFILE ${program}.d
    COMMENT "Building ${name} with nvcc"
    VERBATIM)
  list(APPEND programs ${program})
endforeach()
add_custom_target(gpu_kernels ALL DEPENDS ${programs})
