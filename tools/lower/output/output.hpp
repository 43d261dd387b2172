// The text of the generated files.
#pragma once

#include "tools/lower/design/design.hpp"
#include "tools/lower/design/netlist.hpp"

namespace tutti::lower {

// verilog.cpp
std::string verilog_module(Netlist& netlist);
std::string verilog_file(const std::string& top, const std::vector<std::string>& modules);

// glue.cpp: the C++ that joins the Verilator model to hw/model.
struct Glue {
  std::string header;  // What to include for the design's C++.
  std::string top;
  std::string pins;  // The top's base that holds its pins. If empty, there is no Model factory.
};
std::string glue_header(const Design& design, const Glue& glue);
std::string glue_source(const Design& design, const Glue& glue);

}  // namespace tutti::lower
