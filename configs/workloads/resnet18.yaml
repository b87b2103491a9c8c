# ResNet-18: classification of a 224x224 image
#
# From pytorch/vision 0.25.0, torchvision/models/resnet.py. Batch norms are folded into the weights
# before them, and their offsets are left out.
name: resnet18
layers:
  - {name: image, op: input, shape: [1, 3, 224, 224]}
  - {name: conv1, op: conv, from: image, out_channels: 64, kernel: 7, stride: 2, padding: 3,
     activation: relu}
  - {name: maxpool, op: max_pool, from: conv1, kernel: 3, stride: 2, padding: 1}

  - {name: layer1.0.conv1, op: conv, from: maxpool, out_channels: 64, kernel: 3, padding: 1,
     activation: relu}
  - {name: layer1.0.conv2, op: conv, from: layer1.0.conv1, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer1.0.add, op: add, from: [layer1.0.conv2, maxpool], activation: relu}
  - {name: layer1.1.conv1, op: conv, from: layer1.0.add, out_channels: 64, kernel: 3, padding: 1,
     activation: relu}
  - {name: layer1.1.conv2, op: conv, from: layer1.1.conv1, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer1.1.add, op: add, from: [layer1.1.conv2, layer1.0.add], activation: relu}

  - {name: layer2.0.conv1, op: conv, from: layer1.1.add, out_channels: 128, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: layer2.0.conv2, op: conv, from: layer2.0.conv1, out_channels: 128, kernel: 3, padding: 1}
  - {name: layer2.0.downsample.0, op: conv, from: layer1.1.add, out_channels: 128, kernel: 1,
     stride: 2}
  - {name: layer2.0.add, op: add, from: [layer2.0.conv2, layer2.0.downsample.0], activation: relu}
  - {name: layer2.1.conv1, op: conv, from: layer2.0.add, out_channels: 128, kernel: 3, padding: 1,
     activation: relu}
  - {name: layer2.1.conv2, op: conv, from: layer2.1.conv1, out_channels: 128, kernel: 3, padding: 1}
  - {name: layer2.1.add, op: add, from: [layer2.1.conv2, layer2.0.add], activation: relu}

  - {name: layer3.0.conv1, op: conv, from: layer2.1.add, out_channels: 256, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: layer3.0.conv2, op: conv, from: layer3.0.conv1, out_channels: 256, kernel: 3, padding: 1}
  - {name: layer3.0.downsample.0, op: conv, from: layer2.1.add, out_channels: 256, kernel: 1,
     stride: 2}
  - {name: layer3.0.add, op: add, from: [layer3.0.conv2, layer3.0.downsample.0], activation: relu}
  - {name: layer3.1.conv1, op: conv, from: layer3.0.add, out_channels: 256, kernel: 3, padding: 1,
     activation: relu}
  - {name: layer3.1.conv2, op: conv, from: layer3.1.conv1, out_channels: 256, kernel: 3, padding: 1}
  - {name: layer3.1.add, op: add, from: [layer3.1.conv2, layer3.0.add], activation: relu}

  - {name: layer4.0.conv1, op: conv, from: layer3.1.add, out_channels: 512, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: layer4.0.conv2, op: conv, from: layer4.0.conv1, out_channels: 512, kernel: 3, padding: 1}
  - {name: layer4.0.downsample.0, op: conv, from: layer3.1.add, out_channels: 512, kernel: 1,
     stride: 2}
  - {name: layer4.0.add, op: add, from: [layer4.0.conv2, layer4.0.downsample.0], activation: relu}
  - {name: layer4.1.conv1, op: conv, from: layer4.0.add, out_channels: 512, kernel: 3, padding: 1,
     activation: relu}
  - {name: layer4.1.conv2, op: conv, from: layer4.1.conv1, out_channels: 512, kernel: 3, padding: 1}
  - {name: layer4.1.add, op: add, from: [layer4.1.conv2, layer4.0.add], activation: relu}

  - {name: avgpool, op: global_average_pool, from: layer4.1.add}
  - {name: fc, op: linear, from: avgpool, m: 1, k: 512, n: 1000, bias: true}
