add_library(tutti_driver_rig STATIC call.cpp narrow_cards.cpp rig.cpp roles.cpp schedule.cpp soak.cpp)
target_link_libraries(tutti_driver_rig PUBLIC tutti_simulated_hosts PRIVATE tutti_catch tutti_warnings)
tutti_export_headers(tutti_driver_rig tests/runtime/card)

set(sources collectives_test.cpp exchange_test.cpp formation_test.cpp irregular_test.cpp
            faults_test.cpp links_test.cpp messages_test.cpp resources_test.cpp)
tutti_add_test(driver_test SOURCES ${sources} LIBRARIES tutti_driver_rig)

# Minutes long, so only the targets driver_soak and fault_soak build and run it.
add_executable(driver_soak_test EXCLUDE_FROM_ALL soak_test.cpp)
target_link_libraries(driver_soak_test PRIVATE tutti_catch tutti_driver_rig tutti_warnings)
set_target_properties(driver_soak_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                  ${PROJECT_BINARY_DIR}/test-bin)
add_custom_target(driver_soak COMMAND driver_soak_test [clean] USES_TERMINAL)
add_custom_target(fault_soak COMMAND driver_soak_test [noisy] USES_TERMINAL)

# Catch2's macros are slow to optimise, and the time goes in the cards.
set_source_files_properties(${sources} soak_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
