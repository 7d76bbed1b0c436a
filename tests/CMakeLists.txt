# Tests leave the user's cache alone.
set(test_environment WARPSAN_CACHE=${PROJECT_BINARY_DIR}/test-cache)

add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(harness)
add_subdirectory(race_tests)

add_test(NAME toolkit/agreement
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/toolkit/agreement.sh ${WARPSAN_BITCODE_CLANG} ${WARPSAN_HOME}/include)
set_tests_properties(toolkit/agreement PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME docs/links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/links.sh ${PROJECT_SOURCE_DIR})
