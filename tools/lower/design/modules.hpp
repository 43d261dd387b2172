// The modules of a design, before any pass has run on them.
#pragma once

#include "tools/lower/design/design.hpp"
#include "tools/lower/design/netlist.hpp"

namespace tutti::lower {

// Runs one tick on symbolic state. The module's `valid` pins, in and out, are strobes: they are
// high only while `ready` is.
Netlist kernel_netlist(const Program& program, const KernelModule& module, Graph& graph);

// The kernels and their wiring. Its pins are plain handshakes, and no output depends on an input
// of the same cycle.
Netlist top_netlist(const Design& design, Graph& graph);

}  // namespace tutti::lower
