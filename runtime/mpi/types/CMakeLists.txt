add_library(tutti_layouts STATIC layout.cpp layout_walk.cpp packings.cpp strided_copy.cpp)
target_link_libraries(tutti_layouts PUBLIC tutti_core tutti_host_collective PRIVATE tutti_warnings)
tutti_export_headers(tutti_layouts runtime/mpi)

foreach(mpi IN LISTS TUTTI_MPIS)
  add_library(tutti_types_${mpi} STATIC
              datatypes.cpp decoder.cpp recipe.cpp reductions.cpp user_operation.cpp)
  target_link_libraries(tutti_types_${mpi} PUBLIC tutti_layouts tutti_host_${mpi}
                                           PRIVATE tutti_warnings)
endforeach()
