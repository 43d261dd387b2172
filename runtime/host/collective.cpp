#include "runtime/host/collective.hpp"

#include <algorithm>

namespace tutti::host {

size_t longest_block(const Collective& collective, uint32_t rank, uint32_t members) {
  if (!collective.irregular) return collective.bytes;
  const CollectiveKind kind = collective.kind;
  size_t longest = 0;
  const auto look_at = [&](const Operand& operand, bool has_blocks) {
    for (uint32_t block = 0; block < (has_blocks ? members : 1); ++block) {
      longest = std::max(longest, operand.size(block));
    }
  };
  if (gives(kind, rank == collective.root)) look_at(collective.source, gives_blocks(kind));
  if (gets(kind, rank == collective.root)) look_at(collective.destination, gets_blocks(kind));
  return longest;
}

}  // namespace tutti::host
