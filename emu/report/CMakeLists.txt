warpsan_library(report)
target_link_libraries(warpsan_report PUBLIC warpsan_model PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(sarif.cpp PROPERTIES COMPILE_DEFINITIONS WARPSAN_VERSION="${PROJECT_VERSION}")
