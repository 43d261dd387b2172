// The card is slow to compile, so nothing else belongs in this file.
#include "sim/native_card.hpp"

#include "hls/card.hpp"

namespace tutti::sim {

std::unique_ptr<CardModel> make_native_card() {
  return std::make_unique<
      hls::NativeModel<hls::Card<kCardBits, kCardPorts>, hls::CardPins<kCardBits, kCardPorts>>>();
}

}  // namespace tutti::sim
