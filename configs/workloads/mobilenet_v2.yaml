# MobileNetV2: classification of a 224x224 image, with depthwise convolutions
#
# From pytorch/vision 0.25.0, torchvision/models/mobilenetv2.py. Batch norms are folded into the
# weights before them, and their offsets are left out. Dropout does nothing in inference.
name: mobilenet_v2
layers:
  - {name: image, op: input, shape: [1, 3, 224, 224]}
  - {name: features.0.0, op: conv, from: image, out_channels: 32, kernel: 3, stride: 2, padding: 1,
     activation: relu6}

  - {name: features.1.conv.0.0, op: conv, from: features.0.0, out_channels: 32, kernel: 3,
     padding: 1, groups: 32, activation: relu6}
  - {name: features.1.conv.1, op: conv, from: features.1.conv.0.0, out_channels: 16, kernel: 1}

  - {name: features.2.conv.0.0, op: conv, from: features.1.conv.1, out_channels: 96, kernel: 1,
     activation: relu6}
  - {name: features.2.conv.1.0, op: conv, from: features.2.conv.0.0, out_channels: 96, kernel: 3,
     stride: 2, padding: 1, groups: 96, activation: relu6}
  - {name: features.2.conv.2, op: conv, from: features.2.conv.1.0, out_channels: 24, kernel: 1}
  - {name: features.3.conv.0.0, op: conv, from: features.2.conv.2, out_channels: 144, kernel: 1,
     activation: relu6}
  - {name: features.3.conv.1.0, op: conv, from: features.3.conv.0.0, out_channels: 144, kernel: 3,
     padding: 1, groups: 144, activation: relu6}
  - {name: features.3.conv.2, op: conv, from: features.3.conv.1.0, out_channels: 24, kernel: 1}
  - {name: features.3.add, op: add, from: [features.3.conv.2, features.2.conv.2]}

  - {name: features.4.conv.0.0, op: conv, from: features.3.add, out_channels: 144, kernel: 1,
     activation: relu6}
  - {name: features.4.conv.1.0, op: conv, from: features.4.conv.0.0, out_channels: 144, kernel: 3,
     stride: 2, padding: 1, groups: 144, activation: relu6}
  - {name: features.4.conv.2, op: conv, from: features.4.conv.1.0, out_channels: 32, kernel: 1}
  - {name: features.5.conv.0.0, op: conv, from: features.4.conv.2, out_channels: 192, kernel: 1,
     activation: relu6}
  - {name: features.5.conv.1.0, op: conv, from: features.5.conv.0.0, out_channels: 192, kernel: 3,
     padding: 1, groups: 192, activation: relu6}
  - {name: features.5.conv.2, op: conv, from: features.5.conv.1.0, out_channels: 32, kernel: 1}
  - {name: features.5.add, op: add, from: [features.5.conv.2, features.4.conv.2]}
  - {name: features.6.conv.0.0, op: conv, from: features.5.add, out_channels: 192, kernel: 1,
     activation: relu6}
  - {name: features.6.conv.1.0, op: conv, from: features.6.conv.0.0, out_channels: 192, kernel: 3,
     padding: 1, groups: 192, activation: relu6}
  - {name: features.6.conv.2, op: conv, from: features.6.conv.1.0, out_channels: 32, kernel: 1}
  - {name: features.6.add, op: add, from: [features.6.conv.2, features.5.add]}

  - {name: features.7.conv.0.0, op: conv, from: features.6.add, out_channels: 192, kernel: 1,
     activation: relu6}
  - {name: features.7.conv.1.0, op: conv, from: features.7.conv.0.0, out_channels: 192, kernel: 3,
     stride: 2, padding: 1, groups: 192, activation: relu6}
  - {name: features.7.conv.2, op: conv, from: features.7.conv.1.0, out_channels: 64, kernel: 1}
  - {name: features.8.conv.0.0, op: conv, from: features.7.conv.2, out_channels: 384, kernel: 1,
     activation: relu6}
  - {name: features.8.conv.1.0, op: conv, from: features.8.conv.0.0, out_channels: 384, kernel: 3,
     padding: 1, groups: 384, activation: relu6}
  - {name: features.8.conv.2, op: conv, from: features.8.conv.1.0, out_channels: 64, kernel: 1}
  - {name: features.8.add, op: add, from: [features.8.conv.2, features.7.conv.2]}
  - {name: features.9.conv.0.0, op: conv, from: features.8.add, out_channels: 384, kernel: 1,
     activation: relu6}
  - {name: features.9.conv.1.0, op: conv, from: features.9.conv.0.0, out_channels: 384, kernel: 3,
     padding: 1, groups: 384, activation: relu6}
  - {name: features.9.conv.2, op: conv, from: features.9.conv.1.0, out_channels: 64, kernel: 1}
  - {name: features.9.add, op: add, from: [features.9.conv.2, features.8.add]}
  - {name: features.10.conv.0.0, op: conv, from: features.9.add, out_channels: 384, kernel: 1,
     activation: relu6}
  - {name: features.10.conv.1.0, op: conv, from: features.10.conv.0.0, out_channels: 384, kernel: 3,
     padding: 1, groups: 384, activation: relu6}
  - {name: features.10.conv.2, op: conv, from: features.10.conv.1.0, out_channels: 64, kernel: 1}
  - {name: features.10.add, op: add, from: [features.10.conv.2, features.9.add]}

  - {name: features.11.conv.0.0, op: conv, from: features.10.add, out_channels: 384, kernel: 1,
     activation: relu6}
  - {name: features.11.conv.1.0, op: conv, from: features.11.conv.0.0, out_channels: 384, kernel: 3,
     padding: 1, groups: 384, activation: relu6}
  - {name: features.11.conv.2, op: conv, from: features.11.conv.1.0, out_channels: 96, kernel: 1}
  - {name: features.12.conv.0.0, op: conv, from: features.11.conv.2, out_channels: 576, kernel: 1,
     activation: relu6}
  - {name: features.12.conv.1.0, op: conv, from: features.12.conv.0.0, out_channels: 576, kernel: 3,
     padding: 1, groups: 576, activation: relu6}
  - {name: features.12.conv.2, op: conv, from: features.12.conv.1.0, out_channels: 96, kernel: 1}
  - {name: features.12.add, op: add, from: [features.12.conv.2, features.11.conv.2]}
  - {name: features.13.conv.0.0, op: conv, from: features.12.add, out_channels: 576, kernel: 1,
     activation: relu6}
  - {name: features.13.conv.1.0, op: conv, from: features.13.conv.0.0, out_channels: 576, kernel: 3,
     padding: 1, groups: 576, activation: relu6}
  - {name: features.13.conv.2, op: conv, from: features.13.conv.1.0, out_channels: 96, kernel: 1}
  - {name: features.13.add, op: add, from: [features.13.conv.2, features.12.add]}

  - {name: features.14.conv.0.0, op: conv, from: features.13.add, out_channels: 576, kernel: 1,
     activation: relu6}
  - {name: features.14.conv.1.0, op: conv, from: features.14.conv.0.0, out_channels: 576, kernel: 3,
     stride: 2, padding: 1, groups: 576, activation: relu6}
  - {name: features.14.conv.2, op: conv, from: features.14.conv.1.0, out_channels: 160, kernel: 1}
  - {name: features.15.conv.0.0, op: conv, from: features.14.conv.2, out_channels: 960, kernel: 1,
     activation: relu6}
  - {name: features.15.conv.1.0, op: conv, from: features.15.conv.0.0, out_channels: 960, kernel: 3,
     padding: 1, groups: 960, activation: relu6}
  - {name: features.15.conv.2, op: conv, from: features.15.conv.1.0, out_channels: 160, kernel: 1}
  - {name: features.15.add, op: add, from: [features.15.conv.2, features.14.conv.2]}
  - {name: features.16.conv.0.0, op: conv, from: features.15.add, out_channels: 960, kernel: 1,
     activation: relu6}
  - {name: features.16.conv.1.0, op: conv, from: features.16.conv.0.0, out_channels: 960, kernel: 3,
     padding: 1, groups: 960, activation: relu6}
  - {name: features.16.conv.2, op: conv, from: features.16.conv.1.0, out_channels: 160, kernel: 1}
  - {name: features.16.add, op: add, from: [features.16.conv.2, features.15.add]}

  - {name: features.17.conv.0.0, op: conv, from: features.16.add, out_channels: 960, kernel: 1,
     activation: relu6}
  - {name: features.17.conv.1.0, op: conv, from: features.17.conv.0.0, out_channels: 960, kernel: 3,
     padding: 1, groups: 960, activation: relu6}
  - {name: features.17.conv.2, op: conv, from: features.17.conv.1.0, out_channels: 320, kernel: 1}

  - {name: features.18.0, op: conv, from: features.17.conv.2, out_channels: 1280, kernel: 1,
     activation: relu6}
  - {name: avgpool, op: global_average_pool, from: features.18.0}
  - {name: classifier.1, op: linear, from: avgpool, m: 1, k: 1280, n: 1000, bias: true}
