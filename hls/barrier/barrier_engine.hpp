// Barriers, and allreduces and broadcasts of up to one word, by each group's pattern. With a
// pattern that exchanges along rows and then columns, they end in the network's diameter.
#pragma once

#include "hls/barrier/accumulator.hpp"
#include "hls/barrier/mailboxes.hpp"
#include "hls/barrier/sequencer.hpp"

namespace tutti {
namespace hls {

template <int Bits>
struct BarrierEngine {
  Mailboxes<Bits> mailboxes;
  Sequencer sequencer;
  Accumulator<Bits> accumulator;

  BarrierEngine() {
    connect(mailboxes.arrivals, sequencer.arrivals);
    connect(sequencer.requests, mailboxes.requests);
    connect(sequencer.steps, accumulator.steps);
    connect(mailboxes.mail, accumulator.mail);
  }
};

}  // namespace hls
}  // namespace tutti
