# Settings, groups, path selection, requests and statistics. It knows nothing of MPI.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
add_library(tutti_core STATIC attach.cpp card_log.cpp card_path.cpp report_file.cpp runtime.cpp
                              selection.cpp settings.cpp statistics.cpp summary_json.cpp
                              summary_table.cpp)
target_link_libraries(tutti_core PUBLIC tutti_devices
                      PRIVATE tutti_warnings fmt::fmt nlohmann_json::nlohmann_json)
tutti_export_headers(tutti_core runtime/core)
