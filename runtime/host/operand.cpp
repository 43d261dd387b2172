#include "runtime/host/operand.hpp"

#include <algorithm>
#include <vector>

namespace tutti::host {

void copy(const Operand& from, const Operand& to, size_t offset, size_t bytes,
          size_t element_bytes) {
  if (bytes == 0) return;
  if (to.is_plain()) return from.read(0, offset, {to.data() + offset, bytes});
  if (from.is_plain()) return to.write(0, offset, {from.data() + offset, bytes});
  constexpr size_t kBounceBytes = 8192;
  std::vector<std::byte> bounce(
      std::min(bytes, (kBounceBytes / element_bytes + 1) * element_bytes));
  for (size_t done = 0; done < bytes; done += bounce.size()) {
    const std::span part(bounce.data(), std::min(bounce.size(), bytes - done));
    from.read(0, offset + done, part);
    to.write(0, offset + done, part);
  }
}

}  // namespace tutti::host
