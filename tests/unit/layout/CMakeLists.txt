target_compile_definitions(test_layout PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
