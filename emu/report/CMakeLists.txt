warpsan_library(report json.cpp report.cpp report_files.cpp text.cpp)
target_link_libraries(warpsan_report PUBLIC warpsan_model fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
