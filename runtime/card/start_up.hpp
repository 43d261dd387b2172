// Takes a card from any state to a job's first command. These wait for the card, and throw
// CardError.
#pragma once

#include <cstdint>

#include "runtime/card/device.hpp"
#include "runtime/card/driver_options.hpp"

namespace tutti::card {

class Card;

// Waits for the card to answer, and checks that we can drive it. If a job has used it, resets it
// and zeroes the device's memory. Returns reg::kShape.
uint32_t reset_card(Device& device, uint32_t node, const DriverOptions& options);

// Once every card of the fabric has a driver.
void await_links(Card& card);

}  // namespace tutti::card
