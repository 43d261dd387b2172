# Each is a job of one process, without a launcher.
set(alone OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self
          OMPI_MCA_oob_tcp_if_include=lo UCX_TLS=self,sm)
foreach(mpi IN LISTS TUTTI_MPIS)
  tutti_add_test(datatypes_${mpi}_test SOURCES datatypes_test.cpp random_types.cpp
                 LIBRARIES tutti_types_${mpi})
  tutti_export_headers(datatypes_${mpi}_test tests/runtime/mpi)
  target_compile_options(datatypes_${mpi}_test PRIVATE -O1)
  set_tests_properties(datatypes_${mpi}_test PROPERTIES ENVIRONMENT "${alone}")
endforeach()
