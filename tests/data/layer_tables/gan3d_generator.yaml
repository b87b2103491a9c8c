name: gan3d_generator
layers:
  - {name: layer1.0, op: conv_transpose, in_channels: 200, out_channels: 512, input: [1, 1, 1],
     kernel: 4, stride: 2}
  - {name: layer2.0, op: conv_transpose, in_channels: 512, out_channels: 256, input: [4, 4, 4],
     kernel: 4, stride: 2, padding: 1}
  - {name: layer3.0, op: conv_transpose, in_channels: 256, out_channels: 128, input: [8, 8, 8],
     kernel: 4, stride: 2, padding: 1}
  - {name: layer4.0, op: conv_transpose, in_channels: 128, out_channels: 64, input: [16, 16, 16],
     kernel: 4, stride: 2, padding: 1}
  - {name: layer5.0, op: conv_transpose, in_channels: 64, out_channels: 1, input: [32, 32, 32],
     kernel: 4, stride: 2, padding: 1}
