// A card between its host and its cables, and the rules that no input may make it break.
#pragma once

#include <functional>

#include "fuzz/card/cable.hpp"
#include "fuzz/card/host.hpp"

namespace tutti::fuzz {

class Rig {
 public:
  Rig() { set_up(); }

  void run(uint32_t cycles);
  uint32_t read(uint32_t address);
  void change_group(GroupAction action, uint32_t slot, uint32_t generation = kGeneration);
  // With a pattern of one round, between the slot and its fellow.
  void open(uint32_t slot, GroupAction action = GroupAction::kOpen);
  void post(const Command& command);
  void post(const Collective& collective, uint32_t slot);

  // An allreduce of the innocent group, unless one is running.
  void start_innocent();
  // Checks that it ends rightly beside whatever else runs, that closing the other groups ends all
  // their commands, that the card then falls quiet, and that it still works.
  void finish();

  Host host;
  Cable cables[kPorts];
  // Decides what becomes of a packet of the fuzzed slots' on its way back to the card.
  std::function<void(Cable&, Packet)> pass_back = [](Cable& to, const Packet& packet) {
    to.send(packet);
  };
  // The input has done what only a reset is promised to undo.
  bool needs_reset = false;

 private:
  void set_up();
  void reset();
  // Returns false if the card has halted on an alarm instead.
  bool run_until(const std::function<bool()>& done, const char* rule);
  bool is_halted();
  bool is_quiet() const;
  bool is_idle(uint32_t slot) const { return host.outcomes[slot].size() == posted_[slot]; }
  void start_pair(const Collective& collective, uint32_t slot);
  bool check_pair(const Collective& collective, uint32_t slot);
  bool close_all();

  std::unique_ptr<Model<Pins>> card_ = make_card();
  uint32_t job_key_ = 0;
  uint32_t posted_[kPutQueue + 1] = {};
  uint32_t numbers_[kGroupSlots] = {};
  uint32_t quiet_cycles_ = 0;
  bool innocent_started_ = false;
};

}  // namespace tutti::fuzz
