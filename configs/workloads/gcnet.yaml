# GC-Net: stereo disparity from a 256x512 image pair, with a 3-D decoder
#
# From zyf12389/GC-Net@baf187b, gc_net.py, with 192 disparities. This third-party version repeats
# three strided 3-D convolutions, so it has three layers more than the paper. Batch norms are folded
# into the weights and biases before them. A layer named _call2 runs the same module on the second
# image, and loads its weights again.
name: gcnet
layers:
  - {name: left, op: input, shape: [1, 3, 256, 512]}
  - {name: right, op: input, shape: [1, 3, 256, 512]}
  - {name: conv0, op: conv, from: left, out_channels: 32, kernel: 5, stride: 2, padding: 2,
     bias: true, activation: relu}
  - {name: conv0_call2, op: conv, from: right, out_channels: 32, kernel: 5, stride: 2, padding: 2,
     bias: true, activation: relu}

  - {name: res_block.0.conv1, op: conv, from: conv0, out_channels: 32, kernel: 3, padding: 1,
     bias: true, activation: relu}
  - {name: res_block.0.conv2, op: conv, from: res_block.0.conv1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: res_block.0.add, op: add, from: [res_block.0.conv2, conv0], activation: relu}
  - {name: res_block.1.conv1, op: conv, from: res_block.0.add, out_channels: 32, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: res_block.1.conv2, op: conv, from: res_block.1.conv1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: res_block.1.add, op: add, from: [res_block.1.conv2, res_block.0.add], activation: relu}
  - {name: res_block.2.conv1, op: conv, from: res_block.1.add, out_channels: 32, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: res_block.2.conv2, op: conv, from: res_block.2.conv1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: res_block.2.add, op: add, from: [res_block.2.conv2, res_block.1.add], activation: relu}
  - {name: res_block.3.conv1, op: conv, from: res_block.2.add, out_channels: 32, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: res_block.3.conv2, op: conv, from: res_block.3.conv1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: res_block.3.add, op: add, from: [res_block.3.conv2, res_block.2.add], activation: relu}
  - {name: res_block.4.conv1, op: conv, from: res_block.3.add, out_channels: 32, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: res_block.4.conv2, op: conv, from: res_block.4.conv1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: res_block.4.add, op: add, from: [res_block.4.conv2, res_block.3.add], activation: relu}
  - {name: res_block.5.conv1, op: conv, from: res_block.4.add, out_channels: 32, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: res_block.5.conv2, op: conv, from: res_block.5.conv1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: res_block.5.add, op: add, from: [res_block.5.conv2, res_block.4.add], activation: relu}
  - {name: res_block.6.conv1, op: conv, from: res_block.5.add, out_channels: 32, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: res_block.6.conv2, op: conv, from: res_block.6.conv1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: res_block.6.add, op: add, from: [res_block.6.conv2, res_block.5.add], activation: relu}
  - {name: res_block.7.conv1, op: conv, from: res_block.6.add, out_channels: 32, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: res_block.7.conv2, op: conv, from: res_block.7.conv1, out_channels: 32, kernel: 3,
     padding: 1, bias: true}
  - {name: res_block.7.add, op: add, from: [res_block.7.conv2, res_block.6.add], activation: relu}

  - {name: res_block.0.conv1_call2, op: conv, from: conv0_call2, out_channels: 32, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: res_block.0.conv2_call2, op: conv, from: res_block.0.conv1_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.0.add_call2, op: add, from: [res_block.0.conv2_call2, conv0_call2],
     activation: relu}
  - {name: res_block.1.conv1_call2, op: conv, from: res_block.0.add_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true, activation: relu}
  - {name: res_block.1.conv2_call2, op: conv, from: res_block.1.conv1_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.1.add_call2, op: add, from: [res_block.1.conv2_call2, res_block.0.add_call2],
     activation: relu}
  - {name: res_block.2.conv1_call2, op: conv, from: res_block.1.add_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true, activation: relu}
  - {name: res_block.2.conv2_call2, op: conv, from: res_block.2.conv1_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.2.add_call2, op: add, from: [res_block.2.conv2_call2, res_block.1.add_call2],
     activation: relu}
  - {name: res_block.3.conv1_call2, op: conv, from: res_block.2.add_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true, activation: relu}
  - {name: res_block.3.conv2_call2, op: conv, from: res_block.3.conv1_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.3.add_call2, op: add, from: [res_block.3.conv2_call2, res_block.2.add_call2],
     activation: relu}
  - {name: res_block.4.conv1_call2, op: conv, from: res_block.3.add_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true, activation: relu}
  - {name: res_block.4.conv2_call2, op: conv, from: res_block.4.conv1_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.4.add_call2, op: add, from: [res_block.4.conv2_call2, res_block.3.add_call2],
     activation: relu}
  - {name: res_block.5.conv1_call2, op: conv, from: res_block.4.add_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true, activation: relu}
  - {name: res_block.5.conv2_call2, op: conv, from: res_block.5.conv1_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.5.add_call2, op: add, from: [res_block.5.conv2_call2, res_block.4.add_call2],
     activation: relu}
  - {name: res_block.6.conv1_call2, op: conv, from: res_block.5.add_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true, activation: relu}
  - {name: res_block.6.conv2_call2, op: conv, from: res_block.6.conv1_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.6.add_call2, op: add, from: [res_block.6.conv2_call2, res_block.5.add_call2],
     activation: relu}
  - {name: res_block.7.conv1_call2, op: conv, from: res_block.6.add_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true, activation: relu}
  - {name: res_block.7.conv2_call2, op: conv, from: res_block.7.conv1_call2, out_channels: 32,
     kernel: 3, padding: 1, bias: true}
  - {name: res_block.7.add_call2, op: add, from: [res_block.7.conv2_call2, res_block.6.add_call2],
     activation: relu}

  - {name: conv1, op: conv, from: res_block.7.add, out_channels: 32, kernel: 3, padding: 1,
     bias: true}
  - {name: conv1_call2, op: conv, from: res_block.7.add_call2, out_channels: 32, kernel: 3,
     padding: 1, bias: true}

  # The cost volume: at disparity d, the left features beside the right ones moved by d columns.
  - {name: cost.left.plane, op: unsqueeze, from: conv1, axes: [2]}
  - {name: cost.left, op: expand, from: cost.left.plane, shape: [1, 32, 96, 128, 256]}
  - {name: cost.right.padded, op: pad, from: conv1_call2, pads: [0, 0, 0, 95, 0, 0, 0, 0]}
  - {name: cost.right, op: as_strided, from: cost.right.padded, shape: [1, 32, 96, 128, 256],
     strides: [0, 44928, -1, 351, 1], offset: 95}
  - {name: cost, op: concat, from: [cost.left, cost.right], axis: 1}

  - {name: conv3d_1, op: conv, from: cost, out_channels: 32, kernel: 3, padding: 1, bias: true,
     activation: relu}
  - {name: conv3d_2, op: conv, from: conv3d_1, out_channels: 32, kernel: 3, padding: 1, bias: true,
     activation: relu}
  - {name: block_3d_1.0.conv1, op: conv, from: cost, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, bias: true, activation: relu}
  - {name: block_3d_1.0.conv2, op: conv, from: block_3d_1.0.conv1, out_channels: 64, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: block_3d_1.0.conv3, op: conv, from: block_3d_1.0.conv2, out_channels: 64, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: conv3d_3, op: conv, from: cost, out_channels: 64, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: relu}
  - {name: block_3d_2.0.conv1, op: conv, from: conv3d_3, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, bias: true, activation: relu}
  - {name: block_3d_2.0.conv2, op: conv, from: block_3d_2.0.conv1, out_channels: 64, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: block_3d_2.0.conv3, op: conv, from: block_3d_2.0.conv2, out_channels: 64, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: conv3d_4, op: conv, from: conv3d_3, out_channels: 64, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: relu}
  - {name: block_3d_3.0.conv1, op: conv, from: conv3d_4, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, bias: true, activation: relu}
  - {name: block_3d_3.0.conv2, op: conv, from: block_3d_3.0.conv1, out_channels: 64, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: block_3d_3.0.conv3, op: conv, from: block_3d_3.0.conv2, out_channels: 64, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: conv3d_5, op: conv, from: conv3d_4, out_channels: 64, kernel: 3, stride: 2, padding: 1,
     bias: true, activation: relu}
  - {name: block_3d_4.0.conv1, op: conv, from: conv3d_5, out_channels: 128, kernel: 3, stride: 2,
     padding: 1, bias: true, activation: relu}
  - {name: block_3d_4.0.conv2, op: conv, from: block_3d_4.0.conv1, out_channels: 128, kernel: 3,
     padding: 1, bias: true, activation: relu}
  - {name: block_3d_4.0.conv3, op: conv, from: block_3d_4.0.conv2, out_channels: 128, kernel: 3,
     padding: 1, bias: true, activation: relu}

  - {name: deconv1, op: conv_transpose, from: block_3d_4.0.conv3, out_channels: 64, kernel: 3,
     stride: 2, padding: 1, output_padding: 1, bias: true}
  - {name: deconv1.add, op: add, from: [deconv1, block_3d_3.0.conv3], activation: relu}
  - {name: deconv2, op: conv_transpose, from: deconv1.add, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, output_padding: 1, bias: true}
  - {name: deconv2.add, op: add, from: [deconv2, block_3d_2.0.conv3], activation: relu}
  - {name: deconv3, op: conv_transpose, from: deconv2.add, out_channels: 64, kernel: 3, stride: 2,
     padding: 1, output_padding: 1, bias: true}
  - {name: deconv3.add, op: add, from: [deconv3, block_3d_1.0.conv3], activation: relu}
  - {name: deconv4, op: conv_transpose, from: deconv3.add, out_channels: 32, kernel: 3, stride: 2,
     padding: 1, output_padding: 1, bias: true}
  - {name: deconv4.add, op: add, from: [deconv4, conv3d_2], activation: relu}
  - {name: deconv5, op: conv_transpose, from: deconv4.add, out_channels: 1, kernel: 3, stride: 2,
     padding: 1, output_padding: 1, bias: true}

  # The soft argmin: the mean disparity, by a softmax of the negated costs.
  - {name: costs, op: squeeze, from: deconv5, axes: [1]}
  - {name: scores, op: neg, from: costs}
  - {name: probabilities, op: softmax, from: scores, axis: 1}
  - {name: candidates, op: constant, shape: [192, 1, 1], value: 0, step: 1}
  - {name: weighted, op: mul, from: [probabilities, candidates]}
  - {name: disparity, op: reduce_sum, from: weighted, axes: [1]}
