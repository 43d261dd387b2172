# Settings, groups, path selection, requests and statistics. It knows nothing of MPI.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
add_library(tutti_core STATIC
            algorithm_setting.cpp attach.cpp bulletin.cpp injection.cpp stall_report.cpp watch.cpp
            card_log.cpp card_path.cpp card_team.cpp hosts.cpp
            paths.cpp placement.cpp processes.cpp progress.cpp report_file.cpp runtime.cpp selection.cpp settings.cpp
            statistics.cpp summary_json.cpp summary_table.cpp tuning.cpp waiter.cpp)
target_link_libraries(tutti_core PUBLIC tutti_devices tutti_fabric tutti_hierarchy tutti_shm
                      PRIVATE tutti_warnings fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
tutti_export_headers(tutti_core runtime/core)
