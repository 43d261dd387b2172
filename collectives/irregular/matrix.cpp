#include "collectives/irregular/matrix.hpp"

#include <algorithm>

namespace tutti::irregular {

uint64_t Matrix::sent_by(uint32_t member) const {
  uint64_t sum = 0;
  for (uint32_t to = 0; to < members_; ++to) sum += at(member, to);
  return sum - at(member, member);
}

uint64_t Matrix::received_by(uint32_t member) const {
  uint64_t sum = 0;
  for (uint32_t from = 0; from < members_; ++from) sum += at(from, member);
  return sum - at(member, member);
}

uint64_t Matrix::total() const {
  uint64_t sum = 0;
  for (uint32_t member = 0; member < members_; ++member) sum += sent_by(member);
  return sum;
}

uint64_t Matrix::longest() const {
  return std::ranges::max(without_diagonal().sizes_);
}

uint64_t Matrix::nonempty_blocks() const {
  return sizes_.size() - static_cast<size_t>(std::ranges::count(without_diagonal().sizes_, 0));
}

uint64_t Matrix::bound() const {
  uint64_t most = 0;
  for (uint32_t member = 0; member < members_; ++member) {
    most = std::max({most, sent_by(member), received_by(member)});
  }
  return most;
}

Matrix Matrix::in_units_of(uint64_t unit) const {
  Matrix result = *this;
  for (uint64_t& size : result.sizes_) size = divide_up(size, unit);
  return result;
}

Matrix Matrix::without_diagonal() const {
  Matrix result = *this;
  for (uint32_t member = 0; member < members_; ++member) result.at(member, member) = 0;
  return result;
}

}  // namespace tutti::irregular
