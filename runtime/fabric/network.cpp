#include "runtime/fabric/network.hpp"

#include <sys/mman.h>

#include <bit>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>

#include "runtime/fabric/addresses.hpp"
#include "runtime/fabric/board_team.hpp"
#include "runtime/fabric/caretaker.hpp"
#include "runtime/fabric/providers.hpp"
#include "runtime/fabric/step_team.hpp"

namespace tutti::fabric {
namespace {

using namespace std::chrono_literals;

// Once the ranks have met, a connection that is slow to come is likelier to be a busy host's.
constexpr int kPatienceAfterMeeting = 12;

// Every peer has mapped the shm provider's file by now, and a job that is killed would leave it.
void remove_shared_file(const Address& own) {
  if (own.provider != "shm") return;
  const std::string& name = own.interfaces[0].name;
  const size_t scheme = name.find("://");
  if (scheme != std::string::npos) shm_unlink(name.c_str() + scheme + 3);
}

class OpenNetwork : public Network {
 public:
  // Throws unless one of its interfaces opens.
  OpenNetwork(const Options& options, Provider provider);

  std::string provider() const override { return address_.provider; }
  std::string address() const override { return address_.text(); }
  void connect(const std::vector<std::string>& addresses, uint32_t rank) override;
  void connect(const std::vector<std::string>& addresses, uint32_t rank,
               const Agreement& all_agree) override;
  std::unique_ptr<host::Team> team(const host::Roster& roster, tuning::Rules rules) override;
  host::Task run(const steps::StepList& list, steps::Operands operands) override {
    return everybody_.value().run_list(list, std::move(operands));
  }
  void close() override {
    caretaker_ = {};
    if (messenger_) messenger_->close();
  }

 private:
  std::vector<Meeting> learn(const std::vector<std::string>& addresses, uint32_t rank);
  void attend(const Meeting& meeting);
  void pass_barrier();
  void leave();

  Options options_;
  Choice choice_;
  Address address_;
  uint32_t rank_ = 0;
  std::vector<Address> addresses_;
  std::vector<std::unique_ptr<Endpoint>> endpoints_;  // By interface, until each is tried.
  Workspaces workspaces_;
  std::optional<BoardPool> pool_;
  Window window_;  // The pool's.
  std::optional<Messenger> messenger_;
  std::optional<StepTeam> everybody_;
  std::jthread caretaker_;
};

OpenNetwork::OpenNetwork(const Options& options, Provider provider)
    : options_(options), choice_(options.algorithms, provider.name), address_{provider.name, {}} {
  std::string failure;
  for (Info& interface : provider.interfaces) {
    try {
      auto endpoint = std::make_unique<Endpoint>(std::move(interface), options.always_registers);
      const fi_info& info = endpoint->info();
      address_.interfaces.push_back({info.fabric_attr->name, ip_address(info), endpoint->name()});
      endpoints_.push_back(std::move(endpoint));
    } catch (const std::runtime_error& error) {
      if (failure.empty()) failure = error.what();
    }
  }
  if (endpoints_.empty()) throw std::runtime_error(failure + " (provider " + provider.name + ")");
}

std::vector<Meeting> OpenNetwork::learn(const std::vector<std::string>& addresses, uint32_t rank) {
  rank_ = rank;
  for (const std::string& text : addresses) addresses_.push_back(Address::parse(text));
  options_.patience += addresses.size() * 10ms;
  return possible_meetings(addresses_);
}

void OpenNetwork::attend(const Meeting& meeting) {
  std::unique_ptr<Endpoint> endpoint = std::move(endpoints_.at(meeting.at(rank_)));
  std::vector<std::string> names;
  for (size_t rank = 0; rank < addresses_.size(); ++rank) {
    names.push_back(addresses_[rank].interfaces[meeting[rank]].name);
  }
  endpoint->add_peers(names);
  messenger_.emplace(std::move(endpoint), rank_, names.size(),
                     kPatienceAfterMeeting * options_.patience);
  if (choice_.wants_boards()) {
    window_ = messenger_->expose(pool_.emplace().memory(), [this](uint32_t notice) {
      pool_->land(std::bit_cast<BoardPool::Notice>(notice));
    });
  }
  host::Roster roster = {std::vector<uint32_t>(addresses_.size()), rank_};
  std::iota(roster.job_ranks.begin(), roster.job_ranks.end(), 0);
  // No group's numbers get this far, whatever its key.
  constexpr uint64_t kFirstNumber = uint64_t{1} << 63;
  everybody_.emplace(roster, *messenger_, workspaces_, choice_, tuning::Rules(), kFirstNumber);
  caretaker_ = start_caretaker(*messenger_);
}

void OpenNetwork::pass_barrier() {
  const host::Collective barrier;
  host::Task task = everybody_.value().run(barrier);
  const auto deadline = std::chrono::steady_clock::now() + options_.patience;
  while (task.step() != host::Step::kDone) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("no answer in time");
    std::this_thread::sleep_for(50us);
  }
}

std::unique_ptr<host::Team> OpenNetwork::team(const host::Roster& roster, tuning::Rules rules) {
  auto steps = std::make_unique<StepTeam>(roster, messenger_.value(), workspaces_, choice_,
                                          std::move(rules));
  const size_t members = roster.job_ranks.size();
  if (!pool_ || members == 1 || members > BoardPool::kMostMembers) return steps;
  return std::make_unique<BoardTeam>(roster, std::move(steps), *messenger_, *pool_, window_,
                                     choice_);
}

void OpenNetwork::leave() {
  caretaker_ = {};
  everybody_.reset();
  messenger_.reset();
}

void OpenNetwork::connect(const std::vector<std::string>& addresses, uint32_t rank) {
  attend(learn(addresses, rank).front());
  endpoints_.clear();
  addresses_ = {};
}

void OpenNetwork::connect(const std::vector<std::string>& addresses, uint32_t rank,
                          const Agreement& all_agree) {
  std::string failures;
  for (const Meeting& meeting : learn(addresses, rank)) {
    std::string failure;
    try {
      attend(meeting);
      pass_barrier();
    } catch (const std::runtime_error& error) {
      failure = error.what();
    }
    if (all_agree(failure.empty())) {
      remove_shared_file(address_);
      endpoints_.clear();
      addresses_ = {};
      return;
    }
    leave();
    failures += (failures.empty() ? "" : ", or ") + address_.interfaces[meeting[rank]].network +
                " (" + (failure.empty() ? "another rank failed" : failure) + ")";
  }
  throw std::runtime_error("libfabric's provider '" + provider() + "' does not join the ranks on " +
                           failures);
}

}  // namespace

std::unique_ptr<Network> Network::open(const Options& options) {
  const std::string likeliest =
      options.provider.empty() && options.one_host ? "shm" : options.provider;
  const bool with_writes = Choice(options.algorithms, likeliest).wants_boards();
  std::string failure;
  for (Provider& provider : usable_providers(options.provider, options.one_host, with_writes)) {
    try {
      return std::make_unique<OpenNetwork>(options, std::move(provider));
    } catch (const std::runtime_error& error) {
      if (failure.empty()) failure = error.what();
    }
  }
  throw std::runtime_error(failure);
}

}  // namespace tutti::fabric
