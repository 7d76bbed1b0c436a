warpsan_library(model finding.cpp)
target_link_libraries(warpsan_model PUBLIC warpsan_abi)
