warpsan_library(check)
target_link_libraries(warpsan_check PUBLIC warpsan_model warpsan_memory)

# Functions that take wide vectors are always inlined, so it does not matter how those would be passed.
set_source_files_properties(shadow/race_detector.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
