#include "collectives/steps/problem.hpp"

namespace tutti::steps {

Range Problem::input() const {
  if (!in_place) return {Space::kSource, 0, count};
  return is_exchange(kind) ? output_block(rank) : output();
}

Range Problem::input_block(uint32_t peer) const {
  if (in_place && kind == CollectiveKind::kAlltoall) return output_block(peer);
  const Space space =
      in_place && kind == CollectiveKind::kReduceScatter ? Space::kDestination : Space::kSource;
  if (!irregular) return {space, peer * count, count};
  return {space, source_blocks.at(peer).offset, source_blocks.at(peer).count};
}

Range Problem::output_block(uint32_t peer) const {
  if (!irregular) return {Space::kDestination, peer * count, count};
  return {Space::kDestination, destination_blocks.at(peer).offset,
          destination_blocks.at(peer).count};
}

}  // namespace tutti::steps
