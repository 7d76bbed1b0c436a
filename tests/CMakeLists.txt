# Tests leave the user's cache alone.
set(test_environment WARPSAN_CACHE=${PROJECT_BINARY_DIR}/test-cache)

add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(harness)
