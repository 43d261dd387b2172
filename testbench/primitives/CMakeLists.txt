tutti_add_rtl(primitives_chain HEADER testbench/primitives/kernels.hpp TOP primitives::Chain
              PINS primitives::ChainPins)
set(tops "Relay<128, 2>" "Relay<128, 64>" "Relay<512, 512>" Memories "Checksum<128>" "Checksum<512>"
         "Rooter<1>" "Rooter<7>" Alarm)
list(TRANSFORM tops PREPEND primitives::)
tutti_add_bench(primitives_bench SOURCES primitives_bench.cpp HEADER testbench/primitives/kernels.hpp
                TOPS ${tops} LIBRARIES primitives_chain_rtl)
