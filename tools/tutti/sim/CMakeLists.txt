# Puts the real driver on simulated cards. The driver's own tests use it too.
add_library(tutti_simulated_hosts STATIC simulated_hosts.cpp)
target_link_libraries(tutti_simulated_hosts PUBLIC tutti_sim tutti_card_driver PRIVATE tutti_warnings)
tutti_export_headers(tutti_simulated_hosts tools/tutti/sim)
