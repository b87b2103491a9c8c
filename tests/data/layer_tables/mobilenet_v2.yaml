name: mobilenet_v2
layers:
  - {name: features.0.0, op: conv, in_channels: 3, out_channels: 32, input: [224, 224], kernel: 3,
     stride: 2, padding: 1}
  - {name: features.1.conv.0.0, op: conv, in_channels: 32, out_channels: 32, input: [112, 112],
     kernel: 3, padding: 1, groups: 32}
  - {name: features.1.conv.1, op: conv, in_channels: 32, out_channels: 16, input: [112, 112],
     kernel: 1}
  - {name: features.2.conv.0.0, op: conv, in_channels: 16, out_channels: 96, input: [112, 112],
     kernel: 1}
  - {name: features.2.conv.1.0, op: conv, in_channels: 96, out_channels: 96, input: [112, 112],
     kernel: 3, stride: 2, padding: 1, groups: 96}
  - {name: features.2.conv.2, op: conv, in_channels: 96, out_channels: 24, input: [56, 56],
     kernel: 1}
  - {name: features.3.conv.0.0, op: conv, in_channels: 24, out_channels: 144, input: [56, 56],
     kernel: 1}
  - {name: features.3.conv.1.0, op: conv, in_channels: 144, out_channels: 144, input: [56, 56],
     kernel: 3, padding: 1, groups: 144}
  - {name: features.3.conv.2, op: conv, in_channels: 144, out_channels: 24, input: [56, 56],
     kernel: 1}
  - {name: features.4.conv.0.0, op: conv, in_channels: 24, out_channels: 144, input: [56, 56],
     kernel: 1}
  - {name: features.4.conv.1.0, op: conv, in_channels: 144, out_channels: 144, input: [56, 56],
     kernel: 3, stride: 2, padding: 1, groups: 144}
  - {name: features.4.conv.2, op: conv, in_channels: 144, out_channels: 32, input: [28, 28],
     kernel: 1}
  - {name: features.5.conv.0.0, op: conv, in_channels: 32, out_channels: 192, input: [28, 28],
     kernel: 1}
  - {name: features.5.conv.1.0, op: conv, in_channels: 192, out_channels: 192, input: [28, 28],
     kernel: 3, padding: 1, groups: 192}
  - {name: features.5.conv.2, op: conv, in_channels: 192, out_channels: 32, input: [28, 28],
     kernel: 1}
  - {name: features.6.conv.0.0, op: conv, in_channels: 32, out_channels: 192, input: [28, 28],
     kernel: 1}
  - {name: features.6.conv.1.0, op: conv, in_channels: 192, out_channels: 192, input: [28, 28],
     kernel: 3, padding: 1, groups: 192}
  - {name: features.6.conv.2, op: conv, in_channels: 192, out_channels: 32, input: [28, 28],
     kernel: 1}
  - {name: features.7.conv.0.0, op: conv, in_channels: 32, out_channels: 192, input: [28, 28],
     kernel: 1}
  - {name: features.7.conv.1.0, op: conv, in_channels: 192, out_channels: 192, input: [28, 28],
     kernel: 3, stride: 2, padding: 1, groups: 192}
  - {name: features.7.conv.2, op: conv, in_channels: 192, out_channels: 64, input: [14, 14],
     kernel: 1}
  - {name: features.8.conv.0.0, op: conv, in_channels: 64, out_channels: 384, input: [14, 14],
     kernel: 1}
  - {name: features.8.conv.1.0, op: conv, in_channels: 384, out_channels: 384, input: [14, 14],
     kernel: 3, padding: 1, groups: 384}
  - {name: features.8.conv.2, op: conv, in_channels: 384, out_channels: 64, input: [14, 14],
     kernel: 1}
  - {name: features.9.conv.0.0, op: conv, in_channels: 64, out_channels: 384, input: [14, 14],
     kernel: 1}
  - {name: features.9.conv.1.0, op: conv, in_channels: 384, out_channels: 384, input: [14, 14],
     kernel: 3, padding: 1, groups: 384}
  - {name: features.9.conv.2, op: conv, in_channels: 384, out_channels: 64, input: [14, 14],
     kernel: 1}
  - {name: features.10.conv.0.0, op: conv, in_channels: 64, out_channels: 384, input: [14, 14],
     kernel: 1}
  - {name: features.10.conv.1.0, op: conv, in_channels: 384, out_channels: 384, input: [14, 14],
     kernel: 3, padding: 1, groups: 384}
  - {name: features.10.conv.2, op: conv, in_channels: 384, out_channels: 64, input: [14, 14],
     kernel: 1}
  - {name: features.11.conv.0.0, op: conv, in_channels: 64, out_channels: 384, input: [14, 14],
     kernel: 1}
  - {name: features.11.conv.1.0, op: conv, in_channels: 384, out_channels: 384, input: [14, 14],
     kernel: 3, padding: 1, groups: 384}
  - {name: features.11.conv.2, op: conv, in_channels: 384, out_channels: 96, input: [14, 14],
     kernel: 1}
  - {name: features.12.conv.0.0, op: conv, in_channels: 96, out_channels: 576, input: [14, 14],
     kernel: 1}
  - {name: features.12.conv.1.0, op: conv, in_channels: 576, out_channels: 576, input: [14, 14],
     kernel: 3, padding: 1, groups: 576}
  - {name: features.12.conv.2, op: conv, in_channels: 576, out_channels: 96, input: [14, 14],
     kernel: 1}
  - {name: features.13.conv.0.0, op: conv, in_channels: 96, out_channels: 576, input: [14, 14],
     kernel: 1}
  - {name: features.13.conv.1.0, op: conv, in_channels: 576, out_channels: 576, input: [14, 14],
     kernel: 3, padding: 1, groups: 576}
  - {name: features.13.conv.2, op: conv, in_channels: 576, out_channels: 96, input: [14, 14],
     kernel: 1}
  - {name: features.14.conv.0.0, op: conv, in_channels: 96, out_channels: 576, input: [14, 14],
     kernel: 1}
  - {name: features.14.conv.1.0, op: conv, in_channels: 576, out_channels: 576, input: [14, 14],
     kernel: 3, stride: 2, padding: 1, groups: 576}
  - {name: features.14.conv.2, op: conv, in_channels: 576, out_channels: 160, input: [7, 7],
     kernel: 1}
  - {name: features.15.conv.0.0, op: conv, in_channels: 160, out_channels: 960, input: [7, 7],
     kernel: 1}
  - {name: features.15.conv.1.0, op: conv, in_channels: 960, out_channels: 960, input: [7, 7],
     kernel: 3, padding: 1, groups: 960}
  - {name: features.15.conv.2, op: conv, in_channels: 960, out_channels: 160, input: [7, 7],
     kernel: 1}
  - {name: features.16.conv.0.0, op: conv, in_channels: 160, out_channels: 960, input: [7, 7],
     kernel: 1}
  - {name: features.16.conv.1.0, op: conv, in_channels: 960, out_channels: 960, input: [7, 7],
     kernel: 3, padding: 1, groups: 960}
  - {name: features.16.conv.2, op: conv, in_channels: 960, out_channels: 160, input: [7, 7],
     kernel: 1}
  - {name: features.17.conv.0.0, op: conv, in_channels: 160, out_channels: 960, input: [7, 7],
     kernel: 1}
  - {name: features.17.conv.1.0, op: conv, in_channels: 960, out_channels: 960, input: [7, 7],
     kernel: 3, padding: 1, groups: 960}
  - {name: features.17.conv.2, op: conv, in_channels: 960, out_channels: 320, input: [7, 7],
     kernel: 1}
  - {name: features.18.0, op: conv, in_channels: 320, out_channels: 1280, input: [7, 7], kernel: 1}
  - {name: classifier.1, op: linear, m: 1, k: 1280, n: 1000, bias: true}
