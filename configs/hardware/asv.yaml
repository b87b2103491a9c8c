# 24x24 int16 array, 1.5 MiB, 25.6 GB/s: the accelerator of the ASV paper
#
# Feng, Whatmough and Zhu, MICRO 2019. The bandwidth is that of its four LPDDR3-1600 channels. The
# DRAM latency is our estimate, and 45nm stands in for its 16 nm process.
name: asv
clock: 1 GHz
array:
  rows: 24
  cols: 24
  dataflow: ws            # ws | os | is
  format: int16           # int8 | int16 | fp16 | bf16 | fp32
  overlap: true
  mac_latency: 1
output:
  format: same            # or another format of the array's family
  rounding: nearest_even  # or toward_zero
scratchpad:
  size: 1536 KiB
  banks: 12
  double_buffer: true
  partition: unified      # or shares: {input: 0.4, weight: 0.4, output: 0.2}
dram:
  base: lpddr3_1600
  bandwidth: 25.6 GB/s    # of four channels together
  background_mw: 204      # likewise
  row: 16 KiB             # likewise
  latency: 100 ns         # with a controller and an interconnect
  burst: 32 B
technology: 45nm
