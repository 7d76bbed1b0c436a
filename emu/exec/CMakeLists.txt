warpsan_library(exec block.cpp block_barriers.cpp block_by_warps.cpp block_order.cpp block_warps.cpp fiber.cpp grid.cpp
                interleaved_grid.cpp parallel_grid.cpp warp_ops.cpp warp_vectors.cpp)
target_link_libraries(warpsan_exec PUBLIC warpsan_model warpsan_memory Boost::context PRIVATE TBB::tbb)
