#include "runtime/card/start_up.hpp"

#include <algorithm>
#include <string>

#include "runtime/card/card.hpp"
#include "runtime/card/card_error.hpp"
#include "runtime/card/fault_texts.hpp"

namespace tutti::card {
namespace {

// However short the link timeout is: a reset and a greeting each take a few.
constexpr uint64_t kLeastPatienceTicks = 64;

// Counts the card's time, which a simulation stretches.
template <class Condition>
bool poll(Device& device, const DriverOptions& options, const Condition& holds) {
  const uint64_t patience = std::max<uint64_t>(options.link_timeout_ticks, kLeastPatienceTicks);
  for (uint64_t waited = 0; !holds();) {
    if (waited >= patience) return false;
    const uint64_t ticks = std::clamp<uint64_t>(waited, 1, patience - waited);
    device.pause(ticks * hls::kTickCycles);
    waited += ticks;
  }
  return true;
}

}  // namespace

uint32_t reset_card(Device& device, uint32_t node, const DriverOptions& options) {
  const std::string card = "card " + std::to_string(node);
  uint32_t identity = 0;
  const auto answers = [&] {
    identity = device.read_register(hls::reg::kIdentity);
    return identity != kFailedRead;
  };
  if (!poll(device, options, answers)) throw CardError(card + ", host port: it does not answer");
  if (identity != hls::kCardIdentity) throw CardError("the device is not a Tutti card");
  const uint32_t version = device.read_register(hls::reg::kVersion);
  if (version != hls::kInterfaceVersion) {
    throw CardError("the card has interface version " + std::to_string(version) +
                    ", and this driver needs " + std::to_string(hls::kInterfaceVersion));
  }

  uint32_t shape = 0;
  const auto is_fresh = [&] {
    shape = device.read_register(hls::reg::kShape);
    return hls::shape::kUsed.get(shape) == 0 && hls::shape::kResetting.get(shape) == 0;
  };
  if (is_fresh()) return shape;
  device.write_register(hls::reg::kReset, 1);
  if (!poll(device, options, is_fresh)) throw CardError(card + ", host port: its reset never ends");
  // The last job may have had the same pages.
  std::ranges::fill(device.memory(), std::byte{0});
  device.sync_to_card(0, device.memory().size());
  return shape;
}

void await_links(Card& card) {
  std::string problem;
  const auto all_are_up = [&] {
    for (uint32_t port = 0; port < card.ports(); ++port) {
      if (!card.is_cabled(port)) continue;
      problem =
          link_problem(card, port, card.read(hls::reg::of_port(port, hls::PortRegister::kStatus)));
      if (problem.empty()) continue;
      // Its greetings may all have been lost.
      card.write({{{hls::reg::kProbe, 1}}});
      return false;
    }
    return true;
  };
  const bool are_up = poll(card.device(), card.options(), all_are_up);
  card.check_faults();
  if (!are_up) throw CardError(problem);
}

}  // namespace tutti::card
