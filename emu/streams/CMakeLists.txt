warpsan_library(streams graph.cpp host_function.cpp host_threads.cpp scheduler.cpp stream.cpp touch_buffer.cpp)
target_link_libraries(warpsan_streams PUBLIC warpsan_model Threads::Threads)
