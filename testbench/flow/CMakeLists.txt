tutti_add_kernel_bench(flow_scheduler "FlowScheduler<512, tutti::hls::Engine::kReduction>"
                       "FlowScheduler<512, tutti::hls::Engine::kMulticast>")
tutti_add_kernel_bench(flow_buffer "FlowBuffer<512, 2>")
tutti_add_kernel_bench(flow_sender "FlowSender<512>")
