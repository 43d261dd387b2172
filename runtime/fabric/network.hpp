// The fabric path: collectives between processes that libfabric connects. docs/fabric.md has the
// design.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "collectives/tuning/table.hpp"
#include "runtime/host/team.hpp"
#include "runtime/steps/executor.hpp"

namespace tutti::fabric {

struct Options {
  std::string provider = {};  // Empty: the best.
  bool one_host = false;      // All ranks share a host, so nothing need leave it.
  host::AlgorithmNames algorithms = {};
  // How long a small job's ranks may take to reach each other on one interface.
  std::chrono::milliseconds patience = std::chrono::seconds(5);
  // Registers buffers even with a provider that does not ask for it.
  bool always_registers = false;
};

// One process's end. Its teams may run on different threads, and must not outlast it. Close or
// destroy it only once every rank's tasks are done: a thread of its own finishes what they left.
// Whatever fails throws std::runtime_error, with a reason of one line.
class Network {
 public:
  // Whether something holds on every rank. Collective.
  using Agreement = std::function<bool(bool holds_here)>;

  // Loads libfabric.
  static std::unique_ptr<Network> open(const Options& options);

  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  virtual std::string provider() const = 0;
  // Printable, and of no fixed length.
  virtual std::string address() const = 0;

  // Takes every rank's address, and chooses the likeliest interface. Does not communicate.
  virtual void connect(const std::vector<std::string>& addresses, uint32_t rank) = 0;
  // Collective: tries one interface after another until a barrier gets through. Throws on every
  // rank or on none.
  virtual void connect(const std::vector<std::string>& addresses, uint32_t rank,
                       const Agreement& all_agree) = 0;

  // Does not communicate.
  virtual std::unique_ptr<host::Team> team(const host::Roster& roster, tuning::Rules rules) = 0;
  // Collective: each rank runs its own list, whose peers are the job's ranks. For measuring.
  virtual host::Task run(const steps::StepList& list, steps::Operands operands) = 0;

  // Its teams may then only be destroyed.
  virtual void close() = 0;
};

std::vector<std::string_view> list_algorithm_names(CollectiveKind kind);
// Those of the lists of steps; then "board", and "board-NAME" for each algorithm on boards.
std::vector<std::string_view> algorithm_names(CollectiveKind kind);

}  // namespace tutti::fabric
