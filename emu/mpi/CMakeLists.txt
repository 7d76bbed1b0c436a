warpsan_library(mpi arbiter.cpp channel.cpp datatype.cpp library.cpp matcher.cpp signature.cpp)
target_link_libraries(warpsan_mpi PUBLIC warpsan_model ${CMAKE_DL_LIBS})
