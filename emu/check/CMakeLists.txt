warpsan_library(check stream_races.cpp stream_report.cpp)
target_link_libraries(warpsan_check PUBLIC warpsan_model warpsan_memory PRIVATE fmt::fmt)
