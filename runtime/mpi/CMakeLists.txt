# The library that a program preloads. It is asked for by name, since mpicc may be another MPI's.
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(OpenMpi REQUIRED IMPORTED_TARGET GLOBAL ompi-c)
target_compile_definitions(PkgConfig::OpenMpi INTERFACE OMPI_SKIP_MPICXX)

add_library(tutti_openmpi SHARED
            communicators.cpp datatypes.cpp describer.cpp layer.cpp lineages.cpp offloader.cpp
            nonblocking.cpp
            packer.cpp padded_pairs.cpp payload.cpp plain_blocks.cpp reductions.cpp world.cpp
            offloaded.cpp
            wrap_constructors.cpp wrap_counted.cpp wrap_lifetimes.cpp wrap_offloaded.cpp)
target_link_libraries(tutti_openmpi
                      PRIVATE tutti_core tutti_warnings PkgConfig::OpenMpi fmt::fmt ${CMAKE_DL_LIBS})
tutti_export_headers(tutti_openmpi runtime/mpi)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(tutti_openmpi PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,defs)
set_target_properties(tutti_openmpi PROPERTIES OUTPUT_NAME tutti-openmpi LINK_DEPENDS ${exports})
