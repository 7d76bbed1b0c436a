file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpsan_library(check ${sources})
target_link_libraries(warpsan_check PUBLIC warpsan_model warpsan_memory)
