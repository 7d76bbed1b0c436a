warpsan_library(mpi)
target_link_libraries(warpsan_mpi PUBLIC warpsan_model ${CMAKE_DL_LIBS})
