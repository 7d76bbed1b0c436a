target_compile_definitions(test_check PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
