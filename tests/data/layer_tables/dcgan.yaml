name: dcgan
layers:
  - {name: main.0, op: conv_transpose, in_channels: 100, out_channels: 512, input: [1, 1],
     kernel: 4, activation: relu}
  - {name: main.3, op: conv_transpose, in_channels: 512, out_channels: 256, input: [4, 4],
     kernel: 4, stride: 2, padding: 1, activation: relu, from: main.0}
  - {name: main.6, op: conv_transpose, in_channels: 256, out_channels: 128, input: [8, 8],
     kernel: 4, stride: 2, padding: 1, activation: relu, from: main.3}
  - {name: main.9, op: conv_transpose, in_channels: 128, out_channels: 64, input: [16, 16],
     kernel: 4, stride: 2, padding: 1, activation: relu, from: main.6}
  - {name: main.12, op: conv_transpose, in_channels: 64, out_channels: 3, input: [32, 32],
     kernel: 4, stride: 2, padding: 1, from: main.9}
