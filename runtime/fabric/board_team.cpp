#include "runtime/fabric/board_team.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <exception>
#include <utility>

namespace tutti::fabric {
namespace {

using Notice = BoardPool::Notice;

constexpr board::Geometry kGeometry = BoardPool::kGeometry;
constexpr size_t kWord = sizeof(uint64_t);

}  // namespace

BoardTeam::BoardTeam(host::Roster roster, std::unique_ptr<StepTeam> steps, Messenger& messenger,
                     BoardPool& pool, Window window, const Choice& choice)
    : roster_(std::move(roster)),
      steps_(std::move(steps)),
      messenger_(messenger),
      pool_(pool),
      choice_(choice),
      own_{window} {}

BoardTeam::~BoardTeam() {
  if (!boards_) return;
  try {
    for (uint32_t reader = 0; reader < sites_.size(); ++reader) {
      write(reader, 0, kWord, {.area = 0, .writer = 0, .slot = Notice::kFarewell, .position = 0});
    }
  } catch (const std::exception&) {
    return;  // The network is closed or broken, so no area is wanted again.
  }
  pool_.give_back(own_.area, sites_.size() - 1);
}

host::Task BoardTeam::run(const host::Collective& collective) {
  const bool suits = choice_.takes_board(collective, roster_.job_ranks.size(), steps_->rules());
  if (suits && sites_.empty()) return form_and_run(collective);
  return suits && boards_ ? boards_->run(collective) : steps_->run(collective);
}

host::Task BoardTeam::form_and_run(const host::Collective& collective) {
  const std::optional<uint32_t> area = pool_.take();
  if (area) own_.area = *area;
  sites_.resize(roster_.job_ranks.size());
  const host::Collective sharing = {
      .kind = CollectiveKind::kAllgather,
      .bytes = sizeof(Site),
      .source = host::Operand::single(&own_, sizeof(Site)),
      .destination = host::Operand::end_to_end(sites_.data(), sizeof(Site))};
  co_await steps_->run(sharing);

  if (std::ranges::find(sites_, BoardPool::kAreas, &Site::area) == sites_.end()) {
    std::vector<std::byte*> boards(sites_.size());
    for (uint32_t member = 0; member < boards.size(); ++member) boards[member] = board_of(member);
    const board::Team::Options options = {.algorithms = choice_.board_names()};
    boards_.emplace(board::Board(std::move(boards), roster_.rank, kGeometry, this), options);
  } else if (area) {
    pool_.give_back(*area, 0);
  }
  co_await run(collective);
}

std::byte* BoardTeam::board_of(uint32_t member) const {
  return &pool_.memory()[BoardPool::offset_of(own_.area, member)];
}

void BoardTeam::replicate(size_t offset, size_t bytes, board::Readers readers) {
  uint64_t position = 0;
  std::memcpy(&position, board_of(roster_.rank) + offset, kWord);
  Notice notice = {};
  notice.position = position;
  notice.slot = offset == 0 ? Notice::kRelease
                            : (offset - kGeometry.slot_offset(0)) / kGeometry.short_stride();
  for (const uint32_t reader : readers) write(reader, offset, bytes, notice);
  for (uint32_t reader = 0; readers.empty() && reader < sites_.size(); ++reader) {
    write(reader, offset, bytes, notice);
  }
}

void BoardTeam::write(uint32_t reader, size_t offset, size_t bytes, Notice notice) {
  if (reader == roster_.rank) return;
  const Site& site = sites_[reader];
  notice.area = site.area;
  notice.writer = roster_.rank;
  // Not every provider takes an empty write. Padding follows a board's first word.
  const std::span rest(board_of(roster_.rank) + offset + kWord, std::max(bytes - kWord, kWord));
  const uint64_t address =
      site.window.address + BoardPool::offset_of(site.area, roster_.rank) + offset + kWord;
  messenger_.write(
      {roster_.job_ranks[reader], {address, site.window.key}, std::bit_cast<uint32_t>(notice)},
      rest);
}

}  // namespace tutti::fabric
