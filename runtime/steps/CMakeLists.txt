# Runs a host algorithm's steps over any transport.
add_library(tutti_step_executor STATIC executor.cpp)
target_link_libraries(tutti_step_executor PUBLIC tutti_collectives PRIVATE tutti_warnings)
tutti_export_headers(tutti_step_executor runtime/steps)
