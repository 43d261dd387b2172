#include "runtime/mpi/types/user_operation.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "runtime/host/operand.hpp"
#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

// Both arguments fit the first cache.
constexpr size_t kBatchBytes = 8192;
constexpr std::ptrdiff_t kAlignment = 64;

size_t batch_elements(const Datatype& type, size_t most_bytes) {
  const size_t spacing = std::max(type.bytes, static_cast<size_t>(std::abs(type.bounds.extent)));
  // Elements that do not advance would land on each other.
  if (type.bytes == 0 || type.bounds.extent == 0) return 1;
  return std::max<size_t>(1, std::min(kBatchBytes / spacing, most_bytes / type.bytes));
}

// Covers the padding too, since a function may assign whole structures.
Bounds reach_of(const Datatype& type, size_t elements) {
  const Bounds& padded = type.bounds;
  const Bounds& data = type.true_bounds;
  const auto [low, high] = std::minmax(
      {padded.lower, padded.lower + padded.extent, data.lower, data.lower + data.extent});
  const std::ptrdiff_t last = static_cast<std::ptrdiff_t>(elements - 1) * padded.extent;
  return {low + std::min<std::ptrdiff_t>(last, 0), high - low + std::abs(last)};
}

std::byte* aligned_up(std::byte* address) {
  const auto misfit = std::bit_cast<uintptr_t>(address) % kAlignment;
  return host::displaced(address, misfit == 0 ? 0 : kAlignment - static_cast<int>(misfit));
}

}  // namespace

UserOperation::UserOperation(MPI_Op operation, MPI_Datatype handle, const Datatype& type,
                             size_t most_bytes)
    : operation_(operation),
      handle_(handle),
      type_(type),
      batch_elements_(batch_elements(type, most_bytes)) {
  if (most_bytes == 0) return;
  const Bounds reach = reach_of(type, batch_elements_);
  const std::ptrdiff_t each = reach.extent + kAlignment;
  room_ = std::make_unique_for_overwrite<std::byte[]>(static_cast<size_t>(2 * each));
  in_ = aligned_up(host::displaced(room_.get(), -reach.lower));
  inout_ = aligned_up(host::displaced(room_.get(), each - reach.lower));
}

host::Folder UserOperation::folder(bool commutes) const {
  return {.kernel =
              [](const void* context, const std::byte* left, const std::byte* right,
                 std::byte* result, size_t bytes) {
                static_cast<const UserOperation*>(context)->fold(left, right, result, bytes);
              },
          .context = this,
          .element_bytes = std::max<size_t>(1, type_.bytes),
          .commutes = commutes,
          .is_users = true};
}

void UserOperation::fold(const std::byte* left, const std::byte* right, std::byte* result,
                         size_t bytes) const {
  const size_t batch_bytes = batch_elements_ * type_.bytes;
  for (size_t done = 0; done < bytes; done += batch_bytes) {
    const size_t length = std::min(batch_bytes, bytes - done);
    unpack(type_.elements, in_, 0, {left + done, length});
    unpack(type_.elements, inout_, 0, {right + done, length});
    require_success(PMPI_Reduce_local(in_, inout_, static_cast<int>(length / type_.bytes), handle_,
                                      operation_));
    pack(type_.elements, inout_, 0, {result + done, length});
  }
}

}  // namespace tutti::mpi
