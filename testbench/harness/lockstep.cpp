#include "testbench/harness/lockstep.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <sstream>
#include <stdexcept>

namespace tutti::testbench {

std::string Lockstep::waveform_path() const {
  static int benches = 0;
  const char* folder = std::getenv("TUTTI_WAVEFORM");
  if (folder == nullptr || *folder == '\0') return "";
  std::filesystem::create_directories(folder);
  const std::string path =
      std::filesystem::path(folder) /
      (program_invocation_short_name + ("_" + std::to_string(benches++)) + ".vcd");
  std::cerr << "waveform of seed " << seed_ << ": " << path << '\n';
  return path;
}

Lockstep::Channel& Lockstep::add_channel(const void* end, hls::QueueView view, bool is_input) {
  if (!circuit_) {
    const std::string name = "pin " + std::to_string(channels_.size());
    return channels_.emplace_back(Channel{end, nullptr, name, is_input, std::move(view)});
  }
  const hw::Pin& pin = circuit_->pins().at(channels_.size());
  if (pin.item_bytes != view.item_bytes()) fail(std::string(pin.name) + " has another size in RTL");
  return channels_.emplace_back(Channel{end, &pin, pin.name, is_input, std::move(view)});
}

Lockstep::Channel& Lockstep::channel(const void* end) {
  const auto found = std::ranges::find(channels_, end, &Channel::end);
  if (found == channels_.end()) fail("that Stream or Port is not a pin of the design");
  return *found;
}

Lockstep::Channel& Lockstep::input(const void* end) {
  Channel& found = channel(end);
  if (!found.is_input) fail(found.name + " is an output");
  return found;
}

Lockstep::Channel& Lockstep::output(const void* end) {
  Channel& found = channel(end);
  if (found.is_input) fail(found.name + " is an input");
  return found;
}

void Lockstep::set_stalls(double chance) {
  for (Channel& each : channels_) each.stalls = chance;
}

void Lockstep::fail(const std::string& reason) const {
  throw std::runtime_error("cycle " + std::to_string(cycle()) + ", seed " + std::to_string(seed_) +
                           ": " + reason);
}

void Lockstep::compare(const Channel& channel, const std::string& what, uint64_t native,
                       uint64_t rtl) const {
  if (native == rtl) return;
  std::ostringstream text;
  text << "pin " << channel.name << ", " << what << std::hex << ": native 0x" << native
       << ", RTL 0x" << rtl;
  fail(text.str());
}

void Lockstep::compare_items(const Channel& channel) const {
  const unsigned char* native = channel.view.item(0);
  Item rtl(native, native + channel.view.item_bytes());
  channel.pin->sample(rtl.data());
  if (std::equal(rtl.begin(), rtl.end(), native)) return;
  for (const hw::PinField& field : channel.pin->fields) {
    for (uint32_t index = 0; index < field.count; ++index) {
      compare(channel, field.name + (field.count > 1 ? "[" + std::to_string(index) + "]" : ""),
              field.element_of(native, index), field.element_of(rtl.data(), index));
    }
  }
}

// Not a standard distribution, whose results differ between libraries.
bool Lockstep::stalls(const Channel& channel) {
  return static_cast<double>(stall_random_() >> 11U) * 0x1p-53 < channel.stalls;
}

void Lockstep::offer(Channel& channel) {
  const bool valid = !stalls(channel) && !channel.waiting.empty();
  if (const hw::Pin* pin = channel.pin) {
    compare(channel, "ready", !channel.view.full(), *pin->ready);
    *pin->valid = valid;
    if (valid) pin->drive(channel.waiting.front().data());
  }
  if (!valid || channel.view.full()) return;
  channel.view.write(channel.waiting.front().data());
  channel.waiting.pop_front();
  channel.cycles.push_back(cycle());
}

void Lockstep::take(Channel& channel) {
  const bool ready = !stalls(channel);
  if (const hw::Pin* pin = channel.pin) {
    compare(channel, "valid", !channel.view.empty(), *pin->valid);
    *pin->ready = ready;
    if (!channel.view.empty()) compare_items(channel);
  }
  if (!ready || channel.view.empty()) return;
  channel.view.pop();
  channel.cycles.push_back(cycle());
  channel.collect(channel.view.item(0));
  for (const auto& listener : channel.listeners) listener(channel.view.item(0));
}

// Inputs go first, so that the answer to an output enters a cycle later, as it would in hardware.
void Lockstep::step() {
  for (const auto& hook : hooks_) hook();
  for (Channel& each : channels_) {
    if (each.is_input) offer(each);
  }
  for (Channel& each : channels_) {
    if (!each.is_input) take(each);
  }
  scheduler_.clock();
  if (circuit_) circuit_->clock();
}

void Lockstep::run(uint64_t cycles) {
  for (uint64_t left = cycles; left > 0; --left) step();
}

void Lockstep::run_until(const std::function<bool()>& done, uint64_t limit) {
  for (uint64_t left = limit; !done(); --left) {
    if (left == 0) fail("still waiting after " + std::to_string(limit) + " cycles" + backlog());
    step();
  }
}

void Lockstep::drain(uint64_t quiet, uint64_t limit) {
  uint64_t last_busy = cycle();
  const auto is_busy = [](const Channel& each) {
    return each.is_input ? !each.waiting.empty() : !each.view.empty();
  };
  run_until(
      [&] {
        if (std::ranges::any_of(channels_, is_busy)) last_busy = cycle();
        return cycle() - last_busy > quiet;
      },
      limit);
}

std::string Lockstep::backlog() const {
  std::string text;
  for (const Channel& each : channels_) {
    if (each.cycles.empty() && each.waiting.empty()) continue;
    text += "\n  " + each.name + ": " + std::to_string(each.cycles.size()) +
            (each.is_input ? " sent, " + std::to_string(each.waiting.size()) + " waiting"
                           : " received");
  }
  return text;
}

}  // namespace tutti::testbench
