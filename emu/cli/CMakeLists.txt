warpsan_library(cli sandbox tool)
target_link_libraries(warpsan_cli PUBLIC warpsan_report Threads::Threads
                      PRIVATE warpsan_mpi Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(
  warpsan_cli
  PUBLIC WARPSAN_VERSION="${PROJECT_VERSION}"
  PRIVATE WARPSAN_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}" WARPSAN_LLVM_MAJOR="${LLVM_VERSION_MAJOR}"
          WARPSAN_PTX_VERSION="$<IF:$<VERSION_LESS:${LLVM_VERSION_MAJOR},22>,85,90>")

add_library(warpsan_sandbox MODULE sandbox/interpose.cpp sandbox/overlay.cpp)
target_include_directories(warpsan_sandbox PRIVATE ${PROJECT_SOURCE_DIR}/emu)
# It is loaded into programs that carry no sanitizer's runtime.
target_compile_options(warpsan_sandbox PRIVATE -Wall -Wextra -fno-sanitize=all)
target_link_options(warpsan_sandbox PRIVATE -fno-sanitize=all)
target_link_libraries(warpsan_sandbox PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(warpsan_sandbox PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WARPSAN_HOME}/lib CXX_VISIBILITY_PRESET hidden)

add_executable(warpsan tool/main.cpp)
add_executable(warpsan::warpsan ALIAS warpsan)
target_compile_options(warpsan PRIVATE -Wall -Wextra)
target_link_libraries(warpsan PRIVATE warpsan_cli)
set_target_properties(warpsan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Building the command builds all that it needs at run time.
add_dependencies(warpsan warpsan-lower warpsan_dialect warpsan_include warpsan_math_bitcode warpsan_hooks_bitcode
                 warpsan_runtime warpsan_sandbox)
install(TARGETS warpsan DESTINATION bin)
install(TARGETS warpsan_runtime warpsan_sandbox DESTINATION lib/warpsan/lib)

# The gdb extension, and the wrapper that loads it.
file(GLOB_RECURSE extension CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gdb/*.py)
foreach(file IN LISTS extension)
  configure_file(${file} ${WARPSAN_HOME}/share/${file} COPYONLY)
endforeach()
install(DIRECTORY gdb DESTINATION lib/warpsan/share FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
configure_file(toolkit/cuda-gdb ${WARPSAN_HOME}/bin/cuda-gdb COPYONLY)
install(PROGRAMS toolkit/cuda-gdb DESTINATION lib/warpsan/bin)

# What makes ${WARPSAN_HOME} pass for a CUDA toolkit.
configure_file(toolkit/nvcc ${WARPSAN_HOME}/bin/nvcc COPYONLY)
install(PROGRAMS toolkit/nvcc DESTINATION lib/warpsan/bin)
find_library(WARPSAN_LIBOMP libomp.so.5)
foreach(library cudart.so cudart_static.a cudadevrt.a cuda.so culibos.a cublas.so cublas_static.a cublasLt.so
                curand.so cufft.so cusolver.so cusparse.so nccl.so nvrtc.so nvToolsExt.so
                curand_static.a cufft_static.a cusparse_static.a nccl_static.a nvvm.so c10_cuda.so torch_cuda.so)
  set(script toolkit/runtime.ld)
  if(library STREQUAL cudadevrt.a AND WARPSAN_LIBOMP)
    set(script toolkit/with_openmp.ld)
  endif()
  configure_file(${script} ${WARPSAN_HOME}/lib/lib${library} COPYONLY)
  install(FILES ${script} DESTINATION lib/warpsan/lib RENAME lib${library})
endforeach()
# For programs that open these themselves. `warpsan run` puts the folder on LD_LIBRARY_PATH.
file(MAKE_DIRECTORY ${WARPSAN_HOME}/dlopen)
foreach(library cuda.so cuda.so.1 nvrtc.so nvrtc.so.13 cudart.so cudart.so.13 nvvm.so nvvm.so.4)
  file(CREATE_LINK ../lib/libwarpsan_runtime.so ${WARPSAN_HOME}/dlopen/lib${library} SYMBOLIC)
endforeach()
install(DIRECTORY ${WARPSAN_HOME}/dlopen DESTINATION lib/warpsan)
file(MAKE_DIRECTORY ${WARPSAN_HOME}/nvvm/libdevice)
file(CREATE_LINK lib ${WARPSAN_HOME}/lib64 SYMBOLIC)
install(DIRECTORY ${WARPSAN_HOME}/nvvm DESTINATION lib/warpsan)
install(FILES ${WARPSAN_HOME}/lib64 DESTINATION lib/warpsan)
# CUDA 13 keeps CCCL here, and builds name or copy these folders. They stay empty, so that an #include goes on to
# the copy that cccl.h picks when the program is compiled.
foreach(part cub cuda nv thrust)
  file(MAKE_DIRECTORY ${WARPSAN_HOME}/include/cccl/${part})
endforeach()
install(DIRECTORY ${WARPSAN_HOME}/include/cccl DESTINATION lib/warpsan/include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(warpsanConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES toolkit/warpsanConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/warpsanConfigVersion.cmake
        DESTINATION lib/cmake/warpsan)
