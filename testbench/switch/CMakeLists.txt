tutti_add_bench(phase_switch_bench SOURCES phase_switch_bench.cpp HEADER testbench/switch/switch_top.hpp
                TOPS "tutti::hls::SwitchTop<512, 4>" "tutti::hls::SwitchTop<128, 2>")
