#include "runtime/mpi/packer.hpp"

#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

// Any number of packed bytes: as one element, unless they are few.
class PackedBytes {
 public:
  explicit PackedBytes(std::span<std::byte> bytes) : start_(bytes.data()) {
    constexpr size_t kBlockBytes = size_t{1} << 20U;
    if (bytes.size() < kBlockBytes) {
      count_ = static_cast<int>(bytes.size());
      return;
    }
    MPI_Datatype block = MPI_DATATYPE_NULL;
    require_success(PMPI_Type_contiguous(kBlockBytes, MPI_PACKED, &block));
    const size_t rest = bytes.size() % kBlockBytes;
    const int counts[] = {static_cast<int>(bytes.size() / kBlockBytes), static_cast<int>(rest)};
    const MPI_Aint offsets[] = {0, static_cast<MPI_Aint>(bytes.size() - rest)};
    const MPI_Datatype parts[] = {block, MPI_PACKED};
    require_success(PMPI_Type_create_struct(2, counts, offsets, parts, &datatype_));
    require_success(PMPI_Type_free(&block));
    require_success(PMPI_Type_commit(&datatype_));
  }
  PackedBytes(const PackedBytes&) = delete;
  PackedBytes& operator=(const PackedBytes&) = delete;
  ~PackedBytes() {
    if (datatype_ != MPI_PACKED) PMPI_Type_free(&datatype_);
  }

  TypedBuffer buffer() const { return {start_, count_, datatype_}; }

 private:
  std::byte* start_;
  int count_ = 1;
  MPI_Datatype datatype_ = MPI_PACKED;
};

}  // namespace

Packer::Packer() {
  require_success(PMPI_Comm_dup(MPI_COMM_SELF, &self_));
  require_success(PMPI_Comm_set_errhandler(self_, MPI_ERRORS_RETURN));
}

Packer::~Packer() {
  PMPI_Comm_free(&self_);
}

// MPI has no query for this, but refuses to send with an uncommitted type.
bool Packer::is_committed(MPI_Datatype datatype) const {
  return PMPI_Send(nullptr, 0, datatype, MPI_PROC_NULL, 0, self_) == MPI_SUCCESS;
}

void Packer::pack(const TypedBuffer& from, std::span<std::byte> to) {
  copy(from, PackedBytes(to).buffer());
}

void Packer::unpack(std::span<std::byte> from, const TypedBuffer& to) {
  copy(PackedBytes(from).buffer(), to);
}

void Packer::copy(const TypedBuffer& from, const TypedBuffer& to) {
  // Keeps the threads' copies apart.
  constexpr uint32_t kPortableTags = 32768;
  const auto tag = static_cast<int>(copies_++ % kPortableTags);
  require_success(PMPI_Sendrecv(from.start, static_cast<int>(from.count), from.datatype, 0, tag, to.start, static_cast<int>(to.count),
                                to.datatype, 0, tag, self_, MPI_STATUS_IGNORE));
}

}  // namespace tutti::mpi
