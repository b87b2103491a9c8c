# 16x16 int8 array, 256 KiB, 3.2 GB/s at 500 MHz: an example of a small edge accelerator
base: asv
name: edge
clock: 500 MHz
array: {rows: 16, cols: 16, format: int8}
scratchpad: {size: 256 KiB, banks: 8}
dram: {base: lpddr4_3200, bandwidth: 3.2 GB/s, latency: 100 ns}  # one channel at half speed
