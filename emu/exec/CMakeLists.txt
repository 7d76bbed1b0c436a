warpsan_library(exec)
target_link_libraries(warpsan_exec PUBLIC warpsan_model warpsan_memory Boost::context PRIVATE TBB::tbb)
