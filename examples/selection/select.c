// Parallel selection with dynamic redistribution, in the manner of Bader and JaJa. Each round evens
// out the keys, splits them at the median of the ranks' medians, and keeps the side with the wanted
// key. Even shares make that side about three quarters at most.
#include "select.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static int rank;
static int ranks;

static void* resize(void* memory, int count, size_t size) {
  memory = realloc(memory, ((size_t)count + 1) * size);
  if (memory == NULL) {
    fputs("selection: out of memory\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
  }
  return memory;
}

int64_t* allocate_keys(int count) {
  return resize(NULL, count, sizeof(int64_t));
}

static int* zeros(int count) {
  return memset(resize(NULL, count, sizeof(int)), 0, (size_t)count * sizeof(int));
}

int compare_keys(const void* left, const void* right) {
  const int64_t one = *(const int64_t*)left;
  const int64_t other = *(const int64_t*)right;
  return (one > other) - (one < other);
}

typedef struct {
  int below;
  int equal;
} Split;

// Into smaller, equal and larger keys. With only two parts, equal keys would never grow fewer.
static Split partition(int64_t* keys, int count, int64_t pivot) {
  int below = 0;
  int next = 0;
  while (next < count) {
    const int64_t key = keys[next];
    const int place = key < pivot ? below++ : key > pivot ? --count : next;
    keys[next] = keys[place];
    keys[place] = key;
    if (key <= pivot) ++next;
  }
  return (Split){below, next - below};
}

static int64_t select_locally(int64_t* keys, int count, int index) {
  for (uint64_t random = 1;;) {
    random = random * 6364136223846793005U + 1442695040888963407U;
    const int64_t pivot = keys[(random >> 32U) % (uint64_t)count];
    const Split split = partition(keys, count, pivot);
    const int passed = split.below + split.equal;
    if (index >= split.below && index < passed) return pivot;
    count = index < split.below ? split.below : count - passed;
    if (index >= passed) {
      keys += passed;
      index -= passed;
    }
  }
}

static int64_t* allgather(const int64_t* own, int count, FILE* trace) {
  int64_t* all = allocate_keys(count * ranks);
  MPI_Allgather(own, count, MPI_INT64_T, all, count, MPI_INT64_T, MPI_COMM_WORLD);
  if (trace != NULL) fprintf(trace, "allgather %zu\n", (size_t)count * sizeof(int64_t));
  return all;
}

static int fair_share(int total, int owner) {
  return total / ranks + (owner < total % ranks);
}

// Only surpluses move: in rank order, each fills the first deficits that are left.
static int64_t* redistribute(int64_t* keys, int64_t* counts, int total, FILE* trace) {
  const int share = fair_share(total, rank);
  const int kept = counts[rank] < share ? (int)counts[rank] : share;
  if (counts[rank] < share) keys = resize(keys, share, sizeof(int64_t));
  int* sent = zeros(ranks);
  int* sent_starts = zeros(ranks);
  int* received = zeros(ranks);
  int* received_starts = zeros(ranks);
  int moves = 0;
  for (int from = 0, to = 0; from < ranks; ++from) {
    while (counts[from] > fair_share(total, from)) {
      while (counts[to] >= fair_share(total, to)) ++to;
      const int surplus = (int)counts[from] - fair_share(total, from);
      const int deficit = fair_share(total, to) - (int)counts[to];
      const int count = surplus < deficit ? surplus : deficit;
      counts[from] -= count;
      if (from == rank) {
        sent[to] = count;
        sent_starts[to] = (int)counts[from] - kept;
      } else if (to == rank) {
        received[from] = count;
        received_starts[from] = (int)counts[to] - kept;
      }
      counts[to] += count;
      if (trace != NULL) {
        fprintf(trace, "%s %d:%d:%zu", moves == 0 ? "alltoallv" : "", from, to,
                (size_t)count * sizeof(int64_t));
      }
      ++moves;
    }
  }
  if (moves != 0) {
    // A rank gives or takes, never both, so its other buffer is unused.
    int64_t unused = 0;
    MPI_Alltoallv(kept == share ? keys + kept : &unused, sent, sent_starts, MPI_INT64_T,
                  kept == share ? &unused : keys + kept, received, received_starts, MPI_INT64_T,
                  MPI_COMM_WORLD);
    if (trace != NULL) fputc('\n', trace);
  }
  free(sent);
  free(sent_starts);
  free(received);
  free(received_starts);
  return keys;
}

static int64_t median_of_medians(int64_t* keys, int count, FILE* trace) {
  const int64_t own = select_locally(keys, count, count / 2);
  int64_t* medians = allgather(&own, 1, trace);
  const int64_t median = select_locally(medians, ranks, ranks / 2);
  free(medians);
  return median;
}

// Of even shares. A short share is filled up with a key that sorts last.
static int64_t select_among_few(int64_t* keys, int total, int index, FILE* trace) {
  keys[fair_share(total, rank)] = INT64_MAX;
  int64_t* all = allgather(keys, fair_share(total, 0), trace);
  const int64_t key = select_locally(all, fair_share(total, 0) * ranks, index);
  free(all);
  free(keys);
  return key;
}

int64_t select_key(int64_t* keys, int count, int index, FILE* trace) {
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  while (1) {
    const int64_t own_count = count;
    int64_t* counts = allgather(&own_count, 1, trace);
    int total = 0;
    for (int owner = 0; owner < ranks; ++owner) total += (int)counts[owner];
    keys = redistribute(keys, counts, total, trace);
    free(counts);
    if (total / ranks < ranks) return select_among_few(keys, total, index, trace);

    count = fair_share(total, rank);
    const int64_t pivot = median_of_medians(keys, count, trace);
    const Split own = partition(keys, count, pivot);
    Split all;
    MPI_Allreduce(&own, &all, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (trace != NULL) fprintf(trace, "allreduce %zu\n", sizeof(all));
    if (index < all.below) {
      count = own.below;
    } else if (index < all.below + all.equal) {
      free(keys);
      return pivot;
    } else {
      index -= all.below + all.equal;
      count -= own.below + own.equal;
      memmove(keys, keys + own.below + own.equal, (size_t)count * sizeof(int64_t));
    }
  }
}
