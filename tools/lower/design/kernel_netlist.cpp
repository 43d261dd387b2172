#include <bit>

#include "tools/lower/design/modules.hpp"
#include "tools/lower/passes/passes.hpp"
#include "tools/lower/source/executor.hpp"

namespace tutti::lower {
namespace {

// Each part of the kernel drives its fields before the tick, and leaves behind a step that
// collects what the tick made of them.
class KernelBuilder {
 public:
  KernelBuilder(const Program& program, const KernelModule& module, Graph& graph)
      : module_(module),
        graph_(graph),
        executor_(program, graph),
        memory_(executor_.memory()),
        netlist_{graph, module.name, module.type->name},
        kernel_(memory_.allocate(module.type->bytes)) {}

  Netlist build() {
    for (const End& end : module_.ends) {
      netlist_.names.claim(end.valid);
      netlist_.names.claim(end.ready);
      for (const std::string& name : end.data) netlist_.names.claim(name);
    }
    for (const End& end : module_.ends) end.is_input ? add_stream(end) : add_port(end);
    for_each_kernel_part(*module_.type, [&](const Place& part) { add_part(part); });
    executor_.define("tutti_table_get", [&](const Values& in) { return get(in[0], in[1]); });
    executor_.define("tutti_crc32c", [&](const Values& in) {
      return graph_.crc(in[0], memory_.load(in[1], in[2]->literal.getZExtValue()));
    });
    executor_.call(*module_.tick, {kernel_});
    for (const auto& step : after_tick_) step();
    return std::move(netlist_);
  }

 private:
  struct ReadPort {
    Value index;
    Value item;  // A pointer.
    Values fields;
  };
  struct Table {
    Place place;
    std::vector<ReadPort> ports{};
  };

  void add_part(const Place& part) {
    switch (part.type->kind) {
      case Kind::kScalar:
        add_state(part.name, part.offset, part.type->bytes, part.type->bits);
        break;
      case Kind::kWord: add_word(part); break;
      case Kind::kRam: add_ram(part); break;
      case Kind::kTable: add_table(part); break;
      case Kind::kPipeline: add_pipeline(part); break;
      case Kind::kClock: add_clock(part); break;
      case Kind::kRestart: add_restart(part); break;
      default: break;
    }
  }

  Value at(uint32_t offset) { return memory_.advance(kernel_, offset); }
  void drive(const Place& wire, Value value) {
    memory_.store(at(wire.offset), graph_.resize(value, 8 * wire.type->bytes));
  }
  Value sample(const Place& wire, unsigned bits = 1) {
    return graph_.defined(graph_.resize(memory_.load(at(wire.offset), wire.type->bytes), bits));
  }

  // Element by element, so that every mux on them is at most a machine word wide.
  void drive_fields(Value object, const std::vector<Field>& fields, const Values& values) {
    for (size_t index = 0; index < fields.size(); ++index) {
      const Field& field = fields[index];
      for (uint32_t element = 0; element < field.count; ++element) {
        const Value bits =
            graph_.slice(values[index], element * field.element_bits, field.element_bits);
        memory_.store(memory_.advance(object, field.offset + element * field.element_bytes),
                      graph_.resize(bits, 8 * field.element_bytes));
      }
    }
  }

  Values sample_fields(Value object, const std::vector<Field>& fields) {
    Values values;
    for (const Field& field : fields) {
      Values elements;
      for (uint32_t element = 0; element < field.count; ++element) {
        const Value pointer = memory_.advance(object, field.offset + element * field.element_bytes);
        elements.push_back(
            graph_.resize(memory_.load(pointer, field.element_bytes), field.element_bits));
      }
      values.push_back(graph_.concat(elements));
    }
    return values;
  }

  Values signals_for(const std::string& prefix, const std::vector<Field>& fields) {
    Values signals;
    for (const Field& field : fields) {
      signals.push_back(netlist_.signal(join_names(prefix, field.name), field.bits()));
    }
    return signals;
  }

  static std::vector<Field> item_fields(const Place& primitive, const std::string& member) {
    return fields_of({.type = primitive.member(member).type, .location = primitive.location});
  }

  void add_primitive(Instance instance, const Values& in, const Values& out) {
    instance.name = netlist_.names.claim(join_names("u", instance.name));
    instance.is_primitive = true;
    for (size_t index = 0; index < in.size(); ++index) {
      instance.lanes.push_back({in[index], out[index]});
    }
    netlist_.instances.push_back(std::move(instance));
  }

