add_library(tutti_schedule_command STATIC report_json.cpp report_summary.cpp report_svg.cpp
                                          schedule_command.cpp)
target_link_libraries(tutti_schedule_command PRIVATE tutti_cli tutti_sim tutti_warnings CLI11::CLI11)
# CLI11 takes several times as long to compile with optimisation, and runs once.
set_source_files_properties(schedule_command.cpp PROPERTIES COMPILE_OPTIONS -O0)
