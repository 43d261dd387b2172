#pragma once

#include <memory>

#include "hls/pins.hpp"
#include "hls/primitives/native/model.hpp"
#include "sim/engine.hpp"

namespace tutti::sim {

using CardModel = hls::Model<hls::CardPins<kCardBits, kCardPorts>>;

std::unique_ptr<CardModel> make_native_card();

}  // namespace tutti::sim
