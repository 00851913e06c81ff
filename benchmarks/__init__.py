"""SDM beside the tools that users would pick instead. Run with `make bench`."""
