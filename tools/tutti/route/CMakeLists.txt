# The formats, as functions from text and to text.
add_library(
  tutti_route_formats STATIC formats/host_file.cpp formats/node_records.cpp formats/placement.cpp
                             formats/subnet.cpp formats/table_dump.cpp formats/text.cpp)
target_link_libraries(tutti_route_formats PUBLIC tutti_cli tutti_switched PRIVATE tutti_warnings)

find_package(nlohmann_json REQUIRED)
add_library(tutti_route_command STATIC outcome.cpp report.cpp report_json.cpp report_svg.cpp
                                       report_text.cpp route_command.cpp)
target_link_libraries(tutti_route_command PRIVATE tutti_route_formats tutti_warnings CLI11::CLI11
                                                  nlohmann_json::nlohmann_json)
# The time goes into the libraries.
target_compile_options(tutti_route_command PRIVATE -O0)
