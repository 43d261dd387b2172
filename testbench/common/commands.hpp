#pragma once

#include "hls/host/command.hpp"
#include "testbench/common/stimulus.hpp"

namespace tutti::testbench {

// `more` holds the doorbell's other fields.
inline Command command_of(Opcode opcode, uint32_t slot, uint64_t more = 0) {
  Command command;
  command.doorbell = static_cast<uint32_t>(doorbell::kOpcode.put(static_cast<uint32_t>(opcode)) |
                                           doorbell::kSlot.put(slot) | more);
  return command;
}

inline std::vector<uint32_t> words_of(const Command& command) {
  std::vector<uint32_t> words(std::begin(command.arguments), std::end(command.arguments));
  words.push_back(command.doorbell);
  return words;
}

}  // namespace tutti::testbench
