tutti_add_kernel_bench(mailboxes "Mailboxes<512>")
tutti_add_kernel_bench(sequencer Sequencer)
tutti_add_kernel_bench(accumulator "Accumulator<512>")
tutti_add_kernel_bench(registrar Registrar)
