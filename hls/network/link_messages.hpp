// What the kernels of one link tell each other. Each takes these in the cycle that they come.
#pragma once

#include "hls/network/frame.hpp"

namespace tutti {
namespace hls {

// From the checker to the sender, after each frame that it believes.
struct Feedback {
  Tally acknowledged;  // By the far end.
  Tally received;      // From the far end.
  bool round_to_send = false;
  bool round_to_ask = false;
  bool wants_answer = false;
};

// A frame without a packet. The keeper has the sender send one, in place of any that still waits.
struct Notice {
  uint32_t content = 0;  // An alarm; or in a greeting, link_status::kNode and kPort.
  Number key;
  FrameKind kind = FrameKind::kAnswer;
};

// From the checker to the keeper, after every frame.
struct Hearing {
  Notice notice;
  bool bad = false;  // Nothing else holds.
  bool out_of_order = false;
  bool acknowledges = false;  // More than the frame before.
};

// From the sender to the keeper.
struct Sending {
  bool sent_packet = false;
  bool replayed = false;
  bool unacknowledged = false;
};

}  // namespace hls
}  // namespace tutti
