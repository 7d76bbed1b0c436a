target_link_libraries(test_oracle PRIVATE warpsan_check)
target_compile_options(test_oracle PRIVATE -O1)
