// The two ways to run the card. They give the same bytes in the same cycles.
#pragma once

#include <cstdint>
#include <string_view>

namespace tutti::sim {

enum class Engine : uint8_t {
  kNative,  // The card's C++, compiled.
  kRtl,     // The SystemVerilog lowered from it, under Verilator.
};

// The shape of the card that both engines run. A ring leaves ports 2 and 3 dark.
constexpr int kCardBits = 512;
constexpr int kCardPorts = 4;

// Throws InputError for an unknown name, and for an engine that this build lacks.
Engine parse_engine(std::string_view name);
std::string_view engine_name(Engine engine);

}  // namespace tutti::sim
