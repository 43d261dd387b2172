// tutti-lower: compiles kernels written in C++ to SystemVerilog. See docs/kernels.md.
#include <fmt/format.h>
#include <getopt.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "tools/lower/design/modules.hpp"
#include "tools/lower/output/output.hpp"
#include "tools/lower/passes/passes.hpp"

namespace tutti::lower {
namespace {

constexpr const char* kUsage =
    R"(usage: tutti-lower HEADER --top TYPE --name NAME -o FOLDER [OPTION]...

Compiles a kernel, or a struct of connected kernels, to SystemVerilog. Writes NAME.sv, the C++
that joins its Verilator model to hw/model (NAME.hpp, NAME.cpp), and a depfile (NAME.d).

  --top TYPE       the kernel or struct, such as 'tutti::hls::Card<512, 4>'
  --name NAME      of the top module
  -o FOLDER        where to write
  --pins TYPE      the top's base that holds its pins; adds the factory make_NAME()
  -I FOLDER        look for headers there
  -D NAME[=VALUE]  define a macro
  --clang PROGRAM  clang++ 19 (default: )" TUTTI_CLANG R"()

Exits with 2 if the command line or the C++ is refused.
)";

struct Options {
  Source source{.compiler = TUTTI_CLANG};
  std::string name;
  std::string pins;
  std::filesystem::path folder;
  bool help = false;
};

[[noreturn]] void refuse_usage(const std::string& reason) {
  throw Refusal("tutti-lower: " + reason + " (see --help)");
}

Options parse(int count, char** words) {
  static constexpr option kOptions[] = {
      {"top", required_argument, nullptr, 't'},  {"name", required_argument, nullptr, 'n'},
      {"pins", required_argument, nullptr, 'p'}, {"clang", required_argument, nullptr, 'c'},
      {"help", no_argument, nullptr, 'h'},       {nullptr, 0, nullptr, 0}};
  Options options;
  for (int key = 0; (key = getopt_long(count, words, ":ho:I:D:", kOptions, nullptr)) != -1;) {
    switch (key) {
      case 't': options.source.top = optarg; break;
      case 'n': options.name = optarg; break;
      case 'p': options.pins = optarg; break;
      case 'c': options.source.compiler = optarg; break;
      case 'o': options.folder = optarg; break;
      case 'I': options.source.include_folders.emplace_back(optarg); break;
      case 'D': options.source.definitions.emplace_back(optarg); break;
      case 'h': options.help = true; return options;
      case ':': refuse_usage(fmt::format("{} needs a value", words[optind - 1]));
      default: refuse_usage(fmt::format("unknown option {}", words[optind - 1]));
    }
  }
  if (optind + 1 != count) refuse_usage("give one header");
  options.source.header = words[optind];
  if (!std::filesystem::is_regular_file(options.source.header)) {
    refuse_usage("no such file: " + options.source.header);
  }
  if (options.source.top.empty() || options.name.empty() || options.folder.empty()) {
    refuse_usage("--top, --name and -o are required");
  }
  if (join_names("", options.name) != options.name || std::isalpha(options.name[0]) == 0) {
    refuse_usage("--name takes a letter, then letters, digits and single underscores");
  }
  return options;
}

std::string escape_for_make(const std::string& path) {
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// A file that would not change keeps its time, so that nothing is rebuilt from it.
void update_file(const std::filesystem::path& path, const std::string& text) {
  std::ostringstream present;
  present << std::ifstream(path).rdbuf();
  if (present.str() == text) return;
  std::ofstream file(path);
  if (!(file << text).flush()) throw std::runtime_error("cannot write " + path.string());
}

void lower(const Options& options) {
  const Program program(options.source);
  const Design design = elaborate(program, options.name);
  std::vector<std::string> modules;
  for (const KernelModule& module : design.modules) {
    Graph graph;
    Netlist netlist = kernel_netlist(program, module, graph);
    optimise(netlist);
    modules.push_back(verilog_module(netlist));
  }
  Graph graph;
  Netlist top = top_netlist(design, graph);
  modules.push_back(verilog_module(top));

  std::filesystem::create_directories(options.folder);
  const std::string stem = std::filesystem::absolute(options.folder / options.name);
  const Glue glue{std::filesystem::absolute(options.source.header), options.source.top,
                  options.pins};
  update_file(stem + ".sv", verilog_file(options.source.top, modules));
  update_file(stem + ".hpp", glue_header(design, glue));
  update_file(stem + ".cpp", glue_source(design, glue));
  update_file(stem + ".d", fmt::format("{}.sv:{}", escape_for_make(stem), program.prerequisites()));
}

}  // namespace
}  // namespace tutti::lower

int main(int count, char** words) {
  using namespace tutti::lower;
  try {
    const Options options = parse(count, words);
    if (options.help) {
      std::fputs(kUsage, stdout);
    } else {
      lower(options);
    }
    return 0;
  } catch (const Refusal& refusal) {
    std::fprintf(stderr, "%s\n", refusal.what());
    return 2;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "tutti-lower: %s\n", failure.what());
    return 1;
  }
}
