#include "runtime/mpi/types/layout.hpp"

#include <utility>

namespace tutti::mpi {

Layout Layout::shifted(std::ptrdiff_t distance) const {
  Layout moved = *this;
  moved.offset += distance;
  return moved;
}

Layout Layout::repeated(size_t times, std::ptrdiff_t distance) const {
  if (times == 0 || bytes() == 0) return {};
  if (times == 1) return *this;
  if (is_run() && std::cmp_equal(distance, unit_bytes)) return run(times * bytes()).shifted(offset);
  if (count == 1) return {offset, times, distance, unit_bytes, sequence};
  if (distance == static_cast<std::ptrdiff_t>(count) * stride) {
    return {offset, times * count, stride, unit_bytes, sequence};
  }
  const Sequence inner{.parts = {{0, bytes()}}, .nested = {shifted(-offset)}};
  return {offset, times, distance, bytes(), std::make_shared<Sequence>(inner)};
}

void LayoutBuilder::append(const Layout& part) {
  if (part.bytes() == 0) return;
  auto& [parts, nested] = joined_;
  if (part.is_run() && !parts.empty() && joined_.is_run(parts.size() - 1) &&
      std::cmp_equal(part.offset - parts.back().offset, last_bytes())) {
    parts.back().packed_end += part.bytes();
    return;
  }
  if (!part.is_run() || !nested.empty()) {
    // A run's length is in `parts`, so any run stands for it here.
    nested.resize(parts.size());
    nested.push_back(part.shifted(-part.offset));
  }
  parts.push_back({part.offset, bytes() + part.bytes()});
}

Layout LayoutBuilder::finish() && {
  const auto& [parts, nested] = joined_;
  if (parts.empty()) return {};
  if (parts.size() == 1 && !nested.empty()) return nested[0].shifted(parts[0].offset);
  if (nested.empty() && is_evenly_spaced()) {
    const std::ptrdiff_t stride = parts.size() > 1 ? parts[1].offset - parts[0].offset : 0;
    return Layout::run(last_bytes()).shifted(parts[0].offset).repeated(parts.size(), stride);
  }
  const size_t total = bytes();
  return {.unit_bytes = total, .sequence = std::make_shared<Sequence>(std::move(joined_))};
}

size_t LayoutBuilder::last_bytes() const {
  const auto& parts = joined_.parts;
  return bytes() - (parts.size() > 1 ? parts[parts.size() - 2].packed_end : 0);
}

bool LayoutBuilder::is_evenly_spaced() const {
  const auto& parts = joined_.parts;
  for (size_t index = 1; index < parts.size(); ++index) {
    if (parts[index].packed_end - parts[index - 1].packed_end != parts[0].packed_end ||
        parts[index].offset - parts[index - 1].offset != parts[1].offset - parts[0].offset) {
      return false;
    }
  }
  return true;
}

}  // namespace tutti::mpi
