target_link_libraries(test_profile PRIVATE warpsan_check warpsan_cli)
target_compile_definitions(test_profile PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_profile warpsan)
