hardware: asv.yaml
workloads: [net.yaml]
vary:
  array: [{rows: 4, cols: 4}, {rows: 64, cols: 64}]
  scratchpad.size: [2 B, 2 KiB]
  scratchpad.partition: [{input: 0.4, weight: 0.3, output: 0.3}]
constraints: {area_mm2: {max: 2}}
confirm: cycle
