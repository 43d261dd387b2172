# Debian builds FFTW-MPI, as it does hpcc, LAMMPS and mpi4py, for Open MPI alone.
pkg_check_modules(Fftw REQUIRED IMPORTED_TARGET fftw3)
find_library(FFTW_MPI_LIBRARY fftw3_mpi REQUIRED)
add_executable(fftw-transform fftw_transform.cpp)
target_link_libraries(fftw-transform PRIVATE ${FFTW_MPI_LIBRARY} PkgConfig::Fftw tutti_host_openmpi
                                             tutti_warnings)
set_target_properties(fftw-transform PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
