target_sources(test_engines PRIVATE ../oracle/oracle.cpp ../oracle/program.cpp)
target_link_libraries(test_engines PRIVATE warpsan_cli)
target_compile_definitions(test_engines PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(test_engines warpsan)
