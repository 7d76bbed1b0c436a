# The device side of kernels.cu, as clang hands it to the compiler.
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/kernels.bc)
add_custom_command(
  OUTPUT ${bitcode}
  COMMAND ${WARPSAN_BITCODE_CLANG} -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-path=/dev/null
          --cuda-gpu-arch=sm_80 --cuda-feature=+ptx80 -Wno-unknown-cuda-version -std=c++17 -O2 -Xclang -disable-llvm-passes
          -g --cuda-noopt-device-debug -D__CUDACC__ -isystem ${WARPSAN_HOME}/include -include cuda_runtime.h
          -MD -MF ${bitcode}.d -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu -o ${bitcode}
  DEPENDS kernels.cu
  DEPFILE ${bitcode}.d
  VERBATIM)
add_custom_target(test_compiler_kernels DEPENDS ${bitcode})
add_dependencies(test_compiler_kernels warpsan_include)

add_dependencies(test_compiler test_compiler_kernels warpsan_hooks_bitcode warpsan_math_bitcode)
target_compile_definitions(test_compiler PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" KERNELS_BITCODE="${bitcode}"
                                                 WARPSAN_HOME="${WARPSAN_HOME}")
