// The card is slow to compile, so nothing else belongs in this file.
#include "hls/card.hpp"
#include "sim/card_node.hpp"
#include "tests/runtime/card/rig.hpp"

namespace tutti::test {

sim::NodeFactory narrow_cards() {
  constexpr int kBits = 128;
  constexpr int kPorts = 4;
  using Model = hls::NativeModel<hls::Card<kBits, kPorts>, hls::CardPins<kBits, kPorts>>;
  return [](const sim::Profile& profile, const sim::HostMemory& memory) {
    return std::make_unique<sim::CardNode<kBits, kPorts>>(std::make_unique<Model>(), profile,
                                                          memory);
  };
}

}  // namespace tutti::test
