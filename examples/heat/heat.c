// Heat diffuses out of a square plate whose edges are held at zero. An ordinary MPI program: each
// rank has a band of rows, and swaps the outermost with its neighbours in every step.
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { kSide = 128, kStride = kSide + 2 };

typedef double Row[kStride];

typedef struct {
  int first_row;  // Of the plate, counted from 1.
  int rows;       // Without the halo above and below.
  int above;
  int below;
} Band;

static Band band_of(int rank, int ranks) {
  const int start = kSide * rank / ranks;
  const Band band = {start + 1, kSide * (rank + 1) / ranks - start,
                     rank > 0 ? rank - 1 : MPI_PROC_NULL,
                     rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
  return band;
}

static void swap_halos(Row* plate, Band band) {
  MPI_Sendrecv(plate[1], kStride, MPI_DOUBLE, band.above, 0, plate[band.rows + 1], kStride,
               MPI_DOUBLE, band.below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(plate[band.rows], kStride, MPI_DOUBLE, band.below, 0, plate[0], kStride, MPI_DOUBLE,
               band.above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// Returns the band's highest temperature.
static double diffuse(Row* from, Row* to, Band band) {
  double peak = 0;
  for (int y = 1; y <= band.rows; ++y) {
    for (int x = 1; x <= kSide; ++x) {
      to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
      peak = fmax(peak, to[y][x]);
    }
  }
  return peak;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > kSide) {
    if (rank == 0) fprintf(stderr, "heat: the plate has rows for %d ranks\n", kSide);
    MPI_Finalize();
    return EXIT_FAILURE;
  }

  // Rank 0 chooses the start: a half sine wave each way, with a peak of 100 degrees.
  const double angle = acos(-1) / (kSide + 1);
  Row wave = {0};
  if (rank == 0) {
    for (int x = 1; x <= kSide; ++x) wave[x] = 10 * sin(angle * x);
  }
  MPI_Bcast(wave, kStride, MPI_DOUBLE, 0, MPI_COMM_WORLD);

  static Row plates[2][kStride];
  const Band band = band_of(rank, ranks);
  for (int y = 1; y <= band.rows; ++y) {
    for (int x = 1; x <= kSide; ++x) plates[0][y][x] = wave[band.first_row + y - 1] * wave[x];
  }

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  int steps = 0;
  double peak = 100;
  for (; peak > 80; ++steps) {
    swap_halos(plates[steps % 2], band);
    peak = diffuse(plates[steps % 2], plates[(steps + 1) % 2], band);
    MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }

  Row own_heat = {0};
  Row column_heat = {0};
  for (int y = 1; y <= band.rows; ++y) {
    for (int x = 1; x <= kSide; ++x) own_heat[x] += plates[steps % 2][y][x];
  }
  MPI_Reduce(own_heat, column_heat, kStride, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);

  // This wave keeps its shape and shrinks by cos(angle) a step, so the answer is known.
  int correct = 1;
  if (rank == 0) {
    const double scale = 10 / tan(angle / 2) * pow(cos(angle), steps);
    for (int x = 1; x <= kSide; ++x) {
      correct &= fabs(column_heat[x] / (scale * 10 * sin(angle * x)) - 1) < 1e-9;
    }
    printf("heat: a %d x %d plate cooled to %.2f degrees in %d steps (%.2f s); the answer is %s\n",
           kSide, kSide, peak, steps, MPI_Wtime() - start, correct ? "correct" : "WRONG");
  }
  MPI_Finalize();
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
