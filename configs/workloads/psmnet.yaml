# PSMNet: stereo disparity from a 256x512 image pair, with 3-D hourglasses
#
# From JiaRenChang/PSMNet@87ac909, models/stackhourglass.py, with 192 disparities. D is the
# disparity axis. Batch norms are folded into the weights before them, and their offsets are left
# out. A layer named _call2 runs the same module on the second image, and loads its weights again.
name: psmnet
layers:
  - {name: left, op: input, shape: [1, 3, 256, 512]}
  - {name: feature_extraction.firstconv.0.0, op: conv, from: left, out_channels: 32, kernel: 3,
     stride: 2, padding: 1, activation: relu}
  - {name: feature_extraction.firstconv.2.0, op: conv, from: feature_extraction.firstconv.0.0,
     out_channels: 32, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.firstconv.4.0, op: conv, from: feature_extraction.firstconv.2.0,
     out_channels: 32, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer1.0.conv1.0.0, op: conv, from: feature_extraction.firstconv.4.0,
     out_channels: 32, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer1.0.conv2.0, op: conv,
     from: feature_extraction.layer1.0.conv1.0.0, out_channels: 32, kernel: 3, padding: 1}
  - {name: layer1.0.add, op: add,
     from: [feature_extraction.layer1.0.conv2.0, feature_extraction.firstconv.4.0]}
  - {name: feature_extraction.layer1.1.conv1.0.0, op: conv, from: layer1.0.add, out_channels: 32,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer1.1.conv2.0, op: conv,
     from: feature_extraction.layer1.1.conv1.0.0, out_channels: 32, kernel: 3, padding: 1}
  - {name: layer1.1.add, op: add, from: [feature_extraction.layer1.1.conv2.0, layer1.0.add]}
  - {name: feature_extraction.layer1.2.conv1.0.0, op: conv, from: layer1.1.add, out_channels: 32,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer1.2.conv2.0, op: conv,
     from: feature_extraction.layer1.2.conv1.0.0, out_channels: 32, kernel: 3, padding: 1}
  - {name: layer1.2.add, op: add, from: [feature_extraction.layer1.2.conv2.0, layer1.1.add]}
  - {name: feature_extraction.layer2.0.conv1.0.0, op: conv, from: layer1.2.add, out_channels: 64,
     kernel: 3, stride: 2, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.0.conv2.0, op: conv,
     from: feature_extraction.layer2.0.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.0.downsample.0, op: conv, from: layer1.2.add, out_channels: 64,
     kernel: 1, stride: 2}
  - {name: layer2.0.add, op: add,
     from: [feature_extraction.layer2.0.conv2.0, feature_extraction.layer2.0.downsample.0]}
  - {name: feature_extraction.layer2.1.conv1.0.0, op: conv, from: layer2.0.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.1.conv2.0, op: conv,
     from: feature_extraction.layer2.1.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.1.add, op: add, from: [feature_extraction.layer2.1.conv2.0, layer2.0.add]}
  - {name: feature_extraction.layer2.2.conv1.0.0, op: conv, from: layer2.1.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.2.conv2.0, op: conv,
     from: feature_extraction.layer2.2.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.2.add, op: add, from: [feature_extraction.layer2.2.conv2.0, layer2.1.add]}
  - {name: feature_extraction.layer2.3.conv1.0.0, op: conv, from: layer2.2.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.3.conv2.0, op: conv,
     from: feature_extraction.layer2.3.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.3.add, op: add, from: [feature_extraction.layer2.3.conv2.0, layer2.2.add]}
  - {name: feature_extraction.layer2.4.conv1.0.0, op: conv, from: layer2.3.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.4.conv2.0, op: conv,
     from: feature_extraction.layer2.4.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.4.add, op: add, from: [feature_extraction.layer2.4.conv2.0, layer2.3.add]}
  - {name: feature_extraction.layer2.5.conv1.0.0, op: conv, from: layer2.4.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.5.conv2.0, op: conv,
     from: feature_extraction.layer2.5.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.5.add, op: add, from: [feature_extraction.layer2.5.conv2.0, layer2.4.add]}
  - {name: feature_extraction.layer2.6.conv1.0.0, op: conv, from: layer2.5.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.6.conv2.0, op: conv,
     from: feature_extraction.layer2.6.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.6.add, op: add, from: [feature_extraction.layer2.6.conv2.0, layer2.5.add]}
  - {name: feature_extraction.layer2.7.conv1.0.0, op: conv, from: layer2.6.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.7.conv2.0, op: conv,
     from: feature_extraction.layer2.7.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.7.add, op: add, from: [feature_extraction.layer2.7.conv2.0, layer2.6.add]}
  - {name: feature_extraction.layer2.8.conv1.0.0, op: conv, from: layer2.7.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.8.conv2.0, op: conv,
     from: feature_extraction.layer2.8.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.8.add, op: add, from: [feature_extraction.layer2.8.conv2.0, layer2.7.add]}
  - {name: feature_extraction.layer2.9.conv1.0.0, op: conv, from: layer2.8.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.9.conv2.0, op: conv,
     from: feature_extraction.layer2.9.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.9.add, op: add, from: [feature_extraction.layer2.9.conv2.0, layer2.8.add]}
  - {name: feature_extraction.layer2.10.conv1.0.0, op: conv, from: layer2.9.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.10.conv2.0, op: conv,
     from: feature_extraction.layer2.10.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.10.add, op: add, from: [feature_extraction.layer2.10.conv2.0, layer2.9.add]}
  - {name: feature_extraction.layer2.11.conv1.0.0, op: conv, from: layer2.10.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.11.conv2.0, op: conv,
     from: feature_extraction.layer2.11.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.11.add, op: add, from: [feature_extraction.layer2.11.conv2.0, layer2.10.add]}
  - {name: feature_extraction.layer2.12.conv1.0.0, op: conv, from: layer2.11.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.12.conv2.0, op: conv,
     from: feature_extraction.layer2.12.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.12.add, op: add, from: [feature_extraction.layer2.12.conv2.0, layer2.11.add]}
  - {name: feature_extraction.layer2.13.conv1.0.0, op: conv, from: layer2.12.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.13.conv2.0, op: conv,
     from: feature_extraction.layer2.13.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.13.add, op: add, from: [feature_extraction.layer2.13.conv2.0, layer2.12.add]}
  - {name: feature_extraction.layer2.14.conv1.0.0, op: conv, from: layer2.13.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.14.conv2.0, op: conv,
     from: feature_extraction.layer2.14.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.14.add, op: add, from: [feature_extraction.layer2.14.conv2.0, layer2.13.add]}
  - {name: feature_extraction.layer2.15.conv1.0.0, op: conv, from: layer2.14.add, out_channels: 64,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.15.conv2.0, op: conv,
     from: feature_extraction.layer2.15.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.15.add, op: add, from: [feature_extraction.layer2.15.conv2.0, layer2.14.add]}
  - {name: feature_extraction.layer3.0.conv1.0.0, op: conv, from: layer2.15.add, out_channels: 128,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer3.0.conv2.0, op: conv,
     from: feature_extraction.layer3.0.conv1.0.0, out_channels: 128, kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.0.downsample.0, op: conv, from: layer2.15.add,
     out_channels: 128, kernel: 1}
  - {name: layer3.0.add, op: add,
     from: [feature_extraction.layer3.0.conv2.0, feature_extraction.layer3.0.downsample.0]}
  - {name: feature_extraction.layer3.1.conv1.0.0, op: conv, from: layer3.0.add, out_channels: 128,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer3.1.conv2.0, op: conv,
     from: feature_extraction.layer3.1.conv1.0.0, out_channels: 128, kernel: 3, padding: 1}
  - {name: layer3.1.add, op: add, from: [feature_extraction.layer3.1.conv2.0, layer3.0.add]}
  - {name: feature_extraction.layer3.2.conv1.0.0, op: conv, from: layer3.1.add, out_channels: 128,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer3.2.conv2.0, op: conv,
     from: feature_extraction.layer3.2.conv1.0.0, out_channels: 128, kernel: 3, padding: 1}
  - {name: layer3.2.add, op: add, from: [feature_extraction.layer3.2.conv2.0, layer3.1.add]}
  - {name: feature_extraction.layer4.0.conv1.0.0, op: conv, from: layer3.2.add, out_channels: 128,
     kernel: 3, padding: 2, dilation: 2, activation: relu}
  - {name: feature_extraction.layer4.0.conv2.0, op: conv,
     from: feature_extraction.layer4.0.conv1.0.0, out_channels: 128, kernel: 3, padding: 2,
     dilation: 2}
  - {name: layer4.0.add, op: add, from: [feature_extraction.layer4.0.conv2.0, layer3.2.add]}
  - {name: feature_extraction.layer4.1.conv1.0.0, op: conv, from: layer4.0.add, out_channels: 128,
     kernel: 3, padding: 2, dilation: 2, activation: relu}
  - {name: feature_extraction.layer4.1.conv2.0, op: conv,
     from: feature_extraction.layer4.1.conv1.0.0, out_channels: 128, kernel: 3, padding: 2,
     dilation: 2}
  - {name: layer4.1.add, op: add, from: [feature_extraction.layer4.1.conv2.0, layer4.0.add]}
  - {name: feature_extraction.layer4.2.conv1.0.0, op: conv, from: layer4.1.add, out_channels: 128,
     kernel: 3, padding: 2, dilation: 2, activation: relu}
  - {name: feature_extraction.layer4.2.conv2.0, op: conv,
     from: feature_extraction.layer4.2.conv1.0.0, out_channels: 128, kernel: 3, padding: 2,
     dilation: 2}
  - {name: layer4.2.add, op: add, from: [feature_extraction.layer4.2.conv2.0, layer4.1.add]}
  - {name: branch1.pool, op: average_pool, from: layer4.2.add, kernel: 64, stride: 64}
  - {name: feature_extraction.branch1.1.0, op: conv, from: branch1.pool, out_channels: 32,
     kernel: 1, activation: relu}
  - {name: branch1.resize, op: resize, from: feature_extraction.branch1.1.0, mode: linear,
     sizes: [1, 32, 64, 128]}
  - {name: branch2.pool, op: average_pool, from: layer4.2.add, kernel: 32, stride: 32}
  - {name: feature_extraction.branch2.1.0, op: conv, from: branch2.pool, out_channels: 32,
     kernel: 1, activation: relu}
  - {name: branch2.resize, op: resize, from: feature_extraction.branch2.1.0, mode: linear,
     sizes: [1, 32, 64, 128]}
  - {name: branch3.pool, op: average_pool, from: layer4.2.add, kernel: 16, stride: 16}
  - {name: feature_extraction.branch3.1.0, op: conv, from: branch3.pool, out_channels: 32,
     kernel: 1, activation: relu}
  - {name: branch3.resize, op: resize, from: feature_extraction.branch3.1.0, mode: linear,
     sizes: [1, 32, 64, 128]}
  - {name: branch4.pool, op: average_pool, from: layer4.2.add, kernel: 8, stride: 8}
  - {name: feature_extraction.branch4.1.0, op: conv, from: branch4.pool, out_channels: 32,
     kernel: 1, activation: relu}
  - {name: branch4.resize, op: resize, from: feature_extraction.branch4.1.0, mode: linear,
     sizes: [1, 32, 64, 128]}
  - {name: pyramid, op: concat, from: [layer2.15.add, layer4.2.add, branch4.resize, branch3.resize,
     branch2.resize, branch1.resize], axis: 1}
  - {name: feature_extraction.lastconv.0.0, op: conv, from: pyramid, out_channels: 128, kernel: 3,
     padding: 1, activation: relu}
  - {name: feature_extraction.lastconv.2, op: conv, from: feature_extraction.lastconv.0.0,
     out_channels: 32, kernel: 1}

  - {name: right, op: input, shape: [1, 3, 256, 512]}
  - {name: feature_extraction.firstconv.0.0_call2, op: conv, from: right, out_channels: 32,
     kernel: 3, stride: 2, padding: 1, activation: relu}
  - {name: feature_extraction.firstconv.2.0_call2, op: conv,
     from: feature_extraction.firstconv.0.0_call2, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: feature_extraction.firstconv.4.0_call2, op: conv,
     from: feature_extraction.firstconv.2.0_call2, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: feature_extraction.layer1.0.conv1.0.0_call2, op: conv,
     from: feature_extraction.firstconv.4.0_call2, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: feature_extraction.layer1.0.conv2.0_call2, op: conv,
     from: feature_extraction.layer1.0.conv1.0.0_call2, out_channels: 32, kernel: 3, padding: 1}
  - {name: layer1.0.add_call2, op: add,
     from: [feature_extraction.layer1.0.conv2.0_call2, feature_extraction.firstconv.4.0_call2]}
  - {name: feature_extraction.layer1.1.conv1.0.0_call2, op: conv, from: layer1.0.add_call2,
     out_channels: 32, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer1.1.conv2.0_call2, op: conv,
     from: feature_extraction.layer1.1.conv1.0.0_call2, out_channels: 32, kernel: 3, padding: 1}
  - {name: layer1.1.add_call2, op: add,
     from: [feature_extraction.layer1.1.conv2.0_call2, layer1.0.add_call2]}
  - {name: feature_extraction.layer1.2.conv1.0.0_call2, op: conv, from: layer1.1.add_call2,
     out_channels: 32, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer1.2.conv2.0_call2, op: conv,
     from: feature_extraction.layer1.2.conv1.0.0_call2, out_channels: 32, kernel: 3, padding: 1}
  - {name: layer1.2.add_call2, op: add,
     from: [feature_extraction.layer1.2.conv2.0_call2, layer1.1.add_call2]}
  - {name: feature_extraction.layer2.0.conv1.0.0_call2, op: conv, from: layer1.2.add_call2,
     out_channels: 64, kernel: 3, stride: 2, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.0.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.0.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: feature_extraction.layer2.0.downsample.0_call2, op: conv, from: layer1.2.add_call2,
     out_channels: 64, kernel: 1, stride: 2}
  - {name: layer2.0.add_call2, op: add, from: [feature_extraction.layer2.0.conv2.0_call2,
     feature_extraction.layer2.0.downsample.0_call2]}
  - {name: feature_extraction.layer2.1.conv1.0.0_call2, op: conv, from: layer2.0.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.1.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.1.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.1.add_call2, op: add,
     from: [feature_extraction.layer2.1.conv2.0_call2, layer2.0.add_call2]}
  - {name: feature_extraction.layer2.2.conv1.0.0_call2, op: conv, from: layer2.1.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.2.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.2.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.2.add_call2, op: add,
     from: [feature_extraction.layer2.2.conv2.0_call2, layer2.1.add_call2]}
  - {name: feature_extraction.layer2.3.conv1.0.0_call2, op: conv, from: layer2.2.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.3.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.3.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.3.add_call2, op: add,
     from: [feature_extraction.layer2.3.conv2.0_call2, layer2.2.add_call2]}
  - {name: feature_extraction.layer2.4.conv1.0.0_call2, op: conv, from: layer2.3.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.4.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.4.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.4.add_call2, op: add,
     from: [feature_extraction.layer2.4.conv2.0_call2, layer2.3.add_call2]}
  - {name: feature_extraction.layer2.5.conv1.0.0_call2, op: conv, from: layer2.4.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.5.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.5.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.5.add_call2, op: add,
     from: [feature_extraction.layer2.5.conv2.0_call2, layer2.4.add_call2]}
  - {name: feature_extraction.layer2.6.conv1.0.0_call2, op: conv, from: layer2.5.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.6.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.6.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.6.add_call2, op: add,
     from: [feature_extraction.layer2.6.conv2.0_call2, layer2.5.add_call2]}
  - {name: feature_extraction.layer2.7.conv1.0.0_call2, op: conv, from: layer2.6.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.7.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.7.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.7.add_call2, op: add,
     from: [feature_extraction.layer2.7.conv2.0_call2, layer2.6.add_call2]}
  - {name: feature_extraction.layer2.8.conv1.0.0_call2, op: conv, from: layer2.7.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.8.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.8.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.8.add_call2, op: add,
     from: [feature_extraction.layer2.8.conv2.0_call2, layer2.7.add_call2]}
  - {name: feature_extraction.layer2.9.conv1.0.0_call2, op: conv, from: layer2.8.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.9.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.9.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.9.add_call2, op: add,
     from: [feature_extraction.layer2.9.conv2.0_call2, layer2.8.add_call2]}
  - {name: feature_extraction.layer2.10.conv1.0.0_call2, op: conv, from: layer2.9.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.10.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.10.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.10.add_call2, op: add,
     from: [feature_extraction.layer2.10.conv2.0_call2, layer2.9.add_call2]}
  - {name: feature_extraction.layer2.11.conv1.0.0_call2, op: conv, from: layer2.10.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.11.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.11.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.11.add_call2, op: add,
     from: [feature_extraction.layer2.11.conv2.0_call2, layer2.10.add_call2]}
  - {name: feature_extraction.layer2.12.conv1.0.0_call2, op: conv, from: layer2.11.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.12.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.12.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.12.add_call2, op: add,
     from: [feature_extraction.layer2.12.conv2.0_call2, layer2.11.add_call2]}
  - {name: feature_extraction.layer2.13.conv1.0.0_call2, op: conv, from: layer2.12.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.13.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.13.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.13.add_call2, op: add,
     from: [feature_extraction.layer2.13.conv2.0_call2, layer2.12.add_call2]}
  - {name: feature_extraction.layer2.14.conv1.0.0_call2, op: conv, from: layer2.13.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.14.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.14.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.14.add_call2, op: add,
     from: [feature_extraction.layer2.14.conv2.0_call2, layer2.13.add_call2]}
  - {name: feature_extraction.layer2.15.conv1.0.0_call2, op: conv, from: layer2.14.add_call2,
     out_channels: 64, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer2.15.conv2.0_call2, op: conv,
     from: feature_extraction.layer2.15.conv1.0.0_call2, out_channels: 64, kernel: 3, padding: 1}
  - {name: layer2.15.add_call2, op: add,
     from: [feature_extraction.layer2.15.conv2.0_call2, layer2.14.add_call2]}
  - {name: feature_extraction.layer3.0.conv1.0.0_call2, op: conv, from: layer2.15.add_call2,
     out_channels: 128, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer3.0.conv2.0_call2, op: conv,
     from: feature_extraction.layer3.0.conv1.0.0_call2, out_channels: 128, kernel: 3, padding: 1}
  - {name: feature_extraction.layer3.0.downsample.0_call2, op: conv, from: layer2.15.add_call2,
     out_channels: 128, kernel: 1}
  - {name: layer3.0.add_call2, op: add, from: [feature_extraction.layer3.0.conv2.0_call2,
     feature_extraction.layer3.0.downsample.0_call2]}
  - {name: feature_extraction.layer3.1.conv1.0.0_call2, op: conv, from: layer3.0.add_call2,
     out_channels: 128, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer3.1.conv2.0_call2, op: conv,
     from: feature_extraction.layer3.1.conv1.0.0_call2, out_channels: 128, kernel: 3, padding: 1}
  - {name: layer3.1.add_call2, op: add,
     from: [feature_extraction.layer3.1.conv2.0_call2, layer3.0.add_call2]}
  - {name: feature_extraction.layer3.2.conv1.0.0_call2, op: conv, from: layer3.1.add_call2,
     out_channels: 128, kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.layer3.2.conv2.0_call2, op: conv,
     from: feature_extraction.layer3.2.conv1.0.0_call2, out_channels: 128, kernel: 3, padding: 1}
  - {name: layer3.2.add_call2, op: add,
     from: [feature_extraction.layer3.2.conv2.0_call2, layer3.1.add_call2]}
  - {name: feature_extraction.layer4.0.conv1.0.0_call2, op: conv, from: layer3.2.add_call2,
     out_channels: 128, kernel: 3, padding: 2, dilation: 2, activation: relu}
  - {name: feature_extraction.layer4.0.conv2.0_call2, op: conv,
     from: feature_extraction.layer4.0.conv1.0.0_call2, out_channels: 128, kernel: 3, padding: 2,
     dilation: 2}
  - {name: layer4.0.add_call2, op: add,
     from: [feature_extraction.layer4.0.conv2.0_call2, layer3.2.add_call2]}
  - {name: feature_extraction.layer4.1.conv1.0.0_call2, op: conv, from: layer4.0.add_call2,
     out_channels: 128, kernel: 3, padding: 2, dilation: 2, activation: relu}
  - {name: feature_extraction.layer4.1.conv2.0_call2, op: conv,
     from: feature_extraction.layer4.1.conv1.0.0_call2, out_channels: 128, kernel: 3, padding: 2,
     dilation: 2}
  - {name: layer4.1.add_call2, op: add,
     from: [feature_extraction.layer4.1.conv2.0_call2, layer4.0.add_call2]}
  - {name: feature_extraction.layer4.2.conv1.0.0_call2, op: conv, from: layer4.1.add_call2,
     out_channels: 128, kernel: 3, padding: 2, dilation: 2, activation: relu}
  - {name: feature_extraction.layer4.2.conv2.0_call2, op: conv,
     from: feature_extraction.layer4.2.conv1.0.0_call2, out_channels: 128, kernel: 3, padding: 2,
     dilation: 2}
  - {name: layer4.2.add_call2, op: add,
     from: [feature_extraction.layer4.2.conv2.0_call2, layer4.1.add_call2]}
  - {name: branch1.pool_call2, op: average_pool, from: layer4.2.add_call2, kernel: 64, stride: 64}
  - {name: feature_extraction.branch1.1.0_call2, op: conv, from: branch1.pool_call2,
     out_channels: 32, kernel: 1, activation: relu}
  - {name: branch1.resize_call2, op: resize, from: feature_extraction.branch1.1.0_call2,
     mode: linear, sizes: [1, 32, 64, 128]}
  - {name: branch2.pool_call2, op: average_pool, from: layer4.2.add_call2, kernel: 32, stride: 32}
  - {name: feature_extraction.branch2.1.0_call2, op: conv, from: branch2.pool_call2,
     out_channels: 32, kernel: 1, activation: relu}
  - {name: branch2.resize_call2, op: resize, from: feature_extraction.branch2.1.0_call2,
     mode: linear, sizes: [1, 32, 64, 128]}
  - {name: branch3.pool_call2, op: average_pool, from: layer4.2.add_call2, kernel: 16, stride: 16}
  - {name: feature_extraction.branch3.1.0_call2, op: conv, from: branch3.pool_call2,
     out_channels: 32, kernel: 1, activation: relu}
  - {name: branch3.resize_call2, op: resize, from: feature_extraction.branch3.1.0_call2,
     mode: linear, sizes: [1, 32, 64, 128]}
  - {name: branch4.pool_call2, op: average_pool, from: layer4.2.add_call2, kernel: 8, stride: 8}
  - {name: feature_extraction.branch4.1.0_call2, op: conv, from: branch4.pool_call2,
     out_channels: 32, kernel: 1, activation: relu}
  - {name: branch4.resize_call2, op: resize, from: feature_extraction.branch4.1.0_call2,
     mode: linear, sizes: [1, 32, 64, 128]}
  - {name: pyramid_call2, op: concat, from: [layer2.15.add_call2, layer4.2.add_call2,
     branch4.resize_call2, branch3.resize_call2, branch2.resize_call2, branch1.resize_call2],
     axis: 1}
  - {name: feature_extraction.lastconv.0.0_call2, op: conv, from: pyramid_call2, out_channels: 128,
     kernel: 3, padding: 1, activation: relu}
  - {name: feature_extraction.lastconv.2_call2, op: conv,
     from: feature_extraction.lastconv.0.0_call2, out_channels: 32, kernel: 1}

  # The cost volume: at disparity d, the left features beside the right ones moved by d columns.
  # Both are 0 in the first d columns.
  - {name: cost.ones, op: constant, shape: [128], value: 1}
  - {name: cost.step, op: pad, from: cost.ones, pads: [47, 0]}
  - {name: cost.mask, op: as_strided, from: cost.step, shape: [48, 1, 128], strides: [-1, 0, 1],
     offset: 47}
  - {name: cost.left.plane, op: unsqueeze, from: feature_extraction.lastconv.2, axes: [2]}
  - {name: cost.left, op: mul, from: [cost.left.plane, cost.mask]}
  - {name: cost.right.padded, op: pad, from: feature_extraction.lastconv.2_call2,
     pads: [0, 0, 0, 47, 0, 0, 0, 0]}
  - {name: cost.right, op: as_strided, from: cost.right.padded, shape: [1, 32, 48, 64, 128],
     strides: [0, 11200, -1, 175, 1], offset: 47}
  - {name: cost, op: concat, from: [cost.left, cost.right], axis: 1}

  - {name: dres0.0.0, op: conv, from: cost, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: dres0.2.0, op: conv, from: dres0.0.0, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: dres1.0.0, op: conv, from: dres0.2.0, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: dres1.2.0, op: conv, from: dres1.0.0, out_channels: 32, kernel: 3, padding: 1}
  - {name: dres1.add, op: add, from: [dres1.2.0, dres0.2.0]}

  - {name: dres2.conv1.0.0, op: conv, from: dres1.add, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: dres2.conv2.0, op: conv, from: dres2.conv1.0.0, out_channels: 64, kernel: 3, padding: 1,
     activation: relu}
  - {name: dres2.conv3.0.0, op: conv, from: dres2.conv2.0, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: dres2.conv4.0.0, op: conv, from: dres2.conv3.0.0, out_channels: 64, kernel: 3,
     padding: 1, activation: relu}
  - {name: dres2.conv5.0, op: conv_transpose, from: dres2.conv4.0.0, out_channels: 64, kernel: 3,
     stride: 2, padding: 1, output_padding: 1}
  - {name: dres2.post, op: add, from: [dres2.conv5.0, dres2.conv2.0], activation: relu}
  - {name: dres2.conv6.0, op: conv_transpose, from: dres2.post, out_channels: 32, kernel: 3,
     stride: 2, padding: 1, output_padding: 1}
  - {name: dres2.add, op: add, from: [dres2.conv6.0, dres1.add]}

  - {name: dres3.conv1.0.0, op: conv, from: dres2.add, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: dres3.conv2.0, op: conv, from: dres3.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: dres3.pre, op: add, from: [dres3.conv2.0, dres2.post], activation: relu}
  - {name: dres3.conv3.0.0, op: conv, from: dres3.pre, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: dres3.conv4.0.0, op: conv, from: dres3.conv3.0.0, out_channels: 64, kernel: 3,
     padding: 1, activation: relu}
  - {name: dres3.conv5.0, op: conv_transpose, from: dres3.conv4.0.0, out_channels: 64, kernel: 3,
     stride: 2, padding: 1, output_padding: 1}
  - {name: dres3.post, op: add, from: [dres3.conv5.0, dres2.conv2.0], activation: relu}
  - {name: dres3.conv6.0, op: conv_transpose, from: dres3.post, out_channels: 32, kernel: 3,
     stride: 2, padding: 1, output_padding: 1}
  - {name: dres3.add, op: add, from: [dres3.conv6.0, dres1.add]}

  - {name: dres4.conv1.0.0, op: conv, from: dres3.add, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: dres4.conv2.0, op: conv, from: dres4.conv1.0.0, out_channels: 64, kernel: 3, padding: 1}
  - {name: dres4.pre, op: add, from: [dres4.conv2.0, dres3.post], activation: relu}
  - {name: dres4.conv3.0.0, op: conv, from: dres4.pre, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, activation: relu}
  - {name: dres4.conv4.0.0, op: conv, from: dres4.conv3.0.0, out_channels: 64, kernel: 3,
     padding: 1, activation: relu}
  - {name: dres4.conv5.0, op: conv_transpose, from: dres4.conv4.0.0, out_channels: 64, kernel: 3,
     stride: 2, padding: 1, output_padding: 1}
  - {name: dres4.post, op: add, from: [dres4.conv5.0, dres2.conv2.0], activation: relu}
  - {name: dres4.conv6.0, op: conv_transpose, from: dres4.post, out_channels: 32, kernel: 3,
     stride: 2, padding: 1, output_padding: 1}
  - {name: dres4.add, op: add, from: [dres4.conv6.0, dres1.add]}

  - {name: classif1.0.0, op: conv, from: dres2.add, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: classif1.2, op: conv, from: classif1.0.0, out_channels: 1, kernel: 3, padding: 1}
  - {name: classif2.0.0, op: conv, from: dres3.add, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: classif2.2, op: conv, from: classif2.0.0, out_channels: 1, kernel: 3, padding: 1}
  - {name: classif2.add, op: add, from: [classif2.2, classif1.2]}
  - {name: classif3.0.0, op: conv, from: dres4.add, out_channels: 32, kernel: 3, padding: 1,
     activation: relu}
  - {name: classif3.2, op: conv, from: classif3.0.0, out_channels: 1, kernel: 3, padding: 1}
  - {name: classif3.add, op: add, from: [classif3.2, classif2.add]}

  # The mean disparity, by a softmax of the scores at full size.
  - {name: scores.resize, op: resize, from: classif3.add, mode: linear,
     sizes: [1, 1, 192, 256, 512]}
  - {name: scores, op: squeeze, from: scores.resize, axes: [1]}
  - {name: probabilities, op: softmax, from: scores, axis: 1}
  - {name: candidates, op: constant, shape: [192, 1, 1], value: 0, step: 1}
  - {name: weighted, op: mul, from: [probabilities, candidates]}
  - {name: disparity, op: reduce_sum, from: weighted, axes: [1]}
