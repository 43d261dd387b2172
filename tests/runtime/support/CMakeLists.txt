# Random collectives and an oracle for any host::Team, and a model team.
add_library(tutti_team_checks STATIC model_team.cpp team_call.cpp team_checks.cpp test_folds.cpp)
target_link_libraries(tutti_team_checks PUBLIC tutti_host_collective PRIVATE tutti_warnings)
tutti_export_headers(tutti_team_checks tests/runtime/support)
