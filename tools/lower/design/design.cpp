#include "tools/lower/design/design.hpp"

#include <cctype>
#include <utility>

#include "tools/lower/source/executor.hpp"

namespace tutti::lower {
namespace {

bool is_end(const Place& place) {
  return place.type->kind == Kind::kStream || place.type->kind == Kind::kPort;
}

bool is_data(const Place& place) {
  return place.type->kind == Kind::kScalar || place.type->kind == Kind::kWord;
}

std::string snake_case(const std::string& type_name) {
  std::string name;
  for (const char letter : type_name.substr(0, type_name.find('<'))) {
    if (std::isupper(static_cast<unsigned char>(letter)) != 0) name += '_';
    name += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return name;
}

End name_wires(const Place& place, bool is_input, Names& names) {
  End end{place, is_input};
  Place item = place.member("item_");
  item.location = place.location;
  end.fields = fields_of(item);
  end.valid = names.claim(join_names(place.name, "valid"));
  end.ready = names.claim(join_names(place.name, "ready"));
  for (const Field& field : end.fields) {
    const bool needs_prefix = field.name.empty() || field.name == "valid" || field.name == "ready";
    end.data.push_back(
        names.claim(join_names(join_names(place.name, needs_prefix ? "data" : ""), field.name)));
  }
  return end;
}

class Elaborator {
 public:
  Elaborator(const Program& program, const std::string& name)
      : program_(program), executor_(program, graph_), design_{name, &program.top()} {}

  Design run() {
    const Place top{.type = design_.type, .location = design_.type->location};
    for_each_part(top, [&](const Place& part) { check_types(part); });
    construct();
    for_each_part(top, [&](const Place& part) {
      if (part.type->kind == Kind::kKernel) add_kernel(part);
      if (is_end(part)) add_pin(part, part.type->kind == Kind::kPort);
    });
    return std::move(design_);
  }

 private:
  static void check_types(const Place& part) {
    if (part.type->kind == Kind::kUnsupported) refuse(part, part.type->name);
    if (is_end(part) || is_data(part)) return;
    if (part.type->kind != Kind::kKernel) refuse(part, "must be inside a kernel");
    for_each_kernel_part(*part.type, [](const Place& inner) {
      if (inner.type->kind == Kind::kUnsupported) refuse(inner, inner.type->name);
      if (inner.type->kind == Kind::kKernel) {
        refuse(inner, "is a kernel inside a kernel; put both in a plain struct");
      }
    });
  }

  void construct() {
    top_ = executor_.memory().allocate(design_.type->bytes);
    const auto record_function = [this](std::map<uint32_t, const llvm::Function*>& functions) {
      return [this, &functions](const Values& arguments) -> Value {
        functions[offset_of(arguments[0])] = &executor_.function_at(arguments[1]);
        return nullptr;
      };
    };
    executor_.define("tutti_add_kernel", record_function(ticks_));
    executor_.define("tutti_add_pipeline", record_function(pipelines_));
    executor_.define("tutti_connect", [this](const Values& arguments) -> Value {
      const Connection connection{offset_of(arguments[0]), offset_of(arguments[1])};
      if (!connected_.insert(connection.port).second) throw Unsupported("connects a Port twice");
      if (!connected_.insert(connection.stream).second)
        throw Unsupported("connects a Stream twice");
      design_.connections.push_back(connection);
      return nullptr;
    });
    executor_.call(program_.constructor(), {top_});
  }

  uint32_t offset_of(Value pointer) const {
    const Address address = Address::of(pointer);
    if (address.object != Address::of(top_).object || !address.in_bounds()) {
      throw Unsupported("kernels and primitives must be members of the design");
    }
    return address.offset;
  }

  void require_connected(const Place& end) const {
    if (!connected_.contains(end.offset)) refuse(end, "is not connected");
  }

  void add_pin(const Place& place, bool is_input) {
    if (!design_.is_one_kernel()) require_connected(place);
    design_.pins.push_back(name_wires(place, is_input, pin_names_));
  }

  // Natively such a field would start as whatever the heap held.
  void read_reset_value(const Place& kernel, const Place& data, KernelModule& module) {
    Memory& memory = executor_.memory();
    for (uint32_t offset = data.offset; offset < data.offset + data.type->bytes; ++offset) {
      const Value byte = memory.load(memory.advance(top_, kernel.offset + offset), 1);
      if (!byte->is_constant()) refuse(data, "has no initial value to reset to");
      module.reset_bytes[offset] = byte->literal.getZExtValue();
    }
  }

  void add_kernel(const Place& kernel) {
    KernelModule module{"", kernel.type, {}, ticks_.at(kernel.offset)};
    module.reset_bytes.resize(kernel.type->bytes);
    Names names;
    for_each_kernel_part(*kernel.type, [&](const Place& part) {
      Place in_top = part;
      in_top.offset += kernel.offset;
      if (is_data(part)) read_reset_value(kernel, part, module);
      if (part.type->kind == Kind::kPipeline) {
        module.pipelines[part.offset] = pipelines_.at(in_top.offset);
      }
      if (part.type->kind == Kind::kRestart) {
        if (std::exchange(has_restart_, true)) refuse(part, "is the design's second Restart");
        module.restart_pin = names.claim(join_names(part.name, "held"));
      }
      if (!is_end(part)) return;
      const bool is_input = part.type->kind == Kind::kStream;
      module.ends.push_back(name_wires(part, is_input, names));
      if (design_.is_one_kernel()) {
        if (!connected_.contains(in_top.offset)) add_pin(part, is_input);
      } else {
        in_top.expression = kernel.expression + "." + part.expression;
        require_connected(in_top);
      }
    });
    design_.kernels.push_back({kernel, share(std::move(module))});
  }

  size_t share(KernelModule module) {
    for (size_t index = 0; index < design_.modules.size(); ++index) {
      const KernelModule& other = design_.modules[index];
      if (other.type == module.type && other.reset_bytes == module.reset_bytes) return index;
    }
    module.name = module_names_.claim(join_names(design_.name, snake_case(module.type->name)));
    design_.modules.push_back(std::move(module));
    return design_.modules.size() - 1;
  }

  const Program& program_;
  Graph graph_;
  Executor executor_;
  Design design_;
  Value top_ = nullptr;
  std::map<uint32_t, const llvm::Function*> ticks_;
  std::map<uint32_t, const llvm::Function*> pipelines_;
  std::set<uint32_t> connected_;
  Names pin_names_;
  Names module_names_;
  bool has_restart_ = false;
};

}  // namespace

Design elaborate(const Program& program, const std::string& name) {
  return Elaborator(program, name).run();
}

}  // namespace tutti::lower
