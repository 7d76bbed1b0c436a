warpsan_add_test(race_tests SOURCES checks.cu FLAGS -std=c++14)
if(NOT TARGET race_tests_emulator)
  return()
endif()

add_test(NAME race_tests/failures COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/failures.sh $<TARGET_FILE:race_tests_emulator>)
add_test(NAME race_tests/new_project COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/new_project.sh ${PROJECT_BINARY_DIR}
                                             ${PROJECT_SOURCE_DIR}/docs/how-to/race-tests.md)
