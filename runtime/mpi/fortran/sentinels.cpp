#include "runtime/mpi/fortran/sentinels.hpp"

#include <mpi.h>

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>
#include <vector>

#include "runtime/mpi/front/loaded.hpp"

namespace tutti::mpi::fortran {
namespace {

using enum Sentinel;
using Names = std::vector<std::pair<std::string, Sentinel>>;
using Addresses = std::vector<std::pair<const void*, Sentinel>>;

#ifdef OPEN_MPI
// Common blocks, in each of the ways that compilers spell them.
Names sentinel_names() {
  Names names;
  for (auto [name, sentinel] : Names{{"mpi_fortran_in_place", kInPlace},
                                     {"mpi_fortran_bottom", kBottom},
                                     {"mpi_fortran_status_ignore", kIgnoredStatus},
                                     {"mpi_fortran_statuses_ignore", kIgnoredStatus},
                                     {"mpi_fortran_unweighted", kUnweighted},
                                     {"mpi_fortran_weights_empty", kNoWeights}}) {
    for (const char* suffix : {"", "_", "__"}) names.emplace_back(name + suffix, sentinel);
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    names.emplace_back(name, sentinel);
  }
  return names;
}
#else
// Only mpi_f08's routines without a buffer come here. The weights are variables of a module, in
// the spellings of GNU, Intel and LLVM.
Names sentinel_names() {
  Names names = {{"MPIR_F08_MPI_STATUS_IGNORE_OBJ", kIgnoredStatus},
                 {"MPIR_F08_MPI_STATUSES_IGNORE_OBJ", kIgnoredStatus}};
  for (const auto& [name, sentinel] :
       Names{{"mpi_unweighted", kUnweighted}, {"mpi_weights_empty", kNoWeights}}) {
    names.emplace_back("__mpi_f08_link_constants_MOD_" + name, sentinel);
    names.emplace_back("mpi_f08_link_constants_mp_" + name + "_", sentinel);
    names.emplace_back("_QMmpi_f08_link_constantsE" + name, sentinel);
  }
  return names;
}
#endif

// The program and several libraries each define them, and code that came by dlopen may use another
// definition than ours. None of them is ever a real argument.
Addresses find_sentinels() {
  const Names names = sentinel_names();
  Addresses addresses;
  for (size_t index = 0;; ++index) {
    const LoadedObject object(index);
    if (!object.exists()) return addresses;
    for (const auto& [name, sentinel] : names) {
      const Addresses::value_type found = {object.symbol(name.c_str()), sentinel};
      if (found.first != nullptr && std::ranges::count(addresses, found) == 0) {
        addresses.push_back(found);
      }
    }
  }
}

}  // namespace

Sentinel sentinel_at(const void* address) {
  // Never destroyed, since an exit handler may call MPI.
  static const Addresses& addresses = *new Addresses(find_sentinels());
  const auto found = std::ranges::find(addresses, address, &Addresses::value_type::first);
  return found == addresses.end() ? kNone : found->second;
}

}  // namespace tutti::mpi::fortran
