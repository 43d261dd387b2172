#include "tests/runtime/support/model_team.hpp"

#include <map>
#include <optional>
#include <stdexcept>

namespace tutti::test {
namespace {

using enum CollectiveKind;
using Bytes = std::vector<std::byte>;

void require(bool holds, const char* fault) {
  if (!holds) throw std::runtime_error(fault);
}

struct Meeting {
  host::Collective first;
  std::vector<std::optional<std::vector<Bytes>>> given;
  uint32_t finished = 0;
};

class ModelTeam final : public host::Team {
 public:
  using Meetings = std::map<uint64_t, Meeting>;

  ModelTeam(uint32_t rank, uint32_t members, std::shared_ptr<Meetings> meetings,
            CallWatcher watcher)
      : rank_(rank),
        members_(members),
        meetings_(std::move(meetings)),
        watcher_(std::move(watcher)) {}

  host::Task run(const host::Collective& call) override {
    if (watcher_) watcher_(rank_, call);
    check_operands(call);
    const uint64_t number = calls_++;
    Meeting& meeting = join(number, call);
    co_yield host::Step::kAdvanced;
    meeting.given[rank_] = read_source(call);

    // Every third call waits for everyone; the others only for the members that they need.
    const auto [first, last] = needed(call);
    const bool waits_for_all = number % 3 == 2;
    for (uint32_t from = 0; from < members_; ++from) {
      if (!waits_for_all && (from < first || from >= last)) continue;
      while (!meeting.given[from]) co_yield host::Step::kBlocked;
    }
    if (call.kind != kBarrier) write_result(call, meeting, first, last);
    if (++meeting.finished == members_) meetings_->erase(number);
  }

 private:
  uint32_t source_blocks(const host::Collective& call) const {
    if (call.kind == kBarrier || !host::gives(call.kind, rank_ == call.root)) return 0;
    return host::gives_blocks(call.kind) ? members_ : 1;
  }

  void check_operands(const host::Collective& call) const {
    require(call.root < members_, "a root that is no member");
    require(!call.irregular || call.bytes == 0, "a v form with a size");
    for (uint32_t block = 0; block < source_blocks(call); ++block) {
      const host::Operand& source = call.source;
      require(call.irregular || source.size(block) == call.bytes, "a block of another size");
      if (call.kind == kReduceScatter && source.is_plain() && block > 0) {
        require(source.data(block) ==
                    host::displaced(source.data(block - 1), std::ptrdiff_t(source.size(block - 1))),
                "a reduce-scatter's blocks apart");
      }
    }
    if (source_blocks(call) == 0 || !host::gets(call.kind, rank_ == call.root)) return;
    if (call.kind == kBroadcast || !call.source.is_plain() || !call.destination.is_plain()) return;
    const uint32_t from = call.kind == kScatter || call.kind == kAlltoall ? rank_ : 0;
    const uint32_t to = host::gets_blocks(call.kind) ? rank_ : 0;
    if (call.source.size(from) == 0 || call.destination.size(to) == 0) return;
    require(call.in_place == (call.source.data(from) == call.destination.data(to)),
            "in_place is not true to the operands");
  }

  Meeting& join(uint64_t number, const host::Collective& call) {
    Meeting& meeting = meetings_->try_emplace(number, Meeting{call, {}}).first->second;
    meeting.given.resize(members_);
    const host::Collective& first = meeting.first;
    require(call.kind == first.kind && call.root == first.root && call.bytes == first.bytes &&
                call.irregular == first.irregular &&
                (call.kind != kAlltoall || call.in_place == first.in_place),
            "members make different calls");
    return meeting;
  }

  std::vector<Bytes> read_source(const host::Collective& call) const {
    std::vector<Bytes> blocks(source_blocks(call));
    for (uint32_t block = 0; block < blocks.size(); ++block) {
      blocks[block].resize(call.source.size(block));
      call.source.read(block, 0, blocks[block]);
    }
    return blocks;
  }

  std::pair<uint32_t, uint32_t> needed(const host::Collective& call) const {
    if (!host::gets(call.kind, rank_ == call.root)) return {0, 0};
    if (call.kind == kBroadcast && rank_ == call.root) return {0, 0};
    if (call.kind == kBroadcast || call.kind == kScatter) return {call.root, call.root + 1};
    if (call.kind == kScan || call.kind == kExscan)
      return {0, rank_ + (call.kind == kScan ? 1 : 0)};
    return {0, members_};
  }

  void write_result(const host::Collective& call, const Meeting& meeting, uint32_t first,
                    uint32_t last) const {
    Bytes sum;
    for (uint32_t from = first; from < last; ++from) {
      const Bytes& block = meeting.given[from].value()[host::gives_blocks(call.kind) ? rank_ : 0];
      const uint32_t to = host::gets_blocks(call.kind) ? from : 0;
      require(block.size() == call.destination.size(to), "members disagree on a block's size");
      if (!is_reduction(call.kind)) {
        call.destination.write(to, 0, block);
      } else if (from == first) {
        sum = block;
      } else {
        call.fold(sum.data(), block.data(), sum.data(), sum.size());
      }
    }
    call.destination.write(0, 0, sum);
  }

  uint32_t rank_;
  uint32_t members_;
  std::shared_ptr<Meetings> meetings_;
  CallWatcher watcher_;
  uint64_t calls_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<host::Team>> make_model_teams(uint32_t members,
                                                          const CallWatcher& watcher) {
  const auto meetings = std::make_shared<ModelTeam::Meetings>();
  std::vector<std::unique_ptr<host::Team>> teams(members);
  for (uint32_t rank = 0; rank < members; ++rank) {
    teams[rank] = std::make_unique<ModelTeam>(rank, members, meetings, watcher);
  }
  return teams;
}

}  // namespace tutti::test
