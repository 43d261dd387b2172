# The host's fold, equal bit for bit to the card's.
find_path(TUTTI_HIGHWAY_HEADERS hwy/highway.h REQUIRED)

add_library(tutti_host_fold STATIC fold.cpp folder.cpp long_double.cpp scalar_kernels.cpp
                                   vector_kernels.cpp)
target_include_directories(tutti_host_fold SYSTEM PRIVATE ${TUTTI_HIGHWAY_HEADERS})
target_link_libraries(tutti_host_fold PUBLIC tutti_card_interface PRIVATE tutti_warnings)
# A fused multiply-add would make a complex product depend on the CPU and on the operands' order.
target_compile_options(tutti_host_fold PRIVATE -ffp-contract=off)
tutti_export_headers(tutti_host_fold runtime/fold)
