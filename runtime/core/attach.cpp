#include "runtime/core/attach.hpp"

#include <algorithm>
#include <exception>
#include <functional>
#include <string>
#include <utility>

#include "collectives/input_error.hpp"
#include "runtime/core/message.hpp"
#include "runtime/core/report_file.hpp"
#include "runtime/core/tuning.hpp"
#include "runtime/devices/simulated_card.hpp"

namespace tutti::core {

void together(Job& job, const std::function<void()>& action) {
  constexpr char kBadInput = 'I';
  constexpr char kFailure = 'F';
  std::string problem;
  try {
    action();
  } catch (const InputError& error) {
    problem = kBadInput + std::string(error.what());
  } catch (const std::exception& error) {
    problem = kFailure + std::string(error.what());
  }
  problem = job.first_text(problem);
  if (problem.starts_with(kBadInput)) throw InputError(problem.substr(1));
  if (problem.starts_with(kFailure)) throw std::runtime_error(problem.substr(1));
}

namespace {

std::unique_ptr<CardPath> attach_simulated_cards(Job& job, const Settings& settings,
                                                 const std::filesystem::path& simulator,
                                                 Statistics& statistics) {
  const devices::Simulation simulation = settings.simulation(job.size());
  const uint32_t sharers = settings.ranks_per_card.value_or(1);
  std::unique_ptr<devices::SimulatedCard> card;
  together(job, [&] {
    if (job.rank() != 0) return;
    card = devices::SimulatedCard::start(simulator, simulation, settings.card_count(job.size()));
  });
  const std::string address = job.first_text(card ? card->address() : "");
  // No rank gets past this until every card is set up to route.
  std::unique_ptr<CardPath> path;
  together(job, [&] {
    if (job.rank() % sharers != 0) return;
    if (!card) card = devices::SimulatedCard::join(address, simulation, job.rank() / sharers);
    path = std::make_unique<CardPath>(std::move(card), statistics);
  });
  return path;
}

// The outcome of `attach`, which throws on every rank or on none; or else nothing, and one line.
template <class Attach>
auto or_fall_back(const Job& job, std::string_view consequence, const Attach& attach) {
  try {
    return attach();
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (job.rank() == 0) say(std::string(consequence) + ": " + error.what());
    return decltype(attach()){};
  }
}

}  // namespace

Settings agree_on_settings(Job& job) {
  Settings settings = read_settings([&](const char* variable) {
    return job.first_text(job.rank() == 0 ? environment_value(variable) : "");
  });
  const std::string warning = job.first_text(misspelt_variables());
  if (job.rank() == 0 && !warning.empty()) say(warning);
  together(job, [&] {
    if (job.rank() == 0 && !settings.report.empty()) check_report_file(settings.report);
  });
  settings.tuning = agree_on_tuning(job, environment_value("TUTTI_TUNING"));
  return settings;
}

Cards attach_cards(Job& job, const Settings& settings, const std::filesystem::path& simulator,
                   Statistics& statistics) {
  if (settings.device != DeviceKind::kSim) return {};
  return or_fall_back(job, "cannot simulate, so collectives run in software", [&] {
    return Cards{true, attach_simulated_cards(job, settings, simulator, statistics)};
  });
}

std::unique_ptr<shm::Arena> attach_shared_memory(Job& job, const Settings& settings,
                                                 const Hosts& hosts) {
  return or_fall_back(job, "the shm path is off", [&] {
    const uint32_t host = hosts.host_of[job.rank()];
    const shm::Arena::Options options{.ranks = hosts.sizes[host],
                                      .place = hosts.place_of[job.rank()],
                                      .is_crowded = hosts.is_crowded,
                                      .algorithms = settings.shm_algorithms};
    std::unique_ptr<shm::Arena> arena;
    together(job, [&] {
      if (options.place == 0) arena = std::make_unique<shm::Arena>(options, "");
    });
    const std::vector<std::string> addresses = job.share_texts(arena ? arena->address() : "");
    const auto first =
        static_cast<size_t>(std::ranges::find(hosts.host_of, host) - hosts.host_of.begin());
    together(job, [&] {
      if (!arena) arena = std::make_unique<shm::Arena>(options, addresses[first]);
    });
    return arena;
  });
}

std::unique_ptr<fabric::Network> attach_fabric(Job& job, const Settings& settings,
                                               const Hosts& hosts) {
  return or_fall_back(job, "the fabric path is off", [&] {
    std::unique_ptr<fabric::Network> network;
    together(job, [&] {
      network = fabric::Network::open({.provider = settings.provider,
                                       .one_host = hosts.is_really_one,
                                       .algorithms = settings.fabric_algorithms});
    });
    network->connect(job.share_texts(network->address()), job.rank(), [&](bool holds) {
      uint64_t dissenters = holds ? 0 : 1;
      job.sum({&dissenters, 1});
      return dissenters == 0;
    });
    return network;
  });
}

}  // namespace tutti::core
