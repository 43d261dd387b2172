// The cards of one job on a regular fat tree. They are numbered from 0 in the order of their hosts,
// which is the tree's depth-first order: a ring of cards in any group is free of contention.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/switched/generators.hpp"

namespace tutti {

enum class Routing : uint8_t {
  kPhysical,  // By the destination's host number, whatever the job.
  kTables,    // By tables that are made for the job's shifts.
  kPadded,    // By the destination's card number; shifts are padded to a multiple of the paths.
  kSteps,     // As kTables, but each step of an exchange names its own routes.
};

// How a switch's input buffer is read.
enum class InputQueues : uint8_t {
  kByOutput,  // Virtual output queues: a packet waits only for its own output.
  kSingle,    // First in, first out: it also waits for every packet before it.
};

class SwitchedFabric {
 public:
  // What a card's address has room for: a card, and one of the routes to it.
  static constexpr uint32_t kMaxCards = 1024;
  static constexpr uint32_t kAliases = 64;
  static constexpr std::array<std::string_view, 5> kSettings{"hosts", "random", "seed", "routing",
                                                             "switch"};

  // A shape, such as "fattree:8x8", then any of ":hosts=0-3,9", ":random=20", ":seed=2",
  // ":routing=tables" and ":switch=fifo", in lower case. Throws InputError, which starts with the
  // setting that is wrong.
  explicit SwitchedFabric(std::string_view text);

  // As the constructor takes it.
  const std::string& name() const { return name_; }
  const switched::FatTreeShape& shape() const { return shape_; }
  Routing routing() const { return routing_; }
  std::string_view routing_name() const;
  InputQueues queues() const { return queues_; }

  // By card.
  const switched::Job& hosts() const { return hosts_; }
  uint32_t leaf_of(uint32_t card) const { return hosts_[card] / shape_.hosts; }
  uint32_t pod_of(uint32_t card) const { return leaf_of(card) / shape_.leaves; }
  uint32_t switches_between(uint32_t from, uint32_t to) const;
  // The number of ways between the tree's farthest leaves, which is that of its top switches.
  uint32_t paths() const;

 private:
  void choose_hosts(std::optional<std::string_view> list, std::optional<std::string_view> random,
                    std::optional<std::string_view> seed);

  std::string name_;
  switched::FatTreeShape shape_;
  switched::Job hosts_;
  Routing routing_ = Routing::kSteps;
  InputQueues queues_ = InputQueues::kByOutput;
};

}  // namespace tutti
