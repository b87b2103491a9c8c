name: net
layers:
  - {name: up, op: conv_transpose, in_channels: 9, out_channels: 4, input: [6, 5], kernel: 3,
     stride: 2, padding: 1, bias: true, activation: relu}
  - {name: depthwise, op: conv, from: up, out_channels: 4, groups: 4, kernel: 3}
  - {name: wide, op: conv_transpose, in_channels: 12, out_channels: 1, input: [9, 9], kernel: 4,
     stride: 2}
  - {name: fc, op: linear, m: 9, k: 70, n: 11, bias: true}
  - {name: scores, op: matmul, batch: 2, m: 7, k: 9, n: 5}
