#include "hls/primitives/native/crc.hpp"

#include <array>

namespace tutti {
namespace hls {
namespace {

constexpr uint32_t kReflectedPolynomial = 0x82F63B78;

std::array<uint32_t, 256> byte_remainders() {
  std::array<uint32_t, 256> remainders{};
  for (uint32_t byte = 0; byte < remainders.size(); ++byte) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; ++bit)
      crc = crc >> 1U ^ ((crc & 1U) != 0 ? kReflectedPolynomial : 0);
    remainders[byte] = crc;
  }
  return remainders;
}

uint32_t by_table(uint32_t crc, const uint64_t* lanes, int count) {
  static const std::array<uint32_t, 256> remainders = byte_remainders();
  for (int lane = 0; lane < count; ++lane) {
    for (int shift = 0; shift < 64; shift += 8) {
      crc = crc >> 8U ^ remainders[(crc ^ (lanes[lane] >> shift)) & 0xFFU];
    }
  }
  return crc;
}

#ifdef __x86_64__
__attribute__((target("sse4.2"))) uint32_t by_instruction(uint32_t crc, const uint64_t* lanes,
                                                          int count) {
  uint64_t state = crc;
  for (int lane = 0; lane < count; ++lane) state = __builtin_ia32_crc32di(state, lanes[lane]);
  return static_cast<uint32_t>(state);
}
#endif

}  // namespace

uint32_t crc32c_lanes(uint32_t crc, const uint64_t* lanes, int count) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) return by_instruction(crc, lanes, count);
#endif
  return by_table(crc, lanes, count);
}

}  // namespace hls
}  // namespace tutti
