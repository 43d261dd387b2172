#include "fuzz/card/moves.hpp"

#include <algorithm>

namespace tutti::fuzz {
namespace {

constexpr uint32_t kMostMoves = 48;
constexpr uint32_t kRememberedPackets = 64;

uint32_t with_fuzzed_slot(uint32_t value, Field slot) {
  return static_cast<uint32_t>(value & ~slot.put(~(kFuzzedSlots - 1)));
}

uint32_t in_arena(uint32_t offset) {
  return offset < kArena ? offset + kArena : offset;
}

// Whichever opcode it has, it then names no slot and writes no word of the innocent group's.
Command confined(Command command) {
  uint32_t(&arguments)[kArgumentCount] = command.arguments;
  if (command.is_put()) {
    arguments[argument::kRemoteOffset] = in_arena(arguments[argument::kRemoteOffset]);
    return command;
  }
  command.doorbell = with_fuzzed_slot(command.doorbell, doorbell::kSlot);
  if (command.is(Opcode::kExchange)) {
    arguments[argument::kLanding] = in_arena(arguments[argument::kLanding]);
  } else if (!command.is_small()) {
    // A ring's destination may wrap round to the memory's start.
    arguments[argument::kDestination] =
        std::min(in_arena(arguments[argument::kDestination]), ~kMemoryWords);
    for (uint32_t index = argument::kParent; index < argument::kStretches; ++index) {
      arguments[index] = with_fuzzed_slot(arguments[index], peer::kSlot);
    }
  }
  return command;
}

Packet confined(Packet packet) {
  Header& header = packet.header;
  header.slot = header.slot % kFuzzedSlots;
  if (header.engine == Engine::kPut) header.position = in_arena(header.position);
  packet.words.resize(header.words);
  return packet;
}

}  // namespace

Moves::Moves(std::string_view input)
    : bytes_(reinterpret_cast<const uint8_t*>(input.data()), input.size()) {
  rig_.pass_back = [this](Cable& to, Packet packet) { pass_back(to, std::move(packet)); };
}

void Moves::play(std::string_view input, std::span<const Move> choices) {
  Moves moves(input);
  for (uint32_t count = 0; count < kMostMoves && moves.bytes_.remaining_bytes() != 0; ++count) {
    (moves.*choices[moves.below(static_cast<uint32_t>(choices.size()))])();
  }
  moves.rig_.finish();
}

uint32_t Moves::spoiled(uint32_t value) {
  switch (below(8)) {
    case 0: return 0;
    case 1: return value + 1;
    case 2: return value - 1;
    case 3: return kMemoryWords - below(256);
    case 4: return ~below(256);
    case 5: return bytes_.ConsumeIntegral<uint32_t>();
    default: return value ^ 1U << below(32);
  }
}

Collective Moves::collective() {
  // The opcodes beyond the real ones stand for the exchange, which has the most to go wrong.
  constexpr auto kLast = static_cast<uint32_t>(Opcode::kSmallScan);
  const uint32_t opcode = below(kLast + 5);
  const uint32_t words = below(256);
  return {opcode <= kLast ? static_cast<Opcode>(opcode) : Opcode::kExchange,
          words < 250 ? 1 + words % 100 : kVectorWords, words < 250 ? below(7) : 6,
          static_cast<PhaseRule>(below(3))};
}

void Moves::wait() {
  rig_.run(below(256));
}

void Moves::post_pair() {
  const Collective both = collective();
  const uint32_t first = slot();
  rig_.post(both, first);
  if (below(8) != 7) rig_.post(both, first ^ 1U);
}

void Moves::reopen() {
  const uint32_t first = slot();
  const uint32_t way = below(8);
  for (const uint32_t member : {first, first ^ 1U}) {
    if (way != 0) rig_.change_group(GroupAction::kClose, member);
    if (way == 1) return;
  }
  wait();
  for (const uint32_t member : {first, first ^ 1U}) {
    rig_.open(member, way == 2 ? GroupAction::kJoin : GroupAction::kOpen);
  }
}

void Moves::spoil(Command& command) {
  const uint32_t index = below(kArgumentCount + 4);
  uint32_t& field = index < kArgumentCount ? command.arguments[index] : command.doorbell;
  field = spoiled(field);
}

void Moves::post_spoiled_pair() {
  const Collective both = collective();
  const uint32_t first = slot();
  Command command = both.command(first);
  for (uint32_t count = 1 + below(3); count > 0; --count) spoil(command);
  const ExchangeStep step = both.step(first);
  std::memcpy(rig_.host.at(program_of(first)), &step, sizeof(step));
  rig_.post(confined(command));
  rig_.post(both, first ^ 1U);
}

void Moves::flood_queue() {
  Collective small = collective();
  small.words = 1;
  const uint32_t member = slot();
  for (uint32_t count = below(kQueueDepth + 4); count > 0; --count) rig_.post(small, member);
}

// An exchange whose first member has more steps or phases than it should, or spoiled ones.
void Moves::spoil_program() {
  Collective both = collective();
  both.opcode = Opcode::kExchange;
  const uint32_t first = slot() & ~1U;
  Command command = both.command(first);
  const uint32_t steps = command.arguments[argument::kSteps] = below(5);
  command.arguments[argument::kPhases] = static_cast<uint32_t>(phases::kEnd.put(below(4)));
  for (uint32_t index = 0; index < steps; ++index) {
    ExchangeStep step = both.step(first);
    uint32_t* const fields[] = {&step.peer, &step.source, &step.position, &step.size};
    if (const uint32_t field = below(8); field < 4) *fields[field] = spoiled(*fields[field]);
    std::memcpy(rig_.host.at(program_of(first) + index), &step, sizeof(step));
  }
  rig_.post(command);
  rig_.post(both, first + 1);
}

void Moves::spoil_table() {
  const uint32_t member = slot();
  rig_.change_group(GroupAction::kSelect, member);
  switch (below(3)) {
    case 0:
      return rig_.host.write(reg::kEdges + 4 * below(3),
                             with_fuzzed_slot(spoiled(peer_of(1, member ^ 1U, 0)), peer::kSlot));
    case 1:
      for (uint32_t part = 0, round = below(kMaxRounds); part < 3; ++part) {
        rig_.host.write(reg::kRounds + round * reg::kRoundBytes + 4 * part, below(256));
      }
      return;
    default:
      return rig_.host.write(reg::kPhase, spoiled(kLoopPhase) ^ phase_entry::kNumber.put(below(3)));
  }
}

// The registered memory stays as it is, since the oracle must know it.
void Moves::write_any_register() {
  const uint32_t address = below(4) == 0 ? below(1U << reg::kAddressBits) : 4 * below(128);
  if (address >= reg::kMemoryLow && address <= reg::kMemoryWords) return;
  rig_.needs_reset = true;
  if (below(8) == 0) return void(rig_.read(address));
  rig_.host.write(address, spoiled(1), below(8) == 0 ? below(16) : 0xF);
}

void Moves::spoil(Packet& packet) {
  Header& header = packet.header;
  switch (below(12)) {
    case 0: header.node = below(4) == 0 ? spoiled(header.node) : 1; break;
    case 1: header.sequence = spoiled(header.sequence); break;
    case 2: header.engine = static_cast<Engine>(below(8)); break;
    case 3: header.signal = static_cast<Signal>(below(4)); break;
    case 4: header.channel = below(kLinkChannels); break;
    case 5: header.words = below(kFrameWords + 1); break;
    case 6: header.tail_bytes = below(128); break;
    case 7: header.slot = slot(); break;
    case 8: header.generation = spoiled(header.generation); break;
    case 9: header.edge = below(2) == 0 ? below(8) : below(32); break;
    default: header.position = spoiled(header.position); break;
  }
}

void Moves::pass_back(Cable& to, Packet packet) {
  if (seen_.size() < kRememberedPackets) seen_.push_back(packet);
  const bool is_due = fate_ != Fate::kKept && packets_before_fate_-- == 0;
  const Fate fate = is_due ? std::exchange(fate_, Fate::kKept) : Fate::kKept;
  if (fate == Fate::kSpoiled) spoil(packet);
  if (fate != Fate::kDropped) to.send(confined(packet));
  if (fate == Fate::kDoubled) to.send(confined(packet));
}

void Moves::spoil_packet() {
  fate_ = bytes_.PickValueInArray({Fate::kSpoiled, Fate::kSpoiled, Fate::kDropped, Fate::kDoubled});
  packets_before_fate_ = below(8);
  post_pair();
  wait();
}

void Moves::repeat_packet() {
  if (seen_.empty()) return;
  Packet packet = seen_[below(static_cast<uint32_t>(seen_.size()))];
  if (below(2) == 0) spoil(packet);
  rig_.cables[below(kPorts)].send(confined(packet));
}

// Sometimes more of them than a channel holds.
void Moves::invent_packet() {
  Packet packet{header_for(peer_of(0, slot(), 0), static_cast<Engine>(below(kEngines))), {}};
  packet.header.sequence = below(3);
  packet.header.tail_bytes = kWordBytes;
  for (uint32_t count = below(5); count > 0; --count) spoil(packet);
  Cable& cable = rig_.cables[below(kPorts)];
  for (uint32_t count = below(16) == 0 ? kChannelPackets + 8 : 1; count > 0; --count) {
    cable.send(confined(packet));
  }
}

void Moves::forge_trailer() {
  if (below(4) != 0) return;
  rig_.needs_reset = true;
  rig_.cables[below(kPorts)].forge(bytes_.ConsumeIntegral<uint8_t>());
  post_pair();
  wait();
}

}  // namespace tutti::fuzz
