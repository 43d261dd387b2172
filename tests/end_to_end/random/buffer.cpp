#include "tests/end_to_end/random/buffer.hpp"

#include <algorithm>
#include <cstring>

namespace tutti::tester {
namespace {

constexpr MPI_Aint kGuardBytes = 128;

MPI_Aint items(const Block& block) {
  return static_cast<MPI_Aint>(block.elements / block.shape->offsets.size());
}

}  // namespace

void Buffer::lay_out(const Element& element, std::vector<Block> blocks, Form form, size_t alignment,
                     Random& random) {
  element_ = &element;
  form_ = form;
  blocks_ = std::move(blocks);
  const bool is_scattered = form != Form::kEndToEnd && !random.one_in(3);
  const std::vector<int> order = random.permutation(static_cast<int>(blocks_.size()));
  MPI_Aint lowest = 0;
  MPI_Aint highest = 0;
  MPI_Aint next = 0;
  for (size_t turn = 0; turn < blocks_.size(); ++turn) {
    Block& block = blocks_[is_scattered ? order[turn] : turn];
    const Shape& shape = *block.shape;
    // The first gap may be negative, and then so are some displacements.
    if (is_scattered) next += shape.extent * (random.below(3) - (turn == 0 ? 1 : 0));
    block.start = next - (form == Form::kW ? shape.lower : 0);
    next += items(block) * shape.extent;
    lowest = std::min(lowest, block.start + shape.lower);
    highest = std::max(highest, block.start + shape.lower + items(block) * shape.extent);
  }
  origin_ = (kGuardBytes - lowest + 63) / 64 * 64 + alignment * random.below(64 / alignment);
  memory_.resize(origin_ + highest + kGuardBytes);

  std::vector<ShapePointer> shapes;
  for (const Block& block : blocks_) shapes.push_back(block.shape);
  describe_to_mpi(&memory_[origin_], shapes);
}

void Buffer::address_from_bottom() {
  for (const Block& block : blocks_) {
    const bool is_new = form_ == Form::kW || absolute_shapes_.empty();
    absolute_shapes_.push_back(is_new ? placed_at(*block.shape, &memory_[origin_])
                                      : absolute_shapes_[0]);
  }
  describe_to_mpi(MPI_BOTTOM, absolute_shapes_);
}

void Buffer::describe_to_mpi(void* start, const std::vector<ShapePointer>& shapes) {
  large = {start, items(blocks_[0]), shapes[0]->type, {}, {}, {}};
  for (size_t index = 0; index < blocks_.size(); ++index) {
    const Block& block = blocks_[index];
    large.counts.push_back(items(block));
    large.displacements.push_back(block.start / (form_ == Form::kW ? 1 : block.shape->extent));
    large.types.push_back(shapes[index]->type);
  }
  small = {start,
           static_cast<int>(large.count),
           large.type,
           {large.counts.begin(), large.counts.end()},
           {large.displacements.begin(), large.displacements.end()},
           large.types};
}

void Buffer::free_types() {
  for (const Block& block : blocks_) block.shape->free_type();
  absolute_shapes_.clear();
}

std::string Buffer::describe() const {
  if (blocks_.empty()) return "nothing";
  std::string text;
  for (const Block& block : blocks_) text += std::to_string(block.elements) + ' ';
  text += "elements as " + blocks_[0].shape->name;
  return large.start == MPI_BOTTOM ? text + " from MPI_BOTTOM" : text;
}

void Buffer::clear() {
  // By address, so that a guard that is copied from elsewhere shows.
  auto fill = static_cast<uint8_t>(mix(reinterpret_cast<uintptr_t>(this), 0));
  for (std::byte& byte : memory_) byte = std::byte{fill += 37};
}

void Buffer::write(const Block& block, size_t index, const std::byte* value) {
  const size_t at = place(block, index);
  for (const auto [offset, bytes] : element_->parts) {
    std::memcpy(&memory_[at + offset], value + offset, bytes);
  }
}

void Buffer::take(const Block& block, size_t index, bool padding, std::byte* value) {
  const size_t at = place(block, index);
  std::memcpy(value, &memory_[at], element_->extent);
  if (padding) std::memcpy(&remembered_[at], value, element_->extent);
  for (const auto [offset, bytes] : element_->parts) {
    std::memcpy(&remembered_[at + offset], value + offset, bytes);
  }
}

std::optional<MPI_Aint> Buffer::stray_write() const {
  if (memory_ == remembered_) return std::nullopt;
  const auto at = std::ranges::mismatch(memory_, remembered_).in1 - memory_.begin();
  return at - static_cast<MPI_Aint>(origin_);
}

}  // namespace tutti::tester
