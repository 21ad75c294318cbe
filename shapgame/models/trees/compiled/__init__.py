"""The compiled kernels of the tree algorithms."""
