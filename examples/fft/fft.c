// A two-dimensional Fourier transform, as an ordinary MPI program. Each rank transforms a band of
// rows, the matrix is transposed, each rank transforms a band of columns, and it is transposed
// back. Rank 0 compares the result with FFTW's transform of the whole matrix.
#include <complex.h>
#include <fftw3.h>
#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { kExitWrong = 1, kExitBadInput = 2, kDefaultSide = 512 };

typedef double complex Number;

static int rank;
static int ranks;

// How `lines` rows or columns are shared out. A band may be empty.
static int band_start(int lines, int owner) {
  return (int)((int64_t)lines * owner / ranks);
}

static int band_size(int lines, int owner) {
  return band_start(lines, owner + 1) - band_start(lines, owner);
}

static void* allocate(int count, size_t size) {
  void* memory = calloc((size_t)count + 1, size);
  if (memory == NULL) {
    fputs("fft: out of memory\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
  }
  return memory;
}

// Noise, so that every element of the result depends on every element being in its place.
static Number sample(int index) {
  uint64_t bits = ((uint64_t)index + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 31U) * 0xD6E8FEB86659FD93U;
  return ((int32_t)(bits >> 32U) + (double)(int32_t)(bits >> 8U) * I) / INT32_MAX;
}

static void execute(fftw_plan plan) {
  fftw_execute(plan);
  fftw_destroy_plan(plan);
}

static void transform_rows(Number* band, int rows, int columns) {
  if (rows == 0) return;
  execute(fftw_plan_many_dft(1, &columns, rows, band, NULL, 1, columns, band, NULL, 1, columns,
                             FFTW_FORWARD, FFTW_ESTIMATE));
}

// Frees this rank's band of a matrix, and returns its band of the transpose.
static Number* transpose(Number* band, int rows, int columns) {
  const int own_rows = band_size(rows, rank);
  const int own_columns = band_size(columns, rank);
  // Column by column, which puts each rank's block in one piece.
  Number* sent = allocate(own_rows * columns, sizeof(Number));
  for (int y = 0; y < own_rows; ++y) {
    for (int x = 0; x < columns; ++x) sent[x * own_rows + y] = band[y * columns + x];
  }
  free(band);

  int* send_counts = allocate(ranks, sizeof(int));
  int* send_starts = allocate(ranks, sizeof(int));
  int* counts = allocate(ranks, sizeof(int));
  int* starts = allocate(ranks, sizeof(int));
  for (int peer = 0; peer < ranks; ++peer) {
    send_counts[peer] = own_rows * band_size(columns, peer);
    send_starts[peer] = own_rows * band_start(columns, peer);
    counts[peer] = own_columns * band_size(rows, peer);
    starts[peer] = own_columns * band_start(rows, peer);
  }
  Number* received = allocate(own_columns * rows, sizeof(Number));
  // Only so that the exchange's time holds no waiting for a late rank.
  MPI_Barrier(MPI_COMM_WORLD);
  if (rows % ranks == 0 && columns % ranks == 0) {
    MPI_Alltoall(sent, counts[0], MPI_C_DOUBLE_COMPLEX, received, counts[0], MPI_C_DOUBLE_COMPLEX,
                 MPI_COMM_WORLD);
  } else {
    MPI_Alltoallv(sent, send_counts, send_starts, MPI_C_DOUBLE_COMPLEX, received, counts, starts,
                  MPI_C_DOUBLE_COMPLEX, MPI_COMM_WORLD);
  }

  Number* result = allocate(own_columns * rows, sizeof(Number));
  const Number* next = received;
  for (int peer = 0; peer < ranks; ++peer) {
    for (int x = 0; x < own_columns; ++x) {
      for (int y = band_start(rows, peer); y < band_start(rows, peer + 1); ++y) {
        result[x * rows + y] = *next++;
      }
    }
  }
  free(sent);
  free(received);
  free(send_counts);
  free(send_starts);
  free(counts);
  free(starts);
  return result;
}

// On rank 0: the norm of the difference from a serial transform, relative to that transform's.
static double relative_error(const Number* band, int rows, int columns) {
  const int size = rank == 0 ? rows * columns : 0;
  int* counts = allocate(ranks, sizeof(int));
  int* starts = allocate(ranks, sizeof(int));
  for (int peer = 0; peer < ranks; ++peer) {
    counts[peer] = band_size(rows, peer) * columns;
    starts[peer] = band_start(rows, peer) * columns;
  }
  Number* whole = allocate(size, sizeof(Number));
  MPI_Gatherv(band, counts[rank], MPI_C_DOUBLE_COMPLEX, whole, counts, starts, MPI_C_DOUBLE_COMPLEX,
              0, MPI_COMM_WORLD);

  Number* serial = allocate(size, sizeof(Number));
  for (int index = 0; index < size; ++index) serial[index] = sample(index);
  if (rank == 0)
    execute(fftw_plan_dft_2d(rows, columns, serial, serial, FFTW_FORWARD, FFTW_ESTIMATE));
  double difference = 0;
  double norm = 0;
  for (int index = 0; index < size; ++index) {
    difference = hypot(difference, cabs(whole[index] - serial[index]));
    norm = hypot(norm, cabs(serial[index]));
  }
  free(counts);
  free(starts);
  free(whole);
  free(serial);
  return rank == 0 ? difference / norm : 0;
}

// Zero unless it is a positive number.
static int parse_side(const char* text) {
  char* end = NULL;
  const long side = strtol(text, &end, 10);
  return *end == '\0' && side > 0 && side <= INT_MAX ? (int)side : 0;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int rows = argc > 1 ? parse_side(argv[1]) : kDefaultSide;
  const int columns = argc > 2 ? parse_side(argv[2]) : rows;
  if (argc > 3 || rows == 0 || columns == 0 || rows > INT_MAX / columns) {
    if (rank == 0) fputs("usage: fft [ROWS [COLUMNS]], for 1 to 2^31 - 1 elements\n", stderr);
    MPI_Finalize();
    return kExitBadInput;
  }

  const int own_size = band_size(rows, rank) * columns;
  Number* band = allocate(own_size, sizeof(Number));
  for (int index = 0; index < own_size; ++index) {
    band[index] = sample(band_start(rows, rank) * columns + index);
  }
  transform_rows(band, band_size(rows, rank), columns);
  const int turned_rows = columns;
  const int turned_columns = rows;
  band = transpose(band, rows, columns);
  transform_rows(band, band_size(turned_rows, rank), turned_columns);
  band = transpose(band, turned_rows, turned_columns);

  const double error = relative_error(band, rows, columns);
  const int correct = error < 1e-13;
  if (rank == 0) {
    printf("fft: %d x %d on %d ranks differs from a serial transform by %.1e; the answer is %s\n",
           rows, columns, ranks, error, correct ? "correct" : "WRONG");
  }
  free(band);
  MPI_Finalize();
  return correct ? EXIT_SUCCESS : kExitWrong;
}
