# The library that a program preloads: one for each MPI, since their binary interfaces differ.
find_package(fmt REQUIRED)
add_subdirectory(types)

set(sources
    communicators.cpp
    describer.cpp
    device_buffers.cpp
    gpu_runtimes.cpp
    layer.cpp
    lineages.cpp
    members.cpp
    nonblocking.cpp
    offloaded.cpp
    offloader.cpp
    payload.cpp
    world.cpp
    wrap_constructors.cpp
    wrap_counted.cpp
    wrap_lifetimes.cpp
    wrap_offloaded.cpp
)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

foreach(mpi IN LISTS TUTTI_MPIS)
  add_library(tutti_${mpi} SHARED ${sources})
  target_link_libraries(tutti_${mpi} PRIVATE tutti_types_${mpi} tutti_core tutti_host_collective tutti_warnings tutti_host_${mpi} fmt::fmt
                                             ${CMAKE_DL_LIBS})
  tutti_export_headers(tutti_${mpi} runtime/mpi)
  target_link_options(tutti_${mpi} PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,defs)
  set_target_properties(tutti_${mpi} PROPERTIES OUTPUT_NAME tutti-${mpi} LINK_DEPENDS ${exports})
endforeach()
if(TARGET tutti_mpich)
  target_sources(tutti_mpich PRIVATE mpich_yield.cpp)
endif()
