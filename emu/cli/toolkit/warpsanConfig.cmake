# find_package(warpsan) gives:
#   warpsan::warpsan  the command, for add_test(NAME ... COMMAND warpsan::warpsan run ...)
#   WARPSAN_TOOLKIT   a folder laid out like a CUDA toolkit
#   WARPSAN_NVCC      its nvcc, for CMAKE_CUDA_COMPILER before enable_language(CUDA)
#   warpsan_add_test, warpsan_add_executable and warpsan_add_library, from WarpsanTesting.cmake
get_filename_component(WARPSAN_TOOLKIT "${CMAKE_CURRENT_LIST_DIR}/../../warpsan" ABSOLUTE)
set(WARPSAN_NVCC "${WARPSAN_TOOLKIT}/bin/nvcc")
if(NOT TARGET warpsan::warpsan)
  add_executable(warpsan::warpsan IMPORTED)
  set_target_properties(warpsan::warpsan PROPERTIES IMPORTED_LOCATION "${WARPSAN_TOOLKIT}/../../bin/warpsan")
endif()

get_filename_component(_warpsan_headers "${WARPSAN_TOOLKIT}/../../include" ABSOLUTE)
set_property(GLOBAL PROPERTY WARPSAN_TOOLKIT "${WARPSAN_TOOLKIT}")
set_property(GLOBAL PROPERTY WARPSAN_TESTING_HEADERS "${_warpsan_headers}")
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25)
  include("${CMAKE_CURRENT_LIST_DIR}/WarpsanTesting.cmake")
endif()
