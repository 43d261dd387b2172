/* A library that has two of MPI's names and is no MPI, as a serial build's stand-in or a library of
 * multi-precision integers is. */
#pragma GCC visibility push(default)

int MPI_Barrier(long communicator) {
  return communicator == 1L << 40 ? 17 : 0;
}

void mpi_init(int* number) {
  *number = 25;
}

int use_stubs(void) {
  int number = 0;
  mpi_init(&number);
  return number + MPI_Barrier(1L << 40);
}
