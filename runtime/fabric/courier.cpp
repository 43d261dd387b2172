#include "runtime/fabric/courier.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

namespace tutti::fabric {
namespace {

constexpr uint64_t kLetterTag = 0;
constexpr uint32_t kBulkTags = uint32_t{1} << 28;
constexpr size_t kCells = 16;  // In each direction.
constexpr size_t kCacheLine = 64;
// Longer data is sent from where it lies.
constexpr size_t kLongestCopy = 4096;
// TCP's providers put 24 bytes before a message, and the kernel copies both to the start of a page.
// On AMD's processors, that copy is ten times slower if it moves data 1 to 31 bytes further into a
// page than it was, and long buffers start at or just after the start of one.
constexpr size_t kPaddingOverTcp = 168;

}  // namespace

Courier::Courier(std::unique_ptr<Endpoint> endpoint, size_t peers, size_t longest_data,
                 std::chrono::milliseconds patience, Reader reader)
    : endpoint_(std::move(endpoint)),
      patience_(patience),
      reader_(std::move(reader)),
      cell_bytes_(sizeof(Header) + longest_data),
      most_bulk_receives_(std::max(endpoint_->info().rx_attr->size, 2 * kCells) - kCells),
      padding_(endpoint_->is_plain_tcp() && endpoint_->can_gather() ? kPaddingOverTcp : 0),
      cells_(2 * kCells),
      first_refusals_(peers) {
  const size_t stride = (cell_bytes_ + kCacheLine - 1) / kCacheLine * kCacheLine;
  memory_ = std::make_unique_for_overwrite<std::byte[]>(cells_.size() * stride);
  region_ = endpoint_->register_buffer(memory_.get(), cells_.size() * stride,
                                       FI_SEND | FI_RECV | FI_WRITE);
  for (size_t index = 0; index < cells_.size(); ++index) {
    Cell& cell = cells_[index];
    const bool is_incoming = index < kCells;
    cell.role = is_incoming ? Operation::Role::kIncomingCell : Operation::Role::kOutgoingCell;
    cell.room = &memory_[index * stride];
    (is_incoming ? unposted_ : free_).push_back(&cell);
  }
  post_cells();
}

void Courier::send_letter(uint32_t peer, const Header& header, Transfer* data) {
  start({Errand::Kind::kLetter, peer, header, data});
}

void Courier::send_bulk(Transfer& transfer, uint32_t tag) {
  transfer.region =
      endpoint_->register_buffer(transfer.bytes.data(), transfer.bytes.size(), FI_SEND);
  start({Errand::Kind::kBulkSend, transfer.peer, {.tag = tag}, &transfer});
}

void Courier::receive_bulk(Transfer& transfer, Header ready) {
  transfer.region =
      endpoint_->register_buffer(transfer.bytes.data(), transfer.bytes.size(), FI_RECV);
  ready.tag = last_tag_ = last_tag_ % kBulkTags + 1;
  ++bulk_receives_;
  start({Errand::Kind::kBulkReceive, transfer.peer, ready, &transfer});
}

void Courier::start(Errand errand) {
  if (!attempt(errand)) backlog_.push_back(errand);
}

bool Courier::attempt(Errand& errand) {
  if (errand.kind == Errand::Kind::kBulkSend)
    return attempt_bulk(*errand.transfer, errand.header.tag);
  if (errand.kind == Errand::Kind::kBulkReceive) {
    if (posted_bulk_receives_ == most_bulk_receives_ ||
        !attempt_bulk(*errand.transfer, errand.header.tag)) {
      return false;
    }
    ++posted_bulk_receives_;
    errand = {Errand::Kind::kLetter, errand.peer, errand.header, nullptr};
  }
  return !free_.empty() && patiently(errand.peer, attempt_letter(errand));
}

bool Courier::attempt_bulk(Transfer& transfer, uint32_t tag) {
  const bool sends = transfer.role == Operation::Role::kSend;
  if (padding_.empty()) {
    fid_mr* const region = transfer.region.get();
    return sends ? endpoint_->send(transfer.peer, tag, transfer.bytes, region, transfer)
                 : endpoint_->receive(tag, transfer.bytes, region, transfer);
  }
  const std::array parts = {iovec{padding_.data(), padding_.size()},
                            iovec{transfer.bytes.data(), transfer.bytes.size()}};
  return sends ? endpoint_->send(transfer.peer, tag, parts, transfer)
               : endpoint_->receive(tag, parts, transfer);
}

bool Courier::attempt_letter(const Errand& errand) {
  Cell& cell = *free_.back();
  Transfer* const transfer = errand.transfer;
  const std::span data = transfer == nullptr ? std::span<std::byte>() : transfer->bytes;
  std::memcpy(cell.room, &errand.header, sizeof(Header));

  if (data.size() > kLongestCopy && endpoint_->can_gather()) {
    const std::array parts = {iovec{cell.room, sizeof(Header)}, iovec{data.data(), data.size()}};
    if (!endpoint_->send(errand.peer, kLetterTag, parts, cell)) return false;
    cell.data = transfer;
    free_.pop_back();
    return true;
  }
  std::copy_n(data.data(), data.size(), cell.room + sizeof(Header));
  const std::span letter(cell.room, sizeof(Header) + data.size());
  if (letter.size() <= endpoint_->info().tx_attr->inject_size) {
    if (!endpoint_->inject(errand.peer, kLetterTag, letter)) return false;
  } else {
    if (!endpoint_->send(errand.peer, kLetterTag, letter, region_.get(), cell)) return false;
    free_.pop_back();
  }
  if (transfer != nullptr) transfer->end();
  return true;
}

Window Courier::expose(std::span<std::byte> memory, Watcher watcher) {
  Window window;
  std::tie(exposed_, window) = endpoint_->expose(memory);
  watcher_ = std::move(watcher);
  return window;
}

void Courier::write(const Write& write, std::span<const std::byte> bytes) {
  if (unwritten_.empty() && attempt_write(write, bytes)) return;
  unwritten_.emplace_back(write, std::vector(bytes.begin(), bytes.end()));
}

bool Courier::attempt_write(const Write& write, std::span<const std::byte> bytes) {
  if (bytes.size() <= endpoint_->info().tx_attr->inject_size) {
    return patiently(write.peer, endpoint_->inject(write, bytes));
  }
  if (free_.empty()) return false;
  Cell& cell = *free_.back();
  std::copy_n(bytes.data(), bytes.size(), cell.room);
  const bool is_accepted = endpoint_->write(write, {cell.room, bytes.size()}, region_.get(), cell);
  if (is_accepted) free_.pop_back();
  return patiently(write.peer, is_accepted);
}

// A provider that cannot connect only says that it is busy.
bool Courier::patiently(uint32_t peer, bool is_accepted) {
  constexpr Clock::time_point kReached = Clock::time_point::max();
  Clock::time_point& first_refusal = first_refusals_[peer];
  if (is_accepted) first_refusal = kReached;
  if (first_refusal == kReached) return is_accepted;
  const Clock::time_point now = Clock::now();
  if (first_refusal == Clock::time_point()) first_refusal = now;
  if (now - first_refusal < patience_) return false;
  throw std::runtime_error("libfabric cannot reach rank " + std::to_string(peer) + " from " +
                           endpoint_->info().domain_attr->name);
}

void Courier::post_cells() {
  while (!unposted_.empty()) {
    Cell& cell = *unposted_.back();
    if (!endpoint_->receive(kLetterTag, {cell.room, cell_bytes_}, region_.get(), cell)) return;
    unposted_.pop_back();
  }
}

bool Courier::poll() {
  const std::span completions = endpoint_->poll();
  for (const fi_cq_tagged_entry& completion : completions) {
    if ((completion.flags & FI_REMOTE_WRITE) != 0) {
      watcher_(static_cast<uint32_t>(completion.data));
    } else {
      complete(static_cast<Operation&>(*static_cast<Context*>(completion.op_context)));
    }
  }
  post_cells();
  const bool has_started = retry_errands();
  return retry_writes() || has_started || !completions.empty();
}

bool Courier::retry_errands() {
  size_t kept = 0;
  for (Errand& errand : backlog_) {
    // A peer that has just refused one would refuse the next.
    const bool is_futile = kept != 0 && errand.kind == Errand::Kind::kLetter &&
                           backlog_[kept - 1].kind == Errand::Kind::kLetter &&
                           backlog_[kept - 1].peer == errand.peer;
    if (is_futile || !attempt(errand)) backlog_[kept++] = errand;
  }
  const bool has_started = kept != backlog_.size();
  backlog_.resize(kept);
  return has_started;
}

bool Courier::retry_writes() {
  const size_t before = unwritten_.size();
  while (!unwritten_.empty() && attempt_write(unwritten_[0].first, unwritten_[0].second)) {
    unwritten_.pop_front();
  }
  return unwritten_.size() != before;
}

void Courier::complete(Operation& operation) {
  using enum Operation::Role;
  if (operation.role == kSend || operation.role == kReceive) {
    auto& transfer = static_cast<Transfer&>(operation);
    if (operation.role == kReceive) {
      --bulk_receives_;
      --posted_bulk_receives_;
    }
    transfer.region.reset();
    return transfer.end();
  }
  auto& cell = static_cast<Cell&>(operation);
  if (operation.role == kOutgoingCell) {
    if (cell.data != nullptr) std::exchange(cell.data, nullptr)->end();
    return free_.push_back(&cell);
  }
  Header header = {};
  std::memcpy(&header, cell.room, sizeof header);
  const size_t bytes = header.kind == Header::Kind::kData ? header.bytes : 0;
  if (header.sender >= first_refusals_.size() || bytes > cell_bytes_ - sizeof header) {
    throw std::runtime_error("a message came over libfabric that is not from this job");
  }
  reader_(header, {cell.room + sizeof header, bytes});
  unposted_.push_back(&cell);
}

}  // namespace tutti::fabric
