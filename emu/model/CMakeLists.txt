warpsan_library(model finding.cpp gpu.cpp options.cpp patterns.cpp site_notes.cpp words.cpp)
target_link_libraries(warpsan_model PUBLIC warpsan_abi PRIVATE CLI11::CLI11 fmt::fmt)
