tutti_add_kernel_bench(fold_unit "FoldUnit<512>")
