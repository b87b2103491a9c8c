name: a small graph
layers:
  - {name: image, op: input, shape: [1, 3, 16, 16]}
  - {name: stem, op: conv, from: image, out_channels: 8, kernel: 3, padding: 1,
     activation: leaky_relu, alpha: 0.1}
  - {name: pool, op: max_pool, from: stem, kernel: 2}
  - {name: mix, op: conv, from: pool, out_channels: 8, kernel: 1}
  - {name: norm, op: batch_norm, from: mix}
  - {name: sum, op: add, from: [norm, pool], activation: relu}
  - {name: up, op: resize, from: sum, scales: [1, 1, 2, 2]}
  - {name: both, op: concat, from: [up, stem]}
  - {name: halves, op: split, from: both, axis: 1, split: [6, 10]}
  - {name: gain, op: constant, value: [[[0.5]], [[1]], [[2]], [[1]], [[1]], [[3]]]}
  - {name: scaled, op: mul, from: [halves, gain]}
  - {name: rows, op: as_strided, from: scaled, shape: [6, 4], strides: [256, -1], offset: 3}
  - {name: best, op: unmodelled, what: top_k, from: rows, shape: [6, 1]}
  - {name: mean, op: global_avg_pool, from: "halves:1"}
  - {name: scores, op: linear, from: mean, k: 10, n: 4, bias: true}
  - {name: cooled, op: div, from: [scores, 2.5]}
  - {name: classes, op: softmax, from: cooled}
