// Selects the median, or a key of any rank, as an ordinary MPI program. Rank 0 compares the result
// with that of sorting all the keys.
#include <getopt.h>
#include <inttypes.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "select.h"

enum { kExitWrong = 1, kExitBadInput = 2, kDefaultKeys = 1 << 20, kMostKeys = 1 << 30 };

typedef enum { kUniform, kSkewed, kEqual, kDataKinds } Data;
static const char* const kDataNames[kDataKinds] = {"uniform", "skewed", "equal"};

typedef struct {
  int keys;
  int index;
  Data data;
  const char* trace;
} Options;

// Skewed keys grow with their number, so that a round takes all of some ranks' and none of others'.
static int64_t key_of(Data data, int number) {
  uint64_t bits = ((uint64_t)number + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 31U) * 0xD6E8FEB86659FD93U;
  if (data == kUniform) return (int64_t)(bits >> 1U) - INT64_MAX / 2;
  return data == kSkewed ? (int64_t)number * number / 1024 + (int64_t)(bits >> 54U) : 7;
}

// Skewed shares grow with the rank too.
static int share_start(const Options* options, int owner, int ranks) {
  const int64_t even = (int64_t)options->keys * owner / ranks;
  return (int)(options->data == kSkewed ? even * owner / ranks : even);
}

static int64_t* make_keys(Data data, int first, int count) {
  int64_t* keys = allocate_keys(count);
  for (int number = 0; number < count; ++number) keys[number] = key_of(data, first + number);
  return keys;
}

static int64_t select_by_sorting(const Options* options) {
  int64_t* keys = make_keys(options->data, 0, options->keys);
  qsort(keys, (size_t)options->keys, sizeof(int64_t), compare_keys);
  const int64_t key = keys[options->index];
  free(keys);
  return key;
}

// Zero unless it is from 1 to kMostKeys.
static int parse_count(const char* text) {
  char* end = NULL;
  const long count = strtol(text, &end, 10);
  return *end == '\0' && count > 0 && count <= kMostKeys ? (int)count : 0;
}

static int parse_options(int argc, char** argv, Options* options) {
  static const struct option names[] = {{"keys", required_argument, NULL, 'k'},
                                        {"rank", required_argument, NULL, 'r'},
                                        {"data", required_argument, NULL, 'd'},
                                        {"trace", required_argument, NULL, 't'},
                                        {NULL, 0, NULL, 0}};
  const char* wanted = NULL;
  opterr = 0;
  for (int name = 0; (name = getopt_long(argc, argv, "", names, NULL)) != -1;) {
    if (name == '?') return 0;
    if (name == 'k') options->keys = parse_count(optarg);
    if (name == 'r') wanted = optarg;
    if (name == 't') options->trace = optarg;
    if (name != 'd') continue;
    options->data = kUniform;
    while (options->data < kDataKinds && strcmp(optarg, kDataNames[options->data]) != 0) {
      ++options->data;
    }
  }
  options->index = (wanted != NULL ? parse_count(wanted) : (options->keys + 1) / 2) - 1;
  return optind == argc && options->data < kDataKinds && options->index >= 0 &&
         options->index < options->keys;
}

int main(int argc, char** argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Options options = {kDefaultKeys, 0, kUniform, NULL};
  if (!parse_options(argc, argv, &options)) {
    if (rank == 0) {
      fputs(
          "usage: selection [--keys N] [--rank K] [--data uniform|skewed|equal] [--trace FILE],\n"
          "for 1 <= K <= N <= 2^30\n",
          stderr);
    }
    MPI_Finalize();
    return kExitBadInput;
  }
  FILE* trace = NULL;
  const int traces = rank == 0 && options.trace != NULL;
  if (traces) trace = fopen(options.trace, "w");
  if (traces && trace == NULL) {
    perror(options.trace);
    MPI_Abort(MPI_COMM_WORLD, kExitBadInput);
  }

  const int first = share_start(&options, rank, ranks);
  const int count = share_start(&options, rank + 1, ranks) - first;
  const int64_t key =
      select_key(make_keys(options.data, first, count), count, options.index, trace);

  const int correct = rank != 0 || key == select_by_sorting(&options);
  if (rank == 0) {
    printf("selection: key %d of %d %s ones on %d ranks is %" PRId64 "; the answer is %s\n",
           options.index + 1, options.keys, kDataNames[options.data], ranks, key,
           correct ? "correct" : "WRONG");
  }
  const int traced = trace == NULL || fclose(trace) == 0;
  if (!traced) perror(options.trace);
  MPI_Finalize();
  return correct && traced ? EXIT_SUCCESS : kExitWrong;
}
