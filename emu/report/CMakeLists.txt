warpsan_library(
  report
  explanations.cpp json.cpp json_parts.cpp profile_table.cpp ranks.cpp report.cpp report_files.cpp sarif.cpp source_files.cpp
  suppressions.cpp text.cpp
  html/figures.cpp html/heat_map.cpp html/listing.cpp html/markup.cpp html/page.cpp)
target_link_libraries(warpsan_report PUBLIC warpsan_model PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(sarif.cpp PROPERTIES COMPILE_DEFINITIONS WARPSAN_VERSION="${PROJECT_VERSION}")
