name: tiny
clock: 1 GHz
array: {rows: 4, cols: 4, dataflow: ws, format: int8}
scratchpad: {size: 1 KiB, banks: 1}
dram: {bandwidth: 4 B/cycle, latency: 10 cycles, burst: 4 B}
technology: 45nm
