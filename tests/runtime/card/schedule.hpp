// Plays every host through a list of collectives, each at its own pace, and checks the results.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "tests/runtime/card/call.hpp"

namespace tutti::test {

struct Pace {
  size_t in_flight = 1;          // The most calls that the host has started and not seen done.
  sim::Cycle late_by = 0;        // Before its first call.
  sim::Cycle longest_pause = 0;  // After each look at its card.
  // It starts one team's calls after another's, last team first. Every call must fit in flight.
  bool reverses_teams = false;
};

class Schedule {
 public:
  Schedule(Rig& rig, Random& random) : rig_(rig), random_(random), hosts_(rig.size()) {}

  const Call& add(Team& team, const CallOptions& options);
  // Of any kind, if none is given. `most_words` is for all of a member's blocks together.
  void add_random(Team& team, uint32_t most_words, std::span<const CollectiveKind> kinds = {});
  Pace& pace(uint32_t node) { return hosts_.at(node).pace; }
  void randomise_paces();

  // Returns how many results it checked. `also` is other work of the hosts'. Throws.
  size_t run(const std::function<Activity()>& also = [] { return Activity::kFinished; });

 private:
  struct Part {
    Call* call;
    uint32_t rank;
  };
  struct Host {
    Pace pace;
    std::deque<Part> unstarted;
    std::vector<Part> started;
    std::vector<card::Group*> groups;
    sim::Cycle next_look = 0;
  };

  Activity look(Host& host);
  std::string describe_waits() const;

  Rig& rig_;
  Random& random_;
  std::deque<Call> calls_;
  std::vector<Host> hosts_;
  size_t checked_ = 0;
};

// Of two parties: busy if either is, and finished if both are.
Activity combine(Activity first, Activity second);

// Random collectives on the whole fabric and on overlapping parts of it.
size_t run_random_round(Rig& rig, Random& random, uint32_t calls, uint32_t most_words);

}  // namespace tutti::test
