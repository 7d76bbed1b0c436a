# find_package(warpsan) gives:
#   warpsan::warpsan  the command, for add_test(NAME ... COMMAND warpsan::warpsan run ...)
#   WARPSAN_TOOLKIT   a folder laid out like a CUDA toolkit
#   WARPSAN_NVCC      its nvcc, for CMAKE_CUDA_COMPILER before enable_language(CUDA)
get_filename_component(WARPSAN_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}/../../warpsan" ABSOLUTE)
set(WARPSAN_NVCC "${WARPSAN_TOOLKIT}/bin/nvcc")
if(NOT TARGET warpsan::warpsan)
  add_executable(warpsan::warpsan IMPORTED)
  set_target_properties(warpsan::warpsan PROPERTIES IMPORTED_LOCATION "${WARPSAN_TOOLKIT}/../../bin/warpsan")
endif()
