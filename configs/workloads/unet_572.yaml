# U-Net: segmentation of a 572x572 image, without padding
#
# From jvanvugt/pytorch-unet@7e57722, unet.py, a third-party version, at its defaults.
name: unet_572
layers:
  - {name: image, op: input, shape: [1, 1, 572, 572]}
  - {name: down_path.0.block.0, op: conv, from: image, out_channels: 64, kernel: 3, bias: true,
     activation: relu}
  - {name: down_path.0.block.2, op: conv, from: down_path.0.block.0, out_channels: 64, kernel: 3,
     bias: true, activation: relu}
  - {name: down_path.0.pool, op: max_pool, from: down_path.0.block.2, kernel: 2, stride: 2}
  - {name: down_path.1.block.0, op: conv, from: down_path.0.pool, out_channels: 128, kernel: 3,
     bias: true, activation: relu}
  - {name: down_path.1.block.2, op: conv, from: down_path.1.block.0, out_channels: 128, kernel: 3,
     bias: true, activation: relu}
  - {name: down_path.1.pool, op: max_pool, from: down_path.1.block.2, kernel: 2, stride: 2}
  - {name: down_path.2.block.0, op: conv, from: down_path.1.pool, out_channels: 256, kernel: 3,
     bias: true, activation: relu}
  - {name: down_path.2.block.2, op: conv, from: down_path.2.block.0, out_channels: 256, kernel: 3,
     bias: true, activation: relu}
  - {name: down_path.2.pool, op: max_pool, from: down_path.2.block.2, kernel: 2, stride: 2}
  - {name: down_path.3.block.0, op: conv, from: down_path.2.pool, out_channels: 512, kernel: 3,
     bias: true, activation: relu}
  - {name: down_path.3.block.2, op: conv, from: down_path.3.block.0, out_channels: 512, kernel: 3,
     bias: true, activation: relu}
  - {name: down_path.3.pool, op: max_pool, from: down_path.3.block.2, kernel: 2, stride: 2}
  - {name: down_path.4.block.0, op: conv, from: down_path.3.pool, out_channels: 1024, kernel: 3,
     bias: true, activation: relu}
  - {name: down_path.4.block.2, op: conv, from: down_path.4.block.0, out_channels: 1024, kernel: 3,
     bias: true, activation: relu}

  - {name: up_path.0.up, op: conv_transpose, from: down_path.4.block.2, out_channels: 512,
     kernel: 2, stride: 2, bias: true}
  - {name: up_path.0.crop, op: slice, from: down_path.3.block.2, axes: [2, 3], starts: [4, 4],
     ends: [-4, -4]}
  - {name: up_path.0.concat, op: concat, from: [up_path.0.up, up_path.0.crop], axis: 1}
  - {name: up_path.0.conv_block.block.0, op: conv, from: up_path.0.concat, out_channels: 512,
     kernel: 3, bias: true, activation: relu}
  - {name: up_path.0.conv_block.block.2, op: conv, from: up_path.0.conv_block.block.0,
     out_channels: 512, kernel: 3, bias: true, activation: relu}

  - {name: up_path.1.up, op: conv_transpose, from: up_path.0.conv_block.block.2, out_channels: 256,
     kernel: 2, stride: 2, bias: true}
  - {name: up_path.1.crop, op: slice, from: down_path.2.block.2, axes: [2, 3], starts: [16, 16],
     ends: [-16, -16]}
  - {name: up_path.1.concat, op: concat, from: [up_path.1.up, up_path.1.crop], axis: 1}
  - {name: up_path.1.conv_block.block.0, op: conv, from: up_path.1.concat, out_channels: 256,
     kernel: 3, bias: true, activation: relu}
  - {name: up_path.1.conv_block.block.2, op: conv, from: up_path.1.conv_block.block.0,
     out_channels: 256, kernel: 3, bias: true, activation: relu}

  - {name: up_path.2.up, op: conv_transpose, from: up_path.1.conv_block.block.2, out_channels: 128,
     kernel: 2, stride: 2, bias: true}
  - {name: up_path.2.crop, op: slice, from: down_path.1.block.2, axes: [2, 3], starts: [40, 40],
     ends: [-40, -40]}
  - {name: up_path.2.concat, op: concat, from: [up_path.2.up, up_path.2.crop], axis: 1}
  - {name: up_path.2.conv_block.block.0, op: conv, from: up_path.2.concat, out_channels: 128,
     kernel: 3, bias: true, activation: relu}
  - {name: up_path.2.conv_block.block.2, op: conv, from: up_path.2.conv_block.block.0,
     out_channels: 128, kernel: 3, bias: true, activation: relu}

  - {name: up_path.3.up, op: conv_transpose, from: up_path.2.conv_block.block.2, out_channels: 64,
     kernel: 2, stride: 2, bias: true}
  - {name: up_path.3.crop, op: slice, from: down_path.0.block.2, axes: [2, 3], starts: [88, 88],
     ends: [-88, -88]}
  - {name: up_path.3.concat, op: concat, from: [up_path.3.up, up_path.3.crop], axis: 1}
  - {name: up_path.3.conv_block.block.0, op: conv, from: up_path.3.concat, out_channels: 64,
     kernel: 3, bias: true, activation: relu}
  - {name: up_path.3.conv_block.block.2, op: conv, from: up_path.3.conv_block.block.0,
     out_channels: 64, kernel: 3, bias: true, activation: relu}
  - {name: last, op: conv, from: up_path.3.conv_block.block.2, out_channels: 2, kernel: 1,
     bias: true}
