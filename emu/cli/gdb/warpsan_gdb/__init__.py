"""Shows gdb the GPU threads of a program that warpsan runs."""
