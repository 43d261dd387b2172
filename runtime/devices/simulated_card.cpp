#include "runtime/devices/simulated_card.hpp"

#include <fmt/core.h>

#include <random>
#include <utility>

#include "collectives/input_error.hpp"
#include "hls/interface/commands.hpp"
#include "hls/interface/registers.hpp"
#include "runtime/card/card_error.hpp"
#include "runtime/devices/spawn.hpp"

namespace tutti::devices {
namespace {

constexpr std::chrono::milliseconds kLifeCheckInterval{50};

bool is_argument(uint32_t offset) {
  return offset >= hls::reg::kArguments &&
         offset < hls::reg::kArguments + hls::kArgumentCount * sizeof(uint32_t);
}

}  // namespace

std::string Simulation::description() const {
  return fmt::format("{} simulated card{} ({}, {}, {} engine)", topology.node_count(),
                     topology.node_count() == 1 ? "" : "s", topology.name(), profile, engine);
}

SimulatedCard::SimulatedCard(SharedFile file, const Simulation& simulation, uint32_t node)
    : channel_(std::move(file), simulation.topology.node_count()),
      slot_(channel_.slot(node)),
      facts_{
          .topology = simulation.topology, .node = node, .description = simulation.description()} {
  channel_.file().take_role(SimulatorChannel::kRankRole);
}

std::unique_ptr<SimulatedCard> SimulatedCard::start(const std::filesystem::path& program,
                                                    const Simulation& simulation, uint32_t ranks) {
  auto card = std::make_unique<SimulatedCard>(
      SharedFile::create(SimulatorChannel::bytes_for(simulation.topology.node_count())), simulation,
      0);
  ChannelHeader& header = card->channel_.header();
  header.ranks = ranks;
  header.lockstep = simulation.lockstep;
  header.job_key = static_cast<uint16_t>(std::random_device()());
  // It takes its role and then detaches, so that the program never finds a child that it did not
  // start.
  spawn_and_wait({program, card->address(), simulation.topology.name(), simulation.engine,
                  simulation.profile});
  card->await_service();
  return card;
}

std::unique_ptr<SimulatedCard> SimulatedCard::join(std::string_view address,
                                                   const Simulation& simulation, uint32_t rank) {
  auto card = std::make_unique<SimulatedCard>(SharedFile::open(address), simulation, rank);
  card->await_service();
  return card;
}

void SimulatedCard::await_service() {
  ChannelHeader& header = channel_.header();
  while (true) {
    const uint32_t seen = header.state_changed.count();
    check_simulator();
    if (header.state == SimulatorState::kServing) break;
    header.state_changed.wait(seen, kLifeCheckInterval);
  }
  facts_.job_key = header.job_key;
  facts_.clock_mhz = header.clock_mhz;
}

void SimulatedCard::write_register(uint32_t offset, uint32_t value) {
  push({value, static_cast<uint16_t>(offset), /*is_read=*/false});
  // Arguments mean nothing until their doorbell. Holding them back keeps a command's writes
  // together in simulated time, wherever this process is preempted.
  if (!is_argument(offset)) publish();
}

uint32_t SimulatedCard::read_register(uint32_t offset) {
  push({0, static_cast<uint16_t>(offset), /*is_read=*/true});
  await_backlog(0);
  return slot_.answer;
}

void SimulatedCard::rest(uint32_t seen_write_count, std::chrono::microseconds limit) {
  declare(CardSlot::waiting_after(seen_write_count));
  if (!slot_.wrote.wait(seen_write_count, limit)) check_simulator();
}

// Asking for faults takes simulated time, at a moment that real time chooses.
bool SimulatedCard::may_be_stuck() const {
  return !channel_.header().lockstep || channel_.header().quiet;
}

std::string SimulatedCard::note() const {
  const uint32_t lapses = channel_.header().lapses;
  if (lapses == 0) return {};
  return fmt::format(
      "card times may vary: the lockstep clock gave up waiting for a busy rank {} time{}", lapses,
      lapses == 1 ? "" : "s");
}

void SimulatedCard::declare(uint64_t stance) {
  ChannelHeader& header = channel_.header();
  if (header.lockstep && slot_.stance.exchange(stance) != stance) header.posted.signal();
}

void SimulatedCard::push(RegisterAccess access) {
  if (pushed_ - slot_.taken == CardSlot::kRingSize) await_backlog(CardSlot::kRingSize / 2);
  slot_.ring[pushed_++ % CardSlot::kRingSize] = access;
}

void SimulatedCard::publish() {
  slot_.posted.store(pushed_, std::memory_order_release);
  channel_.header().posted.signal();
}

void SimulatedCard::await_backlog(uint32_t at_most) {
  publish();
  while (true) {
    const uint32_t seen = slot_.took.count();
    if (pushed_ - slot_.taken <= at_most) return;
    if (!slot_.took.wait(seen, kLifeCheckInterval)) check_simulator();
  }
}

void SimulatedCard::check_simulator() {
  const ChannelHeader& header = channel_.header();
  const SimulatorState state = header.state;
  if (state == SimulatorState::kBadInput) throw InputError(header.problem.data());
  if (state == SimulatorState::kFailed) {
    alive_ = false;
    throw card::CardError(fmt::format("the simulator has failed: {}", header.problem.data()));
  }
  if (!channel_.file().is_taken_by_another(SimulatorChannel::kSimulatorRole)) {
    alive_ = false;
    throw card::CardError("the simulator has died");
  }
}

}  // namespace tutti::devices
