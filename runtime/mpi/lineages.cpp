#include "runtime/mpi/lineages.hpp"

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

enum class Origin : uint8_t { kWorld, kSelf, kAgreement, kConstructor };

uint64_t derive(uint64_t parent, Origin origin, uint64_t number) {
  return mix_name(mix_name(parent, static_cast<uint64_t>(origin)), number);
}

}  // namespace

struct Lineages::Lineage {
  uint64_t name;
  uint64_t children = 0;
};

// The constants are those of Vigna's SplitMix64.
uint64_t mix_name(uint64_t name, uint64_t detail) {
  uint64_t bits = name + (detail + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31U;
}

Lineages::Lineages() {
  // A copy callback cannot count duplicates: Open MPI also calls it in MPI_Comm_create_group, on
  // only some of the parent's members.
  require_success(PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, destroy, &key_, nullptr));
  give_name(MPI_COMM_WORLD, derive(0, Origin::kWorld, 0));
  give_name(MPI_COMM_SELF, derive(0, Origin::kSelf, 0));
}

void Lineages::record_birth(MPI_Comm parent, MPI_Comm child) const {
  Lineage* lineage = find(parent);
  if (lineage == nullptr) return;
  const uint64_t name = derive(lineage->name, Origin::kConstructor, lineage->children++);
  if (child != MPI_COMM_NULL) give_name(child, name);
}

std::optional<uint64_t> Lineages::name_of(MPI_Comm handle) const {
  const Lineage* lineage = find(handle);
  return lineage != nullptr ? std::optional(lineage->name) : std::nullopt;
}

std::optional<uint64_t> Lineages::take_name(MPI_Comm handle) const {
  const std::optional<uint64_t> name = name_of(handle);
  if (name) require_success(PMPI_Comm_delete_attr(handle, key_));
  return name;
}

uint64_t Lineages::agree_on_name(MPI_Comm handle) {
  int world_rank = 0;
  require_success(PMPI_Comm_rank(MPI_COMM_WORLD, &world_rank));
  uint64_t name =
      mix_name(derive(0, Origin::kAgreement, proposals_++), static_cast<uint64_t>(world_rank));
  require_success(PMPI_Bcast(&name, 1, MPI_UINT64_T, 0, handle));
  return name;
}

int Lineages::destroy(MPI_Comm /*handle*/, int /*key*/, void* attribute, void* /*state*/) {
  delete static_cast<Lineage*>(attribute);
  return MPI_SUCCESS;
}

Lineages::Lineage* Lineages::find(MPI_Comm handle) const {
  void* attribute = nullptr;
  int found = 0;
  require_success(PMPI_Comm_get_attr(handle, key_, static_cast<void*>(&attribute), &found));
  return found != 0 ? static_cast<Lineage*>(attribute) : nullptr;
}

void Lineages::give_name(MPI_Comm handle, uint64_t name) const {
  require_success(PMPI_Comm_set_attr(handle, key_, new Lineage{name}));
}

}  // namespace tutti::mpi
