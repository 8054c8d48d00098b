"""The FPGA operator."""
