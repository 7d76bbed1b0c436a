target_link_libraries(test_command PRIVATE warpsan_cli)
target_compile_definitions(test_command PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_command warpsan)
