warpsan_library(model)
# g++ shares a precompiled header only between targets with the same macros, and fmt brings one.
target_link_libraries(warpsan_model PUBLIC warpsan_abi fmt::fmt PRIVATE CLI11::CLI11)
