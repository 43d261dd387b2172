// Finds the key of a given rank among keys that are spread over MPI_COMM_WORLD, in any way.
#pragma once

#include <stdint.h>
#include <stdio.h>

// With room for one more. Aborts the job if there is no memory.
int64_t* allocate_keys(int count);
int compare_keys(const void* left, const void* right);

// The key that would be at `index`, from 0, if all were sorted. There are under 2^31 in all. It
// frees `keys`, which come from allocate_keys(). It lists its collectives in `trace`, if not null.
int64_t select_key(int64_t* keys, int count, int index, FILE* trace);
