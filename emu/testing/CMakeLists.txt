# What users' race tests are made with. The headers go beside CUDA's, where warpsan finds them by itself, and
# into a folder of their own, which nvcc can be given.
set(headers warpsan/catch2.h warpsan/testing.h warpsan/trial.h)
foreach(header IN LISTS headers)
  configure_file(${header} ${WARPSAN_HOME}/include/${header} COPYONLY)
endforeach()
install(FILES ${headers} DESTINATION lib/warpsan/include/warpsan)
install(FILES ${headers} DESTINATION include/warpsan)
install(DIRECTORY cmake/ DESTINATION lib/cmake/warpsan)

# For this project, and for one that fetches it. warpsanConfig.cmake does the same for an installed copy.
set_property(GLOBAL PROPERTY WARPSAN_TOOLKIT ${WARPSAN_HOME})
set_property(GLOBAL PROPERTY WARPSAN_TESTING_HEADERS ${CMAKE_CURRENT_SOURCE_DIR})
set_property(GLOBAL PROPERTY WARPSAN_COMPILER_FILES warpsan-lower warpsan_dialect)
include(cmake/WarpsanTesting.cmake)
