warpsan_library(memory allocation.cpp arena.cpp pages.cpp shared_window.cpp)
target_link_libraries(warpsan_memory PUBLIC warpsan_model)
