add_library(warpsan_abi INTERFACE)
target_include_directories(warpsan_abi INTERFACE ${PROJECT_SOURCE_DIR}/emu)
