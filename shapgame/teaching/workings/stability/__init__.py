"""The workings of the core, the nucleolus, the kernel and the bargaining set."""
