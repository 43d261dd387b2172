add_subdirectory(card)
