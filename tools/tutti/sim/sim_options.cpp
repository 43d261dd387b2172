#include "tools/tutti/sim/sim_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "collectives/input_error.hpp"
#include "tools/tutti/options.hpp"
#include "tools/tutti/sim/memory_budget.hpp"

namespace tutti::cli {
namespace {

constexpr uint64_t kDefaultBytes = 8;
constexpr uint64_t kInlineBytes = sim::kCardBits / 8;

std::string lower_case(std::string text) {
  for (char& letter : text) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

size_t choose(std::string_view what, const std::string& name,
              std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, lower_case(name));
  if (found == names.end()) {
    throw InputError(fmt::format("{} '{}' is not supported; choose from {}", what, name,
                                 fmt::join(names, ", ")));
  }
  return static_cast<size_t>(found - names.begin());
}

Call parse_call(const std::string& name) {
  if (lower_case(name) == "broadcast") return Call::kBroadcast;
  return static_cast<Call>(choose("the collective", name, kCallNames));
}

uint32_t parse_node(std::string_view option, std::string_view text, const Topology& topology) {
  const uint64_t node = parse_number(option, text);
  if (node >= topology.node_count()) {
    throw InputError(fmt::format("{} {}: the nodes of {} are 0 to {}", option, node,
                                 topology.name(), topology.node_count() - 1));
  }
  return static_cast<uint32_t>(node);
}

void place_ends(const SimOptions& options, Experiment& experiment) {
  experiment.root = parse_node("--root", options.root, experiment.topology);
  if (experiment.root != 0 && !experiment.has_root()) {
    throw InputError("--root applies only to bcast and reduce");
  }
  if (experiment.call != Call::kSend) {
    if (options.to) throw InputError("--to applies only to send");
    return;
  }
  if (options.staged) throw InputError("--staged applies only to collectives, not to send");
  if (experiment.ranks() == 1) throw InputError("send needs a fabric of two nodes or more");
  experiment.receiver = parse_node("--to", options.to.value_or("1"), experiment.topology);
  if (experiment.receiver == 0) throw InputError("--to 0: node 0 is the sender");
}

std::vector<uint64_t> parse_bytes(const SimOptions& options, const Experiment& experiment) {
  if (!options.bytes) return {experiment.call == Call::kBarrier ? 0 : kDefaultBytes};
  const uint64_t unit = experiment.reduces() ? hls::element_bytes(experiment.type) : 1;
  std::vector<uint64_t> sizes = parse_sizes("--bytes", *options.bytes, unit);
  if (experiment.call == Call::kBarrier && sizes.back() != 0) {
    throw InputError("a barrier carries no data; leave --bytes out, or give 0");
  }
  for (const uint64_t bytes : sizes) {
    if (bytes % unit == 0) continue;
    throw InputError(fmt::format("--bytes {} is not a multiple of {}, the size of an {}", bytes,
                                 unit, experiment.type_name()));
  }
  return sizes;
}

std::optional<TreeShape> parse_algorithm(const std::string& name, Call call, uint64_t most_bytes) {
  std::vector<std::string_view> names = {"auto"};
  if (call != Call::kSend) names.emplace_back("exchange");
  const size_t first_tree = names.size();
  if (call != Call::kSend && call != Call::kBarrier) {
    for (const TreeShape shape : kTreeShapes) names.push_back(tree_shape_name(shape));
  }
  const size_t chosen = choose("--algorithm", name, names);
  if (names[chosen] == "exchange" && most_bytes > kInlineBytes) {
    throw InputError(fmt::format("--algorithm exchange carries at most {} bytes", kInlineBytes));
  }
  if (chosen < first_tree) return std::nullopt;
  return kTreeShapes.at(chosen - first_tree);
}

}  // namespace

std::vector<Experiment> plan_experiments(const SimOptions& options) {
  constexpr std::array<std::string_view, 1> kPlaces = {"card"};
  choose("--on", options.on, kPlaces);
  if (options.bit_error_rate != 0) {
    throw InputError("--bit-error-rate: faults on links are not supported; the only rate is 0");
  }

  Experiment experiment = {
      .call = parse_call(options.collective),
      .topology = Topology::parse(options.fabric),
      .profile = sim::load_profile(options.profile),
      .engine = sim::parse_engine(lower_case(options.engine)),
      .type = static_cast<hls::ElementType>(choose("--type", options.type, kTypeNames)),
      .operation = static_cast<hls::Operation>(choose("--op", options.operation, kOperationNames)),
      .staged = options.staged,
      .seed = parse_number("--seed", options.seed)};
  place_ends(options, experiment);
  const std::vector<uint64_t> sizes = parse_bytes(options, experiment);
  experiment.tree = parse_algorithm(options.algorithm, experiment.call, sizes.back());

  std::vector<Experiment> experiments;
  for (const uint64_t bytes : sizes) {
    experiment.bytes = bytes;
    experiments.push_back(experiment);
  }
  check_memory_budget(experiments.back(), available_memory());
  return experiments;
}

}  // namespace tutti::cli
