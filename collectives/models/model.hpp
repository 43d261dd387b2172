// Four cost models of a message, all from one set of measurements. Times are in microseconds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace tutti::models {

struct MessageCosts {
  double one_way = 0;  // Between neighbours, from the start of the send to the end of the receive.
  double send_overhead = 0;  // What it takes of the two processors.
  double receive_overhead = 0;
  double gap = 0;      // Between two messages that leave or enter one node.
  double per_hop = 0;  // For each hop after the first.
  // From the start of a late receive to its end. Where that is far over the overhead, the message
  // waits at its sender.
  double late_receive = 0;

  double latency() const { return std::max(0.0, one_way - send_overhead - receive_overhead); }
};

struct Parameters {
  std::map<uint64_t, MessageCosts> messages;  // By bytes: at least two sizes.
  double per_call = 0;                        // To start a list and end it.
  double fold_per_byte = 0;
  double copy_per_byte = 0;
  // Of a link that several nodes' messages share. 0 if that slows none of them.
  double shared_per_byte = 0;

  // Between the measured sizes on a straight line, and beyond them along the last.
  MessageCosts at(uint64_t bytes) const;
  // Of long messages.
  double gap_per_byte() const;
};

enum class Model : uint8_t { kHockney, kLogP, kLogGP, kPLogP };

// LogP has one size of message. A longer one is a train of them.
constexpr uint64_t kLogPBytes = 1024;

MessageCosts costs_under(Model model, const Parameters& parameters, uint64_t bytes);

}  // namespace tutti::models
