# 128x128 bf16 array, 16 MiB, 600 GB/s in 7 nm: an example of a data-centre accelerator
base: asv
name: server
array: {rows: 128, cols: 128, format: bf16, mac_latency: 2}
scratchpad: {size: 16 MiB, banks: 32}
# The background power is a stack's, in proportion to the bandwidth.
dram: {base: hbm2, bandwidth: 600 GB/s, background_mw: 1530, latency: 100 ns}
technology: 7nm
