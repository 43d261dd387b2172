tutti_add_bench(exchange_engine_bench SOURCES exchange_engine_bench.cpp
                HEADER testbench/exchange/exchange_top.hpp TOPS "tutti::hls::ExchangeTop<256>")
