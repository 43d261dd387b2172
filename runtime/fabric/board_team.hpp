// Runs short collectives on boards that remote writes keep up to date, and the rest as lists of
// steps. The members take boards at their first such call, or all do without.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/board/team.hpp"
#include "runtime/fabric/board_pool.hpp"
#include "runtime/fabric/choice.hpp"
#include "runtime/fabric/messenger.hpp"
#include "runtime/fabric/step_team.hpp"

namespace tutti::fabric {

class BoardTeam : public host::Team, private board::Medium {
 public:
  // The messenger has exposed the pool as `window`.
  BoardTeam(host::Roster roster, std::unique_ptr<StepTeam> steps, Messenger& messenger,
            BoardPool& pool, Window window, const Choice& choice);
  BoardTeam(const BoardTeam&) = delete;
  BoardTeam& operator=(const BoardTeam&) = delete;
  ~BoardTeam() override;

  host::Task run(const host::Collective& collective) override;

 private:
  // Where a member keeps the team's boards.
  struct Site {
    Window window;
    uint64_t area = BoardPool::kAreas;  // Or none.
  };

  host::Task form_and_run(const host::Collective& collective);
  std::byte* board_of(uint32_t member) const;
  void write(uint32_t reader, size_t offset, size_t bytes, BoardPool::Notice notice);

  void replicate(size_t offset, size_t bytes, board::Readers readers) override;
  void poll() override { messenger_.poll(); }
  // The caretaker sees to it.
  bool is_flushed() override { return true; }

  host::Roster roster_;
  std::unique_ptr<StepTeam> steps_;
  Messenger& messenger_;
  BoardPool& pool_;
  const Choice& choice_;
  Site own_;
  std::vector<Site> sites_;  // By member, from the first call on.
  std::optional<board::Team> boards_;
};

}  // namespace tutti::fabric
