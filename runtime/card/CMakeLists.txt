# The card's driver. It knows nothing of MPI, or of whether the card is real.
find_package(Threads REQUIRED)
add_library(
  tutti_card_driver STATIC
  card.cpp
  collective.cpp
  counters.cpp
  course.cpp
  driver.cpp
  exchange/blocks.cpp
  exchange/census.cpp
  exchange/exchange_transfer.cpp
  exchange/irregular_plan.cpp
  exchange/packing.cpp
  exchange/phase_table.cpp
  exchange/program.cpp
  exchange/surveyor.cpp
  exchange/switched_plan.cpp
  exchange/timed_program.cpp
  exchange/workspace.cpp
  fault_texts.cpp
  formation.cpp
  group.cpp
  group_plan.cpp
  group_queue.cpp
  group_slots.cpp
  messages/cell_channel.cpp
  messages/conversation.cpp
  messages/messenger.cpp
  messages/put_queue.cpp
  range_allocator.cpp
  refusals.cpp
  small_transfer.cpp
  staging_ring.cpp
  start_up.cpp
  stream_transfer.cpp
  windows.cpp)
target_link_libraries(tutti_card_driver PUBLIC tutti_collectives tutti_card_interface
                      PRIVATE tutti_warnings Threads::Threads)
tutti_export_headers(tutti_card_driver runtime/card)
