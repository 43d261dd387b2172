#include "runtime/card/driver.hpp"

#include "runtime/card/fault_texts.hpp"

#include "runtime/card/card.hpp"
#include "runtime/card/group_slots.hpp"
#include "runtime/card/messages/messenger.hpp"
#include "runtime/card/refusals.hpp"
#include "runtime/card/start_up.hpp"

namespace tutti::card {

Driver::Driver(Device& device, const Topology& topology, uint32_t node, uint16_t job_key,
               DriverOptions options)
    : card_(std::make_unique<Card>(device, topology, node, job_key, std::move(options))),
      groups_(std::make_unique<GroupSlots>(*card_)),
      messenger_(std::make_unique<Messenger>(*card_)),
      refusals_(std::make_unique<Refusals>(*messenger_)) {}

Driver::~Driver() = default;

void Driver::await_links() {
  card::await_links(*card_);
}

const Topology& Driver::topology() const {
  return card_->topology();
}

uint32_t Driver::node() const {
  return card_->node();
}

uint32_t Driver::word_bytes() const {
  return card_->word_bytes();
}

std::optional<Buffer> Driver::allocate(size_t bytes) {
  auto lease = card_->heap().allocate(bytes);
  if (!lease) return std::nullopt;
  const std::span<std::byte> span = card_->memory().subspan(lease->start(), bytes);
  return Buffer(std::move(*lease), span);
}

Formation Driver::form_group(std::span<const uint32_t> nodes, uint32_t rank, uint64_t key) {
  return {*groups_, *refusals_, nodes, rank, key};
}

bool Driver::has_free_slot() {
  return groups_->has_free_slot();
}

std::optional<GroupTicket> Driver::open_group() {
  return groups_->open();
}

Group Driver::install_group(std::span<const GroupMember> members, uint32_t rank) {
  return Group(groups_->install(members, rank));
}

void Driver::abandon_group(GroupTicket ticket) {
  groups_->abandon(ticket);
}

bool Driver::close_dropped_groups() {
  return groups_->close_dropped();
}

Progress Driver::progress() {
  return groups_->progress();
}

void Driver::beat(uint32_t ticks) {
  card_->device().feed_watchdog(ticks);
}

void Driver::probe_links() {
  card_->write({{{hls::reg::kProbe, 1}}});
}

void Driver::check_faults() {
  card_->check_faults();
}

void Driver::check_alarm() {
  card_->check_alive();
}

void Driver::report_dead_rank() {
  card_->write({{{hls::reg::kAbort, kDeadRankCode}}});
}

Counters Driver::counters() {
  return read_counters(*card_);
}

uint32_t Driver::read_counter(hls::Counter counter) {
  return card_->read(hls::reg::kCounters + 4 * static_cast<uint32_t>(counter));
}

}  // namespace tutti::card
