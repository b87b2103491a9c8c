# From the sweep sweep: point 2 (array={rows: 4, cols: 4}, scratchpad.size=2 KiB, scratchpad.partition={input: 0.4, weight: 0.3, output: 0.3})
# Its figures are for --lowering auto --objective cycles
name: "sweep_2"
clock: 1 GHz
array:
  rows: 4
  cols: 4
  dataflow: ws
  format: int16
  overlap: true
  mac_latency: 1
output:
  format: same
  rounding: nearest_even
scratchpad:
  size: 2 KiB
  banks: 12
  double_buffer: true
  partition: {input: 0.4, weight: 0.3, output: 0.3}
dram:
  bandwidth: 25.6 GB/s
  latency: 100 ns
  burst: 32 B
technology: 45nm
