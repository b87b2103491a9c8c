name: resnet18
layers:
  - {name: conv1, op: conv, in_channels: 3, out_channels: 64, input: [224, 224], kernel: 7,
     stride: 2, padding: 3}
  - {name: layer1.0.conv1, op: conv, in_channels: 64, out_channels: 64, input: [56, 56], kernel: 3,
     padding: 1}
  - {name: layer1.0.conv2, op: conv, in_channels: 64, out_channels: 64, input: [56, 56], kernel: 3,
     padding: 1}
  - {name: layer1.1.conv1, op: conv, in_channels: 64, out_channels: 64, input: [56, 56], kernel: 3,
     padding: 1}
  - {name: layer1.1.conv2, op: conv, in_channels: 64, out_channels: 64, input: [56, 56], kernel: 3,
     padding: 1}
  - {name: layer2.0.conv1, op: conv, in_channels: 64, out_channels: 128, input: [56, 56],
     kernel: 3, stride: 2, padding: 1}
  - {name: layer2.0.conv2, op: conv, in_channels: 128, out_channels: 128, input: [28, 28],
     kernel: 3, padding: 1}
  - {name: layer2.0.downsample.0, op: conv, in_channels: 64, out_channels: 128, input: [56, 56],
     kernel: 1, stride: 2}
  - {name: layer2.1.conv1, op: conv, in_channels: 128, out_channels: 128, input: [28, 28],
     kernel: 3, padding: 1}
  - {name: layer2.1.conv2, op: conv, in_channels: 128, out_channels: 128, input: [28, 28],
     kernel: 3, padding: 1}
  - {name: layer3.0.conv1, op: conv, in_channels: 128, out_channels: 256, input: [28, 28],
     kernel: 3, stride: 2, padding: 1}
  - {name: layer3.0.conv2, op: conv, in_channels: 256, out_channels: 256, input: [14, 14],
     kernel: 3, padding: 1}
  - {name: layer3.0.downsample.0, op: conv, in_channels: 128, out_channels: 256, input: [28, 28],
     kernel: 1, stride: 2}
  - {name: layer3.1.conv1, op: conv, in_channels: 256, out_channels: 256, input: [14, 14],
     kernel: 3, padding: 1}
  - {name: layer3.1.conv2, op: conv, in_channels: 256, out_channels: 256, input: [14, 14],
     kernel: 3, padding: 1}
  - {name: layer4.0.conv1, op: conv, in_channels: 256, out_channels: 512, input: [14, 14],
     kernel: 3, stride: 2, padding: 1}
  - {name: layer4.0.conv2, op: conv, in_channels: 512, out_channels: 512, input: [7, 7], kernel: 3,
     padding: 1}
  - {name: layer4.0.downsample.0, op: conv, in_channels: 256, out_channels: 512, input: [14, 14],
     kernel: 1, stride: 2}
  - {name: layer4.1.conv1, op: conv, in_channels: 512, out_channels: 512, input: [7, 7], kernel: 3,
     padding: 1}
  - {name: layer4.1.conv2, op: conv, in_channels: 512, out_channels: 512, input: [7, 7], kernel: 3,
     padding: 1}
  - {name: fc, op: linear, m: 1, k: 512, n: 1000, bias: true}
