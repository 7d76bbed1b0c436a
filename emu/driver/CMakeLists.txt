warpsan_library(
  driver
  cache.cpp cc.cpp cccl.cpp diagnostics.cpp files.cpp host_flags.cpp installation.cpp make_rules.cpp
  nvcc_flags.cpp process.cpp program.cpp toolchain.cpp)
target_link_libraries(warpsan_driver PUBLIC warpsan_report Threads::Threads)
target_compile_definitions(
  warpsan_driver
  PUBLIC WARPSAN_VERSION="${PROJECT_VERSION}"
  PRIVATE WARPSAN_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}" WARPSAN_LLVM_MAJOR="${LLVM_VERSION_MAJOR}"
          WARPSAN_PTX_VERSION="90")

add_executable(warpsan main.cpp)
target_compile_options(warpsan PRIVATE -Wall -Wextra)
target_link_libraries(warpsan PRIVATE warpsan_driver)
set_target_properties(warpsan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS warpsan DESTINATION bin)
install(TARGETS warpsan_runtime DESTINATION lib/warpsan/lib)

# What makes ${WARPSAN_HOME} pass for a CUDA toolkit.
configure_file(toolkit/nvcc ${WARPSAN_HOME}/bin/nvcc COPYONLY)
install(PROGRAMS toolkit/nvcc DESTINATION lib/warpsan/bin)
foreach(library cudart.so cudart_static.a cudadevrt.a cuda.so culibos.a cublas.so cublas_static.a cublasLt.so
                curand.so cusparse.so nvToolsExt.so)
  configure_file(toolkit/runtime.ld ${WARPSAN_HOME}/lib/lib${library} COPYONLY)
  install(FILES toolkit/runtime.ld DESTINATION lib/warpsan/lib RENAME lib${library})
endforeach()
file(MAKE_DIRECTORY ${WARPSAN_HOME}/nvvm/libdevice)
file(CREATE_LINK lib ${WARPSAN_HOME}/lib64 SYMBOLIC)
install(DIRECTORY ${WARPSAN_HOME}/nvvm DESTINATION lib/warpsan)
install(FILES ${WARPSAN_HOME}/lib64 DESTINATION lib/warpsan)
