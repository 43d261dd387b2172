tutti_add_test(runtime_core_test SOURCES core_test.cpp faults_test.cpp LIBRARIES tutti_core)
