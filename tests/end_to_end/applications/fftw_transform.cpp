// Transforms a 3-D array with FFTW-MPI, forth and back, and checks it against the definition.
#include <fftw3-mpi.h>

#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <numbers>

namespace {

using Complex = std::complex<double>;
using Point = std::array<std::ptrdiff_t, 3>;

Complex input_at(const Point& at) {
  return {static_cast<double>((at[0] * 7 + at[1] * at[1] * 3 + at[2] * 5) % 11) - 5,
          static_cast<double>((at[0] * at[2] + at[1] * 2) % 7) - 3};
}

Point point_at(std::ptrdiff_t index, const Point& sides) {
  return {index / (sides[1] * sides[2]), index / sides[2] % sides[1], index % sides[2]};
}

Complex transform_at(const Point& wave, const Point& sides) {
  Complex sum;
  for (std::ptrdiff_t index = 0; index < sides[0] * sides[1] * sides[2]; ++index) {
    const Point at = point_at(index, sides);
    double turns = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      turns += static_cast<double>(at[axis] * wave[axis]) / static_cast<double>(sides[axis]);
    }
    sum += input_at(at) * std::polar(1.0, -2 * std::numbers::pi * turns);
  }
  return sum;
}

// Of this rank's slab. Out of place, so that FFTW may transpose with an all-to-all.
double largest_error(const Point& sides) {
  std::ptrdiff_t planes = 0;
  std::ptrdiff_t first_plane = 0;
  const auto room = static_cast<size_t>(
      fftw_mpi_local_size(3, sides.data(), MPI_COMM_WORLD, &planes, &first_plane));
  const std::array arrays = {fftw_alloc_complex(room + 1), fftw_alloc_complex(room + 1)};
  const auto plan = [&](int from, int sign) {
    return fftw_mpi_plan_dft(3, sides.data(), arrays[from], arrays[1 - from], MPI_COMM_WORLD, sign,
                             FFTW_MEASURE | FFTW_DESTROY_INPUT);
  };
  const std::array plans = {plan(0, FFTW_FORWARD), plan(1, FFTW_BACKWARD)};
  auto* const space = reinterpret_cast<Complex*>(arrays[0]);
  const auto* const waves = reinterpret_cast<Complex*>(arrays[1]);

  const std::ptrdiff_t count = planes * sides[1] * sides[2];
  const auto point = [&](std::ptrdiff_t index) {
    return point_at(first_plane * sides[1] * sides[2] + index, sides);
  };
  double error = 0;
  const auto compare = [&](Complex got, Complex right) {
    const double difference = std::abs(got - right);
    error = std::max(error, std::isnan(difference) ? 1 : difference);
  };
  for (std::ptrdiff_t index = 0; index < count; ++index) space[index] = input_at(point(index));
  fftw_execute(plans[0]);
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    compare(waves[index], transform_at(point(index), sides));
  }
  fftw_execute(plans[1]);
  const auto scale = static_cast<double>(sides[0] * sides[1] * sides[2]);
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    compare(space[index] / scale, input_at(point(index)));
  }

  std::ranges::for_each(plans, fftw_destroy_plan);
  std::ranges::for_each(arrays, fftw_free);
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  fftw_mpi_init();
  // Only the first divides evenly among 4 ranks. Measuring runs every way to transpose.
  const double even = largest_error({12, 8, 6});
  const double uneven = largest_error({7, 10, 5});
  std::printf("largest error %g\n", std::max(even, uneven));
  fftw_mpi_cleanup();
  MPI_Finalize();
  return 0;
}
