#include "runtime/mpi/check/declaration.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

#include "runtime/host/collective.hpp"
#include "runtime/mpi/host_mpi.hpp"

namespace tutti::mpi {
namespace {

using enum CollectiveKind;

std::string routine_name(core::Routine routine, Mode mode) {
  std::string name = mode == Mode::kNonblocking ? "i" : "";
  name += core::kRoutineNames[static_cast<size_t>(routine)];
  name.front() = static_cast<char>(std::toupper(name.front()));
  return "MPI_" + name + (mode == Mode::kPersistent ? "_init" : "");
}

std::string_view operation_name(MPI_Op operation) {
  const std::pair<MPI_Op, std::string_view> names[] = {
      {MPI_MAX, "MPI_MAX"},   {MPI_MIN, "MPI_MIN"},       {MPI_SUM, "MPI_SUM"},
      {MPI_PROD, "MPI_PROD"}, {MPI_LAND, "MPI_LAND"},     {MPI_BAND, "MPI_BAND"},
      {MPI_LOR, "MPI_LOR"},   {MPI_BOR, "MPI_BOR"},       {MPI_LXOR, "MPI_LXOR"},
      {MPI_BXOR, "MPI_BXOR"}, {MPI_MINLOC, "MPI_MINLOC"}, {MPI_MAXLOC, "MPI_MAXLOC"}};
  for (const auto& [handle, name] : names) {
    if (handle == operation) return name;
  }
  int commutes = 0;
  require_success(PMPI_Op_commutative(operation, &commutes));
  return commutes != 0 ? "a user's commutative operation" : "a user's non-commutative operation";
}

void state_datatype(Terms& terms, MPI_Datatype datatype) {
  int combiner = 0;
#if MPI_VERSION >= 4
  MPI_Count parts[4] = {};
  require_success(
      PMPI_Type_get_envelope_c(datatype, &parts[0], &parts[1], &parts[2], &parts[3], &combiner));
#else
  int parts[3] = {};
  require_success(PMPI_Type_get_envelope(datatype, &parts[0], &parts[1], &parts[2], &combiner));
#endif
  if (combiner != MPI_COMBINER_NAMED) return;
  char name[MPI_MAX_OBJECT_NAME] = {};
  int length = 0;
  require_success(PMPI_Type_get_name(datatype, name, &length));
  terms.datatype = Label(name);
  terms.datatype_number = static_cast<uint32_t>(PMPI_Type_c2f(datatype));
}

// Reads the sizes of blocks, and remembers whether any was wrong.
class Sizes {
 public:
  int64_t of(const BufferArgument& buffer, int member) {
    const bool lacks_a_list = (buffer.is_listed() && buffer.counts.is_null()) ||
                              (buffer.form == BufferArgument::Form::kW && !buffer.datatypes);
    if (lacks_a_list || buffer.count_for(member) < 0) return fail();
    // MPICH lets an empty block have no datatype.
    if (buffer.count_for(member) == 0) return 0;
    if (is_null(buffer.datatype_for(member), MPI_DATATYPE_NULL)) return fail();
    MPI_Count bytes = 0;
    require_success(PMPI_Type_size_x(buffer.datatype_for(member), &bytes));
    return bytes * buffer.count_for(member);
  }

  // A buffer that is MPI_IN_PLACE has no size, so the other one's counts.
  int64_t of(const BufferArgument& buffer, const BufferArgument& other, int member) {
    if (!buffer.in_place()) return of(buffer, member);
    return other.in_place() ? fail() : of(other, member);
  }

  bool are_valid() const { return are_valid_; }

 private:
  int64_t fail() {
    are_valid_ = false;
    return 0;
  }

  bool are_valid_ = true;
};

Traffic traffic_in_exchange(const Arguments& arguments, CollectiveKind kind, int rank, int member,
                            Sizes& sizes) {
  const auto flows = [&](int from, int to) {
    return host::gives(kind, from == arguments.root) && host::gets(kind, to == arguments.root);
  };
  const BufferArgument& send = arguments.send;
  const BufferArgument& receive = arguments.receive;
  Traffic traffic;
  if (flows(rank, member)) {
    traffic.sends = sizes.of(send, receive, host::gives_blocks(kind) ? member : rank);
  }
  if (flows(member, rank)) {
    traffic.expects = sizes.of(receive, send, host::gets_blocks(kind) ? member : rank);
  }
  return traffic;
}

}  // namespace

std::optional<Declaration> declare(const Arguments& arguments, Mode mode, int rank, int members) {
  Declaration declaration{{.routine = Label(routine_name(arguments.routine, mode))}};
  Terms& terms = declaration.terms;
  const CollectiveKind kind = core::kind_of(arguments.routine).value_or(kBarrier);
  const bool is_regular = !core::is_irregular(arguments.routine);
  const BufferArgument& send = arguments.send;
  Sizes sizes;

  if (kind == kBroadcast || kind == kReduce || kind == kGather || kind == kScatter) {
    if (arguments.root < 0 || arguments.root >= members) return std::nullopt;
    terms.root = arguments.root;
  }
  if (kind == kBroadcast) terms.bytes = sizes.of(arguments.receive, rank);
  if (is_reduction(kind)) {
    if (is_null(arguments.operation, MPI_OP_NULL) || is_null(send.datatype, MPI_DATATYPE_NULL)) {
      return std::nullopt;
    }
    terms.operation = operation_name(arguments.operation);
    state_datatype(terms, send.datatype);
    if (is_regular) terms.bytes = sizes.of(send, rank);
    for (int member = 0; member < members && !is_regular; ++member) {
      declaration.traffic.push_back({sizes.of(send, member), sizes.of(send, rank)});
    }
  }
  if (is_exchange(kind)) {
    for (int member = 0; member < members; ++member) {
      declaration.traffic.push_back(traffic_in_exchange(arguments, kind, rank, member, sizes));
    }
    const Traffic& with_root = declaration.traffic[static_cast<size_t>(arguments.root)];
    if (is_regular) terms.bytes = kind == kScatter ? with_root.expects : with_root.sends;
  }
  if (!sizes.are_valid()) return std::nullopt;
  return declaration;
}

}  // namespace tutti::mpi
