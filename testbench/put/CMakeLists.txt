tutti_add_kernel_bench(put_splitter "PutSplitter<512>")
tutti_add_kernel_bench(put_sender "PutSender<512>")
tutti_add_kernel_bench(put_receiver "PutReceiver<512>")
