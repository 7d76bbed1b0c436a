target_link_libraries(test_page PRIVATE warpsan_cli nlohmann_json::nlohmann_json)
target_compile_definitions(test_page PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_page warpsan)
