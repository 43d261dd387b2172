# The host's fold, equal bit for bit to the card's.
add_library(tutti_host_fold STATIC fold.cpp folder.cpp)
target_link_libraries(tutti_host_fold PUBLIC tutti_card_interface PRIVATE tutti_warnings)
tutti_export_headers(tutti_host_fold runtime/fold)
