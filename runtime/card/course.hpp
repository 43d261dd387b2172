// One member's part in a collective that streams: its neighbours, and which of its bytes are which
// of the stream's.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/card/collective.hpp"
#include "runtime/card/group_plan.hpp"
#include "runtime/card/part.hpp"

namespace tutti::card {

struct Course {
  hls::Opcode opcode = hls::Opcode::kAllreduce;
  TreePlace tree;
  size_t bytes = 0;
  Parts<const std::byte> sources = {};
  Parts<std::byte> destinations = {};
  // Of a ring: see hls::argument::kStretches.
  std::array<uint32_t, 4> stretches = {};
  bool own_stretch_first = false;

  bool is_line() const { return opcode >= hls::Opcode::kScan; }
};

Course plan_course(const Card& card, GroupPlan& plan, const Collective& collective);

}  // namespace tutti::card
