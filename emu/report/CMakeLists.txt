warpsan_library(report explanations.cpp json.cpp report.cpp report_files.cpp sarif.cpp suppressions.cpp text.cpp)
target_link_libraries(warpsan_report PUBLIC warpsan_model fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(sarif.cpp PROPERTIES COMPILE_DEFINITIONS WARPSAN_VERSION="${PROJECT_VERSION}")
