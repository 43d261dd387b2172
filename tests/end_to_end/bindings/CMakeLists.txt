# The Fortran programs are built as a user builds them, by each MPI's own compiler wrapper.
file(GLOB includes CONFIGURE_DEPENDS *.inc)
set(programs ${PROJECT_BINARY_DIR}/test-bin)
add_custom_target(binding-programs ALL)

# tutti_add_fortran_program(name mpi binding option...)
function(tutti_add_fortran_program name mpi binding)
  tutti_name_for_mpi(name ${name} ${mpi})
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/${name}-modules)
  file(MAKE_DIRECTORY ${modules})
  add_custom_command(
    OUTPUT ${programs}/${name}
    COMMAND ${mpifort} -O0 -w -fallow-argument-mismatch -ffree-line-length-none -J${modules}
            -DBINDING_${binding} -DHOST_${mpi} ${features}
            ${CMAKE_CURRENT_SOURCE_DIR}/fortran.F90
            $<TARGET_OBJECTS:c_side_${mpi}> ${ARGN} -o ${programs}/${name}
    DEPENDS fortran.F90 ${includes} c_side_${mpi} $<TARGET_OBJECTS:c_side_${mpi}>
    COMMENT "Building Fortran program ${name}" VERBATIM)
  target_sources(binding-programs PRIVATE ${programs}/${name})
endfunction()

foreach(mpi IN LISTS TUTTI_MPIS)
  string(TOUPPER TUTTI_${mpi}_ROOT root)
  unset(mpifort)
  if(${root})
    find_program(mpifort mpifort PATHS ${${root}}/bin NO_DEFAULT_PATH NO_CACHE REQUIRED)
  else()
    find_program(mpifort NAMES mpifort.${mpi} NO_CACHE REQUIRED)
  endif()
  set(features "")
  foreach(header IN LISTS TUTTI_HEADERS_${mpi})
    file(READ ${header} text)
    if(text MATCHES "PMPIX_Barrier_init *\\(")
      list(APPEND features -DPERSISTENT_IS_EXTENSION)
    endif()
    if(text MATCHES "PMPI_Comm_create_from_group *\\(")
      list(APPEND features -DHAS_COMM_FROM_GROUP)
    endif()
  endforeach()

  add_library(c_side_${mpi} OBJECT c_side.c)
  target_link_libraries(c_side_${mpi} PRIVATE tutti_host_${mpi} tutti_warnings)
  foreach(binding header module f08)
    tutti_add_fortran_program(fortran-${binding} ${mpi} ${binding})
  endforeach()

  # These link Tutti. The Fortran one has no C code to make the linker keep the library.
  set(link -Wl,--as-needed -L${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -ltutti-${mpi}
           -Wl,-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  tutti_name_for_mpi(name linked-fortran ${mpi})
  add_custom_command(
    OUTPUT ${programs}/${name}
    COMMAND ${mpifort} ${CMAKE_CURRENT_SOURCE_DIR}/linked.f90 ${link} -o ${programs}/${name}
    DEPENDS linked.f90 tutti_${mpi} COMMENT "Building Fortran program ${name}" VERBATIM)
  target_sources(binding-programs PRIVATE ${programs}/${name})

  tutti_name_for_mpi(name linked ${mpi})
  add_executable(${name} early_calls.c)
  target_link_options(${name} PRIVATE LINKER:--as-needed)
  target_link_libraries(${name} PRIVATE tutti_${mpi} tutti_host_${mpi} tutti_warnings)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${programs})
  add_dependencies(binding-programs ${name})
endforeach()

tutti_add_mpi_program(early_calls SOURCES early_calls.c)
tutti_add_mpi_program(late_calls MODULE SOURCES early_calls.c)
add_library(serial_stubs MODULE serial_stubs.c)
set_target_properties(serial_stubs PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${programs})
add_dependencies(binding-programs early_calls early_calls-mpich late_calls late_calls-mpich
                 serial_stubs)