  Value add_input(const std::string& name, unsigned width) {
    return netlist_.pins.emplace_back(Pin{name, graph_.signal(name, width), true}).value;
  }
  size_t add_output(const std::string& name, Value value) {
    netlist_.pins.push_back({name, value, false});
    return netlist_.pins.size() - 1;
  }

  void add_state(const std::string& name, uint32_t offset, uint32_t bytes, uint32_t bits,
                 bool has_reset = true) {
    APInt initial(8 * bytes, 0);
    for (uint32_t byte = 0; byte < bytes; ++byte) {
      initial.insertBits(*module_.reset_bytes[offset + byte], 8 * byte, 8);
    }
    const Value current = netlist_.signal(join_names(name, "q"), bits);
    memory_.store(at(offset), graph_.resize(current, 8 * bytes));
    after_tick_.emplace_back([=, this] {
      // Without a reset, it must still hold its initial value when the reset ends.
      const Value enable = has_reset ? graph_.flag(true) : graph_.invert(reset_);
      const Value next = graph_.resize(memory_.load(at(offset), bytes), bits);
      netlist_.registers.push_back({current, next, enable, initial.trunc(bits), has_reset});
    });
  }

  void add_word(const Place& word) {
    for (uint32_t lane = 0; lane < word.type->bytes / 8; ++lane) {
      add_state(join_names(word.name, std::to_string(lane)), word.offset + 8 * lane, 8, 64, false);
    }
  }

  void add_clock(const Place& clock) {
    if (now_ == nullptr) {
      now_ = netlist_.signal(join_names(clock.name, "now_q"), 32);
      netlist_.registers.push_back(
          {now_, graph_.add(now_, graph_.constant(32, 1)), graph_.flag(true), APInt(32, 0), true});
    }
    drive(clock.member("now_"), now_);
  }

  void add_restart(const Place& restart) {
    const Value held = netlist_.signal(join_names(restart.name, "q"), 1);
    add_output(netlist_.names.claim(module_.restart_pin), held);
    drive(restart.member("request_"), graph_.flag(false));
    after_tick_.emplace_back([=, this] {
      netlist_.registers.push_back(
          {held, sample(restart.member("request_")), graph_.flag(true), APInt(1, 0), true});
    });
  }

  void add_stream(const End& end) {
    const Place& stream = end.place;
    const Value push = add_input(end.valid, 1);
    const Value room = netlist_.signal(join_names(stream.name, "has_room"), 1);
    add_output(end.ready, room);
    Values arriving;
    for (size_t index = 0; index < end.fields.size(); ++index) {
      arriving.push_back(add_input(end.data[index], end.fields[index].bits()));
    }
    const Value offered = netlist_.signal(join_names(stream.name, "has_item"), 1);
    const Values head = signals_for(join_names(stream.name, "head"), end.fields);
    drive(stream.member("valid_"), offered);
    drive(stream.member("pop_"), graph_.flag(false));
    drive_fields(at(stream.member("item_").offset), end.fields, head);
    after_tick_.emplace_back([=, this] {
      add_primitive({"tutti_stream",
                     stream.name,
                     {{"Depth", stream.type->count}},
                     {{"push", push}, {"pop", sample(stream.member("pop_"))}},
                     {{"has_room", room}, {"has_item", offered}}},
                    arriving, head);
    });
  }

  void add_port(const End& end) {
    const size_t valid = add_output(end.valid, nullptr);
    drive(end.place.member("ready_"), add_input(end.ready, 1));
    drive(end.place.member("push_"), graph_.flag(false));
    const size_t first_field = netlist_.pins.size();
    for (const std::string& name : end.data) add_output(name, nullptr);
    after_tick_.emplace_back([=, this] {
      netlist_.pins[valid].value = sample(end.place.member("push_"));
      size_t pin = first_field;
      for (const Value value : sample_fields(at(end.place.member("item_").offset), end.fields)) {
        netlist_.pins[pin++].value = value;
      }
    });
  }

  static unsigned index_bits(const Place& memory) { return std::countr_zero(memory.type->count); }

  void add_memory(const char* module, const Place& memory, std::vector<Wire> reading,
                  const Values& read) {
    reading.push_back({"write", sample(memory.member("write_"))});
    reading.push_back({"write_index", sample(memory.member("write_index_"), index_bits(memory))});
    add_primitive({module, memory.name, {{"Size", memory.type->count}}, reading},
                  sample_fields(at(memory.member("item_").offset), item_fields(memory, "item_")),
                  read);
  }

