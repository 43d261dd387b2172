#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "hls/interface/faults.hpp"

namespace tutti::card {

struct DriverOptions {
  // For how long a link may be silent. Also for how long a card may take to leave reset, and a link
  // to come up.
  uint32_t link_timeout_ticks = hls::kDefaultLinkTimeout;
  // For errors: whose card a node is, such as "rank 3 on oak". May be missing, or give nothing.
  std::function<std::string(uint32_t node)> owner_of = {};
};

}  // namespace tutti::card
