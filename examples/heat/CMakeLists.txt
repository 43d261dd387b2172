# It links Open MPI and nothing of Tutti's.
add_executable(heat heat.c)
target_link_libraries(heat PRIVATE PkgConfig::OpenMpi m tutti_warnings)
