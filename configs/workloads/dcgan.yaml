# DCGAN generator: 5 transposed convolutions, from 100 numbers to a 3x64x64 image
#
# From pytorch/examples@77f55b9, dcgan/main.py, at its default ngf=64; the paper's network is twice
# as wide. Batch norms are folded into the weights before them, and their offsets are left out.
name: dcgan
layers:
  - {name: noise, op: input, shape: [1, 100, 1, 1]}
  - {name: main.0, op: conv_transpose, from: noise, out_channels: 512, kernel: 4, activation: relu}
  - {name: main.3, op: conv_transpose, from: main.0, out_channels: 256, kernel: 4, stride: 2,
     padding: 1, activation: relu}
  - {name: main.6, op: conv_transpose, from: main.3, out_channels: 128, kernel: 4, stride: 2,
     padding: 1, activation: relu}
  - {name: main.9, op: conv_transpose, from: main.6, out_channels: 64, kernel: 4, stride: 2,
     padding: 1, activation: relu}
  - {name: main.12, op: conv_transpose, from: main.9, out_channels: 3, kernel: 4, stride: 2,
     padding: 1, activation: tanh}
