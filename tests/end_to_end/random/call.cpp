#include "tests/end_to_end/random/call.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "tests/end_to_end/random/failure.hpp"
#include "tests/end_to_end/random/ledger.hpp"

namespace tutti::tester {
namespace {

using enum Routine;
using Value = std::array<std::byte, kLargestElement>;

#ifdef MPICH
constexpr bool kIsMpich = true;
#else
constexpr bool kIsMpich = false;
#endif

// Mostly short, and often at or beside a power of two, where paths change their methods.
size_t random_count(size_t unit_bytes, size_t most_bytes, Random& random) {
  if (random.one_in(3)) return random.below(4);
  const int widest = std::bit_width(std::max<size_t>(most_bytes, 1));
  const int width = random.below(random.one_in(3) ? widest : std::min(widest, 12));
  const size_t count = (size_t{1} << width) / unit_bytes + 1;
  return random.one_in(3) ? count / 2 + random.below(count)
                          : count - std::min<size_t>(count, random.below(3));
}

}  // namespace

Call::Call(std::string label, Routine routine, Mode mode, const Communicator& communicator,
           uint64_t seed, Limits limits)
    : routine_(routine),
      traits_(traits_of(routine)),
      mode_(mode),
      communicator_(communicator.handle),
      rank_(communicator.rank),
      size_(communicator.size),
      seed_(seed),
      tame_(limits.all_on_host || (mode == Mode::kNonblocking && communicator.may_be_unseen())),
      description_(std::move(label)) {
  Random shared(seed);
  Random own(mix(shared.bits(), rank_));
  root_ = shared.below(size_);
  large_counts_ = own.one_in(3) && kHasLargeCounts;
  in_place_ = shared.one_in(4) && routine != kBcast;
  if (traits_.senders != Who::kAll || traits_.receivers != Who::kAll) in_place_ &= rank_ == root_;
  choose_operation(shared);
  choose_counts(shared, limits.most_bytes);
  if (routine != kBarrier) lay_out(shared, own);
  handle_.emplace(operation_, common_shape_);
  // Open MPI 4.1's own persistent requests let go of their types after one start.
  const bool needs_types = tame_ && mode == Mode::kPersistent;
  frees_types_early_ = own.one_in(2) && !is_users(operation_) && !needs_types;

  description_ += ", " + name_of(routine, mode, large_counts_) + " as rank " +
                  std::to_string(rank_) + " of " + std::to_string(size_) + " on " +
                  communicator.origin + ", root " + std::to_string(root_) + ", operation " +
                  name_of(operation_) + (in_place_ ? ", in place" : "") + ", sending " +
                  send_.describe() + ", receiving " + receive_.describe();
}

void Call::choose_operation(Random& shared) {
  element_ = &elements()[shared.below(elements().size())];
  granule_ = shared.among({1, 1, 2, 3, 4, 6, 12});
  // MPICH 4.0 misplaces the fields of this pair in a long message.
  if (kIsMpich && tame_ && element_->type == MPI_SHORT_INT) --element_;
  if (!traits_.reduces) return;
  if (shared.one_in(4)) {
    operation_ = shared.among({Operation::kUserSum, Operation::kUserCompose});
    tame_ = tame_ || mode_ != Mode::kBlocking;
    element_ = &element_of_users(operation_);
    common_shape_ = random_shape(*element_, granule_, shared);
    // The host MPIs' own algorithms overrun their buffers on these.
    const bool scatters = routine_ == kReduceScatterBlock || routine_ == kReduceScatter;
    const bool is_trouble = kIsMpich ? scatters && operation_ == Operation::kUserCompose
                                     : std::ranges::min(common_shape_->offsets) != 0;
    if (tame_ && is_trouble) common_shape_ = basic_shape(*element_);
  } else {
    operation_ = element_->operations[shared.below(element_->operations.size())];
    granule_ = 1;
    common_shape_ = basic_shape(*element_);
  }
}

void Call::choose_counts(Random& shared, size_t most_bytes) {
  if (traits_.sends_blocks || traits_.receives_blocks) most_bytes /= size_;
  const auto any = [&] {
    return granule_ * random_count(granule_ * element_->extent, most_bytes, shared);
  };
  counts_.assign(static_cast<size_t>(size_) * size_, any());
  if (!traits_.counts_vary) return;
  for (int from = 0; from < size_; ++from) {
    for (int to = 0; to < size_; ++to) {
      size_t& elements = counts_[from * size_ + to] = any();
      if (!traits_.sends_blocks) elements = count(from, 0);
      if (!traits_.receives_blocks) elements = count(0, to);
      const bool is_symmetric = in_place_ && traits_.sends_blocks && traits_.receives_blocks;
      if (is_symmetric && to < from) elements = count(to, from);
      // Open MPI 4.1 loses count of its tags on a rank that has nothing at all to exchange.
      // It also makes the request of every persistent collective, whoever runs that.
      const bool host_sees_it = tame_ || mode_ == Mode::kPersistent;
      if (is_symmetric && to == from && host_sees_it) elements += granule_;
    }
  }
}

bool Call::derived_types_trouble_host() const {
  if (size_ == 1) return true;
  // It truncates padded pairs, and the blocks of an in-place w form.
  if (kIsMpich) return element_->parts.size() > 1 || (routine_ == kAlltoallw && in_place_);
  // Each rank of Open MPI picks an algorithm and a segment size by its own type.
  return mode_ == Mode::kBlocking && (routine_ == kBcast || routine_ == kAllgatherv);
}

std::vector<Block> Call::blocks(bool is_sent, Random& random) const {
  std::vector<Block> list((is_sent ? traits_.sends_blocks : traits_.receives_blocks) ? size_ : 1);
  const bool is_plain = tame_ && !traits_.reduces && derived_types_trouble_host();
  ShapePointer shape = is_plain ? basic_shape(*element_) : common_shape_;
  for (int peer = 0; peer < std::ssize(list); ++peer) {
    if (!shape || (routine_ == kAlltoallw && !is_plain)) {
      int per_item = 1 + random.below(granule_);
      while (granule_ % per_item != 0) ++per_item;
      shape = random.one_in(2) ? basic_shape(*element_) : random_shape(*element_, per_item, random);
    }
    list[peer] = {shape, is_sent ? count(rank_, peer) : count(peer, rank_)};
  }
  return list;
}

void Call::lay_out(Random& shared, Random& own) {
  const bool is_root = rank_ == root_;
  const bool gives = traits_.senders == Who::kAll || is_root;
  const bool gets = traits_.receivers == Who::kAll || is_root;
  const auto make = [&](Buffer& buffer, bool is_sent) {
    const bool is_listed = traits_.counts_vary && !traits_.reduces &&
                           (is_sent ? traits_.sends_blocks : traits_.receives_blocks);
    Form form = routine_ == kAlltoallw ? Form::kW : is_listed ? Form::kV : Form::kEndToEnd;
    // Both host MPIs misread some displacements of a lone member.
    if (tame_ && size_ == 1) form = Form::kEndToEnd;
    const size_t alignment = !tame_ && own.one_in(4) ? 1 : element_->alignment;
    buffer.lay_out(*element_, blocks(is_sent, own), form, alignment, own);
  };

  if (in_place_ && traits_.senders == Who::kRoot) {
    make(send_, true);
    given_ = send_.blocks();
    receive_.small.start = receive_.large.start = MPI_IN_PLACE;
  } else if (in_place_ || routine_ == kBcast) {
    make(receive_, traits_.reduces);
    giver_ = &receive_;
    if (gives) given_ = receive_.blocks();
    if (traits_.receives_blocks && !traits_.sends_blocks) given_ = {given_[rank_]};
    results_ = receive_.blocks();
    if (traits_.reduces) results_ = {{common_shape_, count(0, rank_)}};
    send_.small.start = send_.large.start = MPI_IN_PLACE;
  } else {
    if (gives) make(send_, true);
    if (gets) make(receive_, false);
    given_ = send_.blocks();
    results_ = receive_.blocks();
  }

  if (traits_.reduces) {
    // A reduction's counts and type describe both buffers, whichever this member has.
    const Buffer& all = *giver_;
    send_.large.count = send_.small.count = all.small.count;
    send_.large.type = send_.small.type = all.small.type;
    send_.small.counts = std::vector(all.small.counts);
    send_.large.counts = std::vector(all.large.counts);
  } else if (shared.one_in(4) && !(tame_ && size_ == 1)) {
    // MPICH takes two buffers at MPI_BOTTOM for one.
    const int which = own.below(tame_ ? 3 : 4);
    if (which % 2 == 1 && !send_.blocks().empty()) send_.address_from_bottom();
    if (which >= 2 && !receive_.blocks().empty()) receive_.address_from_bottom();
  }
}

void Call::value(int from, int to, size_t index, std::byte* result) const {
  const int block = from * size_ + (traits_.sends_blocks ? to : 0);
  element_->make(operation_, mix(seed_, index * size_ * size_ + block), tame_, result);
}

int Call::contributions() const {
  return routine_ == kScan ? rank_ + 1 : routine_ == kExscan ? rank_ : size_;
}

void Call::expected(int block, size_t index, std::byte* result) const {
  if (!traits_.reduces) return value(traits_.receives_blocks ? block : root_, rank_, index, result);
  value(contributions() - 1, rank_, index, result);
  for (int from = contributions() - 2; from >= 0; --from) {
    Value left;
    value(from, rank_, index, left.data());
    element_->fold(operation_, left.data(), result);
  }
}

void Call::prepare() {
  now_at(description_);
  seed_ = mix(seed_, 0);
  for (Buffer* const buffer : {&send_, &receive_}) buffer->clear();
  for (int to = 0; to < std::ssize(given_); ++to) {
    for (size_t index = 0; index < given_[to].elements; ++index) {
      Value made;
      value(rank_, to, index, made.data());
      giver_->write(given_[to], index, made.data());
    }
  }
  for (Buffer* const buffer : {&send_, &receive_}) buffer->remember();
  entered_ = ledger_time();
}

MPI_Request Call::invoke() {
  now_at(description_);
  const Invocation how = {routine_, mode_, handle_->get(), root_, communicator_};
  MPI_Request request = large_counts_ ? tester::invoke(how, send_.large, receive_.large)
                                      : tester::invoke(how, send_.small, receive_.small);
  if (frees_types_early_) {
    for (Buffer* const buffer : {&send_, &receive_}) buffer->free_types();
  }
  return request;
}

void Call::check() {
  now_at(description_);
  const bool padding = tame_ && traits_.reduces;
  uint64_t digest = 0;
  Value got{};
  for (int block = 0; block < std::ssize(results_); ++block) {
    for (size_t index = 0; index < results_[block].elements; ++index) {
      receive_.take(results_[block], index, padding, got.data());
      if (traits_.reduces && contributions() == 0) continue;
      Value right;
      expected(block, index, right.data());
      if (!element_->equal(operation_, got.data(), right.data())) {
        fail("element " + std::to_string(index) + " of block " + std::to_string(block) +
             " is wrong");
      }
      digest = mix(digest, std::bit_cast<std::array<uint64_t, 4>>(got)[0]);
    }
  }
  if (in_place_ && traits_.reduces && traits_.sends_blocks) {
    // The rest of the vector may hold anything.
    for (const Block& block : given_) {
      for (size_t index = 0; index < block.elements; ++index) {
        receive_.take(block, index, padding, got.data());
      }
    }
  }
  for (const Buffer* const buffer : {&send_, &receive_}) {
    if (const auto at = buffer->stray_write()) {
      fail("byte " + std::to_string(*at) + " of the " + (buffer == &send_ ? "send" : "receive") +
           " buffer has changed");
    }
  }
  if (routine_ == kBarrier) record_barrier(seed_, entered_, description_);
  if (routine_ == kAllreduce && operation_ == Operation::kRoundedSum && !tame_) {
    record_result(seed_, digest, description_);
  }
}

}  // namespace tutti::tester