  void add_ram(const Place& ram) {
    const std::vector<Field> fields = item_fields(ram, "item_");
    const Values data = signals_for(join_names(ram.name, "data"), fields);
    drive_fields(at(ram.member("data_").offset), fields, data);
    drive(ram.member("write_"), graph_.flag(false));
    drive(ram.member("read_"), graph_.flag(false));
    after_tick_.emplace_back([=, this] {
      add_memory("tutti_ram", ram,
                 {{"read", sample(ram.member("read_"))},
                  {"read_index", sample(ram.member("read_index_"), index_bits(ram))}},
                 data);
    });
  }

  // LUT RAM has one read port, so each distinct index gets a copy of the fields that it uses.
  void add_table(const Place& table) {
    tables_.emplace(table.offset, Table{table});
    drive(table.member("write_"), graph_.flag(false));
    after_tick_.emplace_back([=, this] {
      for (const ReadPort& port : tables_.at(table.offset).ports) {
        add_memory("tutti_table", table, {{"read_index", port.index}}, port.fields);
      }
    });
  }

  Value get(Value tables, Value wide_index) {
    return memory_.map(tables, [&](Address address) {
      if (!address.in_bounds()) return graph_.undefined(tables->width);
      if (address.object != Address::of(kernel_).object) {
        throw Unsupported("a Table must be a member of its kernel");
      }
      Table& table = tables_.at(address.offset);
      const Value index = graph_.defined(graph_.resize(wide_index, index_bits(table.place)));
      for (const ReadPort& port : table.ports) {
        if (port.index == index) return port.item;
      }
      const std::vector<Field> fields = item_fields(table.place, "item_");
      const ReadPort port{
          index, memory_.allocate(table.place.member("item_").type->bytes),
          signals_for(join_names(table.place.name, "get" + std::to_string(table.ports.size())),
                      fields)};
      drive_fields(port.item, fields, port.fields);
      memory_.freeze(port.item);
      return table.ports.emplace_back(port).item;
    });
  }

  void add_pipeline(const Place& pipeline) {
    const uint32_t stages = pipeline.type->count;
    const std::vector<Field> fields = item_fields(pipeline, "result_");
    const Values result = signals_for(join_names(pipeline.name, "result"), fields);
    const Value valid = netlist_.signal(join_names(pipeline.name, "valid_q"), stages);
    drive_fields(at(pipeline.member("result_").offset), fields, result);
    drive(pipeline.member("valid_"), graph_.sign(valid));
    drive(pipeline.member("shift_"), graph_.flag(false));
    after_tick_.emplace_back([=, this] {
      const Value shift = sample(pipeline.member("shift_"));
      const Value entering = graph_.concat({sample(pipeline.member("input_valid_")), valid});
      netlist_.registers.push_back(
          {valid, graph_.resize(entering, stages), shift, APInt(stages, 0), true});
      StagedFunction function = apply(pipeline);
      function.results = result;
      cut_into_stages(netlist_, function, pipeline.name, stages, shift);
    });
  }

  // On stand-ins for its inputs, so that the function shares no node with the rest of the kernel.
  StagedFunction apply(const Place& pipeline) {
    const Place input = pipeline.member("input_");
    const std::vector<Field> fields = item_fields(pipeline, "input_");
    StagedFunction function;
    function.arguments = sample_fields(at(input.offset), fields);
    for (const Value argument : function.arguments) {
      function.parameters.push_back(argument->is_constant() ? argument
                                                            : graph_.signal("", argument->width));
    }
    const Value in = memory_.allocate(input.type->bytes);
    const Value out = memory_.allocate(pipeline.member("result_").type->bytes);
    drive_fields(in, fields, function.parameters);
    executor_.call(*module_.pipelines.at(pipeline.offset), {out, in});
    function.values = sample_fields(out, item_fields(pipeline, "result_"));
    return function;
  }

  const KernelModule& module_;
  Graph& graph_;
  Executor executor_;
  Memory& memory_;
  Netlist netlist_;
  Value kernel_;
  Value reset_ = graph_.signal("reset", 1);
  Value now_ = nullptr;
  std::map<uint32_t, Table> tables_;
  std::vector<std::function<void()>> after_tick_;
};

}  // namespace

Netlist kernel_netlist(const Program& program, const KernelModule& module, Graph& graph) {
  return KernelBuilder(program, module, graph).build();
}

}  // namespace tutti::lower
