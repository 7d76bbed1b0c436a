warpsan_library(streams)
target_link_libraries(warpsan_streams PUBLIC warpsan_model Threads::Threads)
