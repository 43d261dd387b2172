#include <algorithm>

#include "tools/lower/design/modules.hpp"

namespace tutti::lower {
namespace {

// As a Stream has by default, and as the harness gives a lone kernel's Ports natively.
constexpr uint32_t kDefaultDepth = 2;

// The wires between a writer and a queue.
struct Channel {
  Value push = nullptr;
  Value ready = nullptr;
  Values data;
};

class TopBuilder {
 public:
  TopBuilder(const Design& design, Graph& graph)
      : design_(design), graph_(graph), netlist_{graph, design.name, design.type->name} {}

  Netlist build() {
    for (const End& pin : design_.pins) {
      netlist_.names.claim(pin.valid);
      netlist_.names.claim(pin.ready);
      for (const std::string& name : pin.data) netlist_.names.claim(name);
    }
    // A lone kernel's pin and the end behind it have one offset, and so one channel.
    for (const Connection& connection : design_.connections) {
      port_of_stream_[connection.stream] = connection.port;
    }
    for (const KernelInstance& kernel : design_.kernels) {
      for (const End& end : design_.modules[kernel.module].ends) {
        const std::string prefix = kernel.place.name.empty() ? "kernel" : kernel.place.name;
        if (!end.is_input) drive(channel(kernel.place.offset + end.place.offset), prefix, end);
      }
    }
    if (std::ranges::any_of(design_.modules, [](auto& it) { return !it.restart_pin.empty(); })) {
      held_ = netlist_.signal("restarting", 1);
    }
    for (const End& pin : design_.pins) {
      if (pin.is_input) add_input(pin);
    }
    for (const End& pin : design_.pins) {
      if (!pin.is_input) add_output(pin);
    }
    for (const KernelInstance& kernel : design_.kernels) add_kernel(kernel);
    return std::move(netlist_);
  }

 private:
  Channel& channel(uint32_t offset) {
    const auto joined = port_of_stream_.find(offset);
    return channels_[joined == port_of_stream_.end() ? offset : joined->second];
  }

  void drive(Channel& wires, const std::string& prefix, const End& port) {
    wires.push = netlist_.signal(join_names(prefix, port.valid), 1);
    wires.ready = netlist_.signal(join_names(prefix, port.ready), 1);
    for (size_t index = 0; index < port.fields.size(); ++index) {
      wires.data.push_back(
          netlist_.signal(join_names(prefix, port.data[index]), port.fields[index].bits()));
    }
  }

  Value input_pin(const std::string& name, unsigned width) {
    return netlist_.pins.emplace_back(Pin{name, graph_.signal(name, width), true}).value;
  }

  void add_input(const End& pin) {
    Channel& wires = channel(pin.place.offset);
    wires.ready = netlist_.signal(join_names(pin.place.name, "has_room"), 1);
    wires.push = graph_.both(input_pin(pin.valid, 1), wires.ready);
    netlist_.pins.push_back({pin.ready, wires.ready, false});
    for (size_t index = 0; index < pin.fields.size(); ++index) {
      wires.data.push_back(input_pin(pin.data[index], pin.fields[index].bits()));
    }
  }

  void add_output(const End& pin) {
    const Channel& wires = channel(pin.place.offset);
    const Value offered = netlist_.signal(join_names(pin.place.name, "has_item"), 1);
    netlist_.pins.push_back({pin.valid, offered, false});
    const Value pop = graph_.both(input_pin(pin.ready, 1), offered);
    Instance queue{"tutti_stream",
                   netlist_.names.claim(join_names("u", pin.place.name)),
                   {{"Depth", design_.is_one_kernel() ? kDefaultDepth : pin.place.type->count}},
                   {{"push", wires.push}, {"pop", pop}},
                   {{"has_room", wires.ready}, {"has_item", offered}},
                   true};
    for (size_t index = 0; index < pin.fields.size(); ++index) {
      const Field& field = pin.fields[index];
      const Value head =
          netlist_.signal(join_names(join_names(pin.place.name, "head"), field.name), field.bits());
      queue.lanes.push_back({wires.data[index], head});
      netlist_.pins.push_back({pin.data[index], head, false});
    }
    netlist_.instances.push_back(std::move(queue));
  }

  void add_kernel(const KernelInstance& kernel) {
    const KernelModule& module = design_.modules[kernel.module];
    const std::string name = kernel.place.name.empty() ? "kernel" : kernel.place.name;
    Instance instance{module.name, netlist_.names.claim(join_names("u", name))};
    if (!module.restart_pin.empty()) {
      instance.outputs.push_back({module.restart_pin, held_});
    } else if (held_ != nullptr) {
      instance.reset = graph_.either(graph_.signal("reset", 1), held_);
    }
    for (const End& end : module.ends) {
      const Channel& wires = channel(kernel.place.offset + end.place.offset);
      std::vector<Wire>& forward = end.is_input ? instance.inputs : instance.outputs;
      std::vector<Wire>& backward = end.is_input ? instance.outputs : instance.inputs;
      forward.push_back({end.valid, wires.push});
      backward.push_back({end.ready, wires.ready});
      for (size_t index = 0; index < end.data.size(); ++index) {
        forward.push_back({end.data[index], wires.data[index]});
      }
    }
    netlist_.instances.push_back(std::move(instance));
  }

  const Design& design_;
  Graph& graph_;
  Netlist netlist_;
  std::map<uint32_t, uint32_t> port_of_stream_;
  std::map<uint32_t, Channel> channels_;
  Value held_ = nullptr;
};

}  // namespace

Netlist top_netlist(const Design& design, Graph& graph) {
  return TopBuilder(design, graph).build();
}

}  // namespace tutti::lower
