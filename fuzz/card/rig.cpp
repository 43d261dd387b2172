#include "fuzz/card/rig.hpp"

#include <algorithm>

namespace tutti::fuzz {
namespace {

// Several times what the longest input can keep the card busy for.
constexpr uint32_t kPatience = 400'000;
constexpr uint32_t kSettlingCycles = 8;
constexpr uint32_t kCyclesBetweenLooks = 256;
constexpr Collective kAllreduce{Opcode::kAllreduce, 40, 5};
constexpr Collective kExchange{Opcode::kExchange, 40, 0, PhaseRule::kEachPort};

uint32_t element(uint32_t slot, uint32_t index) {
  return (slot + 1) * 1000003 + index * index;
}

}  // namespace

void Rig::set_up() {
  host.write(reg::kMemoryLow, Host::kBase);
  host.write(reg::kMemoryHigh, Host::kBase >> 32U);
  host.write(reg::kMemoryWords, kMemoryWords);
  host.write(reg::kJobKey, ++job_key_);
  host.write(reg::kNode, 0);
  host.write(reg::kLastNode, 1);
  host.write(reg::kPhase, kLoopPhase);
  // Downwards, so that the table's registers are left with a fuzzed slot.
  for (uint32_t slot = kSlots; slot-- > 0;) open(slot);
  read(reg::kIdentity);
}

void Rig::reset() {
  host.write(reg::kReset, 0);
  const uint64_t start = card_->now();
  while (shape::kResetting.get(read(reg::kShape)) != 0) {
    require(card_->now() - start < kPatience, "a reset ends");
  }
  run(kSettlingCycles);
  require(host.is_quiet(), "a reset leaves no burst unfinished");
  for (Cable& cable : cables) cable = {};
  for (std::vector<Outcome>& outcomes : host.outcomes) outcomes.clear();
  std::ranges::fill(posted_, 0);
  needs_reset = false;
  set_up();
}

void Rig::run(uint32_t cycles) {
  Pins& pins = card_->pins();
  for (; cycles > 0; --cycles) {
    host.step(pins);
    for (int port = 0; port < kPorts; ++port) {
      cables[port].step(pins.link_out[port], pins.link_in[port], [&](Packet packet) {
        packet.header.node = 0;
        if (packet.header.slot >= kInnocentSlot) return cables[port ^ 1].send(packet);
        pass_back(cables[port ^ 1], packet);
      });
      require(needs_reset || !cables[port].has_stalled(), "a link takes a beat in every cycle");
    }
    card_->clock();
    quiet_cycles_ = is_quiet() ? quiet_cycles_ + 1 : 0;
  }
}

bool Rig::is_quiet() const {
  return card_->next_activity() > card_->now() && host.memory_stalls == 0 && host.is_quiet() &&
         std::ranges::all_of(cables, &Cable::is_quiet);
}

uint32_t Rig::read(uint32_t address) {
  host.ask(address);
  for (uint32_t cycle = 0; !host.answer && cycle < kPatience; ++cycle) run(1);
  require(host.answer.has_value(), "registers answer");
  return host.answer.value_or(0);
}

bool Rig::is_halted() {
  return read(reg::kAlarm) != 0;
}

bool Rig::run_until(const std::function<bool()>& done, const char* rule) {
  quiet_cycles_ = 0;
  for (uint32_t cycle = 1; !done(); ++cycle) {
    if (cycle % kCyclesBetweenLooks == 0 && is_halted()) return false;
    require(cycle < kPatience, rule);
    run(1);
  }
  return !is_halted();
}

void Rig::change_group(GroupAction action, uint32_t slot, uint32_t generation) {
  host.write(reg::kGroup, group::kAction.put(static_cast<uint32_t>(action)) |
                              group::kSlot.put(slot) | group::kGeneration.put(generation));
  if ((action == GroupAction::kOpen || action == GroupAction::kJoin) && is_idle(slot)) {
    numbers_[slot] = 0;
  }
}

void Rig::open(uint32_t slot, GroupAction action) {
  const bool joins = action == GroupAction::kJoin;
  change_group(action, slot);
  host.write(reg::kEdges, joins ? peer::kNode.put(1) : peer_of(1, slot ^ 1U, 0));
  host.write(reg::kRounds + reg::kRoundSend, 1);
  host.write(reg::kRounds + reg::kRoundWait, 1);
  host.write(reg::kRounds + reg::kRoundOrder,
             round_order::kOwnPosition.put(slot % 2) | round_order::kLast.put(1));
  if (joins) host.write(reg::kKeyLow, slot / 2);
}

void Rig::post(const Command& command) {
  if (command.is_put()) {
    ++posted_[kPutQueue];
  } else if (!command.is(Opcode::kAdvance)) {
    const uint32_t slot = command.slot();
    std::byte* const entry = host.at(command_entry(slot, numbers_[slot]++) / kWordBytes);
    std::memcpy(entry, command.arguments, sizeof(command.arguments));
    std::memcpy(entry + kEntryDoorbell, &command.doorbell, sizeof(command.doorbell));
    ++posted_[slot];
  }
  for (uint32_t index = 0; index < kArgumentCount; ++index) {
    host.write(reg::kArguments + 4 * index, command.arguments[index]);
  }
  host.write(reg::kDoorbell, command.doorbell);
}

void Rig::post(const Collective& collective, uint32_t slot) {
  const ExchangeStep step = collective.step(slot);
  std::memcpy(host.at(program_of(slot)), &step, sizeof(step));
  post(collective.command(slot));
}

void Rig::start_pair(const Collective& collective, uint32_t slot) {
  for (const uint32_t member : {slot, slot + 1}) {
    for (uint32_t index = 0; index < collective.words * kWordBytes / 4; ++index) {
      const uint32_t value = element(member, index);
      std::memcpy(host.at(source_of(member)) + size_t{4} * index, &value, 4);
    }
    std::memset(host.at(destination_of(member)), 0, size_t{collective.words} * kWordBytes);
    post(collective, member);
  }
}

void Rig::start_innocent() {
  if (!std::exchange(innocent_started_, true)) start_pair(kAllreduce, kInnocentSlot);
}

// Even if the card has halted, a member that was told kDone has the right words.
bool Rig::check_pair(const Collective& collective, uint32_t slot) {
  const bool runs =
      run_until([&] { return is_idle(slot) && is_idle(slot + 1); }, "a good collective ends");
  for (const uint32_t member : {slot, slot + 1}) {
    if (!is_idle(member)) continue;
    require(host.outcomes[member].back() == Outcome::kDone, "a good collective succeeds");
    for (uint32_t index = 0; index < collective.words * kWordBytes / 4; ++index) {
      const uint32_t own = collective.opcode == Opcode::kAllreduce ? element(member, index) : 0;
      const uint32_t expected = own + element(member ^ 1U, index);
      require(std::memcmp(host.at(destination_of(member)) + size_t{4} * index, &expected, 4) == 0,
              "a good collective gives the right words");
    }
  }
  return runs;
}

bool Rig::close_all() {
  for (uint32_t slot = 0; slot < kFuzzedSlots; ++slot) change_group(GroupAction::kClose, slot);
  if (!run_until([this] { return quiet_cycles_ > kSettlingCycles; }, "the card falls quiet")) {
    return false;
  }
  size_t unanswered = 0;
  for (uint32_t queue = 0; queue <= kPutQueue; ++queue) {
    require(host.outcomes[queue].size() <= posted_[queue], "no command completes twice");
    unanswered += posted_[queue] - host.outcomes[queue].size();
    posted_[queue] = static_cast<uint32_t>(host.outcomes[queue].size());
  }
  require(unanswered <= read(reg::kCounters + 4 * static_cast<uint32_t>(Counter::kQueueMisuses)),
          "every command that fitted in its queue has completed");
  return true;
}

void Rig::finish() {
  start_innocent();
  const bool works = !needs_reset && check_pair(kAllreduce, kInnocentSlot) && close_all();
  pass_back = [](Cable& to, const Packet& packet) { to.send(packet); };
  if (works) {
    host.write(reg::kPhase, kLoopPhase);
    for (const uint32_t slot : {0, 1}) open(slot);
  } else {
    reset();
  }
  for (const Collective& collective : {kExchange, kAllreduce}) {
    start_pair(collective, 0);
    require(check_pair(collective, 0), "a good collective raises no alarm");
  }
}

}  // namespace tutti::fuzz
