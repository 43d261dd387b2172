# What the host needs to talk to a card: registers, commands and completions.
add_library(tutti_card_interface INTERFACE)
tutti_export_headers(tutti_card_interface hls/interface)

# The kernels, which are headers, and the scheduler that runs them natively.
add_library(tutti_hls STATIC primitives/native/scheduler.cpp primitives/native/crc.cpp)
set_target_properties(tutti_hls PROPERTIES CXX_STANDARD 14)
target_link_libraries(tutti_hls PRIVATE tutti_warnings)
tutti_export_headers(tutti_hls hls)
