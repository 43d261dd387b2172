// The card is slow to compile, so nothing else belongs in this file.
#include "sim/native_card.hpp"

#if __has_include("hls/card.hpp")
#include "hls/card.hpp"
#endif

namespace tutti::sim {

std::unique_ptr<CardModel> make_native_card() {
#if __has_include("hls/card.hpp")
  return std::make_unique<
      hls::NativeModel<hls::Card<kCardBits, kCardPorts>, hls::CardPins<kCardBits, kCardPorts>>>();
#else
  hls::misuse("this build has no hls/card.hpp");
#endif
}

}  // namespace tutti::sim
